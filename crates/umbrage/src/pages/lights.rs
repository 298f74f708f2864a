//! Writes lights, and the eyes' places on the suns' levels, into the tables.

use glam::DMat3;

use super::{FrameInput, Pages};
use crate::gpu::upload::Uploads;
use crate::plan::clipmap::{self, Clipmap, MAX_LEVELS, UNIT_LEVEL};
use crate::plan::lamp::Lamp;
use crate::plan::position;
use crate::sample::layout::{CUBE, EyeOnLevel, ONE_FACE, SUN, Source, TablesHeader};
use crate::scene::light::Projection;
use crate::scene::lights::{LightEntry, MAX_SUNS};

fn source(entry: &LightEntry, light_from_world: DMat3) -> Source {
    let [axis_x, axis_y, axis_z] = [0, 1, 2].map(|row| light_from_world.row(row).as_vec3());
    Source {
        axis_x,
        axis_y,
        axis_z,
        range: f32::MAX,
        layers: entry.light.layers,
        version: entry.version,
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
        zoom: lamp.zoom() as f32,
        cell,
        fraction,
        finest: UNIT_LEVEL - (lamp.face_texels / page_texels).ilog2() as i32,
        top: UNIT_LEVEL,
        ..source(entry, lamp.light_from_world)
    }
}

impl Pages {
    fn write_source(&self, uploads: &mut Uploads, index: u32, source: Source) {
        let offset_bytes =
            TablesHeader::LIGHTS_OFFSET + u64::from(index) * size_of::<Source>() as u64;
        uploads.write(&self.tables.buffer, offset_bytes, &[source]);
    }

    pub(super) fn send_lamps(&self, uploads: &mut Uploads, input: &FrameInput) {
        let lights = &input.scene.lights;
        let send = |index: u32| {
            let source = match lights.entries.at(index) {
                Some(entry @ LightEntry { projection: Projection::Lamp(lamp), .. })
                    if entry.light.casts =>
                {
                    lamp_source(entry, lamp, input.layout.page_texels)
                }
                _ => Source::default(),
            };
            self.write_source(uploads, index, source);
        };
        if self.laid_out_in > input.acknowledged {
            (0..lights.entries.end()).for_each(send);
        } else {
            lights.changed.listed().iter().copied().for_each(send);
        }
    }

    /// Also asks for each sun's coarsest pages.
    pub(super) fn send_suns(&mut self, uploads: &mut Uploads, input: &FrameInput) {
        let lights = &input.scene.lights;
        let farthest_eye =
            input.cameras.iter().map(|camera| camera.eye.length()).fold(0.0, f64::max);
        for (sun, &index) in lights.suns.iter().enumerate() {
            let Some(entry @ LightEntry { projection: Projection::Sun(direction), .. }) =
                lights.entries.at(index)
            else {
                continue;
            };
            let basis = clipmap::light_from_world(*direction);
            let clipmap =
                Clipmap::new(basis, input.layout.page_texels, input.scene.bounds(), farthest_eye);
            let Clipmap { finest, top, .. } = clipmap;
            self.write_source(
                uploads,
                index,
                Source { kind: SUN, sun: sun as u32, finest, top, ..source(entry, basis) },
            );

            for (view, camera) in input.cameras.iter().enumerate() {
                for (place, level) in
                    ((view * MAX_SUNS + sun) * MAX_LEVELS..).zip((finest..=top).rev())
                {
                    let clipmap::EyeOnLevel { page, offset_texels, depth_block, stored_depth } =
                        clipmap.locate(camera.eye, level);
                    let eye = EyeOnLevel {
                        page,
                        offset_texels,
                        depth_block,
                        stored_depth: stored_depth as u32,
                    };
                    let offset_bytes =
                        TablesHeader::EYES_OFFSET + (place * size_of::<EyeOnLevel>()) as u64;
                    uploads.write(&self.tables.buffer, offset_bytes, &[eye]);
                }
                let depth_block = clipmap.locate(camera.eye, top).depth_block;
                clipmap
                    .top_pages()
                    .for_each(|page| self.requests.add_sun_floor(index, depth_block, page));
            }
        }
    }
}
