//! Bad input gives one error that names the cause and the place.

use serde_json::json;
use umbrage_scene::{Error, load};

use crate::{
    animation::skinned,
    builtin::assert_sound,
    file::{File, assert_says, load_bytes, png},
};

/// A file that uses most of what the loader reads.
pub fn rich() -> File {
    let mut file = skinned();
    file.primitive()["indices"] = file.bytes(&[[0], [1], [2]]).into();
    file.primitive()["material"] = json!(0);
    file.primitive()["mode"] = json!(5);
    file.primitive()["attributes"]["TEXCOORD_0"] = file.floats(&[[2.0; 2]; 3]).into();
    let indices = json!({"bufferView": file.view(&[1]), "componentType": 5121});
    file.json["accessors"][0]["sparse"] =
        json!({"count": 1, "indices": indices, "values": {"bufferView": 0}});
    file.json["bufferViews"][0]["byteStride"] = json!(12);
    file.json["images"] = json!([{"bufferView": file.view(&png([9; 4]))}]);
    file.json["samplers"] = json!([{"wrapS": 33071}]);
    file.json["textures"] = json!([{"source": 0, "sampler": 0}]);
    let transform = json!({"KHR_texture_transform": {"scale": [1, 1], "rotation": 1}});
    let texture = json!({"index": 0, "extensions": transform});
    file.json["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": texture}}]);
    file.json["cameras"] = json!([{"perspective": {"yfov": 1, "znear": 1, "zfar": 2}}]);
    let spot = json!({"type": "spot", "spot": {"outerConeAngle": 1}});
    file.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [spot]}});
    let extensions = json!({
        "KHR_lights_punctual": {"light": 0},
        "EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 0}},
    });
    let extras = json!({"castShadow": 1, "lightRadius": 1});
    file.json["nodes"][2]["children"] = json!([3]);
    file.push(
        "nodes",
        json!({"mesh": 0, "camera": 0, "scale": [1, 2, 3], "extensions": extensions, "extras": extras}),
    );
    file.animate(0, "weights", &[[0.0], [1.0]]);
    file
}

#[test]
fn each_fault_is_named_with_its_place() {
    assert_sound(&rich().load().unwrap());
    for (pointer, value, words) in [
        ("/asset/version", json!("1.0"), "asset.version: glTF 1.0 is not supported"),
        ("/nodes/0/mesh", json!(7), "nodes[0].mesh: index 7 is out of range"),
        ("/nodes/0/mesh", json!("a"), "nodes[0].mesh: invalid type"),
        ("/nodes/2/children", json!([1]), "nodes[1]: its ancestors form a cycle"),
        ("/nodes/2/children", json!([2]), "nodes[2]: it is a child of both 1 and 2"),
        ("/nodes/3/scale/0", json!(1e300), "too large"),
        (
            "/accessors/0/count",
            json!(4),
            "accessors[0]: it ends at byte 48, outside its buffer view",
        ),
        ("/accessors/0/count", json!(u64::MAX), "outside its buffer view"),
        ("/accessors/0/type", json!("VEC2"), "POSITION: accessor 0 has 2 components, not 3"),
        (
            "/accessors/0",
            json!({"type": "VEC3", "componentType": 5126, "count": 1_u64 << 40}),
            "there are 3 values for 1099511627776 vertices",
        ),
        ("/accessors/3/count", json!(2), "WEIGHTS_0: there are 2 values for 3 vertices"),
        ("/bufferViews/0/byteLength", json!(1 << 20), "bufferViews[0]: 1048576 bytes at 0 overrun"),
        ("/buffers/0", json!({"uri": "gone.bin"}), "gone.bin"),
        ("/buffers/0", json!({"uri": "data:;base64,?"}), "buffers[0]: bad base64"),
        ("/buffers/0", json!({"uri": "remote:///a.bin"}), "is not a local file"),
        ("/images/0/bufferView", json!(0), "images[0]: cannot be decoded"),
        ("/skins/0/joints", json!([1]), "nodes[0]: its mesh uses 2 joints, but its skin has 1"),
        ("/images/0", json!({"uri": "lost%20é.png"}), "lost é.png"),
        (
            "/animations/0/samplers/0/output",
            json!(3),
            "samplers[0]: has 3 outputs, but its keys need 2",
        ),
    ] {
        let mut file = rich();
        *file.json.pointer_mut(pointer).unwrap() = value;
        assert_says(file.load().unwrap_err(), words);
    }
}

#[test]
fn a_nan_position_and_a_stray_index_are_refused() {
    let mut file = File::triangle();
    file.primitive()["indices"] = file.bytes(&[[0], [1], [3]]).into();
    assert_says(file.load().unwrap_err(), "primitives[0].indices: index 3 is out of range");
    let mut file = File::triangle();
    file.binary[16..20].copy_from_slice(&f32::NAN.to_le_bytes());
    assert_says(file.load().unwrap_err(), "POSITION: element 1 of accessor 0 is NaN");
}

#[test]
fn an_unknown_extension_is_an_error_only_if_required() {
    let mut file = File::triangle();
    file.json["extensionsUsed"] = json!(["KHR_texture_transform", "ACME_fur"]);
    assert_eq!(file.load().unwrap().notes, ["passed over: extension ACME_fur"]);
    file.json["extensionsRequired"] = json!(["ACME_fur"]);
    let error = file.load().unwrap_err();
    assert!(
        matches!(error, Error::UnsupportedExtension { extension, .. } if extension == "ACME_fur")
    );
}

#[test]
fn what_is_not_a_scene_is_told_apart() {
    assert_says(load("cortyard").unwrap_err(), "one of courtyard, cornell");
    assert_says(load("gone.glb").unwrap_err(), "cannot read gone.glb");
    assert_says(load(tempfile::tempdir().unwrap()).unwrap_err(), "not a regular file");
    assert_says(load_bytes(&png([0; 4])).unwrap_err(), "neither glTF JSON nor a GLB file");
    let glb = File::triangle().glb();
    for length in 4..glb.len() {
        assert_says(load_bytes(&glb[..length]).unwrap_err(), "cut short");
    }
}
