//! Reading finished frames back as pictures.

use anyhow::Result;
use image::{GrayImage, Luma, RgbaImage};
use umbrage::Report;

use super::{Frame, Renderer, mean::Mean};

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
        let mut mean = Mean::default();
        for sample_index in 0..samples {
            if sample_index > 0 {
                let frame = Frame { sample_index, ..drawn };
                let (_, report) = self.draw_reported(frame)?;
                complete(self, frame, report)?;
            }
            mean.add(&pollster::block_on(self.read_picture())?);
        }
        Ok(mean.picture())
    }
}
