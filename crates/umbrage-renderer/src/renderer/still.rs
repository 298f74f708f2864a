//! Reading finished frames back as pictures.

use anyhow::Result;
use glam::Vec4;
use image::{GrayImage, Luma, Rgba, RgbaImage};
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
    ) -> Result<RgbaImage> {
        let mut picture = pollster::block_on(self.read_picture())?;
        if samples == 1 {
            return Ok(picture);
        }
        let mut sums: Vec<_> = texels(&mut picture).map(|texel| premultiplied(texel)).collect();
        for sample_index in 1..samples {
            let frame = Frame { sample_index, ..drawn };
            let (_, report) = self.draw_reported(frame)?;
            complete(self, frame, report)?;
            picture = pollster::block_on(self.read_picture())?;
            texels(&mut picture)
                .zip(&mut sums)
                .for_each(|(texel, sum)| *sum += premultiplied(texel));
        }
        texels(&mut picture).zip(sums).for_each(|(texel, sum)| {
            let [red, green, blue] = srgb::encode(sum.truncate() / sum.w.max(f32::MIN_POSITIVE));
            *texel = [red, green, blue, (255.0 * sum.w / samples as f32).round() as u8];
        });
        Ok(picture)
    }
}

fn texels(picture: &mut RgbaImage) -> impl IndexedParallelIterator<Item = &mut [u8; 4]> {
    picture.as_chunks_mut().0.par_iter_mut()
}

/// Linear light times alpha, so that what is clear lends an edge no colour.
fn premultiplied(texel: &[u8; 4]) -> Vec4 {
    srgb::decode(&Rgba(*texel)).extend(1.0) * (f32::from(texel[3]) / 255.0)
}
