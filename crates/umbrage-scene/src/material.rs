//! Materials, and how their textures are read.

use glam::{Vec2, Vec3, Vec4};

/// Eight-bit sRGB colour with linear, straight alpha. Texture coordinate (0, 0) is its top left.
pub type Image = image::RgbaImage;

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    /// Alpha is ignored.
    Opaque,
    /// The surface exists where alpha is at least `cutoff`.
    Mask {
        /// The lowest alpha that is kept.
        cutoff: f32,
    },
    /// Alpha is the share of light that the surface stops.
    Blend,
}

/// What texture coordinates outside 0 to 1 read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image tiles.
    #[default]
    Repeat,
    /// The image tiles, every other copy flipped.
    Mirror,
    /// The edge texels extend outwards.
    Clamp,
}

/// How a texture is read between texel centres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    /// The four nearest texels are blended.
    #[default]
    Linear,
    /// The nearest texel is taken.
    Nearest,
}

/// An image and its sampler.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Texture {
    /// An index into [`Scene::images`](crate::Scene::images).
    pub image: usize,
    /// Wrapping along U and along V.
    pub wrap: [Wrap; 2],
    /// The magnification filter.
    pub filter: Filter,
}

/// A metallic-roughness material.
///
/// Its colour and alpha at a point are `base_color` × the texture × the vertex colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// Linear RGB and alpha.
    pub base_color: Vec4,
    /// Read at [`Mesh::uvs`](crate::Mesh::uvs).
    pub base_color_texture: Option<Texture>,
    /// 0 for a dielectric, 1 for a metal.
    pub metallic: f32,
    /// Perceptual roughness, 0 to 1.
    pub roughness: f32,
    /// Linear RGB given off, which may exceed 1.
    pub emissive: Vec3,
    /// What alpha means.
    pub alpha_mode: AlphaMode,
    /// Whether the camera sees the backs of triangles. Both sides cast shadows regardless.
    pub double_sided: bool,
}

impl Default for Material {
    /// Matt, white, opaque and one-sided.
    fn default() -> Self {
        Self {
            base_color: Vec4::ONE,
            base_color_texture: None,
            metallic: 0.0,
            roughness: 0.9,
            emissive: Vec3::ZERO,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
        }
    }
}

pub(crate) fn linear_from_srgb(srgb: Vec3) -> Vec3 {
    srgb.map(|c| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) })
}

impl Wrap {
    fn apply(self, texel: i64, size: u32) -> u32 {
        let size = i64::from(size);
        let wrapped = match self {
            Self::Repeat => texel.rem_euclid(size),
            Self::Mirror => {
                let in_pair = texel.rem_euclid(2 * size);
                in_pair.min(2 * size - 1 - in_pair)
            }
            Self::Clamp => texel.clamp(0, size - 1),
        };
        wrapped as u32
    }
}

impl Texture {
    /// Reads the full-size image at `uv`. Channels run from 0 to 1, and colour stays sRGB.
    pub fn sample(&self, images: &[Image], uv: Vec2) -> Vec4 {
        let image = &images[self.image];
        let (width, height) = image.dimensions();
        let fetch = |texel: Vec2| {
            let x = self.wrap[0].apply(texel.x as i64, width);
            let y = self.wrap[1].apply(texel.y as i64, height);
            Vec4::from(image.get_pixel(x, y).0.map(f32::from)) / 255.0
        };
        let texel = uv * Vec2::new(width as f32, height as f32);
        if self.filter == Filter::Nearest {
            return fetch(texel.floor());
        }
        let corner = (texel - 0.5).floor();
        let weight = texel - 0.5 - corner;
        // This form of the blend returns equal inputs exactly, so a cutoff of 1 keeps solid texels.
        let blend = |a: Vec4, b: Vec4, share: f32| a + (b - a) * share;
        let row = |start: Vec2| blend(fetch(start), fetch(start + Vec2::X), weight.x);
        blend(row(corner), row(corner + Vec2::Y), weight.y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_follow_the_wrap_mode_and_filter() {
        let images = [Image::from_fn(2, 1, |x, _| image::Rgba([255 * x as u8; 4]))];
        for (wrap, filter, u, alpha) in [
            (Wrap::Repeat, Filter::Linear, 0.375, 0.25),
            (Wrap::Repeat, Filter::Nearest, 0.375, 0.0),
            (Wrap::Repeat, Filter::Linear, 0.0, 0.5),
            (Wrap::Repeat, Filter::Linear, -0.25, 1.0),
            (Wrap::Mirror, Filter::Linear, -0.25, 0.0),
            (Wrap::Mirror, Filter::Linear, 1.75, 0.0),
            (Wrap::Clamp, Filter::Linear, 1.25, 1.0),
            (Wrap::Clamp, Filter::Linear, 1.75, 1.0),
        ] {
            let texture = Texture { image: 0, wrap: [wrap; 2], filter };
            assert_eq!(texture.sample(&images, Vec2::new(u, 0.5)).w, alpha, "{wrap:?} at {u}");
        }
    }
}
