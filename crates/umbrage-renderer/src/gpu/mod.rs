//! The device, and the few things that every pass needs from it.

mod room;
mod timer;

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail};
use bytemuck::Pod;
use umbrage::{Config, Technique};
use wgpu::util::DeviceExt;

pub use room::Room;
pub use timer::{Mark, Timer};

/// An open device. Clones share it.
#[derive(Clone)]
pub struct Gpu {
    adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    first_failure: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens the fastest adapter that wgpu's environment variables allow, at WebGPU's default limits.
    /// It has ray queries if the adapter does and the shadows would use them.
    pub fn open(config: &Config) -> Result<Self> {
        Self::open_with(config, Room::Default)
    }

    /// The same, with buffers that may be larger.
    pub fn open_with(config: &Config, room: Room) -> Result<Self> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        // What a release build has, so that no build is timed with the driver's validation on.
        descriptor.flags = wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL;
        let instance = wgpu::Instance::new(descriptor.with_env());
        pollster::block_on(Self::request_with(&instance, config, room))
    }

    /// [`open`](Self::open) from an instance of the caller's, and without blocking, which a browser does not allow.
    pub async fn request(instance: &wgpu::Instance, config: &Config) -> Result<Self> {
        Self::request_with(instance, config, Room::Default).await
    }

    async fn request_with(instance: &wgpu::Instance, config: &Config, room: Room) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await.ok().context(
            "no GPU adapter was found: install a Vulkan, Metal or DirectX 12 driver \
             (on Debian or Ubuntu, mesa-vulkan-drivers has one that needs no GPU)",
        )?;

        let mut descriptor = wgpu::DeviceDescriptor {
            label: Some("umbrage tool"),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: room.limits(&adapter),
            ..Default::default()
        };
        if config.technique == Technique::Traced && config.hardware_rays {
            ask_for_ray_queries(&adapter, &mut descriptor);
        }
        let (device, queue) = adapter
            .request_device(&descriptor)
            .await
            .with_context(|| format!("cannot open the adapter {}", adapter.get_info().name))?;

        // Left alone, wgpu panics on an error, even on running out of memory.
        let first_failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (first_failure.clone(), first_failure.clone());
        device.on_uncaptured_error(Arc::new(move |error| _ = on_error.set(error.to_string())));
        device.set_device_lost_callback(move |_, message| _ = on_loss.set(message));
        Ok(Self { adapter, device, queue, first_failure })
    }

    pub fn adapter(&self) -> &wgpu::Adapter {
        &self.adapter
    }

    /// The adapter and its driver, in one line.
    pub fn description(&self) -> String {
        let wgpu::AdapterInfo { name, backend, driver, driver_info, .. } = self.adapter.get_info();
        format!("{name}, on {backend} with {driver} {driver_info}")
    }

    /// The length of a timestamp's tick, if the device has timestamps.
    pub fn timestamp_period_ns(&self) -> Option<f32> {
        let has_timestamps = self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        has_timestamps.then(|| self.queue.get_timestamp_period())
    }

    /// Fails if any call to the device has failed so far.
    pub fn check(&self) -> Result<()> {
        match self.first_failure.get() {
            Some(failure) => bail!("the GPU failed: {}", failure.trim_end()),
            None => Ok(()),
        }
    }

    /// Waits for all submitted work.
    pub fn wait(&self) -> Result<()> {
        self.check()?;
        self.device.poll(wgpu::PollType::wait_indefinitely()).context("the GPU failed")?;
        self.check()
    }

    pub fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    /// A zeroed buffer that can be copied and written to.
    pub fn buffer(
        &self,
        label: &str,
        size_bytes: usize,
        usage: wgpu::BufferUsages,
    ) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: size_bytes as u64,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    pub fn buffer_of<T: Pod>(
        &self,
        label: &str,
        items: &[T],
        usage: wgpu::BufferUsages,
    ) -> wgpu::Buffer {
        let buffer = self.buffer(label, size_of_val(items), usage);
        self.write(&buffer, items);
        buffer
    }

    /// Overwrites the start of a buffer, ahead of the next submit.
    pub fn write<T: Pod>(&self, buffer: &wgpu::Buffer, items: &[T]) {
        self.queue.write_buffer(buffer, 0, bytemuck::cast_slice(items));
    }

    /// A texture that holds `mips`, finest first.
    pub fn texture_of(
        &self,
        descriptor: &wgpu::TextureDescriptor,
        mips: &[u8],
    ) -> wgpu::TextureView {
        let order = wgpu::util::TextureDataOrder::default();
        whole_view(
            &self.device.create_texture_with_data(&self.queue, descriptor, order, mips),
            descriptor,
        )
    }

    pub fn texture(&self, descriptor: &wgpu::TextureDescriptor) -> wgpu::TextureView {
        whole_view(&self.device.create_texture(descriptor), descriptor)
    }

    pub fn bind_group(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        entries: &[wgpu::BindGroupEntry],
    ) -> wgpu::BindGroup {
        let descriptor = wgpu::BindGroupDescriptor { label: Some(label), layout, entries };
        self.device.create_bind_group(&descriptor)
    }

    /// Submits a copy into a fresh buffer, waits for it and returns the bytes.
    pub async fn download(
        &self,
        size_bytes: usize,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Vec<u8>> {
        let buffer = self.buffer("download", size_bytes, wgpu::BufferUsages::MAP_READ);
        let mut encoder = self.encoder("download");
        copy(&mut encoder, &buffer);
        self.queue.submit([encoder.finish()]);
        let (sender, mapped) = futures_channel::oneshot::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        self.wait()?;
        mapped.await?.context("cannot read from the GPU")?;
        Ok(buffer.get_mapped_range(..).to_vec())
    }
}

#[allow(unsafe_code, reason = "wgpu gives its experimental features in no other way")]
fn ask_for_ray_queries(adapter: &wgpu::Adapter, descriptor: &mut wgpu::DeviceDescriptor) {
    if adapter.features().contains(wgpu::Features::EXPERIMENTAL_RAY_QUERY) {
        descriptor.required_features |= wgpu::Features::EXPERIMENTAL_RAY_QUERY;
        descriptor.required_limits = descriptor
            .required_limits
            .clone()
            .using_acceleration_structure_values(adapter.limits());
        // SAFETY: it accepts that wgpu may not catch a misuse of ray queries. Only the library makes any.
        descriptor.experimental_features = unsafe { wgpu::ExperimentalFeatures::enabled() };
    }
}

/// A sampled 2D texture with one mip.
pub fn texture_descriptor(
    label: &str,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    }
}

/// Bind group entries numbered from zero.
pub fn numbered<'a>(
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> Vec<wgpu::BindGroupEntry<'a>> {
    (0..)
        .zip(resources)
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect()
}

fn whole_view(texture: &wgpu::Texture, descriptor: &wgpu::TextureDescriptor) -> wgpu::TextureView {
    texture
        .create_view(&wgpu::TextureViewDescriptor { label: descriptor.label, ..Default::default() })
}
