//! Materials and their textures on the GPU.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use image::Rgba;
use rayon::prelude::*;
use umbrage_scene::{AlphaMode, Filter, Image, Material, Scene, Texture, Wrap};

use super::srgb;
use crate::gpu::{Gpu, numbered, texture_descriptor};

/// `Material` in `surface.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct MaterialUniform {
    base_color: Vec4,
    emissive: Vec3,
    cutoff: f32,
    metallic: f32,
    roughness: f32,
    padding: [u32; 2],
}

/// One bind group for each of the scene's materials.
pub fn upload(gpu: &Gpu, scene: &Scene, layout: &wgpu::BindGroupLayout) -> Vec<wgpu::BindGroup> {
    let images: Vec<_> = scene.images.par_iter().map(|image| upload_image(gpu, image)).collect();
    let white = upload_image(gpu, &Image::from_pixel(1, 1, Rgba([255; 4])));
    // Devices allow few samplers, so equal ones are shared.
    let mut samplers = HashMap::new();
    let bind = |material: &Material| {
        let uniform = MaterialUniform {
            base_color: material.base_color,
            emissive: material.emissive,
            cutoff: if let AlphaMode::Mask { cutoff } = material.alpha_mode { cutoff } else { 0.0 },
            metallic: material.metallic,
            roughness: material.roughness,
            padding: [0; 2],
        };
        let uniform = gpu.buffer_of("material", &[uniform], wgpu::BufferUsages::UNIFORM);
        let image = material.base_color_texture.map_or(&white, |texture| &images[texture.image]);
        let Texture { wrap, filter, .. } = material.base_color_texture.unwrap_or_default();
        let sampler = samplers.entry((wrap, filter)).or_insert_with(|| sampler(gpu, wrap, filter));
        let entries = numbered([
            uniform.as_entire_binding(),
            wgpu::BindingResource::TextureView(image),
            wgpu::BindingResource::Sampler(sampler),
        ]);
        gpu.bind_group("material", layout, &entries)
    };
    scene.materials.iter().map(bind).collect()
}

pub fn address_mode(wrap: Wrap) -> wgpu::AddressMode {
    match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    }
}

pub fn filter_mode(filter: Filter) -> wgpu::FilterMode {
    match filter {
        Filter::Linear => wgpu::FilterMode::Linear,
        Filter::Nearest => wgpu::FilterMode::Nearest,
    }
}

/// Not anisotropic: with that, lavapipe takes minutes to read foliage at its finest mip.
fn sampler(gpu: &Gpu, wrap: [Wrap; 2], filter: Filter) -> wgpu::Sampler {
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some("base colour"),
        address_mode_u: address_mode(wrap[0]),
        address_mode_v: address_mode(wrap[1]),
        mag_filter: filter_mode(filter),
        min_filter: filter_mode(filter),
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}

/// Uploads an image with its mips, leaving out those that are too large for the device.
fn upload_image(gpu: &Gpu, image: &Image) -> wgpu::TextureView {
    let side = |image: &Image| image.width().max(image.height());
    let max_side = gpu.device.limits().max_texture_dimension_2d;
    let mips =
        std::iter::successors(Some(image.clone()), |mip| (side(mip) > 1).then(|| halve(mip)));
    let mips: Vec<_> = mips.filter(|mip| side(mip) <= max_side).collect();
    let (size, format) = (mips[0].dimensions().into(), wgpu::TextureFormat::Rgba8UnormSrgb);
    let descriptor = wgpu::TextureDescriptor {
        mip_level_count: mips.len() as u32,
        ..texture_descriptor("base colour", size, format)
    };
    gpu.texture_of(&descriptor, &mips.into_iter().map(Image::into_raw).collect::<Vec<_>>().concat())
}

fn halve(image: &Image) -> Image {
    let (width, height) = image.dimensions();
    Image::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let (mut color, mut alpha, mut weights) = (Vec3::ZERO, 0, 0.0);
        for (right, down) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            let texel = &image[((2 * x + right).min(width - 1), (2 * y + down).min(height - 1))];
            // The colour of a cutout's holes must not bleed into its edges.
            let weight = f32::from(texel[3]) + 1.0;
            color += srgb::decode(texel) * weight;
            alpha += u32::from(texel[3]);
            weights += weight;
        }
        let [red, green, blue] = srgb::encode(color / weights);
        Rgba([red, green, blue, ((alpha + 2) / 4) as u8])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mip_ignores_the_colour_of_holes() {
        let image = Image::from_raw(2, 1, vec![0, 200, 0, 255, 0, 0, 0, 0]).unwrap();
        assert_eq!(halve(&image).into_raw(), [0, 200, 0, 128]);
    }
}
