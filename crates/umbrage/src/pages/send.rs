//! Plans a frame of page work, and queues its uploads.

use glam::UVec4;

use super::Pages;
use super::layout::{CHUNKS, CLEAR_DISPATCH, CLEAR_TEXELS, FINISH_DISPATCH, GROUPS_DISPATCH, Plan};
use crate::config::Config;
use crate::gpu::Serial;
use crate::gpu::jobs::{Jobs, NONE, THREADS};
use crate::gpu::upload::Uploads;
use crate::plan::bounds::Bounds;
use crate::plan::camera::Camera;
use crate::plan::pool::PoolLayout;
use crate::sample::layout::{ENTRY_WORDS, Frame, TablesHeader};
use crate::scene::Scene;
use crate::view::View;

/// All that one frame's pages follow from.
pub struct FrameInput<'a> {
    pub scene: &'a Scene,
    pub config: &'a Config,
    pub frame: &'a Frame,
    pub layout: PoolLayout,
    pub views: &'a [View<'a>],
    pub cameras: &'a [Camera],
    pub boxes: &'a [Bounds],
    pub acknowledged: Serial,
    pub is_counting: bool,
}

impl Pages {
    pub fn send(&mut self, uploads: &mut Uploads, jobs: &mut Jobs, input: &FrameInput) {
        let FrameInput { scene, config, layout, .. } = *input;
        self.lay_out(layout, scene.serial);
        self.lists.fit(&self.device, scene, layout.slots);
        // A slot that was never used has run 0.
        self.run = self.run.wrapping_add(1).max(1);
        if !config.caching || scene.queued.voids_cache {
            self.invalidate_all();
        }
        self.send_lamps(uploads, input);
        self.send_suns(uploads, input);
        self.requests.queue(jobs, input);
        self.bins.grow(&self.device, 4 * self.requests.bin_words);

        let suns = &scene.lights.suns;
        let least_sway_texels = if config.freeze_small_sway { 0.5 } else { 1e-20 };
        let plan = Plan {
            sway_parameters: scene.sway.parameters,
            suns: UVec4::from(std::array::from_fn(|sun| suns.get(sun).copied().unwrap_or(0))),
            list_starts: self.lists.starts(),
            list_sizes: self.lists.sizes,
            quotas: self.lists.quotas(),
            sun_count: suns.len() as u32,
            lamp_words: scene.lights.lamp_words(),
            run: self.run,
            epoch: self.epoch,
            sway_version: scene.sway.version,
            least_sway_texels,
            slots: layout.slots,
            floor_pages: self.requests.floor_job.count.min(layout.slots),
            page_limit: config
                .max_pages_per_frame
                .unwrap_or(NONE)
                .min(self.lists.throttle.unwrap_or(NONE)),
            groups: scene.group_count(),
            most_changes: scene.queued.most_changes,
            is_counting: input.is_counting.into(),
        };
        uploads.write(&self.plan_uniform, 0, &[plan]);

        let mut dispatches = [UVec4::Z; FINISH_DISPATCH as usize + 1];
        dispatches[CHUNKS as usize] = UVec4::ONE;
        dispatches[CLEAR_DISPATCH as usize].x =
            layout.side_texels().pow(2).div_ceil(THREADS * CLEAR_TEXELS);
        dispatches[GROUPS_DISPATCH as usize].x = plan.groups.div_ceil(THREADS);
        dispatches[FINISH_DISPATCH as usize].x = 1;
        self.dispatches.iter().for_each(|storage| uploads.write(&storage.buffer, 0, &dispatches));
    }

    /// Empties the page table and the counts.
    pub fn clear(&self, encoder: &mut wgpu::CommandEncoder, input: &FrameInput) {
        let table_bytes = u64::from(input.layout.table_entries() * ENTRY_WORDS * 4);
        encoder.clear_buffer(&self.tables.buffer, TablesHeader::BYTES, Some(table_bytes));
        encoder.clear_buffer(
            &self.tally.buffer,
            0,
            Some(Self::tally_bytes(input.frame.light_count)),
        );
    }
}
