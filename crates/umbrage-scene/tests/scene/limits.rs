//! Past a limit a file is refused before the work is done, and no file reaches the network.

use serde_json::{Value, json};
use umbrage_scene::{Limits, LoadOptions};

use crate::file::{File, assert_says, peak_bytes, png};

/// An accessor of zeros, which takes no room in the file.
fn zeros(file: &mut File, count: u64) -> Value {
    file.push("accessors", json!({"type": "VEC3", "componentType": 5126, "count": count})).into()
}

fn repeat(file: &mut File, count: u64) {
    let attributes = json!({"TRANSLATION": zeros(file, count)});
    file.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
}

/// The start of a JPEG, up to its size and its scan.
fn jpeg_header(side: u16) -> Vec<u8> {
    let side = side.to_be_bytes();
    let frame = [&[0xff, 0xc0, 0, 11, 8][..], &side, &side, &[1, 1, 0x11, 0]].concat();
    [&[0xff, 0xd8][..], &frame, &[0xff, 0xda, 0, 8, 1, 1, 0, 0, 63, 0]].concat()
}

#[test]
fn a_small_file_that_asks_for_too_much_is_refused_in_little_memory() {
    type Change = fn(&mut File);
    let changes: [(Change, &str); 6] = [
        (
            |file| file.primitive()["attributes"]["POSITION"] = zeros(file, 150_000_003),
            "50000001 triangles in meshes are over the limit of 50000000",
        ),
        (|file| repeat(file, 4_000_001), "4000001 instances are over the limit of 4000000"),
        (
            |file| {
                file.primitive()["attributes"]["POSITION"] = zeros(file, 150_000);
                repeat(file, 40_001);
            },
            "triangles in instances are over the limit of 2000000000",
        ),
        (
            |file| *file = File::textured_triangle(&jpeg_header(16_385)),
            "images[0]: 16385 texels along a side are over the limit of 16384",
        ),
        (
            |file| {
                *file = File::textured_triangle(&jpeg_header(16_384));
                file.json["images"] = vec![file.json["images"][0].clone(); 8].into();
                for index in 1..8 {
                    file.push("textures", json!({"source": index}));
                    file.push("materials", json!({"emissiveTexture": {"index": index}}));
                    let primitive = json!({"attributes": {"POSITION": 0}, "material": index});
                    file.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(primitive);
                }
            },
            "images[7]: the scene decodes to more than the limit of 8192 MiB",
        ),
        (
            |file| {
                file.animate(0, "translation", &[[0.0; 3]; 2]);
                file.json["animations"][0]["samplers"][0]["output"] = zeros(file, 1 << 40);
            },
            "the limit of 8192 MiB",
        ),
    ];
    for (change, words) in changes {
        let mut file = File::triangle();
        change(&mut file);
        let (result, bytes) = peak_bytes(|| file.load());
        assert_says(result.unwrap_err(), words);
        assert!(bytes < 16 << 20, "{words}: took {bytes} bytes");
    }
}

#[test]
fn depth_files_and_json_are_limited_too() {
    let mut file = File::triangle();
    file.json["nodes"] = json!([{"children": [1]}, {"children": [2]}, {"mesh": 0}]);
    let load = |limits| file.load_with(&LoadOptions { limits, ..LoadOptions::default() });
    let (limits, file_bytes) = (Limits::default(), file.glb().len() as u64);
    assert!(load(Limits { node_depth: 3, file_bytes, ..limits }).is_ok());
    let refusal = |limits| load(limits).unwrap_err();
    assert_says(refusal(Limits { node_depth: 2, ..limits }), "nodes[2]: 3 nested nodes are over");
    assert_says(refusal(Limits { file_bytes: file_bytes - 1, ..limits }), "MiB for a file");
    assert_says(refusal(Limits { decoded_bytes: 4096, ..limits }), "JSON: the scene decodes");
}

#[test]
fn a_uri_of_another_machine_is_refused_and_nothing_connects() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let address = listener.local_addr().unwrap();
    for start in ["http://", "HTTPS://", "file://", "//", r"\\", r"/\", "%2F%2F"] {
        for list in ["buffers", "images"] {
            let mut file = File::textured_triangle(&png([0; 4]));
            file.json[list][0] = json!({"uri": format!("{start}{address}/a")});
            assert_says(file.load().unwrap_err(), "is not a local file");
        }
    }
    assert_eq!(listener.accept().unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
}
