//! The camera: its pose, its matrices and the rays through its pixels.

use std::f64::consts::PI;

use glam::{DMat3, DMat4, DQuat, DVec2, DVec3, DVec4, dvec2, dvec3};

use crate::{Bounds, Error};

const DEFAULT_FOV_Y_RAD: f64 = PI / 4.0;

/// How view space maps to the picture. The width always follows the picture's aspect ratio.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Rays spread from the eye.
    Perspective {
        /// The full vertical field of view.
        fov_y_rad: f64,
        /// Depth of the near plane.
        near: f64,
        /// Depth of the far plane, if there is one.
        far: Option<f64>,
    },
    /// Rays are parallel.
    Orthographic {
        /// Half the height of the view, in world units.
        half_height: f64,
        /// Depth of the near plane.
        near: f64,
        /// Depth of the far plane.
        far: f64,
    },
}

/// A camera that looks along its own −Z, with +Y up the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The eye, in world space.
    pub position: DVec3,
    /// Turns view-space directions into world-space ones.
    pub orientation: DQuat,
    /// The lens.
    pub projection: Projection,
}

/// The world-space points `origin + t * direction` for `t` from `t_min` to `t_max`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// The point at `t = 0`.
    pub origin: DVec3,
    /// The step per unit of `t`; not necessarily of unit length.
    pub direction: DVec3,
    /// Where the ray starts.
    pub t_min: f64,
    /// Where the ray ends; may be infinite.
    pub t_max: f64,
}

impl Default for Camera {
    fn default() -> Self {
        let projection =
            Projection::Perspective { fov_y_rad: DEFAULT_FOV_Y_RAD, near: 0.1, far: None };
        Self { position: DVec3::ZERO, orientation: DQuat::IDENTITY, projection }
    }
}

impl Camera {
    /// A perspective camera that sees all of `bounds` from above and in front, at any scale.
    pub fn framing(bounds: &Bounds) -> Self {
        let (center, radius) = bounds.sphere();
        let forward = dvec3(-0.45, -0.45, -1.0).normalize();
        Self {
            position: center - forward * radius / (DEFAULT_FOV_Y_RAD / 2.0).sin(),
            orientation: facing(forward, DVec3::Y),
            projection: Projection::Perspective {
                fov_y_rad: DEFAULT_FOV_Y_RAD,
                near: radius / 1000.0,
                far: None,
            },
        }
    }

    /// This camera moved to `eye` and turned towards `target`, upright.
    pub fn looking_at(self, eye: DVec3, target: DVec3) -> Result<Self, Error> {
        let forward = (target - eye)
            .try_normalize()
            .ok_or(Error::Setting("the eye and the target must be two different, finite points"))?;
        Ok(Self { position: eye, orientation: facing(forward, DVec3::Y), ..self })
    }

    /// This camera with another vertical field of view. An orthographic one becomes perspective.
    pub fn with_fov(self, fov_y_rad: f64) -> Result<Self, Error> {
        if !(fov_y_rad > 0.0 && fov_y_rad < PI) {
            return Err(Error::Setting("the field of view must be between 0 and 180 degrees"));
        }
        let (near, far) = match self.projection {
            Projection::Perspective { near, far, .. } => (near, far),
            // An orthographic near plane may pass through the eye; a perspective one may not.
            Projection::Orthographic { half_height, near, .. } => {
                (near.max(half_height / 1000.0), None)
            }
        };
        Ok(Self { projection: Projection::Perspective { fov_y_rad, near, far }, ..self })
    }

    /// This camera with a view wide enough that a picture `aspect` times as wide as it is high
    /// shows all that a square one would.
    pub fn holding_its_square(mut self, aspect: f64) -> Self {
        let growth = aspect.recip().max(1.0);
        match &mut self.projection {
            Projection::Perspective { fov_y_rad, .. } => {
                *fov_y_rad = 2.0 * ((*fov_y_rad / 2.0).tan() * growth).atan();
            }
            Projection::Orthographic { half_height, .. } => *half_height *= growth,
        }
        self
    }

    /// The unit direction in which the camera looks.
    pub fn forward(&self) -> DVec3 {
        self.orientation * DVec3::NEG_Z
    }

    /// The view matrix.
    pub fn view_from_world(&self) -> DMat4 {
        DMat4::from_quat(self.orientation.inverse()) * DMat4::from_translation(-self.position)
    }

