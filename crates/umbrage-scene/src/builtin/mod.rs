//! Scenes that are generated in code.

mod cornell;
mod grid;
mod shapes;

use glam::{DVec3, Vec3};

use crate::{Camera, Material, Projection, Scene};

const LAMP_RADIUS: f64 = 0.1;

type Generator = fn() -> Scene;

const SCENES: &[(&str, Generator)] = &[
    ("cornell", cornell::build),
    ("grid", || grid::still(100)),
    ("grid-moving", grid::moving),
    ("grid-1m", || grid::still(1000)),
    ("lamps-16", || grid::with_lamps(16)),
    ("lamps-64", || grid::with_lamps(64)),
    ("lamps-1024", || grid::with_lamps(1024)),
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
    let decode = |c: f32| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
    Material { base_color: Vec3::from(srgb.map(decode)).extend(1.0), ..Material::default() }
}

/// Scrambles the bits of a number. All variety comes from this, so scenes never change.
pub(crate) fn hash(mut x: u32) -> u32 {
    x = (x ^ (x >> 16)).wrapping_mul(0x7feb_352d);
    x = (x ^ (x >> 15)).wrapping_mul(0x846c_a68b);
    x ^ (x >> 16)
}
