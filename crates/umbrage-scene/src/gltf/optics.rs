//! glTF cameras and punctual lights. Their nodes place them.

use std::f64::consts::{FRAC_PI_4, PI};

use glam::{DVec3, Vec3};

use super::{document::Document, extras::Extras, hierarchy::Hierarchy, schema};
use crate::{
    Choice, Error, Light, LightKind, Projection, SUN_DIAMETER_RAD, Scene,
    animation::{Attachment, Rig},
    options::choose,
    scene::append,
};

/// Looks through the wanted camera, or else the first that can be used, and lists them all.
pub(super) fn add_camera(
    document: &Document,
    hierarchy: &Hierarchy,
    wanted: &Option<String>,
    scene: &mut Scene,
    rig: &mut Rig,
) -> Result<Vec<Choice>, Error> {
    let (mut found, mut choices) = (Vec::new(), Vec::new());
    for &index in &hierarchy.shown {
        let node = &document.root.nodes[index];
        let Some(camera) = node.camera else { continue };
        let place = format_args!("nodes[{index}].camera");
        let stored = document.get(&document.root.cameras, camera, place)?;
        let name = if node.name.is_empty() { &stored.name } else { &node.name };
        document.reserve::<u8>(name.len(), place)?;
        choices.push(Choice { name: name.clone(), is_used: false });
        found.push((hierarchy.rig_nodes[index], camera));
    }
    let wanted = choose("camera", wanted, choices.iter().map(|choice| &choice.name))?;
    for index in wanted.map_or(0..found.len(), |wanted| wanted..wanted + 1) {
        let (node, camera) = found[index];
        match projection(&document.root.cameras[camera]) {
            Ok(projection) => {
                (scene.camera.projection, choices[index].is_used) = (projection, true);
                rig.attachments.push(Attachment::Camera { node });
                break;
            }
            Err(problem) if wanted.is_some() => {
                return Err(document.invalid(format_args!("cameras[{camera}]"), problem));
            }
            Err(problem) => {
                document.note("cameras", || format!("ignored cameras[{camera}], which {problem}"));
            }
        }
    }
    Ok(choices)
}

/// Adds the light of the file's node `index`, if it has one. `node` is the same node in the rig.
pub(super) fn add_light(
    document: &Document,
    index: usize,
    node: usize,
    scene: &mut Scene,
    rig: &mut Rig,
) -> Result<(), Error> {
    let stored = &document.root.nodes[index];
    if let Some(punctual) = &stored.extensions.punctual {
        let light = append(&mut scene.lights, light(document, punctual.light, index)?);
        rig.attachments.push(Attachment::Light { light, node });
        if !stored.name.is_empty() {
            scene.light_names.insert(light, stored.name.clone());
        }
    }
    Ok(())
}

fn projection(camera: &schema::Camera) -> Result<Projection, &'static str> {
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
    Err(problem)
}

fn light(document: &Document, index: usize, node: usize) -> Result<Light, Error> {
    let lights = &document.root.extensions.punctual.lights;
    let stored = document.get(lights, index, format_args!("the light of nodes[{node}]"))?;
    let of_node = Extras::of_node(document, node);
    let own = Extras { document, value: &stored.extras, place: ("lights", index) };
    let radius = of_node.light_radius().or(own.light_radius()).unwrap_or(0.0);
    let invalid =
        |problem: &str| document.invalid(format!("KHR_lights_punctual.lights[{index}]"), problem);
    let kind = match stored.r#type.as_str() {
        "directional" => {
            let angle_rad = of_node.sun_angle_rad().or(own.sun_angle_rad());
            LightKind::Directional { angular_diameter_rad: angle_rad.unwrap_or(SUN_DIAMETER_RAD) }
        }
        "point" | "spot" if let Some(size) = of_node.light_size().or(own.light_size()) => {
            LightKind::Rectangle { size }
        }
        "point" => LightKind::Point { radius },
        "spot" => {
            let outer_half_angle_rad = stored.spot.outer_cone_angle.unwrap_or(FRAC_PI_4);
            if outer_half_angle_rad <= 0.0 || outer_half_angle_rad > PI {
                return Err(invalid("needs 0 < outerConeAngle <= pi"));
            }
            let inner_half_angle_rad =
                stored.spot.inner_cone_angle.clamp(0.0, outer_half_angle_rad);
            LightKind::Spot { radius, inner_half_angle_rad, outer_half_angle_rad }
        }
        other => return Err(invalid(&format!("unknown type `{other}`"))),
    };
    let light = Light {
        color: stored.color.map_or(Vec3::ONE, Vec3::from),
        intensity: stored.intensity.unwrap_or(1.0),
        // Some exporters write zero for no range.
        range: stored.range.filter(|&range| range > 0.0),
        casts: of_node.casts().or(own.casts()).unwrap_or(true),
        ..Light::new(kind, DVec3::ZERO, DVec3::NEG_Z)
    };
    if !(light.color * light.intensity).is_finite() {
        return Err(invalid("its colour or intensity is too large"));
    }
    Ok(light)
}
