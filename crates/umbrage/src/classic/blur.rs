//! Makes variance or exponential maps of the maps that a frame drew.

use wgpu::TextureFormat;

use super::Maps;
use crate::common::Common;
use crate::gpu::jobs::Jobs;
use crate::gpu::kernel::Kernel;
use crate::gpu::recorder::{Grid, Recorder};
use crate::plan::maps::cache::{ATLAS_LAYER, Pass};
use crate::sample::{MOMENTS_WGSL, Storing};

const BLOCK_TEXELS: u32 = 16;

impl Maps {
    /// Of the blurred maps, if there are any.
    pub(super) fn blurred_format(&self) -> Option<TextureFormat> {
        match self.storing {
            Storing::Variance => Some(TextureFormat::Rg32Float),
            Storing::Exponential => Some(TextureFormat::R32Float),
            _ => None,
        }
    }

    pub(super) fn queue_blurs(&mut self, jobs: &mut Jobs) {
        self.blur_jobs.clear();
        if self.blurred_format().is_none() {
            return;
        }
        for Pass { map, depth, .. } in self.planner.cache.passes() {
            let (volume, place) = (&map.volume, map.place);
            let texel = 2.0 * (volume.half_width / depth + volume.spread) / f64::from(place.side);
            let data = jobs.begin(4);
            jobs.push(&[
                place.corner[0],
                place.corner[1],
                (texel as f32).to_bits(),
                volume.is_lamp().into(),
            ]);
            let layer = if place.layer == ATLAS_LAYER { 0 } else { place.layer };
            self.blur_jobs.push(jobs.finish(place.side as usize, data, layer as usize));
        }
    }

    pub(super) fn blur(&self, recorder: &mut Recorder, common: &Common, jobs: &Jobs) {
        recorder.stage("blur");
        let kernel =
            Kernel::new("blur_map", [self.storing.wgsl(), MOMENTS_WGSL, include_str!("blur.wgsl")])
                .variant(self.storing as u32);
        for (pass, &job) in self.planner.cache.passes().zip(&self.blur_jobs) {
            let texture = usize::from(pass.map.place.layer == ATLAS_LAYER);
            let blurred = [&common.cascades, &common.atlas][texture].write("blurred_maps");
            let bindings = [
                common.frame_binding(),
                jobs.job(job),
                jobs.data(job),
                self.depths[texture].binding("depths"),
                blurred,
            ];
            let blocks = job.count.div_ceil(BLOCK_TEXELS);
            recorder.dispatch(kernel, &bindings, Grid::Cells(blocks, blocks, 1));
        }
    }
}
