//! Compressed geometry and images load as their plain forms do.

use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, MeshEncoder, PointAttribute,
};
use glam::{DQuat, Vec3};
use image::ImageFormat;
use serde_json::{Value, json};
use umbrage_scene::{Image, Mesh};

use crate::file::{File, assert_near, assert_says, encoded, vertex};

/// Vertices along each side of [`hill`].
const SIDE: u32 = 7;

/// A bumpy sheet whose colours follow from its positions, so that they can be checked in any order.
fn hill() -> (Vec<[f32; 3]>, Vec<[u8; 4]>, Vec<u32>) {
    let cells = || (0..SIDE * SIDE).map(|index| (index % SIDE, index / SIDE));
    let positions = cells().map(|(x, z)| [x as f32, ((x * z) as f32).sin(), z as f32]).collect();
    let colors = cells().map(|(x, z)| [40 * x as u8, 40 * z as u8, 0, 255]).collect();
    let quads = cells().filter(|&(x, z)| x.max(z) < SIDE - 1).map(|(x, z)| z * SIDE + x);
    let indices = quads.flat_map(|at| [0, SIDE, 1, 1, SIDE, SIDE + 1].map(|step| at + step));
    (positions, colors, indices.collect())
}

/// The same triangles, wound the same way, in any order and from any corner.
#[track_caller]
fn assert_is_hill(mesh: &Mesh, tolerance: f32) {
    let (positions, colors, indices) = hill();
    let original = |&vertex: &u32| {
        let position = Vec3::from(mesh.positions[vertex as usize]);
        let index = position.z.round() as usize * SIDE as usize + position.x.round() as usize;
        assert!(position.abs_diff_eq(positions[index].into(), tolerance), "{position}");
        assert_eq!(
            mesh.colors[vertex as usize].map(|it| (it * 255.0).round() as u8),
            colors[index]
        );
        index as u32
    };
    let sorted = |indices: Vec<u32>| {
        let mut triangles = indices.as_chunks::<3>().0.to_vec();
        for corners in &mut triangles {
            let lowest = (0..3).min_by_key(|&corner| corners[corner]).unwrap();
            corners.rotate_left(lowest);
        }
        triangles.sort_unstable();
        triangles
    };
    assert_eq!(sorted(mesh.indices.iter().map(original).collect()), sorted(indices));
}

fn require(file: &mut File, extension: &str) {
    file.push("extensionsUsed", extension.into());
    file.push("extensionsRequired", extension.into());
}

/// The accessors of [`hill`], with no data yet: positions, colours and indices.
fn hill_accessors() -> File {
    let (positions, _, indices) = hill();
    let mut file = File::triangle();
    file.json["accessors"] = json!([
        {"componentType": 5126, "type": "VEC3", "count": positions.len()},
        {"componentType": 5121, "type": "VEC4", "count": positions.len(), "normalized": true},
        {"componentType": 5123, "type": "SCALAR", "count": indices.len()},
    ]);
    *file.primitive() = json!({"attributes": {"POSITION": 0, "COLOR_0": 1}, "indices": 2});
    file
}

/// Draco's levels choose among its three ways to code triangles.
pub fn draco(level: i32) -> File {
    let (positions, colors, indices) = hill();
    let mut mesh = draco_core::Mesh::new();
    for (kind, width, format, bytes) in [
        (GeometryAttributeType::Color, 4, DataType::Uint8, colors.as_flattened()),
        (GeometryAttributeType::Position, 3, DataType::Float32, bytemuck::cast_slice(&positions)),
    ] {
        let mut attribute = PointAttribute::new();
        attribute.init(kind, width, format, false, positions.len());
        attribute.buffer_mut().write(0, bytes);
        mesh.add_attribute(attribute);
    }
    mesh.set_num_faces(indices.len() / 3);
    mesh.set_faces_from_flat_indices(&indices);
    let (mut encoder, mut options) = (MeshEncoder::new(), EncoderOptions::new());
    options.set_compression_level(level);
    options.set_attribute_quantization(1, 14);
    encoder.set_mesh(mesh);
    let mut stream = EncoderBuffer::new();
    encoder.encode(&options, &mut stream).unwrap();

    let mut file = hill_accessors();
    require(&mut file, "KHR_draco_mesh_compression");
    let extension = json!({"bufferView": file.view(stream.data()), "attributes": {"COLOR_0": 0, "POSITION": 1}});
    file.primitive()["extensions"] = json!({"KHR_draco_mesh_compression": extension});
    file
}

