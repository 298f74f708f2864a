//! Which parts of a file are loaded, and how large it may be.

use crate::Error;

/// How a file is loaded. Each choice is a name, or a number from 0, as in [`Contents`](crate::Contents).
#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// Default: the file's own choice, or else its first.
    pub scene: Option<String>,
    /// Default: the scene's first.
    pub camera: Option<String>,
    /// The only clip to play. Default: every clip that does not fight an earlier one.
    pub clip: Option<String>,
    /// What the file may not exceed.
    pub limits: Limits,
}

/// A few bytes of a file can ask for any amount of work. Each limit is checked before that work.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The scene file, and each file that it names. Default: 4 GiB.
    pub file_bytes: u64,
    /// Parsed JSON, buffers, vertices, keys, poses and images together. Default: 8 GiB.
    pub decoded_bytes: u64,
    /// The longest chain of nodes. Default: 100,000.
    pub node_depth: u64,
    /// Triangles in all meshes. Default: 50 million.
    pub stored_triangles: u64,
    /// Triangles in all instances. Default: 2,000 million.
    pub placed_triangles: u64,
    /// Default: 4 million.
    pub instances: u64,
    /// An image's width and its height. Default: 16,384.
    pub image_side_texels: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            file_bytes: 4 << 30,
            decoded_bytes: 8 << 30,
            node_depth: 100_000,
            stored_triangles: 50_000_000,
            placed_triangles: 2_000_000_000,
            instances: 4_000_000,
            image_side_texels: 16_384,
        }
    }
}

/// The index of the `kind` of thing that the user wants, if they said. A name wins over a number.
pub(crate) fn choose<'a>(
    kind: &'static str,
    wanted: &Option<String>,
    names: impl IntoIterator<Item = &'a String>,
) -> Result<Option<usize>, Error> {
    let Some(wanted) = wanted else { return Ok(None) };
    let names: Vec<_> = names.into_iter().collect();
    let lowercase = wanted.to_lowercase();
    let index = (names.iter().position(|&name| name == wanted))
        .or_else(|| names.iter().position(|name| name.to_lowercase() == lowercase))
        .or_else(|| wanted.parse().ok().filter(|&index| index < names.len()));
    let error = || {
        let names = names.iter().map(ToString::to_string).collect();
        Error::NoSuchChoice { kind, wanted: wanted.clone(), names }
    };
    index.map(Some).ok_or_else(error)
}
