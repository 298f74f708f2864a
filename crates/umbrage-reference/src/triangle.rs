//! The watertight ray-triangle test of Woop, Benthin and Wald (2013).

use glam::{DVec3, dvec3};
use umbrage_scene::Ray;

/// Where a ray crosses a triangle.
#[derive(Clone, Copy)]
pub(crate) struct Crossing {
    pub t: f64,
    pub barycentric: DVec3,
    /// Whether the corners run counter-clockwise as the ray sees them.
    pub is_front: bool,
}

/// The space in which a ray starts at the origin and runs along +Z.
///
/// A corner lands on the same point for every triangle that shares it, and a shared edge gives the
/// same products with opposite signs, so no ray passes between neighbours.
pub(crate) struct RaySpace {
    origin: DVec3,
    /// The rows of the shear. Each has two terms at most, and is rounded the same for any corner.
    rows: [DVec3; 3],
}

impl RaySpace {
    pub fn new(ray: &Ray) -> Self {
        let z = ray.direction.abs().max_position();
        let (next, last) = ((z + 1) % 3, (z + 2) % 3);
        // Looking down a negative axis mirrors the view; swapping the other two undoes that.
        let (x, y) = if ray.direction[z] < 0.0 { (last, next) } else { (next, last) };
        let along = DVec3::AXES[z] / ray.direction[z];
        let across = |axis: usize| DVec3::AXES[axis] - along * ray.direction[axis];
        Self { origin: ray.origin, rows: [across(x), across(y), along] }
    }

    /// Where the ray's whole line crosses the triangle, from either side.
    #[inline]
    pub fn cross(&self, corners: &[DVec3; 3]) -> Option<Crossing> {
        let (a, b, c) = (self.place(corners[0]), self.place(corners[1]), self.place(corners[2]));
        let edges = dvec3(c.x * b.y - c.y * b.x, a.x * c.y - a.y * c.x, b.x * a.y - b.y * a.x);
        let area = edges.element_sum();
        if (edges.min_element() < 0.0 && edges.max_element() > 0.0) || area == 0.0 {
            return None;
        }
        let barycentric = edges / area;
        Some(Crossing {
            t: barycentric.dot(dvec3(a.z, b.z, c.z)),
            barycentric,
            is_front: area > 0.0,
        })
    }

    #[inline(always)]
    fn place(&self, corner: DVec3) -> DVec3 {
        let offset = corner - self.origin;
        dvec3(self.rows[0].dot(offset), self.rows[1].dot(offset), self.rows[2].dot(offset))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn space(origin: DVec3, direction: DVec3) -> RaySpace {
        RaySpace::new(&Ray { origin, direction, t_min: 0.0, t_max: f64::INFINITY })
    }

    #[test]
    fn a_crossing_has_its_distance_weights_and_side() {
        let weights = dvec3(0.2, 0.3, 0.5);
        for axis in DVec3::AXES {
            for side in [1.0, -1.0] {
                let crossing = space(weights + axis * side * 3.0, -axis * side * 2.0);
                let crossing = crossing.cross(&DVec3::AXES).unwrap();
                assert!((crossing.t - 1.5).abs() < 1e-12);
                assert!(crossing.barycentric.abs_diff_eq(weights, 1e-12));
                assert_eq!(crossing.is_front, side > 0.0);
            }
        }
        assert!(space(dvec3(0.6, 0.6, 5.0), DVec3::NEG_Z).cross(&DVec3::AXES).is_none());
    }

    #[test]
    fn no_ray_slips_through_a_shared_edge() {
        let (from, to) = (dvec3(0.1, 0.7, 0.3), dvec3(1.3, 0.9, -0.7));
        let pair = [[from, to, dvec3(0.9, 2.3, 0.1)], [to, from, dvec3(0.3, -1.1, 0.2)]];
        let eye = dvec3(1.7, 0.3, 9.1);
        for step in 1..5000 {
            let ray = space(eye, from.lerp(to, f64::from(step) / 5000.0) - eye);
            assert!(pair.iter().any(|corners| ray.cross(corners).is_some()), "step {step}");
        }
    }
}
