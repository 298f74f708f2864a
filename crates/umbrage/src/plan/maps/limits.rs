//! The sizes that lights' maps ask for, within what the quality level allows.

use super::atlas::{LEAST_EXPONENT, Request};
use super::options::MapOptions;
use crate::plan::lamp::Lamp;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    pub cascades: u32,
    /// Side of any one map; a power of two, as is the next.
    pub map_texels: u32,
    pub atlas_texels: u32,
    /// Views that have cascades of full size.
    pub views: u32,
}

impl Limits {
    /// The nearest power of two, within the cap.
    fn exponent(&self, resolution: Option<u32>, default: u32) -> u32 {
        let side = resolution.unwrap_or(default);
        ((side * side * 2).ilog2() / 2).min(self.map_texels.ilog2()).max(LEAST_EXPONENT)
    }

    fn tiles(&self, exponent: u32, tiles: u32) -> Request {
        Request { exponent: exponent.min(self.atlas_texels.ilog2()), tiles, importance: 1.0 }
    }

    /// The side and number of the first sun's cascades.
    pub fn cascades(&self, options: &MapOptions) -> (u32, u32) {
        // Room for four views along each side.
        (
            1 << self.exponent(options.resolution, self.map_texels).max(LEAST_EXPONENT + 2),
            options.cascades.min(self.cascades),
        )
    }

    pub fn lamp_tiles(&self, lamp: &Lamp, options: &MapOptions) -> Request {
        self.tiles(self.exponent(options.resolution, self.map_texels / 2), lamp.face_count())
    }

    /// For a further sun's views, and for any sun's far shadow.
    pub fn sun_tiles(&self, options: &MapOptions, is_first: bool, views: u32) -> [Request; 2] {
        let own = self.exponent(options.resolution, self.map_texels >> u32::from(!is_first));
        let far = self.exponent(options.far_shadow.and_then(|far| far.resolution), 1 << own);
        [
            self.tiles(own, if is_first { 0 } else { views }),
            self.tiles(far, options.far_shadow.is_some().into()),
        ]
    }
}
