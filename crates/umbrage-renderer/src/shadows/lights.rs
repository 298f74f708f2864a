//! The scene's lights in the library's terms.

use umbrage::{ContactShadows, Light};
use umbrage_scene::LightKind;

/// What the command line gives every light.
#[derive(Clone, Copy, Debug)]
pub struct LightStyle {
    pub strength: f32,
    pub contact: Option<ContactShadows>,
}

impl Default for LightStyle {
    fn default() -> Self {
        Self { strength: 1.0, contact: None }
    }
}

impl LightStyle {
    pub fn applied_to(self, source: &umbrage_scene::Light) -> Light {
        let mut light = describe(source);
        (light.strength, light.contact) = (self.strength, self.contact);
        light
    }
}

fn describe(source: &umbrage_scene::Light) -> Light {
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
            let across = source.orientation * glam::DVec3::X;
            (Light::rectangle(position, direction, across, size.into()), 0.0)
        }
        LightKind::Disc { radius } => (Light::disc(position, direction, radius), radius),
    };
    light.radius = radius;
    light.range = source.range;
    light
}
