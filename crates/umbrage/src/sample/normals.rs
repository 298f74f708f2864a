//! A view's shading normals, by which its screen mask smooths the terminator.

use crate::error::{Error, usable};
use crate::gpu::kernel::{Binding, Kernel};
use crate::view::View;

const WITHOUT_WGSL: &str = "fn smoothed_at(pixel: vec2i, light: UmbrageLight, surface: UmbrageSurface, texel_size: f32) -> UmbrageSurface { return surface; }\n";

pub fn check(normals: &wgpu::TextureView, view: &View) -> Result<(), Error> {
    let (what, texture) = ("the view's normals", normals.texture());
    let is_colour = matches!(
        texture.format().sample_type(None, None),
        Some(wgpu::TextureSampleType::Float { .. })
    );
    let is_readable = texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING)
        && texture.dimension() == wgpu::TextureDimension::D2
        && texture.format().components() >= 3
        && is_colour;
    usable(
        is_readable,
        what,
        "they are not a bindable 2D texture of three or four float channels",
    )?;
    let is_alike = [texture.width(), texture.height()] == view.depth.size()
        && texture.sample_count() == view.samples();
    usable(is_alike, what, "their size or sample count is not that of the depth texture")
}

/// Without normals, the depth texture fills the place and is not read.
pub fn binding<'a>(view: &View<'a>) -> Binding<'a> {
    let texture = view.normals.or(view.depth.texture_view());
    Binding::texture("normal_texture", texture.expect("views with a mask were checked for depth"))
}

/// Gives a kernel `smoothed_at`. A view without normals carries none of its code.
pub fn added_to<'a>(kernel: Kernel<'a>, view: &View) -> Kernel<'a> {
    kernel.and_either([WITHOUT_WGSL, include_str!("normals.wgsl")], view.normals.is_some())
}
