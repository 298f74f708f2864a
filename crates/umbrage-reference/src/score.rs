//! Judging a renderer's shadow mask against a truth image.

use image::{GrayImage, Rgb, RgbImage};

use crate::{Error, LIT, NOT_JUDGED, SHADOW, check_sizes};

/// A gross error lies further than this from any edge in the truth: the middle of a 5 × 5 block.
const GROSS_REACH_PIXELS: u32 = 2;
/// The darkest mask value that counts as lit.
const HALF: u8 = 128;

/// Pixel counts from comparing a mask, thresholded at half, with the truth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    /// Pixels that the truth has as shadow or as lit.
    pub judged: u64,
    /// Pixels that the truth has as shadow.
    pub shadowed: u64,
    /// Pixels that are lit in the mask but truly in shadow.
    pub leaked: u64,
    /// Pixels that are in shadow in the mask but truly lit.
    pub false_shadow: u64,
    /// Wrong pixels whose whole 5 × 5 block, as far as it is in the picture, has one truth value:
    /// acne, a leak, a detached or a missing shadow, rather than a displaced edge.
    pub gross: u64,
}

impl Score {
    /// Compares a mask of linear visibility, 255 lit, with a truth image of the same size.
    pub fn new(truth: &GrayImage, mask: &GrayImage) -> Result<Self, Error> {
        let mut score = Self::default();
        for verdict in verdicts(truth, mask)? {
            let Verdict { truth, is_wrong, is_gross } = verdict;
            score.judged += u64::from(truth != NOT_JUDGED);
            score.shadowed += u64::from(truth == SHADOW);
            score.leaked += u64::from(is_wrong && truth == SHADOW);
            score.false_shadow += u64::from(is_wrong && truth == LIT);
            score.gross += u64::from(is_gross);
        }
        Ok(score)
    }

    /// The share of judged pixels that disagree with the truth. Zero if none was judged, so check
    /// [`judged`](Self::judged) before taking a zero for a pass.
    pub fn wrong_percent(&self) -> f64 {
        percent(self.leaked + self.false_shadow, self.judged)
    }

    /// The share of judged pixels that are [`gross`](Self::gross) errors.
    pub fn gross_percent(&self) -> f64 {
        percent(self.gross, self.judged)
    }

    /// The share of truly shadowed pixels that the mask has in shadow; 100 if there are none.
    pub fn kept_shadow_percent(&self) -> f64 {
        100.0 - percent(self.leaked, self.shadowed)
    }
}

/// A picture of where a mask is wrong, over the truth in greys. Leaked light is red and false
/// shadow is blue; gross errors are vivid and the rest pale.
pub fn difference(truth: &GrayImage, mask: &GrayImage) -> Result<RgbImage, Error> {
    let mut picture = RgbImage::new(truth.width(), truth.height());
    for (pixel, verdict) in picture.pixels_mut().zip(verdicts(truth, mask)?) {
        *pixel = Rgb(match (verdict.truth, verdict.is_wrong, verdict.is_gross) {
            (SHADOW, _, true) => [255, 0, 0],
            (SHADOW, true, _) => [245, 160, 130],
            (SHADOW, ..) => [50; 3],
            (LIT, _, true) => [0, 70, 255],
            (LIT, true, _) => [120, 190, 245],
            (LIT, ..) => [170; 3],
            _ => [105; 3],
        });
    }
    Ok(picture)
}

struct Verdict {
    truth: u8,
    is_wrong: bool,
    is_gross: bool,
}

fn verdicts(truth: &GrayImage, mask: &GrayImage) -> Result<impl Iterator<Item = Verdict>, Error> {
    check_sizes(truth.dimensions(), mask.dimensions())?;
    let values = || truth.enumerate_pixels().map(|(x, y, pixel)| (x, y, pixel[0]));
    if let Some((x, y, value)) = values().find(|it| ![SHADOW, NOT_JUDGED, LIT].contains(&it.2)) {
        return Err(Error::NotTruth { x, y, value });
    }
    let around = |middle: u32, size: u32| {
        middle.saturating_sub(GROSS_REACH_PIXELS)..(middle + GROSS_REACH_PIXELS + 1).min(size)
    };
    Ok(values().map(move |(x, y, value)| {
        let is_wrong = value != NOT_JUDGED && (value == LIT) != (mask[(x, y)][0] >= HALF);
        let is_gross = is_wrong
            && around(y, truth.height())
                .all(|y| around(x, truth.width()).all(|x| truth[(x, y)][0] == value));
        Verdict { truth: value, is_wrong, is_gross }
    }))
}

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

#[cfg(test)]
mod tests {
    use image::Luma;

    use super::*;

    /// Ten columns each of shadow, light and sky.
    fn truth() -> GrayImage {
        GrayImage::from_fn(30, 10, |x, _| Luma([[SHADOW, LIT, NOT_JUDGED][x as usize / 10]]))
    }

    fn mask_lit_from(column: u32) -> GrayImage {
        GrayImage::from_fn(30, 10, |x, _| Luma([if x < column { 127 } else { 128 }]))
    }

    #[test]
    fn an_edge_is_gross_only_beyond_two_pixels() {
        for (column, wrong, gross, kept) in [
            (10, 0.0, 0.0, 100.0),
            (8, 10.0, 0.0, 80.0),
            (7, 15.0, 5.0, 70.0),
            (0, 50.0, 40.0, 0.0),
            (13, 15.0, 5.0, 100.0),
            (30, 50.0, 30.0, 100.0),
        ] {
            let score = Score::new(&truth(), &mask_lit_from(column)).unwrap();
            let found = (score.wrong_percent(), score.gross_percent(), score.kept_shadow_percent());
            assert_eq!(found, (wrong, gross, kept), "lit from column {column}");
        }
    }

    #[test]
    fn the_difference_shows_leaks_red_and_false_shadow_blue() {
        let redness = |column, x| {
            let Rgb([red, _, blue]) = difference(&truth(), &mask_lit_from(column)).unwrap()[(x, 5)];
            i32::from(red) - i32::from(blue)
        };
        assert!(redness(5, 6) > redness(5, 9) && redness(5, 9) > 0);
        assert!(redness(15, 14) < redness(15, 10) && redness(15, 10) < 0);
        assert_eq!([redness(5, 2), redness(5, 15), redness(30, 25)], [0; 3]);
    }

    #[test]
    fn pictures_that_cannot_be_compared_are_errors() {
        let small = Score::new(&truth(), &GrayImage::new(3, 3));
        assert_eq!(small, Err(Error::SizeMismatch { truth: (30, 10), mask: (3, 3) }));
        let swapped = Score::new(&mask_lit_from(5), &truth());
        assert_eq!(swapped, Err(Error::NotTruth { x: 0, y: 0, value: 127 }));
    }
}
