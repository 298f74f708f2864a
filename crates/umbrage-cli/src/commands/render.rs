//! `umbrage render`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use umbrage::{Config, Technique};
use umbrage_renderer::{Show, Terminator};
use umbrage_scene::Motion;

use super::playback::{Playback, prepare};
use crate::{
    options::{Options, check_light, note_unmatched_lights, scene_help},
    output::Output,
    sequence::Sequence,
};

const DEFAULT_SIZE: [u32; 2] = [1280, 720];
const EXAMPLES: &str = "\
Examples:
  umbrage render model.glb --ground -o model.png
  umbrage render model.glb --ground --view catcher -o cutout.png
  umbrage render fox.glb --clip Run --frames 48 --fps 24 -o 'run-####.png'
  umbrage render scene.glb --camera 1 --technique traced --samples 32 -o still.png
  umbrage render scene.glb --sun -1,-2,-1 --view mask -o mask.png";

#[derive(Clone, Copy, clap::ValueEnum)]
enum View {
    /// The shaded picture
    Lit,
    /// The shaded picture for compositing: the sky is clear, and the ground holds only its shadows,
    /// in the alpha channel
    Catcher,
    /// One light's visibility, as linear grey
    Mask,
    /// A colour for each level or cascade of one light's shadow
    Levels,
    /// The page pool, or the cascades beside the atlas
    Maps,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Render {
    #[arg(help = scene_help())]
    scene: PathBuf,
    /// The picture to write: a PNG, or a JPEG if its name ends in .jpg. With #### or %04d in its
    /// name, every frame is written, numbered from 0
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// What the picture shows
    #[arg(long, value_enum, ignore_case = true, default_value_t = View::Lit)]
    view: View,
    /// The light that mask and levels show, in the scene's order
    #[arg(long, value_name = "N", default_value_t = 0)]
    light: usize,
    /// How many jittered frames a lit or catcher picture averages
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=1024))]
    samples: u32,
    /// Also write times and the library's report
    #[arg(long, value_name = "FILE.json")]
    stats: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

/// Divides a still's rays among the jittered frames that are averaged, each aiming its own elsewhere.
fn share_rays(config: &mut Config, samples: u32) {
    if config.technique == Technique::Traced && samples > 1 {
        config.rays_per_still = Some(config.effective_rays_per_still().div_ceil(samples));
        config.temporal_noise = true;
    }
}

impl Render {
    pub fn run(self) -> Result<()> {
        let Self { light, options, .. } = self;
        let show = match self.view {
            View::Lit => Show::Lit,
            View::Catcher => Show::Catcher,
            View::Mask => Show::Mask { light },
            View::Levels => Show::Levels { light },
            View::Maps => Show::Maps,
        };
        let samples = if show.is_shaded() { self.samples } else { 1 };
        let mut settings = options.settings(DEFAULT_SIZE)?;
        if show.is_shaded() {
            settings.terminator = options.terminator.unwrap_or(Terminator::Smooth);
        }
        share_rays(&mut settings.config, samples);
        let sequence = Sequence::parse(&self.output);
        let output = |frame| match &sequence {
            Some(sequence) => Output::check_picture(&sequence.path(frame)),
            None => Output::check_picture(&self.output),
        };
        let loses_alpha = output(0)?.is_jpeg() && show == Show::Catcher;
        ensure!(!loses_alpha, "--view catcher needs a PNG, since a JPEG has no alpha channel");
        let stats_output = self.stats.as_deref().map(Output::check_json).transpose()?;
        let mut scene = options.scene.load(&self.scene, Motion::Still)?;
        options.scene.fit_framing(&mut scene, settings.size);
        check_light(&scene, light)?;
        note_unmatched_lights(&settings.lights, &scene);

        let mut renderer = prepare(scene, settings)?;
        let shows_every_frame = sequence.is_some();
        let playback = Playback { options: &options.scene, show, samples, shows_every_frame };
        let stats =
            playback.run(&mut renderer, |frame, picture| output(frame)?.write_picture(picture))?;
        stats_output.map_or(Ok(()), |output| output.write_json(&stats))
    }
}
