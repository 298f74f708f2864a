//! The size of buffers that a scene needs.

use umbrage_scene::{AlphaMode, Scene};

/// What is sure to fit in bindings of the default size.
const SMALL_SCENE_TRIANGLES: usize = 1_000_000;
const SMALL_SCENE_CUTOUT_TEXELS: usize = 32 << 20;
const SMALL_SCENE_INSTANCES: usize = 1 << 20;
/// Shaders count bytes in 32 bits, which some drivers take as signed.
const MAX_BUFFER_BYTES: u64 = 2047 << 20;

/// How large a device's buffers may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Room {
    /// WebGPU's default limits, which every host has.
    Default,
    /// As large as the adapter allows.
    Adapter,
}

impl Room {
    /// The default, unless the scene's casters might not fit in it.
    pub fn for_scene(scene: &Scene) -> Self {
        let posed = scene.instances.iter().filter(|it| it.pose.is_some()).map(|it| it.mesh);
        let meshes = posed.chain(0..scene.meshes.len());
        let triangles: usize = meshes.map(|mesh| scene.meshes[mesh].triangle_count()).sum();
        let texels: usize = (scene.materials.iter())
            .filter(|material| material.alpha_mode != AlphaMode::Opaque)
            .filter_map(|material| {
                Some(scene.images[material.base_color_texture?.image].pixels().len())
            })
            .sum();
        let is_small = triangles <= SMALL_SCENE_TRIANGLES
            && texels <= SMALL_SCENE_CUTOUT_TEXELS
            && scene.instances.len() <= SMALL_SCENE_INSTANCES;
        if is_small { Self::Default } else { Self::Adapter }
    }

    pub(super) fn limits(self, adapter: &wgpu::Adapter) -> wgpu::Limits {
        let (mut limits, most) = (wgpu::Limits::defaults(), adapter.limits());
        if self == Self::Adapter {
            limits.max_buffer_size = most.max_buffer_size.min(MAX_BUFFER_BYTES);
            limits.max_storage_buffer_binding_size =
                most.max_storage_buffer_binding_size.min(MAX_BUFFER_BYTES);
        }
        limits
    }
}
