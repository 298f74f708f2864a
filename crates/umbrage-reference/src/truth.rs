//! Truth images: one light's hard or soft shadows through the scene's camera.

use glam::{DVec3, dvec2};
use image::{GrayAlphaImage, GrayImage};
use rayon::prelude::*;
use umbrage_scene::{Light, LightKind};

use crate::{Error, Tracer, emitter::to_light, sampling::on_square, tracer::Receiver};

/// A truth pixel that the light's centre does not reach.
pub const SHADOW: u8 = 0;
/// A truth pixel that no score counts: sky, grazing light, or outside the light's cone or range.
pub const NOT_JUDGED: u8 = 128;
/// A truth pixel that the light's centre reaches.
pub const LIT: u8 = 255;

/// Below this n·l a surface is nearly dark with or without a shadow.
const MIN_JUDGED_COSINE: f64 = 0.1;
/// Past this share of its angle a spot has all but faded out.
const JUDGED_CONE_SHARE: f64 = 0.97;
/// Rays with which each pixel looks for a penumbra. Its neighbours aim theirs elsewhere, so a block of
/// 25 notices a few percent of the light going missing.
const SCOUT_RAYS: u32 = 4;
/// Rays in a penumbra, which put a straight edge within 0.01 of its closed form on average.
const PENUMBRA_RAYS: u32 = 144;

/// What the camera sees at each pixel's centre, kept so that many lights can be traced from it.
pub struct Receivers<'a> {
    tracer: &'a Tracer<'a>,
    width: u32,
    height: u32,
    pixels: Vec<Option<Receiver>>,
}

impl Tracer<'_> {
    /// Traces the hard shadows of the scene's light of that index, on all cores, with one ray
    /// through each pixel's centre. Every pixel is [`SHADOW`], [`LIT`] or [`NOT_JUDGED`].
    pub fn truth(&self, light: usize, width: u32, height: u32) -> Result<GrayImage, Error> {
        self.receivers(width, height).truth(light)
    }

    /// Traces the camera's rays, which is the part of [`truth`](Self::truth) that lights share.
    pub fn receivers(&self, width: u32, height: u32) -> Receivers<'_> {
        let receiver = |index: usize| {
            let (x, y) = (index % width as usize, index / width as usize);
            let ray = self.scene.camera.ray(dvec2(x as f64, y as f64) + 0.5, width, height);
            Some(Receiver::from(&self.hit(ray)?))
        };
        let pixels = (0..width as usize * height as usize).into_par_iter().map(receiver).collect();
        Receivers { tracer: self, width, height, pixels }
    }
}

impl Receivers<'_> {
    /// The same picture as [`Tracer::truth`].
    pub fn truth(&self, light: usize) -> Result<GrayImage, Error> {
        let light = self.light(light)?;
        let mut truth = GrayImage::new(self.width, self.height);
        truth.par_iter_mut().enumerate().for_each(|(index, value)| {
            *value = match self.judged(light, index) {
                None => NOT_JUDGED,
                Some(receiver) if self.tracer.visibility(light, receiver.position) >= 0.5 => LIT,
                Some(_) => SHADOW,
            };
        });
        Ok(truth)
    }

    /// The shadows of the whole light, as [`Tracer::soft_visibility`] defines them. Grey is linear
    /// visibility, and alpha is 0 where [`truth`](Self::truth) is [`NOT_JUDGED`].
    pub fn soft_truth(&self, light: usize) -> Result<GrayAlphaImage, Error> {
        let light = self.light(light)?;
        let trace = |index: usize, rays: u32| {
            let receiver = self.judged(light, index)?;
            Some(self.tracer.share_seen(light, receiver, rays, on_square(index as u32)))
        };
        let scouted: Vec<_> =
            (0..self.pixels.len()).into_par_iter().map(|index| trace(index, SCOUT_RAYS)).collect();
        let mut truth = GrayAlphaImage::new(self.width, self.height);
        truth.par_chunks_mut(2).enumerate().for_each(|(index, pixel)| {
            let is_settled = |&own: &f32| {
                own.fract() == 0.0
                    && self.around(index).all(|other| scouted[other].is_none_or(|it| it == own))
            };
            if let Some(seen) =
                scouted[index].filter(is_settled).or_else(|| trace(index, PENUMBRA_RAYS))
            {
                pixel.copy_from_slice(&[(255.0 * seen).round() as u8, u8::MAX]);
            }
        });
        Ok(truth)
    }

    fn light(&self, light: usize) -> Result<&Light, Error> {
        let lights = &self.tracer.scene.lights;
        lights.get(light).ok_or(Error::NoSuchLight { light, count: lights.len() })
    }

    fn judged(&self, light: &Light, index: usize) -> Option<&Receiver> {
        self.pixels[index].as_ref().filter(|receiver| {
            let cosine =
                receiver.geometric_normal.dot(to_light(light, receiver.position).normalize());
            cosine >= MIN_JUDGED_COSINE && reaches(light, receiver.position, JUDGED_CONE_SHARE)
        })
    }

    /// The 5 × 5 block around a pixel, as far as it is in the picture.
    fn around(&self, index: usize) -> impl Iterator<Item = usize> {
        let (width, height) = (self.width as usize, self.height as usize);
        let span = |middle: usize, size: usize| middle.saturating_sub(2)..size.min(middle + 3);
        span(index / width, height)
            .flat_map(move |y| span(index % width, width).map(move |x| y * width + x))
    }
}

/// Whether a point is within a light's range, in front of it, and within that share of a spot's angle.
pub fn reaches(light: &Light, point: DVec3, cone_share: f64) -> bool {
    let (to_light, distance) = to_light(light, point).normalize_and_length();
    let axis_cosine = -to_light.dot(light.direction());
    let in_beam = match light.kind {
        LightKind::Directional { .. } | LightKind::Point { .. } => true,
        LightKind::Spot { outer_half_angle_rad, .. } => {
            axis_cosine > (outer_half_angle_rad * cone_share).cos()
        }
        LightKind::Rectangle { .. } | LightKind::Disc { .. } => axis_cosine > 0.0,
    };
    in_beam && (light.is_sun() || light.range.is_none_or(|range| distance < range))
}
