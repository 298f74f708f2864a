//! Reading finished frames back as pictures.

use anyhow::Result;
use glam::Vec3;
use image::{GrayImage, Luma, RgbImage};
use rayon::prelude::*;

use super::{Frame, Renderer, srgb};
use crate::progress::Progress;

impl Renderer {
    /// The mask that the last frame showed.
    pub fn read_mask(&self) -> Result<GrayImage> {
        let picture = self.targets.read_picture(&self.gpu)?;
        Ok(GrayImage::from_fn(picture.width(), picture.height(), |x, y| Luma([picture[(x, y)][0]])))
    }

    /// The mean of `drawn`, which was the last frame, and of further samples of it.
    pub fn read_averaged(
        &mut self,
        drawn: Frame,
        samples: u32,
        progress: &Progress,
    ) -> Result<RgbImage> {
        let mut mean = RgbImage::new(self.settings.size[0], self.settings.size[1]);
        let mut sums = vec![Vec3::ZERO; mean.pixels().len()];
        for sample_index in 0..samples {
            if sample_index > 0 {
                let frame = Frame { sample_index, ..drawn };
                let (_, report) = self.draw_reported(frame)?;
                progress.gather(self, frame, report)?;
            }
            let picture = self.targets.read_picture(&self.gpu)?;
            sums.iter_mut()
                .zip(picture.pixels())
                .for_each(|(sum, pixel)| *sum += srgb::decode(pixel));
        }
        let pixels = mean.par_chunks_mut(3).zip(sums);
        pixels.for_each(|(pixel, sum)| pixel.copy_from_slice(&srgb::encode(sum / samples as f32)));
        Ok(mean)
    }
}
