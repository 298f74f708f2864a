//! Axis-aligned boxes.

use glam::{DAffine3, DMat3, DVec3};

use crate::error::{Error, usable};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    pub fn around(centre: DVec3, half: DVec3) -> Self {
        Self { min: centre - half, max: centre + half }
    }

    pub fn of_points(points: impl IntoIterator<Item = [f32; 3]>) -> Self {
        let (mut min, mut max) = (glam::Vec3A::INFINITY, glam::Vec3A::NEG_INFINITY);
        for point in points {
            (min, max) = (min.min(point.into()), max.max(point.into()));
        }
        Self { min: min.as_dvec3(), max: max.as_dvec3() }
    }

    /// A box that a host gave.
    pub fn checked(what: &'static str, min: [f64; 3], max: [f64; 3]) -> Result<Self, Error> {
        let bounds = Self { min: min.into(), max: max.into() };
        super::position::check(what, bounds.min)?;
        super::position::check(what, bounds.max)?;
        usable(!bounds.is_empty(), what, "its minimum exceeds its maximum")?;
        Ok(bounds)
    }

    pub fn is_empty(&self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    pub fn centre(&self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    pub fn half(&self) -> DVec3 {
        (self.max - self.min) / 2.0
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn padded(self, margin: DVec3) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub fn transformed(&self, new_from_old: &DAffine3) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        Self::around(
            new_from_old.transform_point3(self.centre()),
            new_from_old.matrix3.abs() * self.half(),
        )
    }

    pub fn rotated(&self, new_from_old: DMat3) -> Self {
        self.transformed(&DAffine3::from_mat3(new_from_old))
    }

    /// The centre and half size of an `f32` box that holds it.
    pub fn rounded_outwards(&self) -> [glam::Vec3; 2] {
        [
            self.centre().as_vec3(),
            (self.half() + self.farthest() * f64::from(f32::EPSILON)).as_vec3(),
        ]
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn distance_to(&self, point: DVec3) -> f64 {
        self.squared_distance_to(point).sqrt()
    }

    #[inline]
    pub fn squared_distance_to(&self, point: DVec3) -> f64 {
        (self.min - point).max(point - self.max).max(DVec3::ZERO).length_squared()
    }

    /// The corner farthest from the origin, with its signs dropped.
    pub fn farthest(&self) -> DVec3 {
        if self.is_empty() { DVec3::ZERO } else { self.min.abs().max(self.max.abs()) }
    }
}
