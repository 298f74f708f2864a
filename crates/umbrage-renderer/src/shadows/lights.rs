//! The scene's lights in the library's terms.

use std::collections::HashSet;

use umbrage::{Light, LightRules, LightSettings};
use umbrage_scene::{LightKind, Scene};

fn settings_of(rules: &LightRules, scene: &Scene, index: usize) -> LightSettings {
    rules.of(Some(index as u32), scene.light_names.get(&index).map(String::as_str))
}

/// One of the scene's lights, with its settings.
pub fn light(rules: &LightRules, scene: &Scene, index: usize) -> Light {
    settings_of(rules, scene, index).applied_to(describe(&scene.lights[index]))
}

/// Gives the scene's lights the sizes in their settings, so that shading and the tracer see those too.
pub fn resize_lights(rules: &LightRules, scene: &mut Scene) {
    for index in 0..scene.lights.len() {
        let sized = light(rules, scene, index);
        match &mut scene.lights[index].kind {
            LightKind::Directional { angular_diameter_rad } => {
                *angular_diameter_rad = sized.angular_diameter_rad;
            }
            LightKind::Point { radius }
            | LightKind::Spot { radius, .. }
            | LightKind::Disc { radius } => *radius = sized.radius,
            LightKind::Rectangle { .. } => {}
        }
    }
}

/// A sentence for the user, if settings are addressed to lights that the scene does not have.
pub fn unmatched_lights(rules: &LightRules, scene: &Scene) -> Option<String> {
    const MOST_LISTED: usize = 16;
    let matched: HashSet<_> =
        scene.light_names.values().filter_map(|it| rules.key_of(it)).collect();
    let names = rules.named.keys().filter(|name| !matched.contains(name.as_str()));
    let numbers = rules.numbered.range(scene.lights.len() as u32..).map(|(n, _)| n.to_string());
    let absent: Vec<_> =
        names.map(|name| format!("{name:?}")).chain(numbers).take(MOST_LISTED).collect();
    let present = scene.light_names.values().take(MOST_LISTED);
    (!absent.is_empty()).then(|| {
        format!(
            "the settings for light {} are not used: the scene has {}, counted from 0{}",
            absent.join(", "),
            scene.lights.len(),
            present
                .map(|name| format!(", {name:?}"))
                .collect::<String>()
                .replacen(',', ", named", 1)
        )
    })
}

/// A light as the scene has it.
pub fn describe(source: &umbrage_scene::Light) -> Light {
    let (position, direction) = (source.position, source.direction());
    let (mut light, radius) = match source.kind {
        LightKind::Directional { angular_diameter_rad } => {
            let mut sun = Light::directional(direction);
            sun.angular_diameter_rad = angular_diameter_rad;
            sun.casts = source.casts;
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
    light.casts = source.casts;
    light
}
