//! Writes small glTF files for the tests.

use std::io::Cursor;

use glam::{DVec3, Vec3};
use image::{DynamicImage, ImageFormat};
use serde_json::{Value, json};
use umbrage_scene::{Error, Image, LoadOptions, Scene};

#[derive(Clone)]
pub struct File {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl File {
    /// One node that shows the triangle between the tips of the axes; accessor 0 has its corners.
    pub fn triangle() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "buffers": [{}],
        });
        let mut file = Self { json, binary: Vec::new() };
        file.floats(&Vec3::AXES.map(|axis| axis.to_array()));
        file
    }

    /// The triangle, with a file's bytes as its base colour texture.
    pub fn textured_triangle(image: &[u8]) -> Self {
        let mut file = Self::triangle();
        file.primitive()["material"] = json!(0);
        file.json["images"] = json!([{"bufferView": file.view(image)}]);
        file.json["textures"] = json!([{"source": 0}]);
        file.json["materials"] =
            json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
        file
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Appends to one of the top-level arrays and returns the index.
    pub fn push(&mut self, array: &str, item: Value) -> usize {
        let root = self.json.as_object_mut().unwrap();
        let items = root.entry(array).or_insert(json!([])).as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        self.push("bufferViews", view)
    }

    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let bytes: Vec<u8> = elements.as_flattened().iter().flat_map(|x| x.to_le_bytes()).collect();
        self.accessor(&bytes, 5126, N, elements.len())
    }

    pub fn bytes<const N: usize>(&mut self, elements: &[[u8; N]]) -> usize {
        self.accessor(elements.as_flattened(), 5121, N, elements.len())
    }

    fn accessor(&mut self, bytes: &[u8], component: u32, width: usize, count: usize) -> usize {
        let kind = match width {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{width}"),
        };
        let view = self.view(bytes);
        let accessor =
            json!({"bufferView": view, "componentType": component, "count": count, "type": kind});
        self.push("accessors", accessor)
    }

    /// Adds a clip of one channel, with keys at 0 and 2 seconds.
    pub fn animate<const N: usize>(&mut self, node: usize, path: &str, outputs: &[[f32; N]]) {
        let sampler =
            json!({"input": self.floats(&[[0.0], [2.0]]), "output": self.floats(outputs)});
        let channel = json!({"sampler": 0, "target": {"node": node, "path": path}});
        self.push("animations", json!({"samplers": [sampler], "channels": [channel]}));
    }

    pub fn glb(&self) -> Vec<u8> {
        self.glb_with(self.json.to_string().as_bytes())
    }

    /// The file, with this text in place of its JSON.
    pub fn glb_with(&self, json: &[u8]) -> Vec<u8> {
        let length = |bytes: usize| (bytes as u32).to_le_bytes();
        let chunk = |kind: &[u8], data: &[u8]| [&length(data.len()), kind, data].concat();
        let json = chunk(b"JSON", json);
        let binary = chunk(b"BIN\0", &self.binary);
        [b"glTF\x02\0\0\0", &length(12 + json.len() + binary.len())[..], &json, &binary].concat()
    }

    pub fn load(&self) -> Result<Scene, Error> {
        load_bytes(&self.glb())
    }

    pub fn load_with(&self, options: &LoadOptions) -> Result<Scene, Error> {
        load_bytes_with(&self.glb(), options)
    }
}

pub fn load_bytes(bytes: &[u8]) -> Result<Scene, Error> {
    load_bytes_with(bytes, &LoadOptions::default())
}

pub fn load_bytes_with(bytes: &[u8], options: &LoadOptions) -> Result<Scene, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.glb");
    std::fs::write(&path, bytes).unwrap();
    umbrage_scene::load_with(path, options)
}

/// Does some work, and tells the most memory that it held at once.
pub fn peak_bytes<T: Send>(work: impl FnOnce() -> T + Send) -> (T, u64) {
    thread_local! {
        // Allocations are counted for one thread, so the work must not spread to others.
        static POOL: rayon::ThreadPool =
            rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    }
    let mut result = None;
    let measure = || allocation_counter::measure(|| result = Some(work()));
    let bytes = POOL.with(|pool| pool.install(measure)).bytes_max;
    (result.unwrap(), bytes)
}

pub fn encoded(image: &(impl Clone + Into<DynamicImage>), format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.clone().into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// A PNG of one texel.
pub fn png(texel: [u8; 4]) -> Vec<u8> {
    encoded(&Image::from_pixel(1, 1, texel.into()), ImageFormat::Png)
}

/// Where a vertex of an instance now is in the world.
pub fn vertex(scene: &Scene, instance: usize, vertex: usize) -> DVec3 {
    let instance = &scene.instances[instance];
    let position = scene.meshes[instance.mesh].posed_positions(scene.pose_of(instance))[vertex];
    instance.world_from_local.transform_point3(Vec3::from(position).as_dvec3())
}

#[track_caller]
pub fn assert_near(found: DVec3, expected: [f64; 3]) {
    assert!(found.abs_diff_eq(expected.into(), 1e-5), "{found} is not {expected:?}");
}

#[track_caller]
pub fn assert_says(error: Error, words: &str) {
    assert!(error.to_string().contains(words), "`{error}` lacks `{words}`");
}
