//! The parts of glTF's JSON that scenes are made from.
//!
//! The `gltf` crate is not used: it rounds transforms to `f32`, refuses files with harmless
//! mistakes, and panics on some harmful ones. Here an index is checked where it is followed.

#![cfg_attr(not(feature = "decoders"), allow(dead_code))]

use std::collections::BTreeMap;

use serde::{Deserialize, de::IgnoredAny};
use serde_json::Value;

use crate::animation::Interpolation;

/// Declares JSON objects, whose keys are all in camel case. A field with `=` may be left out.
macro_rules! objects {
    ($($name:ident {
        $($(#[$meta:meta])* $field:ident: $type:ty $(= $default:literal)?),* $(,)?
    })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(rename_all = "camelCase", expecting = "an object")]
        pub(super) struct $name {
            $($(#[$meta])* $(#[serde(default = $default)])? pub $field: $type),*
        }
    )*};
}

fn empty<T: Default>() -> T {
    T::default()
}

/// Accessor indices by attribute name.
pub(super) type Attributes = BTreeMap<String, usize>;

objects! {
    Root {
        asset: Asset,
        extensions_used: Vec<String> = "empty",
        extensions_required: Vec<String> = "empty",
        extensions: RootExtensions = "empty",
        scene: Option<usize>,
        scenes: Vec<Scene> = "empty",
        nodes: Vec<Node> = "empty",
        cameras: Vec<Camera> = "empty",
        meshes: Vec<Mesh> = "empty",
        skins: Vec<Skin> = "empty",
        animations: Vec<Animation> = "empty",
        materials: Vec<Material> = "empty",
        textures: Vec<Texture> = "empty",
        samplers: Vec<Sampler> = "empty",
        images: Vec<Image> = "empty",
        accessors: Vec<Accessor> = "empty",
        buffer_views: Vec<BufferView> = "empty",
        buffers: Vec<Buffer> = "empty",
    }
    Asset { generator: Option<String> }
    RootExtensions {
        #[serde(rename = "KHR_lights_punctual")]
        punctual: Lights = "empty",
    }
    Scene { name: String = "empty", nodes: Vec<usize> = "empty" }

    Node {
        name: String = "empty",
        children: Vec<usize> = "empty",
        matrix: Option<[f64; 16]>,
        translation: [f64; 3] = "empty",
        rotation: [f64; 4] = "empty",
        scale: Option<[f64; 3]>,
        weights: Option<Vec<f32>>,
        mesh: Option<usize>,
        skin: Option<usize>,
        camera: Option<usize>,
        extensions: NodeExtensions = "empty",
        extras: Value = "empty",
    }
    NodeExtensions {
        #[serde(rename = "KHR_lights_punctual")]
        punctual: Option<NodeLight>,
        #[serde(rename = "EXT_mesh_gpu_instancing")]
        instancing: Option<Instancing>,
        #[serde(rename = "KHR_node_visibility")]
        visibility: Visibility = "empty",
    }
    Visibility { visible: Option<bool> }
    NodeLight { light: usize }
    Instancing { attributes: Attributes }

    Lights { lights: Vec<Light> = "empty" }
    Light {
        r#type: String,
        color: Option<[f32; 3]>,
        intensity: Option<f32>,
        range: Option<f64>,
        spot: Spot = "empty",
        extras: Value = "empty",
    }
    Spot { inner_cone_angle: f64 = "empty", outer_cone_angle: Option<f64> }

    Camera {
        name: String = "empty",
        perspective: Option<Perspective>,
        orthographic: Option<Orthographic>,
    }
    Perspective { yfov: f64 = "empty", znear: f64 = "empty", zfar: Option<f64> }
    Orthographic { ymag: f64 = "empty", znear: f64 = "empty", zfar: f64 = "empty" }

    Mesh {
        primitives: Vec<Primitive> = "empty",
        weights: Vec<f32> = "empty",
        extras: Value = "empty",
    }
    Primitive {
        attributes: Attributes,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<Attributes> = "empty",
        extensions: PrimitiveExtensions = "empty",
    }
    PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")]
        draco: Option<Draco>,
    }
    Draco { buffer_view: usize, attributes: Attributes }
    Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }

    Animation {
        name: String = "empty",
        channels: Vec<Channel> = "empty",
        samplers: Vec<Keys> = "empty",
    }
    Channel { sampler: usize, target: Target }
    Target { node: Option<usize>, path: String }
    Keys { input: usize, output: usize, interpolation: Interpolation = "empty" }

    Material {
        pbr_metallic_roughness: Pbr = "empty",
        emissive_factor: [f32; 3] = "empty",
        emissive_texture: Option<TextureUse>,
        alpha_mode: AlphaMode = "empty",
        alpha_cutoff: Option<f32>,
        double_sided: bool = "empty",
        extensions: MaterialExtensions = "empty",
    }
    Pbr {
        base_color_factor: Option<[f32; 4]>,
        base_color_texture: Option<TextureUse>,
        metallic_factor: Option<f32>,
        roughness_factor: Option<f32>,
        metallic_roughness_texture: Option<TextureUse>,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_emissive_strength")]
        emissive: Emissive = "empty",
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
        glossy: Option<Glossy>,
        #[serde(rename = "KHR_materials_transmission")]
        glass: Glass = "empty",
        #[serde(rename = "KHR_materials_unlit")]
        unlit: Option<IgnoredAny>,
    }
    Glossy {
        diffuse_factor: Option<[f32; 4]>,
        diffuse_texture: Option<TextureUse>,
        glossiness_factor: Option<f32>,
        specular_glossiness_texture: Option<TextureUse>,
    }
    Glass { transmission_factor: f32 = "empty", transmission_texture: Option<TextureUse> }
    Emissive { emissive_strength: Option<f32> }
    TextureUse {
        index: usize,
        tex_coord: u32 = "empty",
        extensions: TextureUseExtensions = "empty",
    }
    TextureUseExtensions {
        #[serde(rename = "KHR_texture_transform")]
        transform: TextureTransform = "empty",
    }
    TextureTransform {
        offset: [f32; 2] = "empty",
        rotation: f32 = "empty",
        scale: Option<[f32; 2]>,
        tex_coord: Option<u32>,
    }
    Texture {
        source: Option<usize>,
        sampler: Option<usize>,
        extensions: TextureExtensions = "empty",
    }
    TextureExtensions {
        #[serde(rename = "KHR_texture_basisu")]
        basisu: TextureSource = "empty",
        #[serde(rename = "EXT_texture_webp")]
        webp: TextureSource = "empty",
    }
    TextureSource { source: Option<usize> }
    Sampler { mag_filter: Option<u32>, wrap_s: Option<u32>, wrap_t: Option<u32> }
    Image { uri: Option<String>, buffer_view: Option<usize> }

    Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize = "empty",
        component_type: u32,
        normalized: bool = "empty",
        count: usize,
        r#type: String,
        sparse: Option<Sparse>,
    }
    Sparse { count: usize, indices: SparseIndices, values: SparseValues }
    SparseIndices { buffer_view: usize, byte_offset: usize = "empty", component_type: u32 }
    SparseValues { buffer_view: usize, byte_offset: usize = "empty" }
    BufferView {
        buffer: usize,
        byte_offset: usize = "empty",
        byte_length: usize,
        byte_stride: Option<usize>,
        extensions: BufferViewExtensions = "empty",
    }
    BufferViewExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
        meshopt: Option<Meshopt>,
    }
    Meshopt {
        buffer: usize,
        byte_offset: usize = "empty",
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: MeshoptMode,
        filter: MeshoptFilter = "empty",
    }
    Buffer { uri: Option<String> }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum AlphaMode {
    #[default]
    Opaque,
    Mask,
    Blend,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum MeshoptMode {
    #[default]
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum MeshoptFilter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}
