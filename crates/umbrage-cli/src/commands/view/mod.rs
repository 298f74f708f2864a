//! `umbrage view`.
//!
//! The window edits a [`Viewer`], which sends what should be seen to a [`Studio`] on another thread and
//! another device. So the window answers while a scene loads or a frame is slow, and outlives a failed one.

mod budget;
mod edits;
mod files;
mod history;
mod lens;
mod lighting;
mod maps_view;
mod orbit;
mod studio;
#[cfg(test)]
mod tests;
mod ui;
mod viewer;
mod worker;

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use eframe::egui;
use umbrage_renderer::Terminator;
use umbrage_scene::Motion;

use self::{studio::Studio, viewer::Viewer, worker::Worker};
use crate::options::{Options, scene_help};

const DEFAULT_SIZE: [u32; 2] = [1280, 800];
const LEAST_SIZE: [f32; 2] = [900.0, 560.0];

#[derive(clap::Args)]
#[command(
    after_help = EXAMPLES,
    mut_arg("size", |size| size.help("The window's size [default: 1280x800]")),
    mut_arg("frames", |frames| frames.hide(true)),
    mut_arg("fps", |fps| fps.hide(true))
)]
pub struct View {
    #[arg(help = scene_help(), default_value = "courtyard")]
    scene: PathBuf,
    #[command(flatten)]
    options: Options,
}

const EXAMPLES: &str = "\
Examples:
  umbrage view courtyard
  umbrage view scene.glb --settings look.toml

F1 in the window lists the controls.";

impl View {
    pub fn run(self) -> Result<()> {
        let Self { scene: path, options } = self;
        ensure!(options.scene.frames.is_none(), "--frames does not apply to a window");
        let mut settings = options.settings(DEFAULT_SIZE)?;
        settings.terminator = options.terminator.unwrap_or(Terminator::Smooth);
        let viewport = egui::ViewportBuilder::default()
            .with_app_id("umbrage")
            .with_inner_size(settings.size.map(|side| side as f32))
            .with_min_inner_size(LEAST_SIZE);
        let scene = options.scene.load(&path, Motion::Still)?;
        let studio = Studio::new(&path, scene, settings)?;

        let (worker, thread) = Worker::spawn(studio);
        let mut viewer = Viewer::new(worker, options.scene.time_s(0));
        viewer.files.settings.path = options.shadows.settings;
        let shown = eframe::run_native(
            "Umbrage",
            eframe::NativeOptions { viewport, ..Default::default() },
            Box::new(|creation| Ok(Box::new(ui::Window::new(&creation.egui_ctx, viewer)))),
        );
        // Some drivers crash if the process ends while a thread is inside them.
        thread.join().map_err(|_| anyhow!("the renderer stopped"))?;
        shown.map_err(|error| anyhow!("cannot open a window: {error}"))
    }
}
