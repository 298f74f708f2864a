//! The space that one map sees.

use glam::{DMat3, DMat4, DVec3, DVec4};

use crate::plan::bounds::Bounds;

/// A square column that rises towards a sun from its far plane, or a pyramid that opens from a lamp.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Volume {
    /// Rows x and y run across the map and down it, and z runs along the volume.
    pub local_from_world: DMat3,
    pub origin: DVec3,
    /// Of a column; 0 for a pyramid.
    pub half_width: f64,
    /// The tangent of half a pyramid's angle; 0 for a column.
    pub spread: f64,
    pub range: f64,
}

impl Volume {
    pub fn is_lamp(&self) -> bool {
        self.spread > 0.0
    }

    /// How far along it a box ends, if that may reach into it.
    #[inline]
    pub fn reach(&self, bounds: &Bounds) -> Option<f64> {
        let centre = self.local_from_world * (bounds.centre() - self.origin);
        let half = self.local_from_world.abs() * bounds.half();
        let (top, aside) = (centre.z + half.z, centre.abs() - half);
        let is_inside = top >= 0.0 && aside.x.max(aside.y) <= self.half_width + self.spread * top;
        let is_in_range = || {
            self.range == f64::INFINITY
                || bounds.squared_distance_to(self.origin) < self.range * self.range
        };
        (is_inside && is_in_range()).then_some(top)
    }

    /// Depth is reversed. `depth` is a column's length, or a pyramid's near plane; it has no far one.
    pub fn clip_from_world(&self, depth: f64) -> DMat4 {
        let [x, y, z] = self.planes_through_origin();
        let across = 1.0 / (self.half_width + self.spread);
        let [clip_z, clip_w] =
            if self.is_lamp() { [DVec4::W * depth, z] } else { [z / depth, DVec4::W] };
        DMat4::from_cols(x * across, -y * across, clip_z, clip_w).transpose()
    }

    /// Its four sides and its base, with unit normals that point inwards.
    pub fn planes(&self) -> [DVec4; 5] {
        let [x, y, z] = self.planes_through_origin();
        let width = z * self.spread + DVec4::W * self.half_width;
        [width + x, width - x, width + y, width - y, z]
            .map(|plane| plane / plane.truncate().length())
    }

    fn planes_through_origin(&self) -> [DVec4; 3] {
        [0, 1, 2]
            .map(|row| self.local_from_world.row(row))
            .map(|axis| axis.extend(-axis.dot(self.origin)))
    }
}
