//! The list of a screen mask's penumbrae, and the dispatches that work them out.

use wgpu::BufferUsages;

use super::layout::Totals;
use super::screen::mask_kernel;
use super::{Common, FrameInput};
use crate::gpu::buffer::{self, Storage};
use crate::gpu::kernel::{Binding, Kernel, joined};
use crate::gpu::recorder::{Grid, Recorder};
use crate::sample::{
    BINS_WGSL, PIXELS_WGSL, REFINE_WGSL, SIZE_REFINING_WGSL, ScreenMask, Softness, Storing,
    UNSURE_WGSL,
};
use crate::view::View;

/// With more than this, searching every pixel keeps the threads about as busy as a list does.
const MOST_SPOTS_PER_PIXEL: u64 = 8;
const HAS_LAMPS_WGSL: [&str; 2] = ["const HAS_LAMPS = false;\n", "const HAS_LAMPS = true;\n"];

/// Views use it one after another. A list that is too short only costs time.
pub struct Penumbrae {
    pub list: Storage,
    dispatch: Storage,
    /// The most that any view has listed.
    most_spots: u64,
}

impl Penumbrae {
    pub fn new(device: &wgpu::Device) -> Self {
        let indirect = BufferUsages::STORAGE | BufferUsages::INDIRECT;
        Self {
            list: Storage::new(device, "unsure", "array<u32>", 0),
            dispatch: Storage::with_usage(device, "refining_dispatch", "vec3u", 0, indirect),
            most_spots: 0,
        }
    }

    pub fn learn(&mut self, totals: &Totals) {
        let counts =
            totals.unsure_spots.chunks(2).map(|both| u64::from(both[0].0) + u64::from(both[1].0));
        self.most_spots = counts.fold(self.most_spots, u64::max);
    }

    pub fn fit(&mut self, device: &wgpu::Device, input: &FrameInput) {
        let masked =
            input.views.iter().filter(|view| view.mask.is_some() && input.config.is_soft());
        let pixels =
            masked.map(|view| view.size().map(u64::from).iter().product()).max().unwrap_or(0);
        let bytes = |spots: u64| {
            (4 * spots.clamp(pixels / 8, MOST_SPOTS_PER_PIXEL * pixels))
                .min(buffer::max_bytes(device))
        };
        if self.list.bytes() < bytes(self.most_spots + self.most_spots / 16) {
            self.list.replace(device, bytes(self.most_spots + self.most_spots / 4));
        }
    }

    pub fn bytes(&self) -> u64 {
        self.list.bytes() + self.dispatch.bytes()
    }
}

impl Common {
    pub(super) fn refine_mask(
        &self,
        recorder: &mut Recorder,
        job: Binding,
        view: &View,
        mask: &ScreenMask,
        input: &FrameInput,
    ) {
        let Penumbrae { list, dispatch, .. } = &self.penumbrae;
        let bindings = self.mask_bindings(job, view, mask.storage.write_as("AtomicMask"));
        let kernel =
            Kernel::new("size_refining", [PIXELS_WGSL, BINS_WGSL, UNSURE_WGSL, SIZE_REFINING_WGSL]);
        recorder.dispatch(
            kernel,
            &joined::<13>(&bindings, &[list.write(), dispatch.write()]),
            Grid::Workgroups(1),
        );
        let kernel =
            mask_kernel("refine", Storing::of(input.config), Softness::of(input.frame), view)
                .and([UNSURE_WGSL, REFINE_WGSL])
                .and_either(HAS_LAMPS_WGSL, input.scene.lights.lamp_words() > 0);
        recorder.dispatch(
            kernel.with_finite_loops(),
            &joined::<12>(&bindings, &[list.write()]),
            Grid::Indirect(&dispatch.buffer, 0),
        );
    }
}
