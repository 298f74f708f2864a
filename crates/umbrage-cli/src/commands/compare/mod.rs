//! `umbrage compare`.

mod soft;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use image::{DynamicImage, GrayImage};
use umbrage::Filter;
use umbrage_reference::{LIT, Score, Tracer, difference};
use umbrage_renderer::Show;
use umbrage_scene::Motion;

use self::soft::SoftOptions;
use super::playback::{Playback, prepare};
use crate::{
    options::{Options, check_light, note_unmatched_lights, scene_help, values},
    output::Output,
    progress::spinning,
};

const DEFAULT_SIZE: [u32; 2] = [960, 540];
/// `--all-lights` scores the lights that light this share of the view.
const MIN_LIT_SHARE: f64 = 0.01;

const EXAMPLES: &str = "\
Examples:
  umbrage compare scene.glb --max-gross 0.01 -o difference.png
  umbrage compare cornell --soft --sun-angle 2
  umbrage compare lamps-64 --budget-mib 4 --all-lights";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Compare {
    #[arg(help = scene_help())]
    scene: PathBuf,
    /// The true shadows: 0 shadow, 255 lit, 128 not judged [default: trace them]
    #[arg(long, value_name = "PNG")]
    truth: Option<PathBuf>,
    /// The difference picture to write: leaked light is red, false shadow blue
    #[arg(short, long, value_name = "OUT.png", default_value = "difference.png")]
    output: PathBuf,
    /// The light to score, in the scene's order
    #[arg(long, value_name = "N", default_value_t = 0)]
    light: usize,
    /// Score every light that lights 1 % of the view, and show the one that keeps least shadow
    #[arg(long, conflicts_with_all = ["truth", "light"])]
    all_lights: bool,
    /// Also write times and the library's report
    #[arg(long, value_name = "FILE.json")]
    stats: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    soft: SoftOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits, in percent; the command fails if one is passed")]
struct Limits {
    /// Judged pixels that disagree with the truth
    #[arg(long, value_name = "PERCENT", value_parser = values::percent)]
    max_wrong: Option<f64>,
    /// Judged pixels that are wrong far from any shadow edge
    #[arg(long, value_name = "PERCENT", value_parser = values::percent)]
    max_gross: Option<f64>,
    /// Truly shadowed pixels that are in shadow
    #[arg(long, value_name = "PERCENT", value_parser = values::percent)]
    min_kept: Option<f64>,
    /// Judged pixels on which the ray tracer disagrees with --truth
    #[arg(long, value_name = "PERCENT", value_parser = values::percent, requires = "truth")]
    max_tracer_wrong: Option<f64>,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let given = self.truth.as_deref().map(read_truth).transpose()?;
        let given = given.map(DynamicImage::into_luma8);
        let soft = self.soft.open()?;
        let given_size =
            given.as_ref().map(|truth| truth.dimensions().into()).or(soft.given_size());
        let mut settings = self.options.settings(given_size.unwrap_or(DEFAULT_SIZE))?;
        if !self.soft.is_asked_for() {
            settings.config.filter.get_or_insert(Filter::Hard);
        }
        let is_blurred = settings.config.filter != Some(Filter::Hard);
        let is_soft =
            self.soft.is_asked_for() || (is_blurred && given.is_none() && !self.all_lights);
        let size @ [width, height] = settings.size;
        if let Some([w, h]) = given_size.filter(|&given_size| given_size != size) {
            bail!("the truth is {w}x{h}, but --size is {width}x{height}");
        }
        let output = Output::check_picture(&self.output)?;
        let stats_output = self.stats.as_deref().map(Output::check_json).transpose()?;
        let scene = self.options.scene.load(&self.scene, Motion::Still)?;
        check_light(&scene, self.light)?;
        note_unmatched_lights(&settings.lights, &scene);

        let mut renderer = prepare(scene, settings)?;
        let (options, show) = (&self.options.scene, Show::Mask { light: self.light });
        let playback = Playback { options, show, samples: 1, shows_every_frame: false };
        let stats = playback.run(&mut renderer, |_, _| Ok(()))?;
        let scene = renderer.scene().clone();
        let tracer = Tracer::new(&scene);
        let receivers = spinning("tracing", || tracer.receivers(width, height));
        let lights =
            if self.all_lights { 0..scene.lights.len() } else { self.light..self.light + 1 };