/// Adds a compressed view, whose plain form would be in a buffer that does not exist.
fn meshopt_view(file: &mut File, stream: &[u8], mut extension: Value) -> usize {
    let view = file.view(stream);
    let packed = &mut file.json["bufferViews"][view];
    extension.as_object_mut().unwrap().extend(packed.as_object().unwrap().clone());
    let length = extension["count"].as_u64().unwrap() * extension["byteStride"].as_u64().unwrap();
    *packed = json!({
        "buffer": 1, "byteLength": length, "extensions": {"EXT_meshopt_compression": extension},
    });
    view
}

fn meshopt_attributes<T>(file: &mut File, elements: &[T], filter: &str) -> usize {
    let layout = json!({
        "mode": "ATTRIBUTES", "filter": filter, "count": elements.len(), "byteStride": size_of::<T>(),
    });
    meshopt_view(file, &meshopt::encode_vertex_buffer(elements).unwrap(), layout)
}

pub fn meshopt() -> File {
    let (positions, colors, indices) = hill();
    let mut file = hill_accessors();
    require(&mut file, "EXT_meshopt_compression");
    file.push("buffers", json!({"extensions": {"EXT_meshopt_compression": {"fallback": true}}}));
    // The exponential filter's form: a signed mantissa of 24 bits under an exponent of -12.
    let scaled = |number: f32| (number * 4096.0).round() as i32 & 0xff_ffff | -12 << 24;
    let positions: Vec<_> = positions.iter().map(|position| position.map(scaled)).collect();
    let stream = meshopt::encode_index_buffer(&indices, positions.len()).unwrap();
    let layout = json!({"mode": "TRIANGLES", "count": indices.len(), "byteStride": 2});
    let views = [
        meshopt_attributes(&mut file, &positions, "EXPONENTIAL"),
        meshopt_attributes(&mut file, &colors, "NONE"),
        meshopt_view(&mut file, &stream, layout),
    ];
    for (accessor, view) in views.into_iter().enumerate() {
        file.json["accessors"][accessor]["bufferView"] = view.into();
    }
    file
}

/// Two blocks of 4 × 4 texels, each of one colour, cut to a size that is no multiple of four.
fn two_colors() -> Image {
    Image::from_fn(7, 3, |x, _| if x < 4 { [200, 10, 30, 255] } else { [0, 90, 250, 17] }.into())
}

/// [`two_colors`] as UASTC in a KTX2 file.
fn ktx2() -> Vec<u8> {
    // A block of one colour is a five-bit code for that mode, and then the colour.
    let block =
        |x| (0x17 | u128::from(u32::from_le_bytes(two_colors()[(x, 0)].0)) << 5).to_le_bytes();
    let header = [0, 1, 7, 3, 0, 0, 1, 1, 0];
    let index = [104, 44, 148, 8, 0, 0, 0, 0];
    let level = [156, 0, 32, 0, 32, 0];
    // UASTC, sRGB, blocks of 4 × 4 texels and 16 bytes, and one sample of RGBA.
    let format = [44, 0, 40 << 16 | 2, 0x02_01_a6, 0x0303, 16, 0, 0x037f_0000, 0, 0, u32::MAX];
    let key_and_value = [3, u32::from_le_bytes(*b"k\0v\0")];
    let words = [&header[..], &index, &level, &format, &key_and_value].concat();
    [b"\xABKTX 20\xBB\r\n\x1A\n", bytemuck::cast_slice(&words), &block(0), &block(4)].concat()
}

/// A triangle whose texture is in an extension, over a fallback that is missing.
fn textured(extension: &str, bytes: &[u8]) -> File {
    let mut file = File::textured_triangle(bytes);
    require(&mut file, extension);
    file.push("images", json!({"uri": "fallback.png"}));
    file.json["textures"][0] = json!({"source": 1, "extensions": {extension: {"source": 0}}});
    file
}

pub fn basisu() -> File {
    textured("KHR_texture_basisu", &ktx2())
}

pub fn webp() -> File {
    textured("EXT_texture_webp", &encoded(&two_colors(), ImageFormat::WebP))
}

#[test]
fn draco_gives_back_the_mesh_within_its_quantization() {
    for level in [0, 5, 10] {
        let scene = draco(level).load().unwrap();
        assert_is_hill(&scene.meshes[0], 6.0 / 16384.0);
        assert!(scene.notes.is_empty());
    }
}