    /// The projection matrix for a picture `aspect` times as wide as it is high, in wgpu's clip
    /// space with reversed depth: 1 at the near plane, 0 at the far plane or at infinity.
    pub fn clip_from_view(&self, aspect: f64) -> DMat4 {
        let (z_axis, w_axis) = match self.projection {
            Projection::Perspective { near, far, .. } => {
                let slope = far.map_or(0.0, |far| near / (far - near));
                (DVec4::new(0.0, 0.0, slope, -1.0), DVec4::Z * near * (1.0 + slope))
            }
            Projection::Orthographic { near, far, .. } => {
                (DVec4::Z / (far - near), DVec4::new(0.0, 0.0, far / (far - near), 1.0))
            }
        };
        let half_size = self.half_size(aspect);
        DMat4::from_cols(DVec4::X / half_size.x, DVec4::Y / half_size.y, z_axis, w_axis)
    }

    /// The ray through a point of a `width` × `height` picture, between the near and far planes.
    ///
    /// `pixel` counts from the top left corner, so the first pixel's centre is (0.5, 0.5).
    /// The ray's `t` is view depth.
    pub fn ray(&self, pixel: DVec2, width: u32, height: u32) -> Ray {
        let size = dvec2(width.into(), height.into());
        let ndc = (pixel / size * 2.0 - 1.0) * dvec2(1.0, -1.0);
        let across = self.orientation * (ndc * self.half_size(size.x / size.y)).extend(0.0);
        let (origin, direction, t_min, t_max) = match self.projection {
            Projection::Perspective { near, far, .. } => {
                (self.position, self.forward() + across, near, far.unwrap_or(f64::INFINITY))
            }
            Projection::Orthographic { near, far, .. } => {
                (self.position + across, self.forward(), near, far)
            }
        };
        Ray { origin, direction, t_min, t_max }
    }

    /// Half the view's width and height at a depth of one.
    fn half_size(&self, aspect: f64) -> DVec2 {
        dvec2(aspect, 1.0)
            * match self.projection {
                Projection::Perspective { fov_y_rad, .. } => (fov_y_rad / 2.0).tan(),
                Projection::Orthographic { half_height, .. } => half_height,
            }
    }
}

/// The rotation that takes −Z to the unit vector `forward`, and +Y as near to `up` as it can.
pub(crate) fn facing(forward: DVec3, up: DVec3) -> DQuat {
    let right = (forward.cross(up).try_normalize())
        .or_else(|| DVec3::X.reject_from(forward).try_normalize())
        .unwrap_or(DVec3::Z);
    DQuat::from_mat3(&DMat3::from_cols(right, right.cross(forward), -forward)).normalize()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rays_project_back_to_their_pixel_with_reversed_depth() {
        for projection in [
            Projection::Perspective { fov_y_rad: 1.0, near: 0.5, far: None },
            Projection::Perspective { fov_y_rad: 0.3, near: 0.5, far: Some(40.0) },
            Projection::Orthographic { half_height: 3.0, near: 0.0, far: 40.0 },
        ] {
            let camera = Camera { projection, ..Camera::default() };
            let camera = camera.looking_at(dvec3(3.0, 2.0, 1.0), DVec3::NEG_X).unwrap();
            let clip_from_world = camera.clip_from_view(2.0) * camera.view_from_world();
            let ray = camera.ray(dvec2(150.0, 10.0), 200, 100);
            for (t, depth) in [(ray.t_min, 1.0), (ray.t_max.min(1e12), 0.0)] {
                let ndc = clip_from_world.project_point3(ray.origin + ray.direction * t);
                assert!(ndc.abs_diff_eq(dvec3(0.5, 0.8, depth), 1e-9), "{projection:?}: {ndc}");
            }
        }
    }

    #[test]
    fn looking_straight_down_keeps_x_to_the_right() {
        let camera = Camera::default().looking_at(DVec3::Y, DVec3::ZERO).unwrap();
        assert!(camera.forward().abs_diff_eq(DVec3::NEG_Y, 1e-12));
        assert!((camera.orientation * DVec3::X).abs_diff_eq(DVec3::X, 1e-12));
    }

    #[test]
    fn unusable_overrides_are_errors() {
        let camera = Camera::default();
        assert!(camera.looking_at(DVec3::ONE, DVec3::ONE).is_err());
        assert!(camera.looking_at(DVec3::NAN, DVec3::ONE).is_err());
        for fov_y_rad in [0.0, PI, f64::NAN] {
            assert!(camera.with_fov(fov_y_rad).is_err());
        }
    }

    #[test]
    fn framing_holds_the_whole_box_at_any_scale() {
        for scale in [1e-6, 1.0, 1e6] {
            let bounds = Bounds { min: DVec3::splat(scale), max: dvec3(2.0, 5.0, 3.0) * scale };
            let camera = Camera::framing(&bounds);
            let clip_from_world = camera.clip_from_view(1.0) * camera.view_from_world();
            for corner in [bounds.min, bounds.max] {
                let reach = clip_from_world.project_point3(corner).abs().max_element();
                assert!((0.3..1.0).contains(&reach), "{scale}: {reach}");
            }
        }
    }
}
