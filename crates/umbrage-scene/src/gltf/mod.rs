//! Reads glTF 2.0 files.

mod accessor;
mod clips;
mod document;
mod hierarchy;
mod instances;
mod material;
mod optics;
mod primitive;
mod schema;

use std::path::Path;

use glam::dvec3;

use self::{document::Document, hierarchy::Hierarchy, instances::Instancer};
use crate::{
    Camera, Error, Light, Scene,
    animation::{Attachment, Rig},
    scene::append,
};

const EXTENSIONS: [&str; 5] = [
    "EXT_mesh_gpu_instancing",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

pub(crate) fn load(path: &Path) -> Result<Scene, Error> {
    let bytes = document::read_file(path)?;
    let document = &Document::parse(path, &bytes)?;
    let is_unknown = |name: &&String| !EXTENSIONS.contains(&name.as_str());
    if let Some(extension) = document.root.extensions_required.iter().find(is_unknown).cloned() {
        return Err(Error::UnsupportedExtension { path: path.into(), extension });
    }

    let (mut scene, mut rig) = (Scene::default(), Rig::default());
    let Hierarchy { rig_nodes, shown } = Hierarchy::read(document, &mut rig)?;
    let mut instancer = Instancer::new(document, &rig_nodes);
    let mut has_camera = false;
    for index in shown {
        instancer.add(index, &mut scene, &mut rig)?;
        let (stored, node) = (&document.root.nodes[index], rig_nodes[index]);
        let place = format!("nodes[{index}]");
        if let Some(punctual) = &stored.extensions.punctual {
            let light = append(&mut scene.lights, optics::light(document, punctual.light, &place)?);
            rig.attachments.push(Attachment::Light { light, node });
            scene.light_names.extend(stored.name.clone().map(|name| (light, name)));
        }
        if let Some(camera) = stored.camera.filter(|_| !has_camera) {
            scene.camera.projection = optics::projection(document, camera, &place)?;
            rig.attachments.push(Attachment::Camera { node });
            has_camera = true;
        }
    }
    let clips_left_out = clips::play(document, &rig_nodes, &mut rig)?;
    scene.animate(rig, Vec::new());
    check_finite(document, &scene)?;

    if !has_camera {
        scene.camera = Camera::framing(&scene.bounds());
    }
    if scene.lights.is_empty() {
        // From behind the framing camera's left shoulder, so that shadows fall where it sees them.
        scene.lights.push(Light::sun(dvec3(0.55, -0.7, -0.45)));
    }

    let ignored: Vec<_> =
        document.root.extensions_used.iter().filter(is_unknown).cloned().collect();
    if !ignored.is_empty() {
        scene.notes.push(format!("ignored optional extensions: {}", ignored.join(", ")));
    }
    if let count @ 1.. = instancer.primitives_without_triangles {
        scene.notes.push(format!("primitives passed over as points, lines or empty: {count}"));
    }
    if let count @ 1.. = clips_left_out {
        scene
            .notes
            .push(format!("clips not played, as an earlier one moves the same nodes: {count}"));
    }
    Ok(scene)
}

/// Every number in the file is finite by now, but their products may not be.
fn check_finite(document: &Document, scene: &Scene) -> Result<(), Error> {
    let mut poses = scene.poses.iter();
    let is_finite = scene.camera.position.is_finite()
        && scene.lights.iter().all(|light| light.position.is_finite())
        && scene
            .instances
            .iter()
            .all(|instance| instance.world_from_local.as_affine3a().is_finite())
        && poses.all(|pose| {
            pose.local_from_bind.iter().all(|matrix| matrix.is_finite())
                && pose.morph_weights.iter().all(|weight| weight.is_finite())
        });
    let problem = "a transform or a morph weight is too large to compute with";
    if is_finite { Ok(()) } else { Err(document.invalid("nodes", problem)) }
}
