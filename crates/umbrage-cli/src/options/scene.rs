//! Options that adjust a scene: its camera, its lights and its clock.

use std::path::Path;

use anyhow::{Result, ensure};
use glam::DVec3;
use umbrage::MAX_SUNS;
use umbrage_scene::{LoadOptions, Motion, Scene};

use super::values;
use crate::progress::spinning;

/// Which parts of a file are used.
#[derive(clap::Args)]
#[command(next_help_heading = "Scene")]
pub struct FileOptions {
    /// Which of the file's scenes to show [default: the one that it names]
    #[arg(long = "scene", value_name = "NAME|N")]
    file_scene: Option<String>,
    /// Which of its cameras to look through [default: the first]
    #[arg(long, value_name = "NAME|N")]
    camera: Option<String>,
    /// The only animation to play [default: all that do not move the same nodes]
    #[arg(long, value_name = "NAME|N")]
    clip: Option<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Scene")]
pub struct SceneOptions {
    #[command(flatten)]
    file: FileOptions,
    /// Add a floor under the scene
    #[arg(long)]
    ground: bool,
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
    /// How many frames to draw [default: 1, or 60 in bench]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub frames: Option<u32>,
    /// Frames to a second of the scene's time
    #[arg(long, value_name = "RATE", value_parser = values::frame_rate, allow_negative_numbers = true, default_value_t = 60.0)]
    fps: f64,
    /// Movement on top of the scene's own [default: still, or walk in bench]
    #[arg(long, value_name = "still|walk|sun")]
    pub motion: Option<Motion>,
}

impl SceneOptions {
    /// Loads a scene and adjusts it, using `default_motion` if no option names one.
    pub fn load(&self, name: &Path, default_motion: Motion) -> Result<Scene> {
        let mut scene = self.file.load(name)?;
        if self.ground {
            scene.add_ground();
        }
        if self.eye.is_some() || self.target.is_some() {
            let eye = self.eye.unwrap_or(scene.camera.position);
            let target = self.target.unwrap_or_else(|| scene.bounds().sphere().0);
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

    /// Widens a view that the tool chose, so that a tall picture does not cut the scene's sides off.
    pub fn fit_framing(&self, scene: &mut Scene, [width, height]: [u32; 2]) {
        if scene.is_framed() && self.fov.is_none() {
            scene.set_camera(scene.camera.holding_its_square(f64::from(width) / f64::from(height)));
        }
    }

    pub fn time_s(&self, frame: u32) -> f64 {
        self.time + f64::from(frame) / self.fps
    }
}

impl FileOptions {
    /// Loads a scene, and tells the user what was passed over.
    pub fn load(&self, name: &Path) -> Result<Scene> {
        let options = LoadOptions {
            scene: self.file_scene.clone(),
            camera: self.camera.clone(),
            clip: self.clip.clone(),
            ..LoadOptions::default()
        };
        let scene = spinning("loading", || load_scene(name, &options))?;
        scene.notes.iter().for_each(|note| eprintln!("note: {note}"));
        Ok(scene)
    }
}

/// Loads a scene with no more casting suns than the library has room for.
pub fn load_scene(name: &Path, options: &LoadOptions) -> Result<Scene> {
    let mut scene = umbrage_scene::load_with(name, options)?;
    let suns = scene.lights.iter_mut().enumerate().filter(|(_, it)| it.is_sun() && it.casts);
    let mut spare = suns.skip(MAX_SUNS).peekable();
    if let Some((first, _)) = spare.peek() {
        let note = format!("only {MAX_SUNS} suns can cast, so from light {first} on they do not");
        scene.notes.push(note);
    }
    spare.for_each(|(_, sun)| sun.casts = false);
    if scene.instances.is_empty() {
        scene.notes.push("the scene has no triangles to show".into());
    }
    Ok(scene)
}

/// Fails unless the scene has a light of that index.
pub fn check_light(scene: &Scene, light: usize) -> Result<()> {
    let count = scene.lights.len();
    ensure!(light < count, "there is no light {light}: the scene has {count}, counted from 0");
    Ok(())
}
