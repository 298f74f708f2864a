//! The data that one frame's dispatches read: changed records, poses, lists of lights.

use bytemuck::Pod;
use wgpu::BufferUsages;

use super::buffer::{self, Storage};
use super::kernel::{Binding, Resource};
use super::layout::shared_with_wgsl;
use super::upload::{Uploads, clear_and_trim};

shared_with_wgsl! {
    prefix "", "";
    constants {
        /// Marks an absent index or address.
        NONE: u32 = u32::MAX;
        /// Threads in a workgroup.
        THREADS: u32 = 64;
        /// Long dispatches wrap into rows of this many workgroups, as one dimension holds only 65,535.
        DISPATCH_WIDTH: u32 = 1024;
    }

    /// What differs between two dispatches of one kernel.
    struct Job {
        /// Elements to process.
        count: u32,
        /// Where they start in `frame_data`.
        data: u32,
        view: u32,
        _pad: u32,
    }
}

/// A [`Job`] that has been queued.
#[derive(Clone, Copy, Debug, Default)]
pub struct QueuedJob {
    pub count: u32,
    page: usize,
    offset_bytes: u32,
}

struct Page {
    words: Vec<u32>,
    storage: Storage,
}

/// Word arrays that are filled and uploaded anew in each frame. There is one unless a frame's data
/// outgrows a binding.
pub struct Jobs {
    device: wgpu::Device,
    pages: Vec<Page>,
    current: usize,
    max_words: usize,
    alignment_words: usize,
}

impl Jobs {
    /// More than a job and its alignment take.
    const JOB_ROOM_WORDS: usize = 256;

    pub fn new(device: &wgpu::Device) -> Self {
        let mut jobs = Self {
            device: device.clone(),
            pages: vec![],
            current: 0,
            max_words: buffer::max_bytes(device) as usize / 4,
            alignment_words: device.limits().min_uniform_buffer_offset_alignment as usize / 4,
        };
        jobs.add_page();
        jobs
    }

    fn add_page(&mut self) {
        let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        let storage = Storage::with_usage(&self.device, "frame_data", "array<u32>", 1 << 14, usage);
        self.pages.push(Page { words: vec![], storage });
    }

    /// Whether `words` more fit beside what the next job already has.
    pub fn has_room(&self, words: usize) -> bool {
        self.pages[self.current].words.len() + words + Self::JOB_ROOM_WORDS <= self.max_words
    }

    /// Starts a job of at most `words` of data, and returns where that data will begin.
    pub fn begin(&mut self, words: usize) -> u32 {
        if !self.has_room(words) {
            self.current += 1;
            if self.current == self.pages.len() {
                self.add_page();
            }
        }
        self.pages[self.current].words.len() as u32
    }

    /// Appends data and returns its address.
    pub fn push<T: Pod>(&mut self, data: &[T]) -> u32 {
        let words = &mut self.pages[self.current].words;
        let address = words.len() as u32;
        words.extend_from_slice(bytemuck::cast_slice(data));
        address
    }

    pub fn finish(&mut self, count: usize, data: u32, view: usize) -> QueuedJob {
        let words = &mut self.pages[self.current].words;
        words.resize(words.len().next_multiple_of(self.alignment_words), 0);
        let address = self.push(&[Job { count: count as u32, data, view: view as u32, _pad: 0 }]);
        QueuedJob { count: count as u32, page: self.current, offset_bytes: address * 4 }
    }

    /// Queues a job over `elements`.
    pub fn queue<T: Pod>(&mut self, elements: &[T], view: usize) -> QueuedJob {
        self.begin(size_of_val(elements) / 4);
        let data = self.push(elements);
        self.finish(elements.len(), data, view)
    }

    pub fn send(&mut self, uploads: &mut Uploads) {
        self.pages.truncate(self.current + 1);
        self.current = 0;
        for page in &mut self.pages {
            let bytes = page.words.len() as u64 * 4;
            if page.storage.bytes() > (bytes * 16).max(1 << 20) {
                page.storage.replace(&self.device, bytes);
            }
            page.storage.grow(&self.device, bytes);
            uploads.write(&page.storage.buffer, 0, &page.words);
            clear_and_trim(&mut page.words);
        }
    }

    /// Binds `job`.
    pub fn job(&self, job: QueuedJob) -> Binding<'_> {
        Binding::new(
            "job",
            "Job",
            Resource::Job(&self.pages[job.page].storage.buffer, job.offset_bytes),
        )
    }

    /// Binds `frame_data`.
    pub fn data(&self, job: QueuedJob) -> Binding<'_> {
        self.pages[job.page].storage.read()
    }

    pub fn bytes(&self) -> u64 {
        self.pages.iter().map(|page| page.storage.bytes()).sum()
    }
}
