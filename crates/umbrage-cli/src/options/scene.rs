//! Options that adjust a scene: its camera, its lights and its clock.

use std::path::Path;

use anyhow::{Result, ensure};
use glam::DVec3;
use umbrage_scene::{Motion, Scene};

use super::values;

const FRAMES_PER_S: f64 = 60.0;

#[derive(clap::Args)]
#[command(next_help_heading = "Scene")]
pub struct SceneOptions {
    /// Where the camera is
    #[arg(long, value_name = "X,Y,Z", value_parser = values::vector, allow_hyphen_values = true)]
    eye: Option<DVec3>,
    /// What the camera looks at [default with --eye: the middle of the scene]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::vector, allow_hyphen_values = true)]
    target: Option<DVec3>,
    /// The vertical field of view
    #[arg(long, value_name = "DEG", value_parser = values::number, allow_negative_numbers = true)]
    fov: Option<f64>,
    /// The way that the first sun's light travels; adds a sun if there is none
    #[arg(long, value_name = "X,Y,Z", value_parser = values::vector, allow_hyphen_values = true)]
    sun: Option<DVec3>,
    /// The time of the first frame
    #[arg(long, value_name = "SECONDS", value_parser = values::number, allow_negative_numbers = true, default_value_t = 0.0)]
    time: f64,
    /// How many frames to draw, at 60 a second [default: 1, or 60 in bench]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub frames: Option<u32>,
    /// Movement on top of the scene's own [default: still, or walk in bench]
    #[arg(long, value_name = "still|walk|sun")]
    pub motion: Option<Motion>,
}

impl SceneOptions {
    /// Loads a scene and adjusts it, using `default_motion` if no option names one.
    pub fn load(&self, name: &Path, default_motion: Motion) -> Result<Scene> {
        let mut scene = load_with_notes(name)?;
        if self.eye.is_some() || self.target.is_some() {
            let eye = self.eye.unwrap_or(scene.camera.position);
            let target = self.target.unwrap_or_else(|| scene.bounds().center());
            scene.set_camera(scene.camera.looking_at(eye, target)?);
        }
        if let Some(fov_deg) = self.fov {
            scene.set_camera(scene.camera.with_fov(fov_deg.to_radians())?);
        }
        if let Some(direction) = self.sun {
            scene.set_sun_direction(direction)?;
        }
        let motion = self.motion.unwrap_or(default_motion);
        let can_move = motion != Motion::Sun || scene.first_sun().is_some();
        ensure!(can_move, "--motion sun needs a scene with a sun; --sun adds one");
        scene.set_motion(motion);
        Ok(scene)
    }

    pub fn time_s(&self, frame: u32) -> f64 {
        self.time + f64::from(frame) / FRAMES_PER_S
    }
}

/// Loads a scene, and tells the user what was passed over.
pub fn load_with_notes(name: &Path) -> Result<Scene> {
    let scene = umbrage_scene::load(name)?;
    scene.notes.iter().for_each(|note| eprintln!("note: {note}"));
    Ok(scene)
}

/// Fails unless the scene has a light of that index.
pub fn check_light(scene: &Scene, light: usize) -> Result<()> {
    let count = scene.lights.len();
    ensure!(light < count, "there is no light {light}: the scene has {count}, counted from 0");
    Ok(())
}
