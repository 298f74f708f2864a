//! The mean of several pictures, in linear light.

use glam::Vec3;
use image::{RgbImage, RgbaImage};
use rayon::prelude::*;

use super::srgb;

#[derive(Default)]
pub struct Mean {
    size: (u32, u32),
    sums: Vec<Vec3>,
    count: u32,
}

impl Mean {
    /// Adds a picture of the same size as the others.
    pub fn add(&mut self, picture: &RgbaImage) {
        self.size = picture.dimensions();
        self.sums.resize(picture.pixels().len(), Vec3::ZERO);
        self.sums
            .iter_mut()
            .zip(picture.pixels())
            .for_each(|(sum, pixel)| *sum += srgb::decode(pixel));
        self.count += 1;
    }

    pub fn picture(&self) -> RgbImage {
        let mut mean = RgbImage::new(self.size.0, self.size.1);
        let pixels = mean.par_chunks_mut(3).zip(&self.sums);
        pixels
            .for_each(|(pixel, sum)| pixel.copy_from_slice(&srgb::encode(sum / self.count as f32)));
        mean
    }
}