#[test]
fn draco_outranks_the_counts_of_its_accessors_and_mixes_with_plain_attributes() {
    let mut file = draco(7);
    file.json["accessors"][0]["count"] = json!(3);
    file.primitive()["mode"] = json!(5);
    let normals = [[0.0, 1.0, 0.0]; (SIDE * SIDE) as usize];
    file.primitive()["attributes"]["NORMAL"] = file.floats(&normals).into();
    let scene = file.load().unwrap();
    assert_is_hill(&scene.meshes[0], 6.0 / 16384.0);
    assert_eq!(scene.meshes[0].normals, normals);
}

#[test]
fn meshopt_gives_back_the_mesh_under_both_of_its_names() {
    let mut file = meshopt();
    assert_is_hill(&file.load().unwrap().meshes[0], 0.5 / 4096.0);
    file.json = file.json.to_string().replace("EXT_meshopt", "KHR_meshopt").parse().unwrap();
    assert_is_hill(&file.load().unwrap().meshes[0], 0.5 / 4096.0);
}

#[test]
fn meshopt_s_filters_and_index_sequences_follow_its_specification() {
    let mut file = File::triangle();
    let mut normalized = |view: fn(&mut File) -> usize, component: u32, kind: &str, count: u32| {
        let view = view(&mut file);
        file.push(
            "accessors",
            json!({"bufferView": view, "componentType": component, "type": kind, "count": count, "normalized": true}),
        )
    };
    // The middle of the octahedron's map is +Z, the middle of an edge is an axis, a corner is -Z.
    let normals = normalized(
        |file| {
            let map = [[0_i8, 0, 127, 0], [127, 0, 127, 0], [127, 127, 127, 0]];
            let view = meshopt_attributes(file, &map, "OCTAHEDRAL");
            file.json["bufferViews"][view]["byteStride"] = json!(4);
            view
        },
        5120,
        "VEC3",
        3,
    );
    // W is left out, and the other three are stored times the root of two: a quarter turn about Z.
    let turn =
        |file: &mut File| meshopt_attributes(file, &[[0_i16, 0, 32767, 32767]], "QUATERNION");
    let rotations = normalized(turn, 5122, "VEC4", 1);
    // A header, then the steps +2, -2 and +1 as zigzag numbers over a bit that picks their baseline.
    let layout = json!({"mode": "INDICES", "count": 3, "byteStride": 4});
    let view = meshopt_view(&mut file, &[0xd1, 4 << 1, 3 << 1, 2 << 1, 0, 0, 0, 0], layout);
    let indices = json!({"bufferView": view, "componentType": 5125, "type": "SCALAR", "count": 3});
    file.primitive()["indices"] = file.push("accessors", indices).into();
    file.primitive()["attributes"]["NORMAL"] = normals.into();
    file.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"ROTATION": rotations}}});

    let scene = file.load().unwrap();
    assert_eq!(scene.meshes[0].indices, [2, 0, 1]);
    assert_eq!(scene.meshes[0].normals, [[0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.0, 0.0, -1.0]]);
    let turned = DQuat::from_rotation_z(std::f64::consts::FRAC_PI_2) * glam::DVec3::X;
    assert_near(vertex(&scene, 0, 0), turned.into());
}

#[test]
fn webp_and_ktx2_keep_every_texel_and_its_alpha() {
    for file in [webp(), basisu()] {
        assert_eq!(file.load().unwrap().images, [two_colors()]);
    }
}

#[test]
fn damaged_streams_are_named() {
    for (mut file, words) in [
        (draco(7), "KHR_draco_mesh_compression: cannot be decoded"),
        (meshopt(), "bufferViews[1]: its meshopt data is damaged"),
        (basisu(), "images[0]: cannot be decoded"),
        (webp(), "images[0]: cannot be decoded"),
    ] {
        let start = file.json["bufferViews"][1]["byteOffset"].as_u64().unwrap_or(36) as usize;
        file.binary[start..][..24].fill(0xee);
        assert_says(file.load().unwrap_err(), words);
    }
    let mut file = meshopt();
    file.json["bufferViews"][1]["extensions"]["EXT_meshopt_compression"]["byteStride"] = json!(6);
    assert_says(file.load().unwrap_err(), "49 elements of 6 bytes do not suit");
}

#[test]
fn no_byte_of_a_ktx2_file_s_tables_can_cause_a_panic() {
    let original = ktx2();
    let mut refused = 0;
    for at in 0..original.len() {
        for byte in [0, 0xff, original[at].wrapping_sub(1), original[at].wrapping_add(1)] {
            let mut bytes = original.clone();
            bytes[at] = byte;
            refused += usize::from(File::textured_triangle(&bytes).load().is_err());
        }
    }
    assert!((100..3 * original.len()).contains(&refused), "{refused}");
}
