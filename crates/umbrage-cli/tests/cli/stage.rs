//! A glTF file whose shadow is known: a square roof over a floor, seen from above.

use image::GrayImage;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Shows 8 by 8 units of `stage.glb`, with the shadow of its roof two units along +X.
pub const ARGUMENTS: &str = "stage.glb --size 64x64 --sun 1,-1,0";
/// The roof is two units wide, which is 16 pixels.
pub const SHADOW_PIXELS: usize = 16 * 16;
/// The first row of the shadow of the roof at rest.
pub const TOP: u32 = 24;
/// Pixels of the floor in the middle of that shadow and in the sun, and one of the roof.
pub const SHADED: (u32, u32) = (48, 32);
pub const SUNLIT: (u32, u32) = (16, 32);
pub const ROOF: (u32, u32) = (32, 32);

/// The parts of the file. Nodes 0 and 1 are the floor and the roof; each has its own mesh and
/// material, and both use the one square.
pub struct Stage {
    pub json: Value,
    pub corners: [[f32; 3]; 4],
    pub indices: [u32; 6],
}

impl Stage {
    pub fn new() -> Self {
        let mesh = |material: u32| json!({"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": material}]});
        let accessor = |offset: u32, component: u32, count: u32, kind: &str| {
            json!({
                "bufferView": 0, "byteOffset": offset, "componentType": component,
                "count": count, "type": kind,
            })
        };
        let matt = json!({"pbrMetallicRoughness": {"metallicFactor": 0}});
        let half = 0.5_f64.sqrt();
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0, 1, 2]}],
            "nodes": [
                {"mesh": 0, "scale": [5, 1, 5]},
                {"mesh": 1, "translation": [0, 2, 0]},
                {"camera": 0, "translation": [0, 10, 0], "rotation": [-half, 0, 0, half]},
            ],
            "cameras": [{
                "type": "orthographic",
                "orthographic": {"xmag": 4, "ymag": 4, "znear": 1, "zfar": 20},
            }],
            "meshes": [mesh(0), mesh(1)],
            "materials": [matt, matt],
            "accessors": [
                accessor(0, 5126, 4, "VEC3"),
                accessor(48, 5125, 6, "SCALAR"),
                accessor(72, 5126, 2, "SCALAR"),
                accessor(80, 5126, 2, "VEC3"),
            ],
            "bufferViews": [{"buffer": 0, "byteLength": 104}],
            "buffers": [{"byteLength": 104}],
        });
        let corners = [[-1.0, 0.0, -1.0], [-1.0, 0.0, 1.0], [1.0, 0.0, 1.0], [1.0, 0.0, -1.0]];
        Self { json, corners, indices: [0, 1, 2, 0, 2, 3] }
    }

    /// Appends to one of the file's lists, and returns the index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let items = self.json[list].as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    /// The roof slides along +Z at one unit a second.
    pub fn with_sliding_roof(mut self) -> Self {
        self.json["animations"] = json!([{
            "samplers": [{"input": 2, "output": 3}],
            "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}],
        }]);
        self
    }

    pub fn with_alpha(mut self, material: usize, mode: &str, alpha: f32) -> Self {
        let material = &mut self.json["materials"][material];
        material["alphaMode"] = json!(mode);
        material["pbrMetallicRoughness"]["baseColorFactor"] = json!([1, 1, 1, alpha]);
        self
    }

    pub fn glb(&self) -> Vec<u8> {
        let (key_times_s, key_places) = ([0.0_f32, 4.0], [[0.0_f32, 2.0, 0.0], [0.0, 2.0, 4.0]]);
        let binary: [&[u8]; 4] = [
            bytemuck::bytes_of(&self.corners),
            bytemuck::bytes_of(&self.indices),
            bytemuck::bytes_of(&key_times_s),
            bytemuck::bytes_of(&key_places),
        ];
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let length = |bytes: usize| (bytes as u32).to_le_bytes();
        let chunk = |kind: &[u8], data: &[u8]| [&length(data.len()), kind, data].concat();
        let chunks = [chunk(b"JSON", &json), chunk(b"BIN\0", &binary.concat())].concat();
        [b"glTF\x02\0\0\0", &length(12 + chunks.len())[..], &chunks].concat()
    }

    pub fn sandbox(&self) -> Sandbox {
        Sandbox::new().with_file("stage.glb", self.glb())
    }
}

pub fn shadow_pixels(mask: &GrayImage) -> usize {
    mask.iter().filter(|&&value| value < 128).count()
}

/// Asserts that the mask has the roof's shadow, to within a pixel, from that row down.
#[track_caller]
pub fn assert_shadow_from_row(mask: &GrayImage, top: u32) {
    for (x, y, value) in mask.enumerate_pixels() {
        let inset = (x as i32 - 40).min(55 - x as i32).min(y as i32 - top as i32);
        match inset.min(top as i32 + 15 - y as i32) {
            1.. => assert!(value[0] < 128, "({x}, {y}) is lit"),
            ..-1 => assert!(value[0] >= 128, "({x}, {y}) is in shadow"),
            _ => {}
        }
    }
}
