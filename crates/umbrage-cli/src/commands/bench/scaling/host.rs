//! The least that a host can be: a camera that looks straight down at a floor, whose depth is one value.

use std::time::Instant;

use anyhow::{Context, Result};
use glam::{DMat4, DVec3, dcamera::rh::proj::directx};
use umbrage::{Depth, Light, ScreenMask, Shadows, View};
use umbrage_renderer::{Gpu, Mark, Settings, Timer, texture_descriptor};

/// The floor is the plane z = 0, of which the camera sees a square of this side or more.
pub const FLOOR_SIDE: f64 = 40.0;
const NEAR: f64 = 0.1;

pub struct Host {
    pub shadows: Shadows,
    gpu: Gpu,
    timer: Timer,
    size: [u32; 2],
    depth: wgpu::TextureView,
    mask: ScreenMask,
}

pub struct Times {
    pub cpu_ms: f64,
    pub gpu_ms: f64,
}

pub fn ms_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}

impl Host {
    pub fn new(gpu: &Gpu, settings: &Settings) -> Result<Self> {
        let mut shadows = Shadows::new(&gpu.device, settings.config.clone())?;
        shadows.add_light(Light::directional([0.5, 0.3, -0.7]))?;
        let (size, format) = (settings.size, wgpu::TextureFormat::Depth32Float);
        let mut descriptor = texture_descriptor("floor", size, format);
        descriptor.usage |= wgpu::TextureUsages::RENDER_ATTACHMENT;
        let depth = gpu.texture(&descriptor);
        let mut encoder = gpu.encoder("floor");
        let load = wgpu::LoadOp::Clear((2.0 * NEAR / FLOOR_SIDE) as f32);
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("floor"),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(wgpu::Operations { load, store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        gpu.queue.submit([encoder.finish()]);
        let mask = shadows.create_mask(size)?;
        Ok(Self { shadows, gpu: gpu.clone(), timer: Timer::new(gpu), size, depth, mask })
    }

    /// Makes an edit, then draws a frame and waits for it.
    pub fn frame(&mut self, edit: impl FnOnce(&mut Shadows) -> Result<()>) -> Result<Times> {
        let start = Instant::now();
        edit(&mut self.shadows)?;
        self.shadows.fit_mask(&mut self.mask, self.size)?;
        let aspect = f64::from(self.size[0]) / f64::from(self.size[1]);
        let mut view = View::new(
            DMat4::from_translation(DVec3::Z * FLOOR_SIDE / 2.0),
            directx::perspective_infinite_reverse(90f64.to_radians(), aspect, NEAR),
            Depth::Reversed(&self.depth),
        );
        view.mask = Some(&self.mask);
        let mut encoder = self.gpu.encoder("shadows");
        self.timer.stamp(&mut encoder, Mark::ShadowsStart);
        self.shadows.encode(&mut encoder, &[view])?;
        self.timer.stamp(&mut encoder, Mark::ShadowsEnd);
        self.gpu.queue.submit([encoder.finish()]);
        let cpu_ms = ms_since(start);

        // The timer reads all of its marks.
        let mut encoder = self.gpu.encoder("other marks");
        for mark in [Mark::PrepassStart, Mark::PrepassEnd, Mark::ShadingStart, Mark::ShadingEnd] {
            self.timer.stamp(&mut encoder, mark);
        }
        self.gpu.queue.submit([encoder.finish()]);
        let stamps = self.timer.read(&self.gpu)?.context("the device has no timestamps")?;
        Ok(Times { cpu_ms, gpu_ms: stamps.between_ms(Mark::ShadowsStart, Mark::ShadowsEnd) })
    }
}
