//! Points that cover a shape evenly.

use std::f64::consts::TAU;

use glam::{DVec2, dvec2};

/// A turn that, repeated, never brings a direction back.
pub const GOLDEN_ANGLE_RAD: f64 = 2.399_963_229_728_653;

/// A point of the unit square; the first is its centre. Any number of them, from the first, cover
/// it evenly: the steps are the reciprocal powers of the plastic number.
pub fn on_square(index: u32) -> DVec2 {
    (dvec2(0.754_877_666, 0.569_840_291) * f64::from(index) + 0.5).fract()
}

/// One of `count` points of the unit square, each in a row and a column of its own. Every `shift`
/// gives another such set.
pub fn on_lattice(index: u32, count: u32, shift: DVec2) -> DVec2 {
    let along = (f64::from(index) + shift.x) / f64::from(count);
    dvec2(along, (f64::from(index) * GOLDEN_ANGLE_RAD / TAU + shift.y).fract())
}
