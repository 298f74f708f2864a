//! The mean of several pictures, in linear light.

use glam::Vec4;
use image::{Rgba, RgbaImage};
use rayon::prelude::*;

use super::srgb;

#[derive(Default)]
pub struct Mean {
    size: (u32, u32),
    /// Premultiplied by alpha, so that what is clear lends an edge no colour.
    sums: Vec<Vec4>,
    count: u32,
}

impl Mean {
    /// Adds a picture of the same size as the others.
    pub fn add(&mut self, picture: &RgbaImage) {
        self.size = picture.dimensions();
        self.sums.resize(picture.pixels().len(), Vec4::ZERO);
        self.sums.par_iter_mut().zip(picture.as_chunks().0).for_each(|(sum, &texel)| {
            *sum += srgb::decode(&Rgba(texel)).extend(1.0) * f32::from(texel[3]);
        });
        self.count += 1;
    }

    pub fn picture(&self) -> RgbaImage {
        let mut mean = RgbaImage::new(self.size.0, self.size.1);
        mean.as_chunks_mut().0.par_iter_mut().zip(&self.sums).for_each(|(texel, sum)| {
            let [red, green, blue] = srgb::encode(sum.truncate() / sum.w.max(1.0));
            *texel = [red, green, blue, (sum.w / self.count as f32).round() as u8];
        });
        mean
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_half_covered_pixel_keeps_its_colour_at_half_its_alpha() {
        let mut mean = Mean::default();
        for texel in [[200, 100, 0, 254], [0, 0, 255, 0]] {
            mean.add(&RgbaImage::from_pixel(1, 1, Rgba(texel)));
        }
        assert_eq!(mean.picture().into_raw(), [200, 100, 0, 127]);
    }
}
