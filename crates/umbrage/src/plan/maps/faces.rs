//! Plans one lamp's tiles.

use super::atlas::Atlas;
use super::cache::{Cache, Casters, Map, MapPart, Place, SlotId};
use super::volume::Volume;
use super::{FACE_BORDER_TEXELS, LAMP_NEAR, MapLight, Situation, tile_place};
use crate::plan::bounds::Bounds;
use crate::plan::lamp::Lamp;

/// A lamp that no view sees matters this much less.
const UNSEEN_IMPORTANCE: f32 = 1.0 / 16.0;

/// Near enough the angle that a lamp's light fills, seen from the nearest eye.
pub fn importance(lamp: &Lamp, situation: &Situation, scene: &Bounds) -> f32 {
    let reach = lamp.range.min(scene.half().length()).clamp(1e-20, 1e20);
    let distances =
        situation.cameras.iter().map(|camera| camera.eye.distance_squared(lamp.position));
    let angle = (reach / (reach + distances.fold(f64::MAX, f64::min).sqrt())).max(1e-6) as f32;
    if lamp.is_seen(situation.cameras, situation.boxes) { angle } else { angle * UNSEEN_IMPORTANCE }
}

#[derive(Default)]
pub struct Faces {
    /// What the maps follow from: the lamp, its layers and near plane, and the packing of the atlas.
    laid_out_for: Option<(Lamp, u32, Option<f64>, [usize; 2])>,
    /// Each face, and its slot. Those past `count` are spare.
    faces: Vec<(usize, SlotId)>,
    count: usize,
}

impl Faces {
    pub fn lay_out(
        &mut self,
        cache: &mut Cache,
        light: MapLight,
        lamp: &Lamp,
        atlas: &Atlas,
        request: usize,
    ) {
        let key = Some((*lamp, light.layers, light.options.near, [atlas.packs as usize, request]));
        if self.laid_out_for == key {
            return;
        }
        (self.laid_out_for, self.count) = (key, lamp.face_count() as usize);
        self.faces.resize_with(self.count.max(self.faces.len()), || (0, cache.add_slot()));
        for ((face, (number, slot)), tile) in lamp.faces().zip(&mut self.faces).zip(0..) {
            let place = tile_place(atlas, request, tile);
            let inner_texels = place.side - 2 * FACE_BORDER_TEXELS.min(place.side / 4);
            let volume = Volume {
                local_from_world: lamp.face_from_world(face),
                origin: lamp.position,
                half_width: 0.0,
                spread: f64::from(place.side) / (f64::from(inner_texels) * lamp.zoom),
                range: lamp.range,
            };
            let part = if lamp.is_cube() { MapPart::Face(face) } else { MapPart::Spot };
            let depth = Some(light.options.near.unwrap_or(LAMP_NEAR));
            *number = face as usize;
            cache.aim(
                *slot,
                Map {
                    volume,
                    place,
                    light: light.index,
                    part,
                    layers: light.layers,
                    is_coarse: false,
                    depth,
                },
            );
        }
    }

    /// Fills in the faces that the lookup may read.
    pub fn plan(
        &self,
        cache: &mut Cache,
        is_seen: bool,
        casters: &impl Casters,
        readable: &mut [Option<Place>; 6],
    ) {
        for &(face, slot) in &self.faces[..self.count] {
            cache.visit(slot, casters);
            if is_seen {
                let held = cache.settle(slot, false, casters);
                readable[face] =
                    held.filter(|pass| !pass.survey.is_empty()).map(|pass| pass.map.place);
            } else {
                cache.rest(slot);
            }
        }
    }
}
