//! Writes lights into the tables.

use std::ops::RangeInclusive;

use glam::{DMat3, Vec4};

use super::{Common, FrameInput};
use crate::gpu::upload::Uploads;
use crate::plan::clipmap::UNIT_LEVEL;
use crate::plan::lamp::Lamp;
use crate::plan::maps::LAMP_NEAR;
use crate::plan::position;
use crate::sample;
use crate::sample::layout::{CUBE, ONE_FACE, SUN, Source, TablesHeader};
use crate::scene::light::Projection;
use crate::scene::lights::LightEntry;

fn source(entry: &LightEntry, light_from_world: DMat3) -> Source {
    let [axis_x, axis_y, axis_z] = [0, 1, 2].map(|row| light_from_world.row(row).as_vec3());
    let (outline, half_axes) = entry.light.outline(light_from_world);
    let contact = entry.light.contact;
    Source {
        outline,
        half_axes: Vec4::from_array(half_axes.to_cols_array().map(|part| part as f32)),
        axis_x,
        axis_y,
        axis_z,
        range: f32::MAX,
        strength: entry.light.strength,
        contact_length_heights: contact.map_or(0.0, |contact| contact.length_heights),
        contact_thickness_lengths: contact.map_or(0.0, |contact| contact.thickness_lengths),
        contact_distance: sample::distance(contact.and_then(|contact| contact.distance)),
        layers: entry.light.layers,
        version: entry.version,
        bias_texels: entry.light.bias_texels,
        normal_bias_texels: entry.light.normal_bias_texels,
        ..Default::default()
    }
}

fn lamp_source(entry: &LightEntry, lamp: &Lamp, page_texels: u32) -> Source {
    let (cell, fraction) = position::split(lamp.position);
    Source {
        kind: if lamp.is_cube() { CUBE } else { ONE_FACE },
        range: lamp.range.min(f32::MAX.into()) as f32,
        // Slightly wide, so that rounding never leaves a lit rim inside the host's own cone.
        cos_half_angle: lamp.half_angle_rad.cos() as f32 - 1e-6,
        zoom: lamp.zoom as f32,
        near: entry.light.maps.near.unwrap_or(LAMP_NEAR) as f32,
        cell,
        fraction,
        finest: UNIT_LEVEL - (lamp.face_texels / page_texels).ilog2() as i32,
        top: UNIT_LEVEL,
        ..source(entry, lamp.light_from_world)
    }
}

/// `sun` is its place among the suns. Its levels are a clipmap's, or its cascades.
pub fn sun_source(
    entry: &LightEntry,
    sun: usize,
    light_from_world: DMat3,
    levels: RangeInclusive<i32>,
) -> Source {
    let (finest, top) = levels.into_inner();
    Source { kind: SUN, sun: sun as u32, finest, top, ..source(entry, light_from_world) }
}

impl Common {
    pub fn write_source(&self, uploads: &mut Uploads, index: u32, source: Source) {
        let offset_bytes =
            TablesHeader::LIGHTS_OFFSET + u64::from(index) * size_of::<Source>() as u64;
        uploads.write(&self.tables.buffer, offset_bytes, &[source]);
    }

    /// Goes before the suns, whose records it may empty.
    pub fn send_lamps(&mut self, uploads: &mut Uploads, input: &FrameInput) {
        let page_texels = input.layout.page_texels;
        self.lamps_written.take_if(|(written_for, _)| *written_for != page_texels);
        let (_, first_written_in) =
            *self.lamps_written.get_or_insert((page_texels, input.scene.serial));
        let lights = &input.scene.lights;
        let send = |index: u32| {
            let source = match lights.entries.at(index) {
                Some(entry @ LightEntry { projection: Projection::Lamp(lamp), .. })
                    if entry.light.casts =>
                {
                    lamp_source(entry, lamp, page_texels)
                }
                _ => Source::default(),
            };
            self.write_source(uploads, index, source);
        };
        if first_written_in > input.acknowledged {
            (0..lights.entries.end()).for_each(send);
        } else {
            lights.changed.listed().iter().copied().for_each(send);
        }
    }
}
