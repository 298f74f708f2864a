//! glTF materials, with their textures.

use std::collections::{BTreeMap, HashMap};

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::{
    document::Document,
    images::{self, Need},
    schema,
};
use crate::{
    AlphaMode, Error, Filter, Material, Scene, Texture, Wrap, material::linear_from_srgb,
    scene::append,
};

const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;
/// The share of light that the clearest glass passes.
const GLASS_TRANSMITTANCE: f32 = 0.9;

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

/// The materials in use. They are converted together, so that their images decode side by side.
#[derive(Default)]
pub(super) struct Materials {
    /// The file's index for each of the scene's; `None` for primitives that name no material.
    used: Vec<Option<usize>>,
    scene_indices: HashMap<Option<usize>, usize>,
}

/// A material's textures, with the file's image indices.
#[derive(Default)]
struct Textures {
    base_color: Option<Texture>,
    // The rest count only by their means. Their factors are usually one, and alone would turn a
    // whole object to metal or glass, or set it glowing.
    surface: Option<Texture>,
    emissive: Option<Texture>,
    transmission: Option<Texture>,
}

impl Materials {
    /// The index that a material of the file will have in the scene.
    pub fn resolve(
        &mut self,
        document: &Document,
        index: Option<usize>,
        place: &str,
    ) -> Result<(usize, UvSource), Error> {
        let stored = index
            .map(|index| {
                document.get(&document.root.materials, index, format_args!("{place}.material"))
            })
            .transpose()?;
        let uv_source = stored.and_then(|it| base_color(it).1.as_ref()).map(UvSource::new);
        let known = self.scene_indices.entry(index);
        Ok((*known.or_insert_with(|| append(&mut self.used, index)), uv_source.unwrap_or_default()))
    }

    pub fn add_to(&self, document: &Document, scene: &mut Scene) -> Result<(), Error> {
        let textures_of = |index: &Option<usize>| match *index {
            Some(index) => Textures::read(document, index),
            None => Ok(Textures::default()),
        };
        let textures: Vec<_> = self.used.iter().map(textures_of).collect::<Result<_, _>>()?;
        let means = textures.iter().flat_map(|it| [it.surface, it.emissive, it.transmission]);
        let mut needs: BTreeMap<_, _> = means.flatten().map(|it| (it.image, Need::Mean)).collect();
        needs.extend(textures.iter().filter_map(|it| Some((it.base_color?.image, Need::Texels))));
        let mut decoded = images::decode(document, needs)?;
        let scene_images: HashMap<_, _> = (decoded.iter_mut())
            .filter_map(|(&index, image)| Some((index, scene.add_image(image.texels.take()?))))
            .collect();

        let mean =
            |texture: Option<Texture>| texture.map_or(Vec4::ONE, |it| decoded[&it.image].mean);
        for (index, textures) in self.used.iter().zip(textures) {
            let in_scene = |it: Texture| Texture { image: scene_images[&it.image], ..it };
            // A primitive with no material is matt: glTF's default is a metal, which hides shadows.
            let material = index.map_or_else(Material::default, |index| {
                convert(&document.root.materials[index], &textures, mean)
            });
            let base_color_texture = textures.base_color.map(in_scene);
            scene.add_material(Material { base_color_texture, ..material });
        }
        Ok(())
    }
}

impl Textures {
    fn read(document: &Document, index: usize) -> Result<Self, Error> {
        let stored = &document.root.materials[index];
        let read = |usage| texture(document, usage, index);
        let extensions = &stored.extensions;
        let surface = match &extensions.glossy {
            Some(glossy) => &glossy.specular_glossiness_texture,
            None => &stored.pbr_metallic_roughness.metallic_roughness_texture,
        };
        Ok(Self {
            base_color: read(base_color(stored).1)?,
            surface: read(surface)?,
            emissive: read(&stored.emissive_texture)?,
            transmission: read(&extensions.glass.transmission_texture)?,
        })
    }
}

fn base_color(stored: &schema::Material) -> (Option<[f32; 4]>, &Option<schema::TextureUse>) {
    let pbr = &stored.pbr_metallic_roughness;
    match &stored.extensions.glossy {
        Some(glossy) => (glossy.diffuse_factor, &glossy.diffuse_texture),
        None => (pbr.base_color_factor, &pbr.base_color_texture),
    }
}

/// Everything but the base colour's texture. Exporters write factors a little outside their ranges.
fn convert(
    stored: &schema::Material,
    textures: &Textures,
    mean: impl Fn(Option<Texture>) -> Vec4,
) -> Material {
    let (pbr, extensions) = (&stored.pbr_metallic_roughness, &stored.extensions);
    let share = |factor: Option<f32>| factor.unwrap_or(1.0).clamp(0.0, 1.0);
    let surface = mean(textures.surface);
    let (metallic, roughness) = match (&extensions.unlit, &extensions.glossy) {
        // A surface that took no light would show no shadow.
        (Some(_), _) => (0.0, 1.0),
        (None, Some(glossy)) => (0.0, 1.0 - share(glossy.glossiness_factor) * surface.w),
        (None, None) => {
            (share(pbr.metallic_factor) * surface.z, share(pbr.roughness_factor) * surface.y)
        }
    };
    let glow = Vec3::from(stored.emissive_factor)
        * extensions.emissive.emissive_strength.unwrap_or(1.0)
        * linear_from_srgb(mean(textures.emissive).truncate());
    let mut material = Material {
        base_color: base_color(stored).0.map_or(Vec4::ONE, Vec4::from).clamp(Vec4::ZERO, Vec4::ONE),
        base_color_texture: None,
        metallic,
        roughness,
        emissive: if glow.is_finite() { glow.max(Vec3::ZERO) } else { Vec3::ZERO },
        alpha_mode: match stored.alpha_mode {
            schema::AlphaMode::Opaque => AlphaMode::Opaque,
            schema::AlphaMode::Blend => AlphaMode::Blend,
            schema::AlphaMode::Mask => {
                AlphaMode::Mask { cutoff: stored.alpha_cutoff.unwrap_or(0.5).clamp(0.0, 2.0) }
            }
        },
        double_sided: stored.double_sided,
    };
    let transmitted = extensions.glass.transmission_factor.clamp(0.0, 1.0)
        * mean(textures.transmission).x
        * (1.0 - metallic);
    // A cutout keeps its holes, which blending would blur.
    if transmitted > 0.0 && !matches!(material.alpha_mode, AlphaMode::Mask { .. }) {
        let coverage =
            if material.alpha_mode == AlphaMode::Opaque { 1.0 } else { material.base_color.w };
        material.base_color.w = coverage * (1.0 - GLASS_TRANSMITTANCE * transmitted);
        material.alpha_mode = AlphaMode::Blend;
    }
    material
}

/// A texture with the file's own image index, or `None` if only an unknown extension gives it one.
fn texture(
    document: &Document,
    usage: &Option<schema::TextureUse>,
    material: usize,
) -> Result<Option<Texture>, Error> {
    let Some(schema::TextureUse { index, .. }) = *usage else { return Ok(None) };
    let root = &document.root;
    let place = format_args!("a texture of materials[{material}]");
    let stored = document.get(&root.textures, index, place)?;
    let schema::TextureExtensions { basisu, webp } = &stored.extensions;
    let compressed = basisu.source.or(webp.source).filter(|_| cfg!(feature = "decoders"));
    let Some(image) = compressed.or(stored.source) else { return Ok(None) };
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
