//! Records the dispatches that draw the scheduled pages. The GPU sizes each of them.

use super::Pages;
use super::layout::{
    BANDS, CHUNKS, CLEAR_DISPATCH, CLUSTERS, FINISH_DISPATCH, GROUPS_DISPATCH, VISITS,
};
use super::record::REACH;
use crate::gpu::kernel::{Binding, Kernel, Kernels};
use crate::gpu::recorder::{Grid, Recorder};
use crate::sample::POOL_WGSL;
use crate::scene::layout::{CUTOUTS, GEOMETRY};
use crate::scene::{EXTENT_WGSL, Scene};

/// The kernels that hold the host's sway shader.
pub const RASTER_KERNELS: [&str; 2] = ["raster_small", "raster_large"];
const LISTS: &str = include_str!("lists.wgsl");

/// Code that a scene cannot need is left out, as a CPU driver pays for a branch whether it is taken or not.
fn raster_kernel<'a>(
    name: &'static str,
    [shader, vertex]: [&'a str; 2],
    has_sway: bool,
    has_cutouts: bool,
) -> Kernel<'a> {
    let sway = ["const HAS_SWAY = false;\n", "const HAS_SWAY = true;\n"][usize::from(has_sway)];
    let cutouts =
        ["const HAS_CUTOUTS = false;\n", "const HAS_CUTOUTS = true;\n"][usize::from(has_cutouts)];
    let own = concat!(
        include_str!("triangle.wgsl"),
        include_str!("alpha.wgsl"),
        include_str!("raster.wgsl")
    );
    let kernel = Kernel::new(
        name,
        [shader, vertex, sway, cutouts, &GEOMETRY, &CUTOUTS, POOL_WGSL, LISTS, own],
    );
    kernel.variant(2 * u32::from(has_sway) + u32::from(has_cutouts))
}

impl Pages {
    /// A dispatch that one of the two buffers sizes, and the binding of the other for it to write.
    fn indirect(&self, buffer: usize, dispatch: u32) -> (Grid<'_>, Binding<'_>) {
        let offset_bytes = u64::from(dispatch) * size_of::<glam::UVec4>() as u64;
        (
            Grid::Indirect(&self.dispatches[buffer].buffer, offset_bytes),
            self.dispatches[1 - buffer].write(),
        )
    }

    fn raster_bindings<'a>(
        &'a self,
        scene: &'a Scene,
        dispatches: Binding<'a>,
    ) -> [Binding<'a>; 10] {
        [
            self.frame_binding(),
            self.plan_binding(),
            self.tally.write(),
            dispatches,
            self.lists.items.write(),
            self.lists.pairs.read(),
            self.atomic_tables(),
            scene.row_buffer.read(),
            scene.geometry.storage.read(),
            scene.alphas.storage.read(),
        ]
    }

    /// A whole kernel but for the sway shader that it calls.
    pub fn around_sway_shader(&self, kernels: &Kernels, scene: &Scene) -> String {
        let kernel = raster_kernel(RASTER_KERNELS[0], ["", ""], true, true);
        kernels.source(&kernel, &self.raster_bindings(scene, self.dispatches[0].write()))
    }

    pub(super) fn draw(&self, recorder: &mut Recorder, scene: &Scene) {
        let (frame, tally, draws) = (self.frame_binding(), self.tally.write(), self.draws.write());
        let texels = |name| Kernel::new(name, [POOL_WGSL, include_str!("texels.wgsl")]);
        let texel_bindings = [frame, tally, draws, self.slots.write(), self.tables.write()];
        recorder.stage("clear");
        recorder.dispatch(
            texels("clear_pages"),
            &texel_bindings,
            self.indirect(0, CLEAR_DISPATCH).0,
        );

        recorder.stage("cull");
        let culling = concat!(include_str!("placement.wgsl"), include_str!("cull.wgsl"));
        let [items, pairs] = [&self.lists.items, &self.lists.pairs].map(|list| list.write());
        let [groups, rows, geometry] =
            [&scene.group_buffer, &scene.row_buffer, &scene.geometry.storage]
                .map(|table| table.read());
        for (name, buffer, dispatch) in [
            ("cull_groups", 0, GROUPS_DISPATCH),
            ("cull_casters", 1, VISITS),
            ("cull_clusters", 0, CHUNKS),
        ] {
            let kernel =
                Kernel::new(name, [&GEOMETRY, POOL_WGSL, EXTENT_WGSL, REACH, LISTS, culling]);
            let (grid, dispatches) = self.indirect(buffer, dispatch);
            let bindings = [
                frame,
                self.plan_binding(),
                tally,
                dispatches,
                items,
                pairs,
                draws,
                groups,
                rows,
                geometry,
            ];
            recorder.dispatch(kernel, &bindings, grid);
        }

        for (name, (buffer, list)) in RASTER_KERNELS.into_iter().zip([(1, CLUSTERS), (0, BANDS)]) {
            let kernel =
                raster_kernel(name, scene.sway.sources(), scene.sway.is_on(), scene.has_cutouts());
            let (grid, dispatches) = self.indirect(buffer, list);
            recorder.stage(name);
            recorder.dispatch(kernel, &self.raster_bindings(scene, dispatches), grid);
        }
        recorder.stage("finish");
        recorder.dispatch(
            texels("finish_pages"),
            &texel_bindings,
            self.indirect(0, FINISH_DISPATCH).0,
        );
    }
}
