//! What sound glTF files load as.

use std::{f32::consts::FRAC_PI_2, fs};

use base64::{Engine, engine::general_purpose::STANDARD};
use glam::{Vec2, vec3};
use serde_json::json;
use umbrage_scene::{AlphaMode, Filter, LightKind, Projection, Texture, Wrap};

use crate::file::{File, assert_near, png, vertex};

#[test]
fn nested_transforms_keep_millimetres_far_from_the_origin() {
    let mut file = File::triangle();
    file.json["nodes"] = json!([
        {"children": [1], "translation": [1_000_000.001, 0, 0], "rotation": [0, 1, 0, 1]},
        {"mesh": 0, "matrix": [-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 3, 1]},
    ]);
    let scene = file.load().unwrap();
    assert_near(vertex(&scene, 0, 0), [1_000_003.001, 0.0, 2.0]);
    assert!(scene.instances[0].is_mirrored());
}

#[test]
fn a_very_deep_hierarchy_does_not_overflow_the_stack() {
    let mut file = File::triangle();
    let links = (1..=30_000).map(|child| json!({"children": [child], "translation": [0, 0, 1]}));
    file.json["nodes"] = links.chain([json!({"mesh": 0})]).collect();
    assert_near(vertex(&file.load().unwrap(), 0, 0), [1.0, 0.0, 30_000.0]);
}

#[test]
fn strips_and_fans_become_lists_and_lines_become_one_note() {
    let mut file = File::triangle();
    let attributes = json!({"POSITION": file.floats(&[[0.0; 3]; 5])});
    file.json["meshes"][0]["primitives"] =
        (0..7).map(|mode| json!({"attributes": attributes, "mode": mode})).collect();
    file.json["extensionsUsed"] = json!(["ACME_fur"]);
    let scene = file.load().unwrap();
    let indices: Vec<&[u32]> = scene.meshes.iter().map(|mesh| &mesh.indices[..]).collect();
    assert_eq!(
        indices,
        [&[0, 1, 2][..], &[0, 1, 2, 1, 3, 2, 2, 3, 4], &[1, 2, 0, 2, 3, 0, 3, 4, 0]]
    );
    let note = "passed over: 4 primitives of points, lines or no triangle; extension ACME_fur";
    assert_eq!(scene.notes, [note]);
}

#[test]
fn an_accessor_may_be_interleaved_quantized_and_sparse_at_once() {
    let mut file = File::triangle();
    let view = file.view(&[9, 127, 0, 0, 9, 0, 127, 0, 9, 0, 0, 0x80]);
    file.json["bufferViews"][view]["byteStride"] = json!(4);
    let indices = json!({"bufferView": file.view(&[1]), "componentType": 5121});
    let sparse =
        json!({"count": 1, "indices": indices, "values": {"bufferView": file.view(&[127; 3])}});
    file.json["accessors"][0] = json!({
        "bufferView": view, "byteOffset": 1, "componentType": 5120, "normalized": true,
        "count": 3, "type": "VEC3", "sparse": sparse,
    });
    let positions = &file.load().unwrap().meshes[0].positions;
    assert_eq!(positions, &[[1.0, 0.0, 0.0], [1.0; 3], [0.0, 0.0, -1.0]]);
}

#[test]
fn a_material_brings_its_uv_set_transform_and_sampler() {
    let mut file = File::triangle();
    file.primitive()["material"] = json!(0);
    file.primitive()["attributes"]["TEXCOORD_0"] = file.floats(&[[9.0; 2]; 3]).into();
    file.primitive()["attributes"]["TEXCOORD_1"] = file.floats(&[[1.0, 0.0]; 3]).into();
    file.primitive()["attributes"]["COLOR_0"] = file.floats(&[[0.5; 3]; 3]).into();
    file.json["images"] = json!([{"bufferView": file.view(&png([255, 0, 51, 7]))}]);
    file.json["textures"] = json!([{"source": 0, "sampler": 0}]);
    file.json["samplers"] = json!([{"magFilter": 9728, "wrapS": 33071, "wrapT": 33648}]);
    let transform =
        json!({"texCoord": 1, "offset": [10, 20], "rotation": FRAC_PI_2, "scale": [2, 3]});
    file.json["materials"] = json!([{
        "alphaMode": "MASK", "emissiveFactor": [1, 1, 0], "emissiveTexture": {"index": 0},
        "pbrMetallicRoughness": {
            "baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": transform}},
            "metallicRoughnessTexture": {"index": 0},
        },
    }]);
    let scene = file.load().unwrap();
    assert!(Vec2::from(scene.meshes[0].uvs[0]).abs_diff_eq(Vec2::new(10.0, 18.0), 1e-5));
    assert_eq!(scene.meshes[0].colors[0], [0.5, 0.5, 0.5, 1.0]);
    let material = scene.materials[0];
    let texture = Texture { image: 0, wrap: [Wrap::Clamp, Wrap::Mirror], filter: Filter::Nearest };
    assert_eq!(material.base_color_texture, Some(texture));
    assert_eq!(material.alpha_mode, AlphaMode::Mask { cutoff: 0.5 });
    assert_eq!(material.metallic, 0.2);
    assert!(material.emissive.abs_diff_eq(vec3(1.0, 0.0, 0.0), 1e-5));
    assert_eq!(scene.images[0].as_raw(), &[255, 0, 51, 7]);
}

