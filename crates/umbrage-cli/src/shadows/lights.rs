//! The scene's lights in the library's terms.

use std::f64::consts::FRAC_PI_2;

use umbrage::Light;
use umbrage_scene::LightKind;

pub fn describe(source: &umbrage_scene::Light) -> Light {
    let (position, direction) = (source.position, source.direction());
    let (mut light, radius) = match source.kind {
        LightKind::Directional { angular_diameter_rad } => {
            let mut sun = Light::directional(direction);
            sun.angular_diameter_rad = angular_diameter_rad;
            return sun;
        }
        LightKind::Point { radius } => (Light::point(position), radius),
        LightKind::Spot { radius, outer_half_angle_rad, .. } => {
            (Light::spot(position, direction, outer_half_angle_rad), radius)
        }
        LightKind::Rectangle { size } => {
            (Light::spot(position, direction, FRAC_PI_2), size.length() / 2.0)
        }
        LightKind::Disc { radius } => (Light::spot(position, direction, FRAC_PI_2), radius),
    };
    light.radius = radius;
    light.range = source.range;
    light
}
