//! Writes the suns, and the eyes' places on their levels, into the tables.

use super::Pages;
use crate::common::lights::sun_source;
use crate::common::{Common, FrameInput};
use crate::gpu::upload::Uploads;
use crate::plan::clipmap::{self, Clipmap, MAX_LEVELS};
use crate::sample::layout::{EyeOnLevel, TablesHeader};
use crate::scene::lights::MAX_SUNS;

impl Pages {
    /// Also asks for each sun's coarsest pages.
    pub(super) fn send_suns(&mut self, common: &Common, uploads: &mut Uploads, input: &FrameInput) {
        let lights = &input.scene.lights;
        let farthest_eye =
            input.cameras.iter().map(|camera| camera.eye.length()).fold(0.0, f64::max);
        for (sun, index, entry, direction) in lights.casting_suns() {
            let basis = clipmap::light_from_world(direction);
            let clipmap =
                Clipmap::new(basis, input.layout.page_texels, input.scene.bounds(), farthest_eye);
            let Clipmap { finest, top, .. } = clipmap;
            common.write_source(uploads, index, sun_source(entry, sun, basis, finest..=top));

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
                    uploads.write(&common.tables.buffer, offset_bytes, &[eye]);
                }
                let depth_block = clipmap.locate(camera.eye, top).depth_block;
                clipmap
                    .top_pages()
                    .for_each(|page| self.requests.add_sun_floor(index, depth_block, page));
            }
        }
    }
}