        let (mut scores, mut tracer_wrong) = (Vec::new(), None);
        let mut least_kept: Option<(usize, f64, _)> = None;
        for light in lights {
            let traced = spinning("tracing", || receivers.truth(light))?;
            if self.all_lights && lit_share(&traced) < MIN_LIT_SHARE {
                continue;
            }
            if let Some(given) = &given {
                tracer_wrong = Some(Score::new(given, &traced)?.wrong_percent());
            }
            let truth = given.as_ref().unwrap_or(&traced);
            renderer.repaint(Show::Mask { light });
            let mask = renderer.read_mask()?;
            let score = Score::new(truth, &mask)?;
            ensure!(score.judged > 0, "nothing to compare: light {light} reaches nothing in view");
            let kept = score.kept_shadow_percent();
            if least_kept.as_ref().is_none_or(|(_, least, _)| kept < *least) {
                least_kept = Some((light, kept, difference(truth, &mask)?));
            }
            if self.all_lights {
                if scores.is_empty() {
                    say!("light   lit %  shadowed  kept %")?;
                }
                say!(
                    "{light:5} {:7.1} {:9} {kept:7.1}",
                    100.0 * lit_share(&traced),
                    score.shadowed
                )?;
            }
            scores.push(score);
        }
        let (light, kept, mut picture) =
            least_kept.context("nothing to compare: no light lights 1 % of the view")?;

        let worst = |percent: fn(&Score) -> f64| scores.iter().map(percent).fold(0.0, f64::max);
        let (wrong, gross) = (worst(Score::wrong_percent), worst(Score::gross_percent));
        let mut line = format!("wrong {wrong:.3} %  gross {gross:.4} %  kept {kept:.1} %");
        if let Some(tracer_wrong) = tracer_wrong {
            line += &format!("  tracer wrong {tracer_wrong:.3} %");
        }
        if self.all_lights {
            line += &format!(" (light {light})  the worst of {} lights", scores.len());
        }
        let overflow_bias = stats.report.sizing.overflow_bias;
        if self.all_lights || overflow_bias > 0.0 {
            line += &format!("  overflow bias {overflow_bias}");
        }
        say!("{line}")?;

        let mut failures = self.limits.passed(wrong, gross, kept, tracer_wrong);
        if is_soft {
            let (soft_picture, passed) = soft.judge(&receivers, light, &renderer.read_mask()?)?;
            picture = soft_picture;
            failures.extend(passed);
        }
        output.write_picture(picture)?;
        stats_output.map_or(Ok(()), |output| output.write_json(&stats))?;
        ensure!(failures.is_empty(), "{}", failures.join("; "));
        Ok(())
    }
}

impl Limits {
    fn passed(&self, wrong: f64, gross: f64, kept: f64, tracer_wrong: Option<f64>) -> Vec<String> {
        let over = |name: &str, value: Option<f64>, limit: Option<f64>| {
            let (value, limit) = value.zip(limit).filter(|(value, limit)| value > limit)?;
            Some(format!("{name} is {value:.4} %, over the limit of {limit} %"))
        };
        let too_little = self.min_kept.filter(|&limit| kept < limit);
        let failures = [
            over("wrong", Some(wrong), self.max_wrong),
            over("gross", Some(gross), self.max_gross),
            over("tracer wrong", tracer_wrong, self.max_tracer_wrong),
            too_little.map(|limit| format!("kept is {kept:.4} %, under the limit of {limit} %")),
        ];
        failures.into_iter().flatten().collect()
    }
}

fn read_truth(path: &Path) -> Result<DynamicImage> {
    let truth = image::open(path)
        .map_err(|error| anyhow::anyhow!("cannot read {}: {error}", path.display()))?;
    let size = values::checked_size([truth.width(), truth.height()]);
    ensure!(size.is_some(), "{} is larger than any picture that can be rendered", path.display());
    Ok(truth)
}

fn lit_share(truth: &GrayImage) -> f64 {
    truth.iter().filter(|&&value| value == LIT).count() as f64 / truth.len() as f64
}
