//! The alpha of materials as the library's cutouts.

use bevy::asset::UntypedAssetId;
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler};
use bevy::math::Affine2;
use bevy::mesh::UvChannel;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy::render::render_asset::{ExtractedAssets, RenderAssets};
use bevy::render::render_resource::DefaultImageSamplerDescriptor;
use bevy::render::texture::GpuImage;
use umbrage::{Cutout, CutoutId, Shadows};
use wgpu::{AddressMode, FilterMode};

use super::Mirror;
use super::refusals::{Refusals, Subject};

/// Under it a blended surface casts nothing in Bevy.
const LEAST_BLENDED_ALPHA: f32 = 0.05;

#[derive(Clone, Copy, PartialEq)]
struct AlphaSource {
    mode: AlphaMode,
    factor: f32,
    image: Option<AssetId<Image>>,
    texture_from_uv: Affine2,
}

/// How a material casts.
pub enum Coverage {
    Solid,
    Cut(CutoutId),
    /// Its image is not on the GPU yet.
    Loading,
    /// It has holes, and where they are is unknown.
    Unreadable,
}

#[derive(Default)]
pub struct Cutouts {
    /// Of the materials that are not opaque, and that can be read.
    alphas: HashMap<UntypedAssetId, AlphaSource>,
    sent: HashMap<UntypedAssetId, CutoutId>,
    /// Sent, and changed since.
    stale: HashSet<UntypedAssetId>,
    /// Freed once their last caster has let go.
    retired: Vec<CutoutId>,
    samplers: HashMap<AssetId<Image>, ([AddressMode; 2], FilterMode)>,
    casts_partially: bool,
}

impl Cutouts {
    pub fn describe(&mut self, id: UntypedAssetId, mode: AlphaMode, base: &StandardMaterial) {
        let image = base.base_color_texture.as_ref().map(Handle::id);
        // The library's meshes hold one set of coordinates.
        if mode == AlphaMode::Opaque || image.is_some() && base.base_color_channel != UvChannel::Uv0
        {
            return self.remove(id);
        }
        let factor = base.base_color.alpha().max(0.0);
        let alpha = AlphaSource { mode, factor, image, texture_from_uv: base.uv_transform };
        if self.alphas.insert(id, alpha) != Some(alpha) && self.sent.contains_key(&id) {
            self.stale.insert(id);
        }
    }

    pub fn cast_partially(&mut self, is_partial: bool) {
        if std::mem::replace(&mut self.casts_partially, is_partial) != is_partial {
            self.stale.extend(self.sent.keys());
        }
    }

    pub fn remove(&mut self, id: UntypedAssetId) {
        self.alphas.remove(&id);
        self.stale.remove(&id);
        self.retired.extend(self.sent.remove(&id));
    }

    pub fn coverage(
        &mut self,
        id: UntypedAssetId,
        mode: AlphaMode,
        shadows: &mut Shadows,
        images: &RenderAssets<GpuImage>,
    ) -> Result<Coverage, umbrage::Error> {
        if let Some(cutout) = self.sent.get(&id) {
            return Ok(Coverage::Cut(*cutout));
        }
        let Some(alpha) = self.alphas.get(&id) else {
            let has_holes = matches!(mode, AlphaMode::Mask(_) | AlphaMode::AlphaToCoverage);
            return Ok(if has_holes { Coverage::Unreadable } else { Coverage::Solid });
        };
        let Some(cutout) = self.cutout(alpha, images) else { return Ok(Coverage::Loading) };
        let cutout = shadows.add_cutout(cutout)?;
        self.sent.insert(id, cutout);
        Ok(Coverage::Cut(cutout))
    }

    fn cutout<'a>(
        &self,
        alpha: &AlphaSource,
        images: &'a RenderAssets<GpuImage>,
    ) -> Option<Cutout<'a>> {
        let mut cutout = match alpha.image {
            Some(image) => {
                let mut cutout = Cutout::from_texture(&images.get(image)?.texture_view, 3);
                (cutout.wrap, cutout.filter) = *self.samplers.get(&image)?;
                cutout.texture_from_uv = alpha.texture_from_uv.to_cols_array_2d();
                cutout
            }
            None => Cutout::from_opacity(1.0),
        };
        cutout.factor = alpha.factor;
        (cutout.is_blended, cutout.cutoff) = match alpha.mode {
            AlphaMode::Mask(cutoff) => (false, cutoff.max(0.0)),
            AlphaMode::AlphaToCoverage => (false, 0.5),
            _ => (self.casts_partially, LEAST_BLENDED_ALPHA),
        };
        Some(cutout)
    }

    /// Sends the cutouts that changed, each as soon as its image is on the GPU.
    pub fn refresh(
        &mut self,
        shadows: &mut Shadows,
        images: &RenderAssets<GpuImage>,
        refusals: &mut Refusals,
    ) {
        let mut stale = std::mem::take(&mut self.stale);
        stale.retain(|id| {
            let Some(cutout) = self.cutout(&self.alphas[id], images) else { return true };
            let result = shadows.set_cutout(self.sent[id], cutout);
            refusals.check(Subject::Asset(*id), result);
            false
        });
        self.stale = stale;
    }

    pub fn free_retired(&mut self, shadows: &mut Shadows) {
        self.retired.retain(|id| shadows.remove_cutout(*id).is_err());
    }
}

/// Notes each image's sampler, which the GPU image does not tell, and the cutouts that it outdates.
pub fn receive_images(
    mut mirror: ResMut<Mirror>,
    assets: Res<ExtractedAssets<GpuImage>>,
    default_sampler: Res<DefaultImageSamplerDescriptor>,
) {
    let Cutouts { alphas, sent, stale, samplers, .. } = &mut mirror.cutouts;
    for id in &assets.removed {
        samplers.remove(id);
    }
    for (id, image) in &assets.extracted {
        let sampler = match &image.sampler {
            ImageSampler::Default => &**default_sampler,
            ImageSampler::Descriptor(sampler) => sampler,
        };
        let wrap = [sampler.address_mode_u, sampler.address_mode_v].map(|mode| match mode {
            ImageAddressMode::Repeat => AddressMode::Repeat,
            ImageAddressMode::MirrorRepeat => AddressMode::MirrorRepeat,
            _ => AddressMode::ClampToEdge,
        });
        let filter = match sampler.mag_filter {
            ImageFilterMode::Nearest => FilterMode::Nearest,
            ImageFilterMode::Linear => FilterMode::Linear,
        };
        samplers.insert(*id, (wrap, filter));
        stale.extend(sent.keys().filter(|material| alphas[*material].image == Some(*id)));
    }
}
