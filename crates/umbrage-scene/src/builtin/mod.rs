//! Scenes that are generated in code.

mod cornell;
mod courtyard;
mod crowd;
mod grid;
mod random;
mod shapes;

use glam::DVec3;

use crate::{Camera, Material, Projection, Scene, material::linear_from_srgb};

const LAMP_RADIUS: f64 = 0.1;

type Generator = fn() -> Scene;

const SCENES: &[(&str, Generator)] = &[
    ("courtyard", courtyard::build),
    ("cornell", cornell::build),
    ("grid", || grid::still(100)),
    ("grid-moving", grid::moving),
    ("grid-1m", || grid::still(1000)),
    ("lamps-16", || grid::with_lamps(16)),
    ("lamps-64", || grid::with_lamps(64)),
    ("lamps-1024", || grid::with_lamps(1024)),
    ("crowd", crowd::build),
];

/// The names of the scenes that [`load`](crate::load) builds without a file.
pub fn builtin_names() -> impl Iterator<Item = &'static str> {
    SCENES.iter().map(|&(name, _)| name)
}

pub(crate) fn build(name: &str) -> Option<Scene> {
    SCENES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, build)| build())
}

fn camera(eye: DVec3, target: DVec3, fov_y_deg: f64) -> Camera {
    Camera {
        position: eye,
        orientation: crate::camera::facing((target - eye).normalize(), DVec3::Y),
        projection: Projection::Perspective {
            fov_y_rad: fov_y_deg.to_radians(),
            near: 0.1,
            far: None,
        },
    }
}

/// A matt material of an sRGB colour.
fn paint(srgb: [f32; 3]) -> Material {
    Material { base_color: linear_from_srgb(srgb.into()).extend(1.0), ..Material::default() }
}
