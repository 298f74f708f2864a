//! Buffers that know how shaders name them.

use wgpu::BufferUsages;

use super::kernel::{Binding, Resource};
use crate::error::Error;

pub fn create(device: &wgpu::Device, name: &str, bytes: u64, usage: BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(&format!("umbrage {name}")),
        size: bytes,
        usage,
        mapped_at_creation: usage.contains(BufferUsages::MAP_WRITE),
    })
}

/// The largest storage buffer that can be bound whole. Shaders address words with 32 bits,
/// and drivers disagree about offsets from 2 GiB up.
pub fn max_bytes(device: &wgpu::Device) -> u64 {
    let limits = device.limits();
    limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(1 << 31) & !255
}

pub fn too_large(what: &'static str, bytes: u64) -> Error {
    Error::DeviceLimit { what, limit: "max_storage_buffer_binding_size", bytes }
}

/// A storage buffer with its WGSL name and type.
#[derive(Debug)]
pub struct Storage {
    name: &'static str,
    wgsl_type: &'static str,
    pub buffer: wgpu::Buffer,
}

impl Storage {
    /// Room for one element of any array that shaders declare.
    const MIN_BYTES: u64 = 512;

    pub fn new(
        device: &wgpu::Device,
        name: &'static str,
        wgsl_type: &'static str,
        bytes: u64,
    ) -> Self {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        Self::with_usage(device, name, wgsl_type, bytes, usage)
    }

    pub fn with_usage(
        device: &wgpu::Device,
        name: &'static str,
        wgsl_type: &'static str,
        bytes: u64,
        usage: BufferUsages,
    ) -> Self {
        Self { name, wgsl_type, buffer: create(device, name, Self::rounded(bytes), usage) }
    }

    fn rounded(bytes: u64) -> u64 {
        bytes.max(Self::MIN_BYTES).next_multiple_of(256)
    }

    pub fn bytes(&self) -> u64 {
        self.buffer.size()
    }

    /// Swaps in a zeroed buffer and returns the old one.
    pub fn replace(&mut self, device: &wgpu::Device, bytes: u64) -> wgpu::Buffer {
        let fresh = Self::with_usage(device, self.name, self.wgsl_type, bytes, self.buffer.usage());
        std::mem::replace(self, fresh).buffer
    }

    /// Swaps in a zeroed buffer, unless it has that size already.
    pub fn resize(&mut self, device: &wgpu::Device, bytes: u64) {
        if Self::rounded(bytes) != self.bytes() {
            self.replace(device, bytes);
        }
    }

    /// Makes room for `bytes`, with some to spare. Returns the old buffer if it was replaced.
    pub fn grow(&mut self, device: &wgpu::Device, bytes: u64) -> Option<wgpu::Buffer> {
        (bytes > self.bytes())
            .then(|| self.replace(device, (bytes + bytes / 2).min(max_bytes(device))))
    }

    pub fn read(&self) -> Binding<'_> {
        Binding::new(self.name, self.wgsl_type, Resource::Read(&self.buffer))
    }

    pub fn write(&self) -> Binding<'_> {
        self.write_as(self.wgsl_type)
    }

    /// Binds it under another type, for shaders that need its words to be atomic.
    pub fn write_as(&self, wgsl_type: &'static str) -> Binding<'_> {
        Binding::new(self.name, wgsl_type, Resource::Write(&self.buffer))
    }
}
