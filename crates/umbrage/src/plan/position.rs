//! World positions in a form that a GPU can subtract without losing precision.

use glam::{DVec3, IVec3, Vec3};

use crate::error::{Error, in_range};

/// How far from the world's origin anything may lie, in world units. Differences then fit an `i32`.
pub const MAX_WORLD_DISTANCE: f64 = 1e9;

/// Splits a position into whole units and the rest. The rest is at most half a unit, so it is good
/// to 3e-8 units anywhere, and keeps an `f32`'s relative precision in scenes smaller than one unit.
pub fn split(position: DVec3) -> (IVec3, Vec3) {
    let cell = position.round();
    (cell.as_ivec3(), (position - cell).as_vec3())
}

#[inline]
pub fn check(what: &'static str, position: DVec3) -> Result<(), Error> {
    if position.length_squared() < MAX_WORLD_DISTANCE.powi(2) {
        Ok(())
    } else {
        check_slowly(what, position)
    }
}

#[cold]
fn check_slowly(what: &'static str, position: DVec3) -> Result<(), Error> {
    if !position.is_finite() {
        return Err(Error::NotFinite { what });
    }
    in_range(what, position.abs().max_element(), 0.0..=MAX_WORLD_DISTANCE)?;
    in_range(what, position.length(), 0.0..=MAX_WORLD_DISTANCE)
}
