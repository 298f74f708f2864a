//! Axis-aligned boxes.

use glam::{DAffine3, DVec3};

/// An axis-aligned box. Collect points or other boxes to get the box around them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: DVec3,
    /// The highest corner.
    pub max: DVec3,
}

impl Bounds {
    /// The box around nothing.
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    /// Whether the box holds no point at all.
    pub fn is_empty(&self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    /// The middle of the box.
    #[inline]
    pub fn center(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    /// Half the diagonal.
    pub fn radius(&self) -> f64 {
        self.min.distance(self.max) / 2.0
    }

    /// The middle and the radius, or usable ones if the box is empty or a point.
    pub fn sphere(&self) -> (DVec3, f64) {
        let center = if self.is_empty() { DVec3::ZERO } else { self.center() };
        (center, Some(self.radius()).filter(|radius| radius.is_normal()).unwrap_or(1.0))
    }

    /// The box around this one and another.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box around this one after a transform.
    pub fn transformed(&self, new_from_old: &DAffine3) -> Self {
        if self.is_empty() {
            return *self;
        }
        let center = new_from_old.transform_point3(self.center());
        let half_size = new_from_old.matrix3.abs() * ((self.max - self.min) / 2.0);
        Self { min: center - half_size, max: center + half_size }
    }
}

impl FromIterator<Bounds> for Bounds {
    fn from_iter<I: IntoIterator<Item = Bounds>>(boxes: I) -> Self {
        boxes.into_iter().fold(Self::EMPTY, |all, next| all.union(&next))
    }
}

impl FromIterator<DVec3> for Bounds {
    fn from_iter<I: IntoIterator<Item = DVec3>>(points: I) -> Self {
        points.into_iter().map(|point| Self { min: point, max: point }).collect()
    }
}
