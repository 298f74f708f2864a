//! Buffers that grow and keep their contents, even when an encoder is dropped.

use std::ops::Range;

use range_alloc::RangeAllocator;

use super::Serial;
use super::buffer::{self, Storage};
use super::upload::Uploads;
use crate::error::Error;

/// A storage buffer from which ranges of words are allocated.
pub struct Heap {
    pub storage: Storage,
    what: &'static str,
    max_bytes: u64,
    allocator: RangeAllocator<u32>,
    end: u32,
    /// Outgrown buffers, oldest first, each with the frame that replaced it.
    outgrown: Vec<(Serial, wgpu::Buffer)>,
    writes: Vec<Write>,
}

struct Write {
    serial: Serial,
    first_word: u32,
    words: Vec<u32>,
}

impl Heap {
    pub fn new(device: &wgpu::Device, name: &'static str, what: &'static str) -> Self {
        let (storage, max_bytes) =
            (Storage::new(device, name, "array<u32>", 0), buffer::max_bytes(device));
        let allocator = RangeAllocator::new(0..(max_bytes / 4) as u32);
        Self { storage, what, max_bytes, allocator, end: 0, outgrown: vec![], writes: vec![] }
    }

    pub fn allocate(&mut self, words: usize) -> Result<Range<u32>, Error> {
        let range =
            u32::try_from(words.max(1)).ok().and_then(|n| self.allocator.allocate_range(n).ok());
        let range = range.ok_or(buffer::too_large(self.what, self.max_bytes))?;
        self.end = self.end.max(range.end);
        Ok(range)
    }

    pub fn free(&mut self, range: Range<u32>) {
        self.writes.retain(|write| !range.contains(&write.first_word));
        self.allocator.free_range(range);
    }

    pub fn write(&mut self, serial: Serial, first_word: u32, words: Vec<u32>) {
        self.writes.push(Write { serial, first_word, words });
    }

    pub fn acknowledge(&mut self, acknowledged: Serial) {
        self.writes.retain(|write| write.serial > acknowledged);
        self.outgrown.retain(|(replaced_in, _)| *replaced_in > acknowledged);
    }

    /// Queues all that the GPU has not acknowledged. A copy from an outgrown buffer undoes what shaders
    /// wrote since, but their jobs are not acknowledged either, and run again.
    pub fn send(&mut self, uploads: &mut Uploads, serial: Serial) {
        if let Some(old) = self.storage.grow(uploads.device(), u64::from(self.end) * 4) {
            self.outgrown.push((serial, old));
        }
        if let Some((_, old)) = self.outgrown.first() {
            uploads.carry_over(old, &self.storage.buffer);
        }
        for write in &self.writes {
            uploads.write(&self.storage.buffer, u64::from(write.first_word) * 4, &write.words);
        }
    }

    pub fn bytes(&self) -> u64 {
        self.storage.bytes() + self.outgrown.iter().map(|(_, old)| old.size()).sum::<u64>()
    }
}
