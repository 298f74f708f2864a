//! Timing a frame.

use std::time::Instant;

use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::renderer::{
    PendingCommandBuffers, RenderAdapterInfo, RenderDevice, RenderGraph, RenderGraphSystems,
    RenderQueue,
};
use wgpu::{BufferUsages, QUERY_SIZE};

use crate::support::fail;
use crate::support::headless::Headless;

#[derive(Clone, Copy)]
pub struct FrameTime {
    /// Until the GPU had finished.
    pub frame_ms: f64,
    /// Until the frame was submitted. A software adapter draws within `submit`, so there that is left out.
    pub cpu_ms: f64,
    pub gpu_ms: f64,
}

/// The threads' time when the last frame was ready to submit.
#[derive(Resource, Default)]
struct Recorded(f64);

pub struct Clock {
    /// A software adapter works on the cores that other processes share. The time that this process's
    /// threads have run counts all of its work and none of theirs, where the system tells it.
    pub counts_threads: bool,
    stamps: Option<wgpu::QuerySet>,
    start: Instant,
}

impl Clock {
    pub fn new(bevy: &mut Headless) -> Self {
        let kind = bevy.app.world().resource::<RenderAdapterInfo>().device_type;
        let counts_threads = kind == wgpu::DeviceType::Cpu && threads_ms().is_some();
        if counts_threads {
            let note =
                |mut recorded: ResMut<Recorded>| recorded.0 = threads_ms().unwrap_or_default();
            let note = note.after(RenderGraphSystems::Render).before(RenderGraphSystems::Submit);
            bevy.app
                .sub_app_mut(RenderApp)
                .init_resource::<Recorded>()
                .add_systems(RenderGraph, note);
        }
        let stamps = (!counts_threads).then(|| add_stamps(bevy));
        Self { counts_threads, stamps, start: Instant::now() }
    }

    fn now_ms(&self) -> f64 {
        let threads_ms = self.counts_threads.then(threads_ms).flatten();
        threads_ms.unwrap_or_else(|| self.start.elapsed().as_secs_f64() * 1e3)
    }

    pub fn time_frame(&self, bevy: &mut Headless) -> FrameTime {
        let start_ms = self.now_ms();
        bevy.app.update();
        let recorded = bevy.app.sub_app(RenderApp).world().get_resource::<Recorded>();
        let cpu_ms = recorded.map_or_else(|| self.now_ms(), |recorded| recorded.0) - start_ms;
        bevy.finish();
        let frame_ms = self.now_ms() - start_ms;
        let gpu_ms = self.stamps.as_ref().map_or(frame_ms - cpu_ms, |it| read_span_ms(bevy, it));
        FrameTime { frame_ms, cpu_ms, gpu_ms }
    }
}

fn threads_ms() -> Option<f64> {
    let nanoseconds = std::fs::read_dir("/proc/self/task").ok()?.flatten().filter_map(|thread| {
        let statistics = std::fs::read_to_string(thread.path().join("schedstat")).ok()?;
        statistics.split(' ').next()?.parse::<f64>().ok()
    });
    Some(nanoseconds.sum::<f64>() / 1e6).filter(|total| *total > 0.0)
}

/// Puts a timestamp at either end of the commands that Bevy submits together.
fn add_stamps(bevy: &mut Headless) -> wgpu::QuerySet {
    if !bevy.device().features().contains(wgpu::Features::TIMESTAMP_QUERY) {
        fail("the adapter has no timestamp queries");
    }
    let (label, ty) = (Some("frame"), wgpu::QueryType::Timestamp);
    let stamps = bevy.device().create_query_set(&wgpu::QuerySetDescriptor { label, ty, count: 2 });
    let stamp = |index| {
        let stamps = stamps.clone();
        move |device: Res<RenderDevice>, mut pending: ResMut<PendingCommandBuffers>| {
            let mut encoder = device.create_command_encoder(&default());
            let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
                query_set: &stamps,
                beginning_of_pass_write_index: None,
                end_of_pass_write_index: Some(index),
            });
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label, timestamp_writes });
            pending.push([encoder.finish()]);
        }
    };
    let last = stamp(1).after(RenderGraphSystems::Render).before(RenderGraphSystems::Submit);
    let first = stamp(0).in_set(RenderGraphSystems::Begin);
    bevy.app.sub_app_mut(RenderApp).add_systems(RenderGraph, (first, last));
    stamps
}

fn read_span_ms(bevy: &Headless, stamps: &wgpu::QuerySet) -> f64 {
    let size = 2 * u64::from(QUERY_SIZE);
    let resolved = bevy.device().create_buffer(&wgpu::BufferDescriptor {
        label: Some("timestamps"),
        size,
        usage: BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC,
        mapped_at_creation: false,
    });
    let bytes = bevy.read_back(size, |encoder, buffer| {
        encoder.resolve_query_set(stamps, 0..2, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, buffer, 0, None);
    });
    let [first, last] = [0, 1].map(|end| u64::from_le_bytes(bytes.as_chunks().0[end]));
    let period_ns = bevy.app.world().resource::<RenderQueue>().get_timestamp_period();
    last.saturating_sub(first) as f64 * f64::from(period_ns) / 1e6
}
