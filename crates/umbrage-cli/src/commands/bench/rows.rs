//! What is measured: one row for each scene, or the built-in set.

use std::path::{Path, PathBuf};

use glam::{DQuat, DVec3};
use umbrage_scene::{Camera, Motion, Scene};

use umbrage_reference::sampling::GOLDEN_ANGLE_RAD;

/// How far from its start a cut takes the camera, as a share of the scene's radius.
const CUT_DISTANCE: f64 = 0.25;

/// A scene and how it is run. Options on the command line override it.
#[derive(Clone)]
pub struct Row {
    pub name: String,
    pub scene: PathBuf,
    pub walks: bool,
    pub sun_turns: bool,
    pub caching: bool,

    pub frames_between_cuts: Option<u32>,
}

impl Row {
    pub fn walking(scene: impl AsRef<Path>) -> Self {
        let scene = scene.as_ref().to_owned();
        Self {
            name: scene.file_stem().unwrap_or_default().display().to_string(),
            scene,
            walks: true,
            sun_turns: false,
            caching: true,

            frames_between_cuts: None,
        }
    }

    pub fn built_in() -> Vec<Self> {
        let grid = |name: &str| Self { name: name.to_owned(), ..Self::walking("grid") };
        vec![
            Self { walks: false, ..grid("grid-still") },
            Self::walking("grid"),
            Self { caching: false, ..grid("grid-no-cache") },
            Self { sun_turns: true, ..grid("grid-sun") },
            Self { frames_between_cuts: Some(10), ..grid("grid-cuts") },
            Self::walking("grid-moving"),
            Self::walking("grid-1m"),
            Self::walking("lamps-16"),
            Self::walking("lamps-64"),
            Self::walking("lamps-1024"),
            Self::walking("crowd"),
        ]
    }
}

/// Moves the camera apart from the scene, which can then have a motion of its own.
pub struct CameraPath {
    walker: Scene,
    scene_radius: f64,
    walks: bool,
    frames_between_cuts: Option<u32>,
}

impl CameraPath {
    /// `None` if the row leaves the scene's camera alone.
    pub fn new(row: &Row, scene: &Scene) -> Option<Self> {
        (row.walks || row.frames_between_cuts.is_some()).then(|| {
            let mut walker = Scene::default();
            walker.set_camera(scene.camera);
            walker.set_motion(Motion::Walk);
            let (walks, frames_between_cuts) = (row.walks, row.frames_between_cuts);
            Self { walker, scene_radius: scene.bounds().radius(), walks, frames_between_cuts }
        })
    }

    pub fn camera(&mut self, frame: u32, time_s: f64) -> Camera {
        self.walker.set_time(if self.walks { time_s } else { 0.0 });
        let mut camera = self.walker.camera;
        if let Some(cuts @ 1..) = self.frames_between_cuts.map(|between| frame / between) {
            let turn = DQuat::from_rotation_y(f64::from(cuts) * GOLDEN_ANGLE_RAD);
            camera.position += turn * DVec3::X * CUT_DISTANCE * self.scene_radius;
            camera.orientation = turn * camera.orientation;
        }
        camera
    }
}
