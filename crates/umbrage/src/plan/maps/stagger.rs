//! When staggered cascades are drawn.

use super::options::Stagger;

/// Frames from one drawing of a cascade to the next.
pub fn interval(cascade: u32, count: u32) -> u64 {
    match cascade {
        0 => 1,
        2.. if count == 4 => 4,
        _ => 2,
    }
}

/// The second cascade takes the even frames and the others share the odd ones, so no frame has three.
pub fn is_due(cascade: u32, count: u32, frame: u64) -> bool {
    frame % interval(cascade, count) == [0, 0, 1, 3][cascade as usize]
}

impl Stagger {
    /// How far a point that lies `ahead` of the eye can go while a cascade waits.
    pub(crate) fn margin(&self, cascade: u32, count: u32, ahead: f64, first_reach: f64) -> f64 {
        let travel = self.travel_per_frame.unwrap_or(first_reach / 32.0);
        (interval(cascade, count) - 1) as f64 * (travel + self.turn_rad_per_frame * ahead)
    }
}
