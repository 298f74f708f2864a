//! The alpha of materials as the library's cutouts.

use bevy::asset::UntypedAssetId;
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler};
use bevy::math::Affine2;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy::render::render_asset::{ExtractedAssets, RenderAssets};
use bevy::render::render_resource::DefaultImageSamplerDescriptor;
use bevy::render::texture::GpuImage;
use umbrage::{Cutout, CutoutId, Shadows};
use wgpu::{AddressMode, FilterMode, TextureUsages};

use super::Mirror;
use super::refusals::{Refusals, Subject};

/// Under it a blended surface casts nothing in Bevy.
const LEAST_BLENDED_ALPHA: f32 = 0.05;

type Sampling = ([AddressMode; 2], FilterMode);

#[derive(Clone, PartialEq)]
pub enum AlphaImage {
    Asset(AssetId<Image>),
    /// With the alpha in its first channel.
    Copy(wgpu::TextureView, Sampling),
}

#[derive(Clone, PartialEq)]
pub struct AlphaSource {
    pub mode: AlphaMode,
    pub factor: f32,
    pub image: Option<AlphaImage>,
    pub texture_from_uv: Affine2,
    /// Which of a mesh's coordinates the image takes, 0 or 1.
    pub uv_set: usize,
}

#[derive(Default)]
pub struct Cutouts {
    /// Of the materials that are not opaque, once they have been read.
    alphas: HashMap<UntypedAssetId, AlphaSource>,
    sent: HashMap<UntypedAssetId, CutoutId>,
    /// Sent, and changed since.
    stale: HashSet<UntypedAssetId>,
    /// Freed once their last caster has let go.
    retired: Vec<CutoutId>,
    samplers: HashMap<AssetId<Image>, Sampling>,
    /// The sizes of the images that the GPU can write at any time.
    targets: HashMap<AssetId<Image>, UVec2>,
    casts_partially: bool,
}

impl Cutouts {
    /// Returns whether its casters need other coordinates than they have.
    pub fn describe(&mut self, id: UntypedAssetId, alpha: AlphaSource) -> bool {
        let old = self.alphas.insert(id, alpha.clone());
        if old.as_ref() != Some(&alpha) && self.sent.contains_key(&id) {
            self.stale.insert(id);
        }
        old.is_some_and(|old| old.uv_set != alpha.uv_set)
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

    /// A material's cutout and its set of coordinates, or `None` until it and its image have been read.
    pub fn get(
        &mut self,
        id: UntypedAssetId,
        shadows: &mut Shadows,
        images: &RenderAssets<GpuImage>,
    ) -> Result<Option<(CutoutId, usize)>, umbrage::Error> {
        let Some(alpha) = self.alphas.get(&id) else { return Ok(None) };
        if !self.sent.contains_key(&id) {
            let Some(cutout) = self.cutout(alpha, images) else { return Ok(None) };
            self.sent.insert(id, shadows.add_cutout(cutout)?);
        }
        Ok(Some((self.sent[&id], alpha.uv_set)))
    }

    fn cutout<'a>(
        &self,
        alpha: &'a AlphaSource,
        images: &'a RenderAssets<GpuImage>,
    ) -> Option<Cutout<'a>> {
        let textured = |view, channel, sampling| {
            let mut cutout = Cutout::from_texture(view, channel);
            (cutout.wrap, cutout.filter) = sampling;
            cutout.texture_from_uv = alpha.texture_from_uv.to_cols_array_2d();
            cutout
        };
        let mut cutout = match &alpha.image {
            Some(AlphaImage::Copy(view, sampling)) => textured(view, 0, *sampling),
            Some(AlphaImage::Asset(image)) => {
                textured(&images.get(*image)?.texture_view, 3, *self.samplers.get(image)?)
            }
            None => Cutout::from_opacity(1.0),
        };
        cutout.factor = alpha.factor.max(0.0);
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
    mirror: ResMut<Mirror>,
    assets: Res<ExtractedAssets<GpuImage>>,
    default_sampler: Res<DefaultImageSamplerDescriptor>,
) {
    let Mirror { cutouts, probes, .. } = mirror.into_inner();
    let Cutouts { alphas, sent, stale, samplers, targets, .. } = cutouts;
    for id in &assets.removed {
        samplers.remove(id);
        targets.remove(id);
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
        let writable = TextureUsages::RENDER_ATTACHMENT | TextureUsages::STORAGE_BINDING;
        match image.texture_descriptor.usage.intersects(writable) {
            true => targets.insert(*id, image.size()),
            false => targets.remove(id),
        };
    }
    let loaded = assets.extracted.iter().map(|(id, image)| (*id, image.size()));
    for (id, size) in loaded.chain(targets.iter().map(|(id, size)| (*id, *size))) {
        let image = Some(AlphaImage::Asset(id));
        stale.extend(sent.keys().filter(|material| alphas[*material].image == image));
        probes.outdate_images(size);
    }
}
