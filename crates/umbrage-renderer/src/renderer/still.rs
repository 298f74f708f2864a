//! Reading finished frames back as pictures.

use anyhow::Result;
use glam::Vec3;
use image::{GrayImage, Luma, RgbImage, RgbaImage};
use rayon::prelude::*;
use umbrage::Report;

use super::{Frame, Renderer, srgb};

impl Renderer {
    /// What the last frame showed.
    pub fn picture(&self) -> &wgpu::TextureView {
        &self.targets.picture
    }

    pub async fn read_picture(&self) -> Result<RgbaImage> {
        self.targets.read_picture(&self.gpu).await
    }

    /// The mask that the last frame showed.
    pub fn read_mask(&self) -> Result<GrayImage> {
        let picture = pollster::block_on(self.read_picture())?;
        Ok(GrayImage::from_fn(picture.width(), picture.height(), |x, y| Luma([picture[(x, y)][0]])))
    }

    /// The mean of `drawn`, which was the last frame, and of further samples of it. `complete` may go on
    /// drawing each of those until its shadows are finished.
    pub fn read_averaged(
        &mut self,
        drawn: Frame,
        samples: u32,
        mut complete: impl FnMut(&mut Self, Frame, Report) -> Result<()>,
    ) -> Result<RgbImage> {
        let mut mean = RgbImage::new(self.settings.size[0], self.settings.size[1]);
        let mut sums = vec![Vec3::ZERO; mean.pixels().len()];
        for sample_index in 0..samples {
            if sample_index > 0 {
                let frame = Frame { sample_index, ..drawn };
                let (_, report) = self.draw_reported(frame)?;
                complete(self, frame, report)?;
            }
            let picture = pollster::block_on(self.read_picture())?;
            sums.iter_mut()
                .zip(picture.pixels())
                .for_each(|(sum, pixel)| *sum += srgb::decode(pixel));
        }
        let pixels = mean.par_chunks_mut(3).zip(sums);
        pixels.for_each(|(pixel, sum)| pixel.copy_from_slice(&srgb::encode(sum / samples as f32)));
        Ok(mean)
    }
}
