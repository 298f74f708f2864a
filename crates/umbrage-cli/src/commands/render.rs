//! `umbrage render`.

use std::path::PathBuf;

use anyhow::Result;
use umbrage::{Config, Technique};
use umbrage_renderer::{Gpu, Renderer, Show, Terminator};
use umbrage_scene::Motion;

use super::playback::play;
use crate::{
    options::{Options, check_light, note_unmatched_lights, scene_help},
    output::Output,
    progress::Progress,
};

const DEFAULT_SIZE: [u32; 2] = [1280, 720];

#[derive(Clone, Copy, clap::ValueEnum)]
enum View {
    /// The shaded picture
    Lit,
    /// One light's visibility, as linear grey
    Mask,
    /// A colour for each level or cascade of one light's shadow
    Levels,
    /// The page pool, or the cascades beside the atlas
    Maps,
}

#[derive(clap::Args)]
pub struct Render {
    #[arg(help = scene_help())]
    scene: PathBuf,
    /// The picture to write: a PNG, or a JPEG if its name ends in .jpg
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// What the picture shows
    #[arg(long, value_enum, ignore_case = true, default_value_t = View::Lit)]
    view: View,
    /// The light that mask and levels show, in the scene's order
    #[arg(long, value_name = "N", default_value_t = 0)]
    light: usize,
    /// How many jittered frames a lit picture averages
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
            View::Mask => Show::Mask { light },
            View::Levels => Show::Levels { light },
            View::Maps => Show::Maps,
        };
        let samples = if show == Show::Lit { self.samples } else { 1 };
        let mut settings = options.settings(DEFAULT_SIZE)?;
        if show == Show::Lit {
            settings.terminator = options.terminator.unwrap_or(Terminator::Smooth);
        }
        share_rays(&mut settings.config, samples);
        let output = Output::check(&self.output)?;
        let stats_output = self.stats.as_deref().map(Output::check).transpose()?;
        let scene = options.scene.load(&self.scene, Motion::Still)?;
        check_light(&scene, light)?;
        note_unmatched_lights(&settings.lights, &scene);

        let mut renderer = Renderer::new(&Gpu::open(&settings.config)?, scene, settings)?;
        let progress = Progress::new(samples);
        let (last, stats) = play(&mut renderer, &options.scene, show, &progress)?;
        match show {
            Show::Lit | Show::Levels { .. } | Show::Maps => {
                let complete = |renderer: &mut Renderer, frame, report| {
                    progress.gather(renderer, frame, report).map(drop)
                };
                output.write_picture(renderer.read_averaged(last, samples, complete)?)?
            }
            Show::Mask { .. } => output.write_picture(renderer.read_mask()?)?,
        }
        stats_output.map_or(Ok(()), |output| output.write_json(&stats))
    }
}
