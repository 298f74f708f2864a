//! Places in the GPU's table of casters.

use super::layout::CasterRow;
use crate::error::Error;
use crate::gpu::Serial;
use crate::gpu::buffer;

pub struct RowAllocator {
    end: u32,
    max_bytes: u64,
    free: Vec<u32>,
    /// Rows that are being emptied. One is not reused before that is acknowledged, or two threads of one
    /// dispatch would write it.
    retired: Vec<(Serial, u32)>,
}

impl RowAllocator {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { end: 0, max_bytes: buffer::max_bytes(device), free: vec![], retired: vec![] }
    }

    pub fn check_room(&self, rows: usize) -> Result<(), Error> {
        let end = u64::from(self.end) + rows.saturating_sub(self.free.len()) as u64;
        let fits = end * size_of::<CasterRow>() as u64 <= self.max_bytes;
        if fits { Ok(()) } else { Err(buffer::too_large("the casters", self.max_bytes)) }
    }

    pub fn take(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            self.end += 1;
            self.end - 1
        })
    }

    pub fn retire(&mut self, row: u32, serial: Serial) {
        self.retired.push((serial, row));
    }

    pub fn retired(&self) -> impl Iterator<Item = u32> {
        self.retired.iter().map(|(_, row)| *row)
    }

    pub fn acknowledge(&mut self, acknowledged: Serial) {
        let done = self.retired.partition_point(|(serial, _)| *serial <= acknowledged);
        self.free.extend(self.retired.drain(..done).map(|(_, row)| row));
    }

    pub fn taken(&self) -> u32 {
        self.end - (self.free.len() + self.retired.len()) as u32
    }

    /// One past the last row ever taken.
    pub fn end(&self) -> u32 {
        self.end
    }
}
