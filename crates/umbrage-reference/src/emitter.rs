//! A light's shape, as one point sees it.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use umbrage_scene::{Light, LightKind};

/// The way from a point to a light's centre; of unit length for a sun.
pub(crate) fn to_light(light: &Light, point: DVec3) -> DVec3 {
    if light.is_sun() { -light.direction() } else { light.position - point }
}

pub(crate) struct Emitter {
    to_centre: DVec3,
    /// Across the line of sight for a ball, and in its own plane for a flat light.
    axes: [DVec3; 2],
    outline: Outline,
}

enum Outline {
    /// A ball whose radius is this share of its distance. A sun is one too.
    Ball {
        sine: f64,
    },
    Disc {
        radius: f64,
    },
    Rectangle {
        size: DVec2,
    },
}

impl Emitter {
    pub fn new(light: &Light, point: DVec3) -> Self {
        let to_centre = to_light(light, point);
        let outline = match light.kind {
            LightKind::Directional { angular_diameter_rad } => {
                Outline::Ball { sine: (angular_diameter_rad / 2.0).sin() }
            }
            LightKind::Point { radius } | LightKind::Spot { radius, .. } => {
                // From inside a ball, its centre stands for it.
                let sine = radius / to_centre.length();
                Outline::Ball { sine: if sine < 1.0 { sine } else { 0.0 } }
            }
            LightKind::Disc { radius } => Outline::Disc { radius },
            LightKind::Rectangle { size } => Outline::Rectangle { size },
        };
        let axes = match outline {
            Outline::Ball { .. } => to_centre.normalize_or(DVec3::Z).any_orthonormal_pair().into(),
            _ => [DVec3::X, DVec3::Y].map(|axis| light.orientation * axis),
        };
        Self { to_centre, axes, outline }
    }

    pub fn is_point(&self) -> bool {
        matches!(self.outline, Outline::Ball { sine: 0.0 } | Outline::Disc { radius: 0.0 })
    }

    /// The way to the light's surface. Equal areas of the unit square give equal shares of the light.
    pub fn towards(&self, on_square: DVec2) -> DVec3 {
        let across = |offset: DVec2| self.axes[0] * offset.x + self.axes[1] * offset.y;
        let turned = || across(DVec2::from_angle(TAU * on_square.y));
        match self.outline {
            Outline::Rectangle { size } => self.to_centre + across((on_square - 0.5) * size),
            Outline::Disc { radius } => self.to_centre + turned() * radius * on_square.x.sqrt(),
            Outline::Ball { sine: rim_sine } => {
                // Solid angle grows with one minus the cosine, which is written so as not to cancel.
                let drop = on_square.x * rim_sine.powi(2) / (1.0 + (1.0 - rim_sine.powi(2)).sqrt());
                let (cosine, sine_squared) = (1.0 - drop, drop * (2.0 - drop));
                let to_surface = cosine - (rim_sine.powi(2) - sine_squared).max(0.0).sqrt();
                let aside = turned() * sine_squared.sqrt() * self.to_centre.length();
                (self.to_centre * cosine + aside) * to_surface
            }
        }
    }
}
