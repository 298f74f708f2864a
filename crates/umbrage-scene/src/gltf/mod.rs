//! Reads glTF 2.0 files.

mod accessor;
mod clips;
mod container;
#[cfg(feature = "decoders")]
mod decoders;
mod document;
mod extras;
mod hierarchy;
mod images;
mod instances;
mod json;
mod material;
mod optics;
mod primitive;
mod schema;

use std::path::Path;

use self::{document::Document, hierarchy::Hierarchy, instances::Instancer};
use crate::{Contents, Error, LoadOptions, Scene, animation::Rig};

const EXTENSIONS: [&str; 9] = [
    "EXT_mesh_gpu_instancing",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
];

pub(crate) fn load(path: &Path, options: &LoadOptions) -> Result<Scene, Error> {
    let bytes = container::read_file(path, &options.limits)?;
    let document = &Document::parse(path, &bytes, options.limits)?;
    let root = &document.root;
    if let Some(extension) = root.extensions_required.iter().find(|name| !is_supported(name)) {
        let extension = extension.clone();
        return Err(Error::UnsupportedExtension { path: path.into(), extension });
    }

    let (mut scene, mut rig) = (Scene::default(), Rig::default());
    let hierarchy = Hierarchy::read(document, &options.scene, &mut rig)?;
    let cameras = optics::add_camera(document, &hierarchy, &options.camera, &mut scene, &mut rig)?;
    let clips = clips::play(document, &hierarchy.rig_nodes, &options.clip, &mut rig)?;
    let mut instancer = Instancer::new(document, &hierarchy);
    for &index in hierarchy.shown.iter().filter(|&&index| hierarchy.inherited[index].is_visible) {
        instancer.add(index, &mut scene, &mut rig)?;
        optics::add_light(document, index, hierarchy.rig_nodes[index], &mut scene, &mut rig)?;
    }
    instancer.materials.add_to(document, &mut scene)?;
    scene.animate(rig, Vec::new());
    if !cameras.iter().any(|camera| camera.is_used) {
        scene.frame();
    }
    if scene.lights.is_empty() {
        scene.add_default_sun();
    }
    check_finite(document, &scene)?;

    scene.notes.extend(passed_over(document, instancer.primitives_without_triangles));
    scene.notes.extend(document.take_notes());
    scene.contents = Contents {
        generator: root.asset.generator.clone(),
        extensions: root.extensions_used.clone(),
        scenes: hierarchy.scenes,
        cameras,
        clips,
    };
    Ok(scene)
}

fn is_supported(extension: &str) -> bool {
    #[cfg(feature = "decoders")]
    if decoders::EXTENSIONS.contains(&extension) {
        return true;
    }
    EXTENSIONS.contains(&extension)
}

/// One note for all that a picture will lack.
fn passed_over(document: &Document, primitives: usize) -> Option<String> {
    let plural = if primitives == 1 { "" } else { "s" };
    let primitives = (primitives > 0)
        .then(|| format!("{primitives} primitive{plural} of points, lines or no triangle"));
    let extensions = document.root.extensions_used.iter().filter(|name| !is_supported(name));
    let parts: Vec<_> =
        primitives.into_iter().chain(extensions.map(|name| format!("extension {name}"))).collect();
    (!parts.is_empty()).then(|| format!("passed over: {}", parts.join("; ")))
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
