//! Lights.

use glam::{DQuat, DVec2, DVec3, Vec3};

use crate::camera::facing;

/// The angular diameter of the real sun, 0.53°, which every directional light has by default.
pub const SUN_DIAMETER_RAD: f64 = 0.53_f64.to_radians();

/// The shape of a light. Lengths are in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    /// A sun, infinitely far away.
    Directional {
        /// How wide its disc looks.
        angular_diameter_rad: f64,
    },
    /// A ball that shines every way.
    Point {
        /// The ball's radius.
        radius: f64,
    },
    /// A ball that shines into a cone.
    Spot {
        /// The ball's radius.
        radius: f64,
        /// The angle from the axis at which the light starts to fade.
        inner_half_angle_rad: f64,
        /// The angle from the axis at which the light ends.
        outer_half_angle_rad: f64,
    },
    /// A rectangle that shines from its front.
    Rectangle {
        /// Its full extent along the light's own X and Y.
        size: DVec2,
    },
    /// A disc that shines from its front.
    Disc {
        /// The disc's radius.
        radius: f64,
    },
}

/// A light that shines along its own −Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Its shape.
    pub kind: LightKind,
    /// Its centre in world space. A sun ignores this.
    pub position: DVec3,
    /// Turns the light's own directions into world-space ones. A point light ignores this.
    pub orientation: DQuat,
    /// Linear RGB.
    pub color: Vec3,
    /// Lux for a sun; otherwise candela along the axis, falling with the square of distance.
    /// Built-in scenes are exposed so that full daylight is about 3.
    pub intensity: f32,
    /// The distance at which the light ends, if it does. A sun ignores this.
    pub range: Option<f64>,
    /// Whether it casts shadows.
    pub casts: bool,
}

impl Light {
    /// A white light of intensity 1 with no range. A `direction` of zero points it down.
    pub fn new(kind: LightKind, position: DVec3, direction: DVec3) -> Self {
        let orientation = facing(direction.normalize_or(DVec3::NEG_Y), DVec3::Y);
        Self {
            kind,
            position,
            orientation,
            color: Vec3::ONE,
            intensity: 1.0,
            range: None,
            casts: true,
        }
    }

    /// White daylight that travels along `direction`.
    pub fn sun(direction: DVec3) -> Self {
        let kind = LightKind::Directional { angular_diameter_rad: SUN_DIAMETER_RAD };
        Self { intensity: 3.0, ..Self::new(kind, DVec3::ZERO, direction) }
    }

    /// The unit direction in which the light travels: a spot's axis, an area light's normal.
    pub fn direction(&self) -> DVec3 {
        self.orientation * DVec3::NEG_Z
    }

    /// Whether this is a directional light.
    pub fn is_sun(&self) -> bool {
        matches!(self.kind, LightKind::Directional { .. })
    }
}
