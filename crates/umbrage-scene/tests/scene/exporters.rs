//! Files as exporters really write them give the scene that a clean file does.

use glam::{Vec3, Vec4};
use image::ImageFormat;
use serde_json::{Value, json};
use umbrage_scene::{AlphaMode, Image, Material};

use crate::{
    animation::skinned,
    file::{File, assert_near, encoded, load_bytes, png, vertex},
};

#[test]
fn other_spellings_of_the_same_json_give_the_same_scene() {
    let mut file = skinned();
    file.json["nodes"][0]["name"] = json!("café");
    let expected = file.load().unwrap();
    let clean = file.json.to_string();
    let with = |from: &str, to: &str| {
        assert!(clean.contains(from), "{from}");
        clean.replace(from, to).into_bytes()
    };
    let latin_1 = clean.chars().map(|letter| letter as u8).collect();
    for json in [
        with(r#""count":3"#, r#""count":3.0"#),
        with(r#""componentType":5126"#, r#""componentType":5.126e3"#),
        with(r#""mesh":0"#, r#""mesh":9,"mesh":0,"camera":-1,"children":null,"extensions":null"#),
        with(r#""version":"2.0""#, r#""version":"2""#),
        with(r#""mesh":0"#, r#""mesh":0,"extras":"notes""#),
        with(",", ",\r\n\t"),
        [clean.as_bytes(), b"\0\0\0"].concat(),
        latin_1,
    ] {
        let scene = load_bytes(&file.glb_with(&json)).unwrap();
        assert_eq!((&scene.meshes, &scene.instances), (&expected.meshes, &expected.instances));
        assert!(scene.notes.is_empty());
    }
}

#[test]
fn padding_outside_the_last_chunk_is_passed_over() {
    let mut glb = File::triangle().glb();
    glb.extend([0; 3]);
    let length = (glb.len() as u32).to_le_bytes();
    glb[8..12].copy_from_slice(&length);
    assert_eq!(load_bytes(&glb).unwrap().triangle_count(), 1);
}

#[test]
fn normals_and_coordinates_that_are_no_numbers_become_zero() {
    let mut file = File::triangle();
    file.primitive()["attributes"]["NORMAL"] = file.floats(&[[f32::NAN; 3]; 3]).into();
    file.primitive()["attributes"]["TEXCOORD_0"] = file.floats(&[[f32::INFINITY, 1.0]; 3]).into();
    let mesh = &file.load().unwrap().meshes[0];
    assert_eq!((mesh.normals[0], mesh.uvs[0]), ([0.0; 3], [0.0, 1.0]));
}

#[test]
fn keys_that_repeat_or_step_back_still_play() {
    let mut file = File::triangle();
    file.animate(0, "translation", &[0.0, 1.0, 2.0, 5.0, 7.0].map(|y| [0.0, y, 0.0]));
    file.json["animations"][0]["samplers"][0]["input"] =
        file.floats(&[[0.0], [1.0], [1.0], [0.999], [2.0]]).into();
    let mut scene = file.load().unwrap();
    for (time_s, y) in [(0.5, 0.5), (1.0, 5.0), (1.5, 6.0)] {
        scene.set_time(time_s);
        assert_near(vertex(&scene, 0, 0), [1.0, y, 0.0]);
    }
}

#[test]
fn a_camera_that_cannot_be_used_gives_way_to_the_next() {
    let mut file = File::triangle();
    file.json["scenes"][0]["nodes"] = json!([0, 1]);
    file.json["nodes"] = json!([{"camera": 0}, {"camera": 1, "translation": [0, 0, 5]}]);
    file.json["cameras"] =
        [0, 1].map(|near| json!({"perspective": {"yfov": 1, "znear": near}})).to_vec().into();
    let scene = file.load().unwrap();
    assert_near(scene.camera.position, [0.0, 0.0, 5.0]);
    assert!(scene.notes[0].starts_with("ignored cameras[0], which needs"));
}

#[test]
fn primitives_keep_only_the_shared_vertices_that_they_use() {
    let mut file = File::triangle();
    let positions: Vec<_> = (0..200).map(|index| [index as f32, 0.0, 0.0]).collect();
    let positions = file.floats(&positions);
    let sparse = json!({
        "count": 2,
        "indices": {"bufferView": file.view(&[6, 7]), "componentType": 5121},
        "values": {"bufferView": 0},
    });
    file.json["accessors"][positions]["sparse"] = sparse;
    let indices = file.bytes(&[[199], [7], [50]]);
    *file.primitive() = json!({"attributes": {"POSITION": positions}, "indices": indices});
    let mesh = &file.load().unwrap().meshes[0];
    assert_eq!(mesh.positions, [[0.0, 1.0, 0.0], [50.0, 0.0, 0.0], [199.0, 0.0, 0.0]]);
    assert_eq!(mesh.indices, [2, 0, 1]);
}

#[test]
fn one_shape_in_two_materials_is_one_mesh() {
    let mut file = File::triangle();
    file.json["materials"] = json!([{}, {"doubleSided": true}]);
    file.json["meshes"][0]["primitives"] = (0..2)
        .map(|material| json!({"attributes": {"POSITION": 0}, "material": material}))
        .collect();
    let scene = file.load().unwrap();
    assert_eq!(scene.meshes.len(), 1);
    let sides = scene.instances.iter().map(|it| scene.materials[it.material].double_sided);
    assert_eq!(sides.collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_jpeg_is_known_by_its_bytes_and_not_by_its_type() {
    let picture = image::RgbImage::from_pixel(8, 8, [200, 100, 50].into());
    let mut file = File::textured_triangle(&encoded(&picture, ImageFormat::Jpeg));
    file.json["images"][0]["mimeType"] = json!("image/png");
    let image: &Image = &file.load().unwrap().images[0];
    let error = image[(3, 3)].0.iter().zip([200, 100, 50, 255]).map(|(a, b)| a.abs_diff(b)).max();
    assert!(error <= Some(2), "{:?}", image[(3, 3)]);
}

#[test]
fn other_material_models_keep_their_colour_and_glass_passes_light() {
    let material = |stored: Value| -> Material {
        let mut file = File::textured_triangle(&png([9; 4]));
        file.json["materials"][0] = stored;
        file.load().unwrap().materials[0]
    };
    let glossy = material(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": {
        "diffuseFactor": [1, 0, 0, 0.5], "diffuseTexture": {"index": 0}, "glossinessFactor": 0.75,
    }}}));
    assert_eq!(glossy.base_color, Vec4::new(1.0, 0.0, 0.0, 0.5));
    assert_eq!((glossy.metallic, glossy.roughness), (0.0, 0.25));
    assert!(glossy.base_color_texture.is_some());

    let unlit = material(json!({"extensions": {"KHR_materials_unlit": {}}}));
    assert_eq!((unlit.metallic, unlit.emissive), (0.0, Vec3::ZERO));

    let glass = material(json!({
        "pbrMetallicRoughness": {"metallicFactor": 0, "baseColorFactor": [1, 1, 1, 1.0001]},
        "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}},
    }));
    assert!(glass.alpha_mode == AlphaMode::Blend && (glass.base_color.w - 0.1).abs() < 1e-6);
}
