//! The textures that a frame is drawn into.

use anyhow::Result;
use image::RgbaImage;
use wgpu::{Color, TextureFormat, TextureUsages};

use crate::gpu::{Gpu, texture_descriptor};

pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
pub const NORMAL_FORMAT: TextureFormat = TextureFormat::Rgb10a2Unorm;
pub const RADIANCE_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// Not an sRGB format, because a mask is stored linearly; the tone mapper encodes for itself.
pub const PICTURE_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

pub struct Targets {
    pub depth: wgpu::TextureView,
    /// Only for a screen mask that smooths the terminator.
    pub normals: Option<wgpu::TextureView>,
    pub radiance: wgpu::TextureView,
    pub picture: wgpu::TextureView,
}

impl Targets {
    pub fn new(gpu: &Gpu, size: [u32; 2], has_normals: bool) -> Self {
        let target = |label, format, usage| {
            let usage = usage | TextureUsages::RENDER_ATTACHMENT;
            gpu.texture(&wgpu::TextureDescriptor {
                usage,
                ..texture_descriptor(label, size, format)
            })
        };
        Self {
            depth: target("depth", DEPTH_FORMAT, TextureUsages::TEXTURE_BINDING),
            normals: has_normals
                .then(|| target("normals", NORMAL_FORMAT, TextureUsages::TEXTURE_BINDING)),
            radiance: target("radiance", RADIANCE_FORMAT, TextureUsages::TEXTURE_BINDING),
            picture: target(
                "picture",
                PICTURE_FORMAT,
                TextureUsages::COPY_SRC | TextureUsages::TEXTURE_BINDING,
            ),
        }
    }

    /// Begins a pass that clears the depth buffer and draws into it and any normals.
    pub fn depth_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        let normals = self.normals.as_ref().map(|normals| Some(cleared(normals, Color::WHITE)));
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("depth prepass"),
            color_attachments: normals.as_slice(),
            depth_stencil_attachment: self.depth_attachment(Some(cleared_to(0.0))),
            ..Default::default()
        })
    }

    /// Begins a pass that clears `target`, and may both test and sample the depth buffer.
    pub fn color_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        label: &str,
        target: &wgpu::TextureView,
        background: Color,
    ) -> wgpu::RenderPass<'a> {
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &[Some(cleared(target, background))],
            depth_stencil_attachment: self.depth_attachment(None),
            ..Default::default()
        })
    }

    pub async fn read_picture(&self, gpu: &Gpu) -> Result<RgbaImage> {
        let texture = self.picture.texture();
        let mut picture = RgbaImage::new(texture.width(), texture.height());
        let row_bytes = 4 * texture.width() as usize;
        let stride_bytes = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        let padded = gpu
            .download(stride_bytes * texture.height() as usize, |encoder, buffer| {
                let bytes_per_row = Some(stride_bytes as u32);
                let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
                let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
                encoder.copy_texture_to_buffer(
                    texture.as_image_copy(),
                    destination,
                    texture.size(),
                );
            })
            .await?;
        for (row, padded_row) in picture.chunks_mut(row_bytes).zip(padded.chunks(stride_bytes)) {
            row.copy_from_slice(&padded_row[..row_bytes]);
        }
        Ok(picture)
    }

    fn depth_attachment(
        &self,
        depth_ops: Option<wgpu::Operations<f32>>,
    ) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
        Some(wgpu::RenderPassDepthStencilAttachment {
            view: &self.depth,
            depth_ops,
            stencil_ops: None,
        })
    }
}

fn cleared(view: &wgpu::TextureView, color: Color) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = cleared_to(color);
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

fn cleared_to<T>(value: T) -> wgpu::Operations<T> {
    wgpu::Operations { load: wgpu::LoadOp::Clear(value), store: wgpu::StoreOp::Store }
}
