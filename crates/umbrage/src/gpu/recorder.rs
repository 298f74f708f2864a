//! Records dispatches into the host's encoder, and times them by stage when asked to.

use wgpu::BufferUsages;

use super::buffer;
use super::jobs::{DISPATCH_WIDTH, THREADS};
use super::kernel::{Binding, Kernel, Kernels};
use crate::report::StageTime;

const MAX_STAGES: u32 = 16;

/// How many workgroups a dispatch has.
#[derive(Clone, Copy)]
pub enum Grid<'a> {
    /// At least this many threads, numbered by `thread_index`.
    Threads(u32),
    /// At least this many workgroups, numbered by `workgroup_index`.
    Workgroups(u32),
    /// Workgroups along x, y and z.
    Cells(u32, u32, u32),
    /// As the GPU wrote at this byte offset.
    Indirect(&'a wgpu::Buffer, u64),
}

/// A pair of timestamps for each stage.
pub struct Timestamps {
    queries: wgpu::QuerySet,
    pub resolved: wgpu::Buffer,
    pub period_ns: f32,
}

impl Timestamps {
    pub const STAGE_BYTES: u64 = 2 * wgpu::QUERY_SIZE as u64;

    pub fn new(device: &wgpu::Device, period_ns: f32) -> Self {
        let queries = device.create_query_set(&wgpu::QuerySetDescriptor {
            label: Some("umbrage timestamps"),
            ty: wgpu::QueryType::Timestamp,
            count: 2 * MAX_STAGES,
        });
        let usage = BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC;
        let resolved =
            buffer::create(device, "timestamps", u64::from(MAX_STAGES) * Self::STAGE_BYTES, usage);
        Self { queries, resolved, period_ns }
    }
}

/// CPU time per stage. When off, it reads no clock and allocates nothing.
pub struct Stopwatch {
    lap_start: Option<std::time::Instant>,
    stages: Option<Vec<StageTime>>,
}

impl Stopwatch {
    pub fn new(on: bool, first_stage: &'static str) -> Self {
        // The standard clock panics on the web.
        let lap_start = (on && cfg!(not(target_arch = "wasm32"))).then(std::time::Instant::now);
        Self {
            lap_start,
            stages: on.then(|| vec![StageTime { name: first_stage, ..Default::default() }]),
        }
    }

    fn lap(&mut self) -> Option<&mut Vec<StageTime>> {
        let stages = self.stages.as_mut()?;
        if let (Some(start), Some(last)) = (&mut self.lap_start, stages.last_mut()) {
            let now = std::time::Instant::now();
            last.cpu_ms = (now - std::mem::replace(start, now)).as_secs_f64() * 1e3;
        }
        Some(stages)
    }

    pub fn finish(mut self) -> Vec<StageTime> {
        self.lap().map(std::mem::take).unwrap_or_default()
    }
}

/// One compute pass for the frame, or one for each stage when they are timed.
pub struct Recorder<'a> {
    encoder: &'a mut wgpu::CommandEncoder,
    kernels: &'a mut Kernels,
    timestamps: Option<&'a Timestamps>,
    stopwatch: Stopwatch,
    pass: Option<wgpu::ComputePass<'static>>,
    /// A stage that has been named and has no dispatch yet.
    next_stage: Option<&'static str>,
    timed_stages: u32,
}

impl<'a> Recorder<'a> {
    pub fn new(
        encoder: &'a mut wgpu::CommandEncoder,
        kernels: &'a mut Kernels,
        timestamps: Option<&'a Timestamps>,
        stopwatch: Stopwatch,
    ) -> Self {
        Self {
            encoder,
            kernels,
            timestamps,
            stopwatch,
            pass: None,
            next_stage: None,
            timed_stages: 0,
        }
    }

    /// Names the dispatches that follow. A stage with none leaves no trace.
    pub fn stage(&mut self, name: &'static str) {
        self.next_stage = Some(name);
    }

