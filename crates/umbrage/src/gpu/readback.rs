//! Results that the GPU sends back a few frames late. Their arrival is what acknowledges a frame.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};

use wgpu::BufferUsages;

use super::upload::Spares;

/// Travels with an encoder, and raises a flag if that is dropped.
struct Witness(Option<Arc<AtomicBool>>);

impl Witness {
    fn dismiss(mut self) {
        self.0 = None;
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        self.0.iter().for_each(|is_lost| is_lost.store(true, Ordering::Relaxed));
    }
}

/// Copies buffers to the CPU, each time with a `Note` on what they mean.
pub struct Readback<Note> {
    spares: Spares,
    sender: Sender<(Note, wgpu::Buffer)>,
    /// The mutex only makes the type `Sync`.
    receiver: Mutex<Receiver<(Note, wgpu::Buffer)>>,
    last_bytes: u64,
    is_lost: Arc<AtomicBool>,
}

impl<Note: Send + 'static> Readback<Note> {
    pub fn new() -> Self {
        let (sender, receiver) = channel();
        Self {
            spares: Spares::default(),
            sender,
            receiver: Mutex::new(receiver),
            last_bytes: 0,
            is_lost: Arc::default(),
        }
    }

    /// Asks for the first bytes of each source, end to end.
    pub fn request(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        sources: impl Iterator<Item = (wgpu::Buffer, u64)> + Clone,
        note: Note,
    ) {
        let total_bytes = sources.clone().map(|(_, bytes)| bytes).sum();
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let target = self.spares.take(device, "readback", total_bytes, usage);
        self.last_bytes = target.size();
        let mut offset_bytes = 0;
        for (source, bytes) in sources {
            encoder.copy_buffer_to_buffer(&source, 0, &target, offset_bytes, bytes);
            offset_bytes += bytes;
        }
        let (sender, arrived) = (self.sender.clone(), target.clone());
        let witness = Witness(Some(self.is_lost.clone()));
        encoder.map_buffer_on_submit(&target, wgpu::MapMode::Read, .., move |mapped| {
            if mapped.is_ok() {
                witness.dismiss();
                // Sending fails only once the library itself has been dropped.
                sender.send((note, arrived)).ok();
            }
        });
    }

    /// Whether an encoder was dropped, and not submitted, since the last call.
    pub fn take_lost(&mut self) -> bool {
        self.is_lost.swap(false, Ordering::Relaxed)
    }

    /// Hands over what has arrived, oldest first.
    pub fn receive(&mut self, mut read: impl FnMut(Note, &[u8])) {
        for (note, buffer) in
            self.receiver.get_mut().unwrap_or_else(PoisonError::into_inner).try_iter()
        {
            read(note, &super::version::mapped_bytes(&buffer));
            buffer.unmap();
            self.spares.give_back(buffer);
        }
    }

    pub fn bytes(&self) -> u64 {
        self.last_bytes + self.spares.bytes()
    }
}
