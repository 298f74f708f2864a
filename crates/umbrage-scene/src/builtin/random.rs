//! Seeded variety, so that a built-in scene is the same everywhere.

use glam::{Vec3, vec3};

use super::shapes::around_y;

/// Scrambles the bits of a number.
pub(super) fn hash(mut x: u32) -> u32 {
    x = (x ^ (x >> 16)).wrapping_mul(0x7feb_352d);
    x = (x ^ (x >> 15)).wrapping_mul(0x846c_a68b);
    x ^ (x >> 16)
}

pub(super) struct Random(u32);

impl Random {
    pub fn new(seed: u32) -> Self {
        Self(hash(seed))
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9);
        low + (high - low) * (hash(self.0) >> 8) as f32 / (1 << 24) as f32
    }

    /// A unit vector, uniform over the sphere.
    pub fn direction(&mut self) -> Vec3 {
        let y = self.between(-1.0, 1.0);
        around_y(self.between(0.0, 1.0)) * (1.0 - y * y).sqrt() + vec3(0.0, y, 0.0)
    }
}
