//! What the settings mean under the traced technique.

use crate::config::{Config, Quality, Technique};
use crate::error::{Error, in_range};

/// The pool under the rays. It holds the smallest maps of `MAX_LIGHTS` lamps.
pub const POOL_MIB: u32 = 16;
/// Levels by which its pages are coarser than pixels.
pub const PAGE_BIAS: f32 = 2.0;
/// A mask's byte can count one less, and the last ray's count is never read.
const MAX_RAYS: f64 = 256.0;

impl Config {
    /// The quality level's rays for a frame, and for a still.
    fn preset_rays(&self) -> [u32; 2] {
        match self.quality {
            Quality::Off | Quality::Low => [1, 16],
            Quality::Medium => [2, 32],
            Quality::High => [4, 128],
            Quality::Ultra => [8, 256],
        }
    }

    /// The soft rays of one traced frame: the explicit number or the quality level's.
    pub fn effective_rays_per_frame(&self) -> u32 {
        self.rays_per_frame.unwrap_or(self.preset_rays()[0])
    }

    /// The soft rays of a traced still: the explicit number or the quality level's.
    pub fn effective_rays_per_still(&self) -> u32 {
        self.rays_per_still.unwrap_or(self.preset_rays()[1])
    }

    /// Pages that are coarse already keep the air as fine as it is without rays.
    pub(crate) fn effective_air_bias(&self) -> f32 {
        let given = if self.technique == Technique::Traced { PAGE_BIAS } else { 0.0 };
        (self.air_bias - given).max(0.0)
    }

    pub(crate) fn validate_rays(&self) -> Result<(), Error> {
        in_range("rays_per_frame", self.effective_rays_per_frame(), 1.0..=MAX_RAYS)?;
        in_range("rays_per_still", self.effective_rays_per_still(), 1.0..=MAX_RAYS)
    }
}
