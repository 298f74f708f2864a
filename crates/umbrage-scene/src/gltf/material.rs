//! glTF materials, with their textures and images.

use std::collections::HashMap;

use glam::{Affine2, DVec4, Vec2, Vec3, Vec4};

use super::{document::Document, schema};
use crate::{
    AlphaMode, Error, Filter, Image, Material, Scene, Texture, Wrap, material::linear_from_srgb,
};

const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

/// Where a material's base colour texture gets its coordinates.
#[derive(Clone, Copy, Default)]
pub(super) struct UvSource {
    pub set: u32,
    pub texture_from_stored: Affine2,
}

impl UvSource {
    fn new(usage: &schema::TextureUse) -> Self {
        let transform = &usage.extensions.transform;
        Self {
            set: transform.tex_coord.unwrap_or(usage.tex_coord),
            // V points down, so glTF's counter-clockwise is a negative angle.
            texture_from_stored: Affine2::from_scale_angle_translation(
                transform.scale.map_or(Vec2::ONE, Vec2::from),
                -transform.rotation,
                transform.offset.into(),
            ),
        }
    }
}

/// Adds each material and image to the scene when it is first used.
#[derive(Default)]
pub(super) struct Materials {
    materials: HashMap<Option<usize>, (usize, UvSource)>,
    images: HashMap<usize, usize>,
    image_means: HashMap<usize, Vec4>,
}

impl Materials {
    /// The scene's index for a material of the file.
    ///
    /// A primitive with no material is matt: glTF's default is a metal, which hides shadows.
    pub fn resolve(
        &mut self,
        document: &Document,
        index: Option<usize>,
        place: &str,
        scene: &mut Scene,
    ) -> Result<(usize, UvSource), Error> {
        if let Some(&known) = self.materials.get(&index) {
            return Ok(known);
        }
        let (mut material, mut uv_source) = Default::default();
        if let Some(index) = index {
            let stored =
                document.get(&document.root.materials, index, format!("{place}.material"))?;
            material = self.convert(document, stored, &format!("materials[{index}]"), scene)?;
            let usage = stored.pbr_metallic_roughness.base_color_texture.as_ref();
            uv_source = usage.map(UvSource::new).unwrap_or_default();
        }
        Ok(*self.materials.entry(index).or_insert((scene.add_material(material), uv_source)))
    }

    fn convert(
        &mut self,
        document: &Document,
        stored: &schema::Material,
        place: &str,
        scene: &mut Scene,
    ) -> Result<Material, Error> {
        let pbr = &stored.pbr_metallic_roughness;
        let mut base_color_texture = texture(document, &pbr.base_color_texture, place)?;
        if let Some(Texture { image, .. }) = &mut base_color_texture {
            if !self.images.contains_key(image) {
                self.images.insert(*image, scene.add_image(decode(document, *image)?));
            }
            *image = self.images[image];
        }
        let surface = self.mean(document, &pbr.metallic_roughness_texture, place)?;
        let glow =
            linear_from_srgb(self.mean(document, &stored.emissive_texture, place)?.truncate());
        let strength = stored.extensions.emissive.emissive_strength.unwrap_or(1.0);
        Ok(Material {
            base_color: pbr.base_color_factor.map_or(Vec4::ONE, Vec4::from),
            base_color_texture,
            metallic: pbr.metallic_factor.unwrap_or(1.0) * surface.z,
            roughness: pbr.roughness_factor.unwrap_or(1.0) * surface.y,
            emissive: Vec3::from(stored.emissive_factor) * strength * glow,
            alpha_mode: match stored.alpha_mode {
                schema::AlphaMode::Opaque => AlphaMode::Opaque,
                schema::AlphaMode::Blend => AlphaMode::Blend,
                schema::AlphaMode::Mask => {
                    AlphaMode::Mask { cutoff: stored.alpha_cutoff.unwrap_or(0.5) }
                }
            },
            double_sided: stored.double_sided,
        })
    }

    /// The mean of a texture that the model has no room for. Its factor is usually one, and alone
    /// would turn a whole object to metal or set it glowing.
    fn mean(
        &mut self,
        document: &Document,
        usage: &Option<schema::TextureUse>,
        place: &str,
    ) -> Result<Vec4, Error> {
        let Some(Texture { image, .. }) = texture(document, usage, place)? else {
            return Ok(Vec4::ONE);
        };
        if let Some(&mean) = self.image_means.get(&image) {
            return Ok(mean);
        }
        let decoded = decode(document, image)?;
        let sum: DVec4 = decoded.pixels().map(|pixel| DVec4::from(pixel.0.map(f64::from))).sum();
        let mean = (sum / (255.0 * decoded.pixels().len() as f64)).as_vec4();
        Ok(*self.image_means.entry(image).or_insert(mean))
    }
}

/// A texture with the file's own image index, or `None` if only an extension gives it an image.
fn texture(
    document: &Document,
    usage: &Option<schema::TextureUse>,
    place: &str,
) -> Result<Option<Texture>, Error> {
    let Some(schema::TextureUse { index, .. }) = *usage else { return Ok(None) };
    let root = &document.root;
    let stored = document.get(&root.textures, index, format_args!("a texture of {place}"))?;
    let Some(image) = stored.source else { return Ok(None) };
    document.get(&root.images, image, format_args!("textures[{index}].source"))?;
    let mut texture = Texture { image, ..Texture::default() };
    if let Some(sampler) = stored.sampler {
        let sampler =
            document.get(&root.samplers, sampler, format!("textures[{index}].sampler"))?;
        texture.wrap = [sampler.wrap_s, sampler.wrap_t].map(|code| match code {
            Some(CLAMP_TO_EDGE) => Wrap::Clamp,
            Some(MIRRORED_REPEAT) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        if sampler.mag_filter == Some(NEAREST) {
            texture.filter = Filter::Nearest;
        }
    }
    Ok(Some(texture))
}

fn decode(document: &Document, index: usize) -> Result<Image, Error> {
    let place = format!("images[{index}]");
    let stored = &document.root.images[index];
    let decoded = match (stored.buffer_view, &stored.uri) {
        (Some(view), _) => image::load_from_memory(document.view(view, &place)?.0),
        (None, Some(uri)) => image::load_from_memory(&document.fetch(uri, &place)?),
        (None, None) => return Err(document.invalid(place, "has no URI and no buffer view")),
    };
    let decoded = decoded.map_err(|error| {
        document.invalid(&place, format!("cannot be decoded as PNG or JPEG: {error}"))
    })?;
    let texels = decoded.width() as usize * decoded.height() as usize;
    if texels == 0 {
        return Err(document.invalid(place, "has no pixels"));
    }
    document.reserve::<[u8; 4]>(texels, place)?;
    Ok(decoded.into_rgba8())
}
