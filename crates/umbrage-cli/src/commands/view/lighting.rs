//! Aiming lights, and making new ones that suit a scene's scale and exposure.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec2, DVec3, Vec3, dvec2};
use umbrage_scene::{Camera, Light, LightKind};

/// The irradiance under a new light, after exposure.
const IRRADIANCE: f32 = 3.0;
/// How far a new lamp stands off its surface, as a share of the way from the eye.
const LIFT_SHARE: f64 = 0.15;
/// A dragged sun stays a degree above the horizon.
pub const DIAL_REACH: f64 = 89.0 / 90.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NewLamp {
    Point,
    Spot,
}

impl NewLamp {
    /// A lamp that shines on a point of a surface from its side.
    pub fn over(self, point: DVec3, normal: DVec3, eye: DVec3, exposure: f32) -> Light {
        let lift = LIFT_SHARE * point.distance(eye);
        let normal = normal * normal.dot(eye - point).signum();
        let radius = lift / 30.0;
        let kind = match self {
            Self::Point => LightKind::Point { radius },
            Self::Spot => {
                let [inner_half_angle_rad, outer_half_angle_rad] =
                    [35.0, 45.0].map(f64::to_radians);
                LightKind::Spot { radius, inner_half_angle_rad, outer_half_angle_rad }
            }
        };
        Light {
            color: Vec3::new(1.0, 0.8, 0.55),
            intensity: IRRADIANCE * lift.powi(2) as f32 / exposure,
            range: Some(10.0 * lift),
            ..Light::new(kind, point + normal * lift, -normal)
        }
    }
}

pub fn new_sun(exposure: f32) -> Light {
    Light { intensity: IRRADIANCE / exposure, ..Light::sun(DVec3::new(0.5, -0.7, -0.5)) }
}

pub fn aimed(light: Light, direction: DVec3) -> Light {
    let turn = DQuat::from_rotation_arc(light.direction(), direction);
    Light { orientation: (turn * light.orientation).normalize(), ..light }
}

/// The bearing from −Z towards +X, and the height above the horizon, of where light comes from.
pub fn angles_rad(direction: DVec3) -> DVec2 {
    dvec2((-direction.x).atan2(direction.z), (-direction.y).clamp(-1.0, 1.0).asin())
}

pub fn direction_of(angles_rad: DVec2) -> DVec3 {
    let ((right, ahead), (up, level)) = (angles_rad.x.sin_cos(), angles_rad.y.sin_cos());
    -DVec3::new(right * level, up, -ahead * level)
}

/// The sky from above: the zenith at 0, the horizon at 1, and what lies ahead of the camera at the top.
pub struct Dial {
    heading_rad: f64,
}

impl Dial {
    pub fn new(camera: &Camera) -> Self {
        // The camera's right keeps a heading even when it looks straight down.
        Self { heading_rad: angles_rad(camera.orientation * DVec3::NEG_X).x - FRAC_PI_2 }
    }

    pub fn point_of(&self, direction: DVec3) -> DVec2 {
        let angles_rad = angles_rad(direction);
        let (right, ahead) = (angles_rad.x - self.heading_rad).sin_cos();
        dvec2(right, -ahead) * (1.0 - angles_rad.y / FRAC_PI_2).min(1.0)
    }

    pub fn direction_at(&self, point: DVec2) -> DVec3 {
        let height_rad = (1.0 - point.length().min(DIAL_REACH)) * FRAC_PI_2;
        direction_of(dvec2(point.x.atan2(-point.y) + self.heading_rad, height_rad))
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;

    #[test]
    fn the_top_of_the_dial_puts_the_sun_ahead_and_its_right_to_the_right() {
        let camera = Camera::default().looking_at(DVec3::ZERO, dvec3(1.0, -0.3, 0.0)).unwrap();
        let dial = Dial::new(&camera);
        for (point, towards_sun) in [
            (dvec2(0.0, -0.5), dvec3(1.0, 1.0, 0.0)),
            (dvec2(0.5, 0.0), dvec3(0.0, 1.0, 1.0)),
            (DVec2::ZERO, DVec3::Y),
        ] {
            let direction = dial.direction_at(point);
            assert!(direction.abs_diff_eq(-towards_sun.normalize(), 1e-9), "{point}: {direction}");
            assert!(
                dial.point_of(aimed(new_sun(1.0), direction).direction()).abs_diff_eq(point, 1e-6)
            );
        }
        assert!(dial.direction_at(dvec2(40.0, 3.0)).y < 0.0, "the sun has set");
    }

    #[test]
    fn a_new_lamp_is_on_the_seen_side_and_as_bright_at_any_scale() {
        for scale in [1e-3, 1.0, 1e4] {
            let lamp = NewLamp::Spot.over(DVec3::ZERO, DVec3::NEG_Y, DVec3::ONE * scale, 0.01);
            assert!(lamp.position.y > 0.0 && lamp.direction().abs_diff_eq(DVec3::NEG_Y, 1e-9));
            let irradiance = 0.01 * lamp.intensity / lamp.position.length_squared() as f32;
            assert!((irradiance - IRRADIANCE).abs() < 1e-3);
        }
    }
}