    /// Returns whether one was waiting to begin.
    fn begin_stage(&mut self) -> bool {
        let Some(name) = self.next_stage.take() else { return false };
        if self.timestamps.is_some() {
            self.pass = None;
        }
        if let Some(stages) = self.stopwatch.lap() {
            stages.push(StageTime { name, cpu_ms: 0.0, gpu_ms: self.timestamps.map(|_| 0.0) });
        }
        true
    }

    /// Begins a pass that draws reversed depth. A stage may be several of them, and nothing else.
    pub fn depth_pass(
        &mut self,
        target: &wgpu::TextureView,
        keeps: bool,
        ends_stage: bool,
    ) -> wgpu::RenderPass<'_> {
        let begins_stage = self.begin_stage();
        self.pass = None;
        let timestamp_writes =
            self.timestamps.filter(|_| begins_stage || ends_stage).map(|timestamps| {
                self.timed_stages += u32::from(begins_stage);
                wgpu::RenderPassTimestampWrites {
                    query_set: &timestamps.queries,
                    beginning_of_pass_write_index: begins_stage
                        .then_some(2 * self.timed_stages - 2),
                    end_of_pass_write_index: ends_stage.then_some(2 * self.timed_stages - 1),
                }
            });
        let load = if keeps { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(0.0) };
        self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("umbrage maps"),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: target,
                depth_ops: Some(wgpu::Operations { load, store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            timestamp_writes,
            ..Default::default()
        })
    }

    pub fn dispatch(&mut self, kernel: Kernel, bindings: &[Binding], grid: Grid) {
        if matches!(
            grid,
            Grid::Threads(0)
                | Grid::Workgroups(0)
                | Grid::Cells(0, ..)
                | Grid::Cells(_, 0, _)
                | Grid::Cells(.., 0)
        ) {
            return;
        }
        self.begin_stage();
        let pass = self.pass.get_or_insert_with(|| {
            let timestamp_writes = self.timestamps.map(|timestamps| {
                self.timed_stages += 1;
                wgpu::ComputePassTimestampWrites {
                    query_set: &timestamps.queries,
                    beginning_of_pass_write_index: Some(2 * self.timed_stages - 2),
                    end_of_pass_write_index: Some(2 * self.timed_stages - 1),
                }
            });
            let descriptor =
                wgpu::ComputePassDescriptor { label: Some("umbrage"), timestamp_writes };
            self.encoder.begin_compute_pass(&descriptor).forget_lifetime()
        });
        self.kernels.bind(pass, &kernel, bindings);
        let wrapped = |count: u32| (count.min(DISPATCH_WIDTH), count.div_ceil(DISPATCH_WIDTH), 1);
        let (x, y, z) = match grid {
            Grid::Threads(count) => wrapped(count.div_ceil(THREADS)),
            Grid::Workgroups(count) => wrapped(count),
            Grid::Cells(x, y, z) => (x, y, z),
            Grid::Indirect(buffer, offset_bytes) => {
                return pass.dispatch_workgroups_indirect(buffer, offset_bytes);
            }
        };
        pass.dispatch_workgroups(x, y, z);
    }

    /// Ends the pass, for commands that cannot be in one. A new stage has to follow.
    pub fn between_passes(&mut self) -> &mut wgpu::CommandEncoder {
        self.pass = None;
        self.encoder
    }

    /// Ends the pass. Returns the stages, and how many bytes of timestamps were resolved.
    pub fn finish(mut self) -> (Vec<StageTime>, u64) {
        self.pass = None;
        self.kernels.sweep();
        if let Some(timestamps) = self.timestamps.filter(|_| self.timed_stages > 0) {
            self.encoder.resolve_query_set(
                &timestamps.queries,
                0..2 * self.timed_stages,
                &timestamps.resolved,
                0,
            );
        }
        (self.stopwatch.finish(), u64::from(self.timed_stages) * Timestamps::STAGE_BYTES)
    }
}
