//! Seeded numbers, so that a failure repeats.

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % count
    }

    /// Each from -1 to 1.
    pub fn signed<const N: usize>(&mut self) -> [f32; N] {
        std::array::from_fn(|_| self.below(2001) as f32 / 1000.0 - 1.0)
    }
}
