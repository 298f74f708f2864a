//! Records the dispatches that narrow the scene down to the clusters on each page or map.

use super::Common;
use super::layout::{CHUNKS, GROUPS_DISPATCH, VISITS};
use crate::gpu::kernel::{Binding, Kernel};
use crate::gpu::recorder::{Grid, Recorder};
use crate::sample::POOL_WGSL;
use crate::scene::layout::GEOMETRY;
use crate::scene::{EXTENT_WGSL, Scene};

pub const REACH_WGSL: &str = include_str!("reach.wgsl");
pub const LISTS_WGSL: &str = include_str!("lists.wgsl");

impl Common {
    /// A dispatch that one of the two buffers sizes, and the binding of the other for it to write.
    pub fn indirect(&self, buffer: usize, dispatch: u32) -> (Grid<'_>, Binding<'_>) {
        let offset_bytes = u64::from(dispatch) * size_of::<glam::UVec4>() as u64;
        (
            Grid::Indirect(&self.dispatches[buffer].buffer, offset_bytes),
            self.dispatches[1 - buffer].write(),
        )
    }

    /// Fills the list of clusters, whose dispatch the second buffer then sizes.
    pub fn cull(&self, recorder: &mut Recorder, scene: &Scene) {
        recorder.stage("cull");
        let culling = concat!(include_str!("placement.wgsl"), include_str!("cull.wgsl"));
        let [tally, items, pairs, draws] =
            [&self.tally, &self.lists.items, &self.lists.pairs, &self.draws]
                .map(|list| list.write());
        let [groups, rows, geometry] =
            [&scene.group_buffer, &scene.row_buffer, &scene.geometry.storage]
                .map(|table| table.read());
        let (frame, plan) = (self.frame_binding(), self.plan_binding());
        for (name, buffer, dispatch) in [
            ("cull_groups", 0, GROUPS_DISPATCH),
            ("cull_casters", 1, VISITS),
            ("cull_clusters", 0, CHUNKS),
        ] {
            let kernel = Kernel::new(
                name,
                [&GEOMETRY, POOL_WGSL, EXTENT_WGSL, REACH_WGSL, LISTS_WGSL, culling],
            );
            let (grid, dispatches) = self.indirect(buffer, dispatch);
            let bindings =
                [frame, plan, tally, dispatches, items, pairs, draws, groups, rows, geometry];
            recorder.dispatch(kernel, &bindings, grid);
        }
    }
}
