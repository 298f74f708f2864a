//! Why a scene could not be loaded or adjusted.

use std::{io, path::PathBuf};

/// Why a scene could not be loaded or adjusted. Each message is complete without its `source`.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The name is neither a built-in scene nor a file.
    #[error(
        "unknown scene `{name}`: give the path of a .gltf or .glb file, or one of {}",
        crate::builtin_names().collect::<Vec<_>>().join(", ")
    )]
    UnknownScene {
        /// The name as given.
        name: String,
    },
    /// The scene file, or a buffer or image that it names, could not be read.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// The file that could not be read.
        path: PathBuf,
        /// What the system reported.
        cause: io::Error,
    },
    /// The file is damaged, breaks the glTF specification or exceeds a limit.
    #[error("{}: {place}: {problem}", path.display())]
    Invalid {
        /// The scene file.
        path: PathBuf,
        /// Where in the file, such as `meshes[0].primitives[1]`.
        place: String,
        /// What is wrong there.
        problem: String,
    },
    /// The file cannot be shown without an extension that this crate lacks.
    #[error("{}: needs the glTF extension {extension}, which is not supported", path.display())]
    UnsupportedExtension {
        /// The scene file.
        path: PathBuf,
        /// The extension's name.
        extension: String,
    },
    /// The scene, camera or clip that was asked for is not in the file.
    #[error("there is no {kind} `{wanted}`; the choices are: {}", crate::numbered_list(names))]
    NoSuchChoice {
        /// Which of the three it is.
        kind: &'static str,
        /// The name or number as given.
        wanted: String,
        /// The names of those that the file has.
        names: Vec<String>,
    },
    /// A value given for the camera or a light cannot be used.
    #[error("{0}")]
    Setting(&'static str),
}
