//! The truth image: one light's hard shadows through the scene's camera.

use glam::{DVec3, dvec2};
use image::GrayImage;
use rayon::prelude::*;
use umbrage_scene::{Light, LightKind};

use crate::{Error, Hit, Tracer, tracer::to_light};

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

/// What the camera sees at each pixel's centre, kept so that many lights can be traced from it.
pub struct Receivers<'a> {
    tracer: &'a Tracer<'a>,
    width: u32,
    height: u32,
    pixels: Vec<Option<Receiver>>,
}

struct Receiver {
    /// Lifted off the surface by its rounding error.
    position: DVec3,
    geometric_normal: DVec3,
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
            let Hit { position, position_error, geometric_normal, .. } = self.hit(ray)?;
            let position = position + geometric_normal * position_error;
            Some(Receiver { position, geometric_normal })
        };
        let pixels = (0..width as usize * height as usize).into_par_iter().map(receiver).collect();
        Receivers { tracer: self, width, height, pixels }
    }
}

impl Receivers<'_> {
    /// The same picture as [`Tracer::truth`].
    pub fn truth(&self, light: usize) -> Result<GrayImage, Error> {
        let lights = &self.tracer.scene.lights;
        let light = lights.get(light).ok_or(Error::NoSuchLight { light, count: lights.len() })?;
        let mut truth = GrayImage::new(self.width, self.height);
        truth.par_iter_mut().zip(&self.pixels).for_each(|(value, pixel)| {
            *value = match pixel.as_ref().filter(|receiver| is_judged(light, receiver)) {
                None => NOT_JUDGED,
                Some(receiver) if self.tracer.visibility(light, receiver.position) >= 0.5 => LIT,
                Some(_) => SHADOW,
            };
        });
        Ok(truth)
    }
}

fn is_judged(light: &Light, receiver: &Receiver) -> bool {
    let (to_light, distance) = to_light(light, receiver.position).normalize_and_length();
    let axis_cosine = -to_light.dot(light.direction());
    let in_beam = match light.kind {
        LightKind::Directional { .. } | LightKind::Point { .. } => true,
        LightKind::Spot { outer_half_angle_rad, .. } => {
            axis_cosine > (outer_half_angle_rad * JUDGED_CONE_SHARE).cos()
        }
        LightKind::Rectangle { .. } | LightKind::Disc { .. } => axis_cosine > 0.0,
    };
    let in_range = light.is_sun() || light.range.is_none_or(|range| distance < range);
    in_beam && in_range && receiver.geometric_normal.dot(to_light) >= MIN_JUDGED_COSINE
}
