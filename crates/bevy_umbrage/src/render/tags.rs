//! Turning Bevy's maps off, and telling its shaders each light's number in the library.
//!
//! Bevy sorts its lights anew in each frame and view. So the number rides along in a field that only
//! Bevy's maps would read, as a value that no real light has. `tag.wgsl` reads it back.

use bevy::light::{DirectionalLightShadowMap, PointLightShadowMap};
use bevy::pbr::{ExtractedDirectionalLight, ExtractedPointLight, ExtractedRectLight};
use bevy::prelude::*;
use bevy::render::sync_world::MainEntity;

use super::fog::Fog;
use crate::UmbrageStatus;
use crate::scene::Mirror;
use crate::shaders::TAG_BASE;

/// It runs without a mirror too: in the frame that finds the device wanting, Bevy has not yet sorted
/// any mesh into its maps, and would panic on drawing them.
pub fn tag_lights(
    status: Res<UmbrageStatus>,
    mirror: Option<Res<Mirror>>,
    fog: Res<Fog>,
    mut suns: Query<(&MainEntity, &mut ExtractedDirectionalLight)>,
    mut lamps: Query<(&MainEntity, &mut ExtractedPointLight)>,
    mut rectangles: Query<(&MainEntity, &mut ExtractedRectLight)>,
    (mut cubes, mut cascades): (ResMut<PointLightShadowMap>, ResMut<DirectionalLightShadowMap>),
) {
    if !status.is_active() {
        return;
    }
    // Bevy binds a cube and a cascade even when no light casts.
    (cubes.size, cascades.size) = (1, 1);

    let tag = |entity: &MainEntity| {
        mirror.as_ref().and_then(|mirror| mirror.lights.number(entity.id())).map_or(0.0, |number| {
            let fog_layer = fog.lights.iter().position(|lit| *lit == number);
            let above_number = fog_layer.map_or(0, |layer| layer + 1) * umbrage::MAX_LIGHTS;
            -((TAG_BASE + number) as f32 + above_number as f32)
        })
    };
    for (entity, mut sun) in &mut suns {
        let sun = sun.bypass_change_detection();
        sun.shadow_maps_enabled = false;
        (sun.shadow_depth_bias, sun.shadow_normal_bias) = (tag(entity), fog.depth);
    }
    for (entity, mut lamp) in &mut lamps {
        let lamp = lamp.bypass_change_detection();
        lamp.shadow_maps_enabled = false;
        (lamp.shadow_depth_bias, lamp.shadow_normal_bias) = (tag(entity), fog.depth);
    }
    // A rectangle has no such field, but its colour's alpha is unused. Bevy multiplies it by the intensity.
    for (entity, mut rectangle) in &mut rectangles {
        let alpha = tag(entity) / rectangle.intensity;
        rectangle.color.alpha = if alpha.is_finite() { alpha } else { 0.0 };
    }
}
