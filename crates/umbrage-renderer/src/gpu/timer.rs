//! GPU timestamps at fixed points of a frame.

use anyhow::Result;

use super::Gpu;

/// The points of a frame that are stamped, in order.
#[derive(Clone, Copy)]
pub enum Mark {
    PrepassStart,
    PrepassEnd,
    ShadowsStart,
    ShadowsEnd,
    ShadingStart,
    ShadingEnd,
}

const MARK_COUNT: usize = Mark::ShadingEnd as usize + 1;
const SIZE_BYTES: usize = MARK_COUNT * size_of::<u64>();

/// Does nothing on a device without timestamps.
pub struct Timer(Option<Queries>);

struct Queries {
    set: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    period_ns: f32,
}

/// When each [`Mark`] of a frame was reached.
pub struct Timestamps {
    ticks: [u64; MARK_COUNT],
    period_ns: f32,
}

impl Timer {
    pub fn new(gpu: &Gpu) -> Self {
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        Self(gpu.timestamp_period_ns().map(|period_ns| Queries {
            set: gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
                label: Some("frame timestamps"),
                ty: wgpu::QueryType::Timestamp,
                count: MARK_COUNT as u32,
            }),
            resolved: gpu.buffer("frame timestamps", SIZE_BYTES, usage),
            period_ns,
        }))
    }

    /// Stamps with an empty pass: a stamp between passes would need a further feature.
    pub fn stamp(&self, encoder: &mut wgpu::CommandEncoder, mark: Mark) {
        let Some(queries) = &self.0 else { return };
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some("timestamp"),
            timestamp_writes: Some(wgpu::ComputePassTimestampWrites {
                query_set: &queries.set,
                beginning_of_pass_write_index: None,
                end_of_pass_write_index: Some(mark as u32),
            }),
        });
    }

    /// Waits for the stamps of the frame last submitted, which must have written every mark.
    pub fn read(&self, gpu: &Gpu) -> Result<Option<Timestamps>> {
        let Some(Queries { set, resolved, period_ns }) = &self.0 else { return Ok(None) };
        let bytes = pollster::block_on(gpu.download(SIZE_BYTES, |encoder, buffer| {
            encoder.resolve_query_set(set, 0..MARK_COUNT as u32, resolved, 0);
            encoder.copy_buffer_to_buffer(resolved, 0, buffer, 0, None);
        }))?;
        Ok(Some(Timestamps { ticks: bytemuck::pod_read_unaligned(&bytes), period_ns: *period_ns }))
    }
}

impl Timestamps {
    pub fn between_ms(&self, start: Mark, end: Mark) -> f64 {
        let ticks = self.ticks[end as usize].saturating_sub(self.ticks[start as usize]);
        ticks as f64 * f64::from(self.period_ns) / 1e6
    }
}
