//! glTF cameras and punctual lights. Their nodes place them.

use std::f64::consts::{FRAC_PI_4, PI};

use glam::{DVec3, Vec3};

use super::document::Document;
use crate::{Error, Light, LightKind, Projection, SUN_DIAMETER_RAD};

pub(super) fn projection(
    document: &Document,
    index: usize,
    place: &str,
) -> Result<Projection, Error> {
    let camera = document.get(&document.root.cameras, index, format_args!("{place}.camera"))?;
    let problem = match (&camera.perspective, &camera.orthographic) {
        (Some(lens), _) => {
            let (fov_y_rad, near, far) = (lens.yfov, lens.znear, lens.zfar);
            if fov_y_rad > 0.0 && fov_y_rad < PI && near > 0.0 && far.is_none_or(|far| far > near) {
                return Ok(Projection::Perspective { fov_y_rad, near, far });
            }
            "needs 0 < yfov < pi and 0 < znear < zfar"
        }
        (None, Some(lens)) => {
            let (half_height, near, far) = (lens.ymag.abs(), lens.znear, lens.zfar);
            if half_height > 0.0 && far > near {
                return Ok(Projection::Orthographic { half_height, near, far });
            }
            "needs a ymag other than 0, and znear < zfar"
        }
        (None, None) => "is neither perspective nor orthographic",
    };
    Err(document.invalid(format_args!("cameras[{index}]"), problem))
}

pub(super) fn light(document: &Document, index: usize, place: &str) -> Result<Light, Error> {
    let lights = &document.root.extensions.punctual.lights;
    let stored = document.get(lights, index, format_args!("the light of {place}"))?;
    let invalid =
        |problem: &str| document.invalid(format!("KHR_lights_punctual.lights[{index}]"), problem);
    let kind = match stored.r#type.as_str() {
        "directional" => LightKind::Directional { angular_diameter_rad: SUN_DIAMETER_RAD },
        "point" => LightKind::Point { radius: 0.0 },
        "spot" => {
            let outer_half_angle_rad = stored.spot.outer_cone_angle.unwrap_or(FRAC_PI_4);
            if outer_half_angle_rad <= 0.0 || outer_half_angle_rad > PI {
                return Err(invalid("needs 0 < outerConeAngle <= pi"));
            }
            let inner_half_angle_rad =
                stored.spot.inner_cone_angle.clamp(0.0, outer_half_angle_rad);
            LightKind::Spot { radius: 0.0, inner_half_angle_rad, outer_half_angle_rad }
        }
        other => return Err(invalid(&format!("unknown type `{other}`"))),
    };
    let light = Light {
        color: stored.color.map_or(Vec3::ONE, Vec3::from),
        intensity: stored.intensity.unwrap_or(1.0),
        // Some exporters write zero for no range.
        range: stored.range.filter(|&range| range > 0.0),
        ..Light::new(kind, DVec3::ZERO, DVec3::NEG_Z)
    };
    if !(light.color * light.intensity).is_finite() {
        return Err(invalid("its colour or intensity is too large"));
    }
    Ok(light)
}
