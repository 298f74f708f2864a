//! Compressed geometry and images.

pub(super) mod draco;
pub(super) mod ktx2;
pub(super) mod meshopt;

pub(super) const EXTENSIONS: [&str; 5] = [
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
];
