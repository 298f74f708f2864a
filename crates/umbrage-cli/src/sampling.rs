//! Points that cover a shape evenly.

use glam::{DVec2, dvec2};

/// A turn that, repeated, never brings a direction back.
pub const GOLDEN_ANGLE_RAD: f64 = 2.399_963_229_728_653;

/// A point of the unit square; the first is its centre. Any number of them, from the first, cover
/// it evenly: the steps are the reciprocal powers of the plastic number.
pub fn on_square(index: u32) -> DVec2 {
    (dvec2(0.754_877_666, 0.569_840_291) * f64::from(index) + 0.5).fract()
}

/// One of `count` points that stand for equal areas of the unit disc.
pub fn on_disc(index: u32, count: u32) -> DVec2 {
    let radius = ((f64::from(index) + 0.5) / f64::from(count)).sqrt();
    DVec2::from_angle(f64::from(index) * GOLDEN_ANGLE_RAD) * radius
}
