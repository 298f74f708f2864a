//! Records a frame's dispatches, from marking to the screen masks.

use std::sync::LazyLock;

use super::layout::Volume;
use super::{FrameInput, Pages};
use crate::gpu::jobs::{Jobs, QueuedJob, THREADS};
use crate::gpu::kernel::{Binding, Kernel};
use crate::gpu::layout::{loader, words_of};
use crate::gpu::recorder::{Grid, Recorder};
use crate::sample::mask::tiles_of;
use crate::sample::{LOOKUP_WGSL, PIXELS_WGSL, PLACE_WGSL, POOL_WGSL, RESOLVE_WGSL, TABLE_WGSL};
use crate::scene::EXTENT_WGSL;
use crate::scene::layout::RUN;
use crate::view::View;

const KEY: &str = include_str!("key.wgsl");
const REQUEST: &str = include_str!("request.wgsl");
const PAGE: &str = include_str!("page.wgsl");
pub(super) const REACH: &str = include_str!("reach.wgsl");
static VOLUMES: LazyLock<String> = LazyLock::new(|| {
    loader::<Volume>("load_volume", "frame_data")
        + &format!("const VOLUME_WORDS = {}u;\n", words_of::<Volume>())
});

fn depth_binding<'a>(view: &View<'a>) -> Binding<'a> {
    Binding::texture("depth_texture", view.depth.texture_view())
}

impl Pages {
    pub fn record(&self, recorder: &mut Recorder, jobs: &Jobs, input: &FrameInput) {
        recorder.stage("mark");
        self.mark_volumes(recorder, jobs);
        for (view, job) in input.views.iter().zip(&self.requests.view_jobs) {
            self.mark_pixels(recorder, jobs.job(*job), view, input);
        }
        recorder.stage("invalidate");
        self.invalidate(recorder, input);
        recorder.stage("allocate");
        self.allocate(recorder, input);
        self.draw(recorder, input.scene);
        recorder.stage("mask");
        for (view, job) in input.views.iter().zip(&self.requests.view_jobs) {
            self.resolve(recorder, jobs, *job, view, input);
        }
    }

    fn mark_volumes(&self, recorder: &mut Recorder, jobs: &Jobs) {
        let floor = (self.requests.floor_job, self.requests.floor_job.count);
        let volumes = self.requests.volume_jobs.iter().map(|volumes| ("mark_volumes", *volumes));
        for (name, (job, threads)) in volumes.chain([("mark_floor", floor)]) {
            let kernel = Kernel::new(
                name,
                [PLACE_WGSL, KEY, REQUEST, &VOLUMES, include_str!("mark_volumes.wgsl")],
            );
            let bindings = [
                self.frame_binding(),
                jobs.job(job),
                jobs.data(job),
                self.atomic_tables(),
                self.tally.write(),
            ];
            recorder.dispatch(kernel, &bindings, Grid::Threads(threads));
        }
    }

    fn mark_pixels(&self, recorder: &mut Recorder, job: Binding, view: &View, input: &FrameInput) {
        let (frame, plan, tables) =
            (self.frame_binding(), self.plan_binding(), self.atomic_tables());
        let bindings =
            [frame, plan, job, depth_binding(view), tables, self.tally.write(), self.bins.write()];
        let marking = |name| {
            Kernel::new(
                name,
                [PLACE_WGSL, PIXELS_WGSL, KEY, REQUEST, include_str!("mark_pixels.wgsl")],
            )
        };
        let (lights, [across, down]) = (&input.scene.lights, tiles_of(view.size()));
        // A thread's block of 2×4 pixels makes a workgroup two tiles high.
        recorder.dispatch(
            marking("mark_suns"),
            &bindings,
            Grid::Cells(across, down.div_ceil(2), lights.suns.len() as u32),
        );
        if lights.lamp_words() > 0 {
            let binning =
                Kernel::new("bin_lamps", [PLACE_WGSL, PIXELS_WGSL, include_str!("bin.wgsl")]);
            recorder.dispatch(binning, &bindings, Grid::Cells(across, down, 1));
            recorder.dispatch(
                marking("mark_lamps"),
                &bindings,
                Grid::Cells(across, down, view.texture().sample_count()),
            );
        }
    }

    fn invalidate(&self, recorder: &mut Recorder, input: &FrameInput) {
        let sources =
            [PLACE_WGSL, POOL_WGSL, EXTENT_WGSL, KEY, PAGE, REACH, include_str!("invalidate.wgsl")];
        let changes = input.scene.change_buffer.write();
        let bindings = [
            self.frame_binding(),
            self.plan_binding(),
            self.tables.read(),
            self.slots.write(),
            changes,
        ];
        let grid = Grid::Cells(
            input.layout.slots.div_ceil(THREADS),
            input.scene.queued.most_changes.div_ceil(RUN),
            1,
        );
        recorder.dispatch(Kernel::new("invalidate", sources), &bindings, grid);
    }

    fn allocate(&self, recorder: &mut Recorder, input: &FrameInput) {
        let (frame, plan, tally) = (self.frame_binding(), self.plan_binding(), self.tally.write());
        let (entries, slots) =
            (Grid::Threads(input.layout.table_entries()), Grid::Threads(input.layout.slots));
        for (name, grid) in [("coarsen", entries), ("choose_step", Grid::Workgroups(1))] {
            let kernel = Kernel::new(name, [PLACE_WGSL, KEY, REQUEST, include_str!("budget.wgsl")]);
            recorder.dispatch(kernel, &[frame, plan, self.atomic_tables(), tally], grid);
        }
        let [tables, slot_states, handover, draws, dispatches] =
            [&self.tables, &self.slots, &self.handover, &self.draws, &self.dispatches[0]]
                .map(|storage| storage.write());
        for (name, grid) in
            [("keep", slots), ("find_missing", entries), ("evict", slots), ("schedule", slots)]
        {
            let kernel = Kernel::new(
                name,
                [PLACE_WGSL, TABLE_WGSL, KEY, PAGE, include_str!("allocate.wgsl")],
            );
            recorder.dispatch(
                kernel,
                &[frame, plan, tables, tally, slot_states, handover, draws, dispatches],
                grid,
            );
        }
    }

    fn resolve(
        &self,
        recorder: &mut Recorder,
        jobs: &Jobs,
        job: QueuedJob,
        view: &View,
        input: &FrameInput,
    ) {
        let Some(mask) = view.mask else { return };
        let [frame, tables] = self.lookup_bindings();
        let (plan, tally, bins) = (self.plan_binding(), self.tally.write(), self.bins.read());
        let bindings = [
            frame,
            plan,
            jobs.job(job),
            depth_binding(view),
            tables,
            tally,
            bins,
            mask.storage.write(),
        ];
        let kernel = |name| Kernel::new(name, [LOOKUP_WGSL, PIXELS_WGSL, RESOLVE_WGSL]);
        let (lights, [across, down]) = (&input.scene.lights, tiles_of(view.size()));
        let has_lamps = lights.lamp_words() > 0;
        recorder.dispatch(
            kernel("describe_mask"),
            &bindings,
            Grid::Threads(if has_lamps { job.count } else { 1 }),
        );
        recorder.dispatch(
            kernel("resolve_suns"),
            &bindings,
            Grid::Cells(across, 4 * down, (!lights.suns.is_empty()).into()),
        );
        recorder.dispatch(
            kernel("resolve_lamps"),
            &bindings,
            Grid::Cells(2 * across, 2 * down, has_lamps.into()),
        );
    }
}
