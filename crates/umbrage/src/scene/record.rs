//! Records the dispatches that bring the GPU's copy of the scene up to date.

use super::Scene;
use super::layout::{CUTOUTS, FRAME_DATA, GEOMETRY};
use crate::gpu::jobs::Jobs;
use crate::gpu::kernel::{Binding, Kernel};
use crate::gpu::recorder::{Grid, Recorder};

/// Boxes around casters, and the list of those that changed.
pub const EXTENT_WGSL: &str = include_str!("extent.wgsl");
const COMMIT: &str = include_str!("commit.wgsl");
const DEFORM: &str = include_str!("deform.wgsl");

impl Scene {
    /// `frame` is the uniform of views.
    pub fn record(&self, recorder: &mut Recorder, jobs: &Jobs, frame: Binding) {
        let queued = &self.queued;
        let (casters, changes) = (self.row_buffer.write(), self.change_buffer.write());
        let geometry = self.geometry.storage.write();

        recorder.stage("deform");
        for (job, texture) in &queued.cutouts {
            let (own_job, alphas) = (jobs.job(*job), self.alphas.storage.write());
            if let Some(texture) = texture {
                let kernel = Kernel::new("copy_alpha", [&CUTOUTS, include_str!("copy_alpha.wgsl")]);
                let bindings = [own_job, Binding::texture("source", texture), alphas];
                recorder.dispatch(kernel, &bindings, Grid::Threads(job.count));
            }
            let kernel =
                Kernel::new("measure_alpha", [&CUTOUTS, include_str!("measure_alpha.wgsl")]);
            recorder.dispatch(kernel, &[own_job, alphas], Grid::Workgroups(1));
        }
        for &job in &queued.poses {
            let kernel = Kernel::new("pose_vertices", [&GEOMETRY, &FRAME_DATA, DEFORM]);
            recorder.dispatch(
                kernel,
                &[jobs.job(job), jobs.data(job), geometry],
                Grid::Workgroups(job.count),
            );
        }
        for (job, slice) in &queued.host_vertices {
            let kernel =
                Kernel::new("copy_vertices", [&FRAME_DATA, include_str!("copy_vertices.wgsl")]);
            let bindings = [jobs.job(*job), jobs.data(*job), slice.binding(), geometry];
            recorder.dispatch(kernel, &bindings, Grid::Threads(job.count));
        }
        for &job in &queued.boxes {
            let kernel = Kernel::new("bound_clusters", [&GEOMETRY, &FRAME_DATA, DEFORM]);
            recorder.dispatch(
                kernel,
                &[jobs.job(job), jobs.data(job), geometry],
                Grid::Workgroups(job.count),
            );
        }

        recorder.stage("commit");
        for &job in &queued.rows {
            let kernel = Kernel::new("commit_rows", [&FRAME_DATA, EXTENT_WGSL, COMMIT]);
            recorder.dispatch(
                kernel,
                &[jobs.job(job), jobs.data(job), casters, changes],
                Grid::Threads(job.count),
            );
        }
        for (job, slice) in &queued.instances {
            let kernel = Kernel::new(
                "commit_instances",
                [&FRAME_DATA, EXTENT_WGSL, COMMIT, include_str!("instances.wgsl")],
            );
            let bindings = [jobs.job(*job), jobs.data(*job), slice.binding(), casters, changes];
            recorder.dispatch(kernel, &bindings, Grid::Threads(job.count));
        }
        let job = queued.refit;
        if queued.applies_cutoff {
            let kernel = Kernel::new(
                "apply_cutoff",
                [&FRAME_DATA, EXTENT_WGSL, COMMIT, include_str!("cutoff.wgsl")],
            );
            let bindings = [jobs.job(job), jobs.data(job), frame, casters, changes];
            recorder.dispatch(kernel, &bindings, Grid::Threads(self.rows.end()));
        }
        let kernel = Kernel::new("refit_groups", [EXTENT_WGSL, include_str!("refit.wgsl")]);
        let bindings =
            [jobs.job(job), jobs.data(job), self.row_buffer.read(), self.group_buffer.write()];
        recorder.dispatch(kernel, &bindings, Grid::Workgroups(job.count));
    }
}
