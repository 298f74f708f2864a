//! Judging a renderer's shadow mask against the shadows of a light of real size.

use image::{GrayAlphaImage, GrayImage, LumaA, Rgb, RgbImage};

use crate::{Error, LIT, SHADOW, check_sizes};

/// The error that the difference picture shows at full strength.
const VIVID_ERROR: f32 = 0.25;

/// The mean error in visibility over some pixels, from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MeanError {
    /// How many pixels. With none, every mean is zero.
    pub pixels: u64,
    /// Sums, in 255ths.
    too_bright: u64,
    too_dark: u64,
}

impl MeanError {
    /// The mean absolute error, which is the sum of its two parts.
    pub fn total(&self) -> f64 {
        self.mean(self.too_bright + self.too_dark)
    }

    /// The part where the mask is brighter than the truth.
    pub fn leaked(&self) -> f64 {
        self.mean(self.too_bright)
    }

    /// The part where the mask is darker than the truth.
    pub fn false_shadow(&self) -> f64 {
        self.mean(self.too_dark)
    }

    fn mean(&self, sum: u64) -> f64 {
        sum as f64 / (255 * self.pixels.max(1)) as f64
    }

    fn add(&mut self, truth: u8, shown: u8) {
        self.pixels += 1;
        self.too_bright += u64::from(shown.saturating_sub(truth));
        self.too_dark += u64::from(truth.saturating_sub(shown));
    }
}

/// How far a mask is from a [soft truth](crate::Receivers::soft_truth).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SoftScore {
    /// Over every judged pixel.
    pub judged: MeanError,
    /// Over those that truly see some of the light, but not all.
    pub penumbra: MeanError,
}

impl SoftScore {
    /// Compares a mask of linear visibility, 255 lit, with a soft truth of the same size.
    pub fn new(truth: &GrayAlphaImage, mask: &GrayImage) -> Result<Self, Error> {
        let mut score = Self::default();
        for (truth, shown) in pairs(truth, mask)?.flatten() {
            score.judged.add(truth, shown);
            if truth != SHADOW && truth != LIT {
                score.penumbra.add(truth, shown);
            }
        }
        Ok(score)
    }
}

/// A picture of a mask's error, over the truth in greys. Leaked light is red and false shadow is
/// blue, at full strength from an error of a quarter.
pub fn soft_difference(truth: &GrayAlphaImage, mask: &GrayImage) -> Result<RgbImage, Error> {
    let mut picture = RgbImage::from_pixel(truth.width(), truth.height(), Rgb([105; 3]));
    for (pixel, pair) in picture.pixels_mut().zip(pairs(truth, mask)?) {
        let Some((truth, shown)) = pair else { continue };
        let grey = 50.0 + 120.0 * f32::from(truth) / 255.0;
        let strength = (f32::from(shown.abs_diff(truth)) / 255.0 / VIVID_ERROR).min(1.0);
        let vivid = if shown > truth { [255.0, 0.0, 0.0] } else { [0.0, 70.0, 255.0] };
        *pixel = Rgb(vivid.map(|channel| (grey + (channel - grey) * strength).round() as u8));
    }
    Ok(picture)
}

/// The true and the shown value of each pixel that is judged.
fn pairs(
    truth: &GrayAlphaImage,
    mask: &GrayImage,
) -> Result<impl Iterator<Item = Option<(u8, u8)>>, Error> {
    check_sizes(truth.dimensions(), mask.dimensions())?;
    let pixels = truth.pixels().zip(mask.iter());
    Ok(pixels.map(|(&LumaA([truth, alpha]), &shown)| (alpha != 0).then_some((truth, shown))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_are_split_by_sign_and_by_penumbra() {
        let truth = [[0, 255], [102, 255], [102, 255], [255, 255], [0, 0]].concat();
        let truth = GrayAlphaImage::from_raw(5, 1, truth).unwrap();
        let mask = GrayImage::from_raw(5, 1, vec![255, 153, 0, 255, 255]).unwrap();
        let SoftScore { judged, penumbra } = SoftScore::new(&truth, &mask).unwrap();
        let parts = |it: MeanError| (it.pixels, it.total(), it.leaked(), it.false_shadow());
        assert_eq!(parts(judged), (4, 0.4, 0.3, 0.1));
        assert_eq!(parts(penumbra), (2, 0.3, 0.1, 0.2));

        let picture = soft_difference(&truth, &mask).unwrap();
        let colours = [0, 2, 3, 4].map(|x| picture[(x, 0)].0);
        assert_eq!(colours, [[255, 0, 0], [0, 70, 255], [170; 3], [105; 3]]);
        assert!(SoftScore::new(&truth, &GrayImage::new(1, 5)).is_err());
    }
}
