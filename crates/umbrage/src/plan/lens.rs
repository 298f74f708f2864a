//! A frustum as cross-sections along its depth, and the spheres that hold slices of it.

use glam::{DMat4, DVec3, DVec4};

use super::bounds::Bounds;

/// Something that changes evenly with depth.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Linear<T> {
    at_zero: T,
    per_depth: T,
}

impl<T: Copy + std::ops::Mul<f64, Output = T> + std::ops::Add<Output = T>> Linear<T> {
    fn at(&self, depth: f64) -> T {
        self.at_zero + self.per_depth * depth
    }
}

/// What the spheres around slices follow from. It is rounded, so that turning the camera leaves it the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    half_diagonal: Linear<f64>,
    /// How far the centre drifts sideways for each unit of depth.
    skew: f64,
}

impl Shape {
    /// The depth and radius of a sphere around the slice between two depths. It is the smallest one unless
    /// the view is off centre.
    pub fn sphere(&self, start: f64, end: f64) -> (f64, f64) {
        let [near_half, far_half] = [start, end].map(|depth| self.half_diagonal.at(depth).abs());
        let towards_wide_end = self.half_diagonal.per_depth * (near_half + far_half) / 2.0;
        let depth = ((start + end) / 2.0 + towards_wide_end).min(end);
        let squared = |half: f64, along: f64| along * along + (half + self.skew * along).powi(2);
        (depth, squared(near_half, depth - start).max(squared(far_half, end - depth)).sqrt())
    }
}

/// In world axes and units, from the eye.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    /// Depth is distance along this.
    pub forward: DVec3,
    pub near: f64,
    /// May be infinite.
    pub far: f64,
    pub shape: Shape,
    centre: Linear<DVec3>,
    half_extent: Linear<DVec3>,
}

impl Lens {
    /// `forward` is zero for an orthographic view.
    pub fn new(from_eye_from_pixel: DMat4, size: [f64; 2], forward: DVec3) -> Self {
        let along_nearness = from_eye_from_pixel.z_axis;
        let forward =
            forward.try_normalize().unwrap_or_else(|| -along_nearness.truncate().normalize());
        let (mut near, mut far) = (f64::INFINITY, f64::NEG_INFINITY);
        let corners = [[0.0, 0.0], [size[0], 0.0], [0.0, size[1]], size].map(|[x, y]| {
            let farthest = from_eye_from_pixel * DVec4::new(x, y, 0.0, 1.0);
            let nearest = farthest + along_nearness;
            let start = nearest.truncate() / nearest.w;
            let direction = start * along_nearness.w - along_nearness.truncate();
            let per_depth = direction / direction.dot(forward);
            near = near.min(start.dot(forward));
            let has_end = farthest.w > 1e-12 * nearest.w;
            far = far.max(if has_end {
                farthest.truncate().dot(forward) / farthest.w
            } else {
                f64::INFINITY
            });
            [start - per_depth * start.dot(forward), per_depth]
        });
        let [at_zero, per_depth] = [0, 1].map(|term| {
            let centre = corners.iter().map(|corner| corner[term]).sum::<DVec3>() / 4.0;
            let offsets = corners.map(|corner| corner[term] - centre);
            let half_diagonal =
                offsets.iter().map(|offset| offset.length_squared()).fold(0.0, f64::max).sqrt();
            (
                centre,
                half_diagonal,
                offsets.iter().fold(DVec3::ZERO, |most, offset| most.max(offset.abs())),
            )
        });
        // So that their rounding does not change as the camera turns.
        let [near, far] = [near, far].map(|depth| f64::from(depth as f32));
        // Adding a larger number first rounds what should be 0 to 0.
        let rounded = |value: f64, scale: f64| f64::from((value + scale) as f32) - scale;
        let shape = Shape {
            half_diagonal: Linear {
                at_zero: rounded(at_zero.1, near.abs()),
                per_depth: rounded(per_depth.1, 0.0),
            },
            skew: rounded((per_depth.0 - forward).length(), 1.0),
        };
        Self {
            forward,
            near,
            far,
            centre: Linear { at_zero: at_zero.0, per_depth: per_depth.0 },
            shape,
            half_extent: Linear { at_zero: at_zero.2, per_depth: per_depth.2 },
        }
    }

    /// The tangent of half the diagonal field of view; 0 for an orthographic one.
    pub fn spread(&self) -> f64 {
        self.shape.half_diagonal.per_depth
    }

    /// The middle of the cross-section at a depth.
    pub fn centre_at(&self, depth: f64) -> DVec3 {
        self.centre.at(depth)
    }

    /// The depths outside which the frustum cannot meet a box.
    pub fn depths_within(&self, from_eye: Bounds) -> [f64; 2] {
        let (mut start, mut end) = (self.near, self.far);
        for axis in 0..3 {
            for (sign, side) in [(1.0, from_eye.min[axis]), (-1.0, from_eye.max[axis])] {
                // The cross-section reaches past this side where `at_zero + per_depth * depth >= 0`.
                let at_zero =
                    sign * (self.centre.at_zero[axis] - side) + self.half_extent.at_zero[axis];
                let per_depth =
                    sign * self.centre.per_depth[axis] + self.half_extent.per_depth[axis];
                if per_depth > 0.0 {
                    start = start.max(-at_zero / per_depth);
                } else if per_depth < 0.0 {
                    end = end.min(-at_zero / per_depth);
                }
            }
        }
        [start, end]
    }
}