#[test]
fn json_with_a_byte_order_mark_finds_embedded_and_escaped_buffers() {
    let folder = tempfile::tempdir().unwrap();
    let mut file = File::triangle();
    fs::write(folder.path().join("my é.bin"), &file.binary).unwrap();
    let embedded =
        format!("data:application/octet-stream;base64,{}", STANDARD.encode(&file.binary));
    for uri in ["my%20%C3%A9.bin", "my é.bin", &embedded] {
        file.json["buffers"][0]["uri"] = uri.into();
        let path = folder.path().join("scene.gltf");
        fs::write(&path, format!("\u{feff}{}", file.json)).unwrap();
        assert_near(vertex(&umbrage_scene::load(path).unwrap(), 0, 2), [0.0, 0.0, 1.0]);
    }
}

#[test]
fn lights_and_the_first_camera_come_depth_first_and_ignore_scale() {
    let mut file = File::triangle();
    let light = |index| json!({"KHR_lights_punctual": {"light": index}});
    file.json["scenes"][0]["nodes"] = json!([2, 0]);
    file.json["nodes"] = json!([
        {"camera": 0, "extensions": light(0)},
        {"camera": 1, "extensions": light(1), "translation": [0, 0, 1]},
        {"children": [1], "scale": [5, 5, 5], "rotation": [-1, 0, 0, 1]},
    ]);
    file.json["cameras"] = json!([
        {"perspective": {"yfov": 1, "znear": 1}},
        {"orthographic": {"ymag": 2, "znear": 0, "zfar": 9}},
    ]);
    let lights = json!([{"type": "directional"}, {"type": "spot", "range": 7}]);
    file.json["extensions"] = json!({"KHR_lights_punctual": {"lights": lights}});
    let scene = file.load().unwrap();
    let spot = scene.lights[0];
    assert!(matches!(spot.kind, LightKind::Spot { .. }));
    assert_eq!((spot.range, scene.first_sun()), (Some(7.0), Some(1)));
    assert_near(spot.position, [0.0, 5.0, 0.0]);
    assert_near(spot.direction(), [0.0, -1.0, 0.0]);
    assert_near(scene.camera.forward(), [0.0, -1.0, 0.0]);
    let projection = Projection::Orthographic { half_height: 2.0, near: 0.0, far: 9.0 };
    assert_eq!(scene.camera.projection, projection);
}

#[test]
fn a_bare_model_is_framed_and_given_a_sun() {
    let scene = File::triangle().load().unwrap();
    let to_center = (scene.bounds().center() - scene.camera.position).normalize();
    assert_near(scene.camera.forward(), to_center.into());
    assert!(scene.lights[0].is_sun() && scene.lights[0].direction().y < 0.0);
}

#[test]
fn gpu_instancing_repeats_a_mesh_inside_its_node() {
    let mut file = File::triangle();
    let attributes = json!({"TRANSLATION": file.floats(&[[0.0; 3], [0.0, 4.0, 0.0]])});
    file.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    file.json["nodes"][0]["scale"] = json!([2, 2, 2]);
    let scene = file.load().unwrap();
    assert_eq!((scene.meshes.len(), scene.instances.len()), (1, 2));
    assert_near(vertex(&scene, 1, 0), [2.0, 8.0, 0.0]);
}
