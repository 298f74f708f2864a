//! A camera that circles a pivot in front of it, or flies and takes the pivot along.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec2, DVec3, EulerRot};
use umbrage_scene::{Bounds, Camera, Projection};

/// Straight up or down, the heading would be lost.
const STEEPEST_RAD: f64 = FRAC_PI_2 - 1e-3;
/// How near to the pivot and how far from it the eye can be, in radii of the scene.
const DISTANCES_RADII: [f64; 2] = [1e-5, 1e3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    camera: Camera,
    pivot_distance: f64,
    scene_radius: f64,
}

impl Orbit {
    /// Takes a camera over. It turns about the middle of the scene, or the floor if it sees that first.
    pub fn new(camera: Camera, bounds: &Bounds) -> Self {
        let (middle, scene_radius) = bounds.sphere();
        let to_middle = (middle - camera.position).dot(camera.forward());
        let to_floor = (bounds.min.y - camera.position.y) / camera.forward().y;
        let ahead =
            [to_middle, to_floor].into_iter().filter(|distance| *distance > 1e-3 * scene_radius);
        let pivot_distance = ahead.reduce(f64::min).filter(|distance| distance.is_finite());
        Self { camera, pivot_distance: pivot_distance.unwrap_or(scene_radius / 2.0), scene_radius }
    }

    /// The planes give way, so that neither the pivot nor the scene is ever cut off.
    pub fn camera(&self) -> Camera {
        let projection = match self.camera.projection {
            Projection::Perspective { fov_y_rad, near, .. } => Projection::Perspective {
                fov_y_rad,
                near: near.min(self.pivot_distance / 16.0),
                far: None,
            },
            Projection::Orthographic { half_height, near, far } => {
                let far = far.max(self.pivot_distance + 2.0 * self.scene_radius);
                Projection::Orthographic { half_height, near, far }
            }
        };
        Camera { projection, ..self.camera }
    }

    pub fn pivot(&self) -> DVec3 {
        self.camera.position + self.camera.forward() * self.pivot_distance
    }

    /// Turns the view to the right and down.
    pub fn look(&mut self, turn_rad: DVec2) {
        let (yaw_rad, pitch_rad, _) = self.camera.orientation.to_euler(EulerRot::YXZ);
        let pitch_rad = (pitch_rad - turn_rad.y).clamp(-STEEPEST_RAD, STEEPEST_RAD);
        self.camera.orientation =
            DQuat::from_euler(EulerRot::YXZ, yaw_rad - turn_rad.x, pitch_rad, 0.0);
    }

    /// The same turn, with the pivot staying where it is.
    pub fn circle(&mut self, turn_rad: DVec2) {
        let pivot = self.pivot();
        self.look(turn_rad);
        self.shift(pivot - self.pivot());
    }

    pub fn shift(&mut self, offset: DVec3) {
        self.camera.position += offset;
    }

    /// Makes things at the pivot that many times larger.
    pub fn zoom(&mut self, factor: f64) {
        let [least, most] = DISTANCES_RADII.map(|radii| radii * self.scene_radius);
        if let Projection::Orthographic { half_height, .. } = &mut self.camera.projection {
            *half_height = (*half_height / factor).clamp(least, most);
            return;
        }
        let pivot = self.pivot();
        self.pivot_distance = (self.pivot_distance / factor).clamp(least, most);
        self.shift(pivot - self.pivot());
    }

    /// Moves to the right, up the world and ahead. Lengths are shares of the way to the pivot, so that the
    /// pace suits whatever is looked at.
    pub fn fly(&mut self, shares: DVec3) {
        let across = self.camera.orientation * DVec3::new(shares.x, 0.0, -shares.z);
        self.shift((across + DVec3::Y * shares.y) * self.pivot_distance);
    }

    /// Turns towards a point, which becomes the pivot.
    pub fn focus(&mut self, point: DVec3) {
        if let Ok(camera) = self.camera.looking_at(self.camera.position, point) {
            (self.camera, self.pivot_distance) = (camera, camera.position.distance(point));
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{dvec2, dvec3};

    use super::*;

    #[test]
    fn circling_and_zooming_keep_the_pivot_and_looking_keeps_the_eye_at_any_scale() {
        for scale in [1e-4, 1.0, 1e5] {
            let bounds = Bounds { min: DVec3::splat(scale), max: DVec3::splat(3.0 * scale) };
            let start = Orbit::new(Camera::framing(&bounds), &bounds);
            let is_near = |a: DVec3, b: DVec3| a.abs_diff_eq(b, 1e-9 * scale);
            let mut orbit = start;
            orbit.circle(dvec2(1.0, 9.0));
            orbit.zoom(2.0);
            assert!(is_near(orbit.pivot(), bounds.center()));
            assert_eq!(orbit.pivot_distance, start.pivot_distance / 2.0);
            assert!((orbit.camera.orientation * DVec3::Y).y > 0.0, "it went over the top");

            let mut orbit = start;
            orbit.look(dvec2(0.3, 0.0));
            assert_eq!(orbit.camera.position, start.camera.position);
            assert!(orbit.camera.forward().dot(start.camera.orientation * DVec3::X) > 0.0);
            let pivot = orbit.pivot();
            orbit.fly(dvec3(0.0, 0.0, 1.0));
            assert!(is_near(orbit.camera.position, pivot));
        }
    }

    #[test]
    fn an_empty_scene_and_endless_zooming_leave_a_usable_camera() {
        for factor in [1e-3, 1e3] {
            let mut orbit = Orbit::new(Camera::default(), &Bounds::EMPTY);
            (0..200).for_each(|_| orbit.zoom(factor));
            let camera = orbit.camera();
            assert!((camera.clip_from_view(1.0) * camera.view_from_world()).inverse().is_finite());
        }
    }
}
