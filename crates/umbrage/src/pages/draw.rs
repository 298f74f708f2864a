//! Records the dispatches that draw the scheduled pages. The GPU sizes each of them.

use super::Pages;
use crate::common::cull::LISTS_WGSL;
use crate::common::layout::{BANDS, CLUSTERS, STRIP_ROWS, STRIPS_DISPATCH};
use crate::common::{Common, raster};
use crate::gpu::kernel::{Binding, Kernel, Kernels};
use crate::gpu::recorder::{Grid, Recorder};
use crate::sample::POOL_WGSL;
use crate::scene::Scene;

/// Enough to fill a large GPU when many pages are cleared or finished.
const MOST_ROWS: u32 = 256;

/// The kernels that hold the host's sway shader.
pub const RASTER_KERNELS: [&str; 2] = ["raster_small", "raster_large"];

fn raster_kernel<'a>(
    name: &'static str,
    sway: [&'a str; 2],
    has_sway: bool,
    has_cutouts: bool,
) -> Kernel<'a> {
    let own = concat!(include_str!("triangle.wgsl"), include_str!("raster.wgsl"));
    Kernel::new(name, raster::sources(sway, has_sway, has_cutouts))
        .and([POOL_WGSL, LISTS_WGSL, own])
        .variant(2 * u32::from(has_sway) + u32::from(has_cutouts))
}

fn raster_bindings<'a>(
    common: &'a Common,
    scene: &'a Scene,
    dispatches: Binding<'a>,
) -> [Binding<'a>; 10] {
    [
        common.frame_binding(),
        common.plan_binding(),
        common.tally.write(),
        dispatches,
        common.lists.items.write(),
        common.lists.pairs.read(),
        common.atomic_tables(),
        scene.row_buffer.read(),
        scene.geometry.storage.read(),
        scene.alphas.storage.read(),
    ]
}

/// A whole kernel but for the sway shader that it calls.
pub fn around_sway_shader(kernels: &Kernels, common: &Common, scene: &Scene) -> String {
    let kernel = raster_kernel(RASTER_KERNELS[0], ["", ""], true, true);
    kernels.source(&kernel, &raster_bindings(common, scene, common.dispatches[0].write()))
}

impl Pages {
    pub(super) fn draw(&self, recorder: &mut Recorder, common: &Common, scene: &Scene) {
        let Some(layout) = self.layout else { return };
        let rows = layout.slots.min(MOST_ROWS);
        let texels = |name| Kernel::new(name, [POOL_WGSL, include_str!("texels.wgsl")]);
        let [tally, draws, slots, tables] =
            [&common.tally, &common.draws, &self.slots, &common.tables]
                .map(|storage| storage.write());
        let texel_bindings = [common.frame_binding(), tally, draws, slots, tables];
        recorder.stage("clear");
        recorder.dispatch(
            texels("clear_pages"),
            &texel_bindings,
            Grid::Cells(layout.side_texels().div_ceil(STRIP_ROWS), rows, 1),
        );

        common.cull(recorder, scene);
        for (name, (buffer, list)) in RASTER_KERNELS.into_iter().zip([(1, CLUSTERS), (0, BANDS)]) {
            let kernel =
                raster_kernel(name, scene.sway.sources(), scene.sway.is_on(), scene.has_cutouts());
            let (grid, dispatches) = common.indirect(buffer, list);
            recorder.stage(name);
            recorder.dispatch(kernel, &raster_bindings(common, scene, dispatches), grid);
        }
        recorder.stage("finish");
        recorder.dispatch(texels("finish_pages"), &texel_bindings, Grid::Cells(1, rows, 1));
        if layout.is_soft {
            let kernel = Kernel::new("survey_pages", [POOL_WGSL, include_str!("survey.wgsl")]);
            recorder.dispatch(
                kernel.with_finite_loops().without_zeroed_memory(),
                &[common.frame_binding(), common.draws.write(), common.atomic_tables()],
                common.indirect(0, STRIPS_DISPATCH).0,
            );
        }
    }
}
