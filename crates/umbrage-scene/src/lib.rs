//! Scenes for the Umbrage tools: a plain data model that a renderer and a ray tracer both read,
//! filled from a glTF file or from a built-in generator. Nothing here touches a GPU.
//!
//! The conventions are glTF's: right-handed, Y up, counter-clockwise front faces, and cameras and
//! lights that face along their own −Z. World space is `f64`; everything local to a mesh is `f32`.
//!
//! ```
//! use umbrage_scene::Motion;
//!
//! let mut scene = umbrage_scene::load("grid-moving")?;
//! scene.set_motion(Motion::Walk);
//! for frame in 0..3 {
//!     scene.set_time(f64::from(frame) / 60.0);
//!     for &index in scene.moving_instances() {
//!         let world_from_local = scene.instances[index].world_from_local;
//!         // Hand the new transform to the renderer.
//! #       assert!(world_from_local.is_finite());
//!     }
//! }
//! # Ok::<(), umbrage_scene::Error>(())
//! ```

mod animation;
mod bounds;
mod builtin;
mod camera;
mod contents;
mod error;
mod gltf;
mod light;
mod material;
mod mesh;
mod options;
mod scene;
mod staging;

use std::path::Path;

pub use animation::Motion;
pub use bounds::Bounds;
pub use builtin::builtin_names;
pub use camera::{Camera, Projection, Ray};
pub use contents::{Choice, Contents, numbered_list};
pub use error::Error;
pub use light::{Light, LightKind, SUN_DIAMETER_RAD};
pub use material::{AlphaMode, Filter, Image, Material, Texture, Wrap};
pub use mesh::{Influences, Mesh, MorphTarget, Pose};
pub use options::{Limits, LoadOptions};
pub use scene::{Appearance, Instance, Scene};

/// Builds the built-in scene of that name, or else reads the `.gltf` or `.glb` file at that path.
///
/// The scene is posed at time zero. It always has a camera and at least one light: a file without
/// them is framed and given a sun. Every index in it is in range and every position is finite.
pub fn load(name_or_path: impl AsRef<Path>) -> Result<Scene, Error> {
    load_with(name_or_path, &LoadOptions::default())
}

/// [`load`], with a choice among a file's scenes, cameras and clips, and with other limits.
pub fn load_with(name_or_path: impl AsRef<Path>, options: &LoadOptions) -> Result<Scene, Error> {
    let path = name_or_path.as_ref();
    if let Some(scene) = path.to_str().and_then(builtin::build) {
        let LoadOptions { scene: part, camera, clip, .. } = options;
        for (kind, wanted) in [("scene", part), ("camera", camera), ("clip", clip)] {
            options::choose(kind, wanted, [])?;
        }
        return Ok(scene);
    }
    let is_bare_name = path.extension().is_none() && path.components().count() <= 1;
    if is_bare_name && !path.is_file() {
        return Err(Error::UnknownScene { name: path.display().to_string() });
    }
    gltf::load(path, options)
}
