//! Frustum culling, and the instanced draws that are left after it.

use std::ops::Range;

use glam::{DMat4, DVec3, DVec4};
use rayon::prelude::*;
use umbrage_scene::{AlphaMode, Appearance, Bounds, Material, Scene};

use super::geometry::{Geometry, PLACEMENT_SLOT, Placement};
use crate::gpu::Gpu;

/// Fewer instances than this are culled faster than threads wake.
const INSTANCES_PER_TASK: usize = 1 << 14;

/// What the instances of one draw have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Batch {
    pub material: usize,
    shape: usize,
    is_mirrored: bool,
    pub is_catcher: bool,
}

pub struct Draw {
    pub batch: Batch,
    placements: Range<u32>,
}

/// What one camera sees.
pub struct Draws {
    /// Opaque surfaces and cutouts.
    pub solid: Vec<Draw>,
    /// Farthest first.
    pub blended: Vec<Draw>,
    /// A world-space box around each blended instance.
    pub blended_bounds: Vec<Bounds>,
    placements: wgpu::Buffer,
    /// In a scene that names no catcher, every surface is one.
    all_catch: bool,
}

impl Batch {
    pub fn culled_face(&self, material: &Material) -> Option<wgpu::Face> {
        let back = if self.is_mirrored { wgpu::Face::Front } else { wgpu::Face::Back };
        (!material.double_sided).then_some(back)
    }
}

impl Draws {
    pub fn new(gpu: &Gpu, scene: &Scene) -> Self {
        let size_bytes = scene.instances.len().max(1) * size_of::<Placement>();
        Self {
            solid: Vec::new(),
            blended: Vec::new(),
            blended_bounds: Vec::new(),
            placements: gpu.buffer("placements", size_bytes, wgpu::BufferUsages::VERTEX),
            all_catch: scene.instances.iter().all(|it| it.appearance != Appearance::Catcher),
        }
    }

    /// Finds the instances in view, and uploads their transforms relative to the scene's camera.
    pub fn cull(
        &mut self,
        gpu: &Gpu,
        scene: &Scene,
        geometry: &Geometry,
        clip_from_relative: DMat4,
    ) {
        let eye = scene.camera.position;
        let frustum = Frustum::new(clip_from_relative, eye);
        let bounds = |index| geometry.world_bounds(scene, index);
        let batched = |index: usize| {
            let (instance, shape) = (&scene.instances[index], geometry.shape_of_instance[index]);
            let is_catcher = self.all_catch || instance.appearance == Appearance::Catcher;
            let (material, is_mirrored) = (instance.material, instance.is_mirrored());
            (Batch { material, shape, is_mirrored, is_catcher }, index)
        };
        let (mut blended, mut solid): (Vec<_>, Vec<_>) = (0..scene.instances.len())
            .into_par_iter()
            .with_min_len(INSTANCES_PER_TASK)
            .filter(|&index| scene.instances[index].appearance != Appearance::Hidden)
            .filter(|&index| frustum.touches(&bounds(index)))
            .map(batched)
            .partition(|(batch, _)| scene.materials[batch.material].alpha_mode == AlphaMode::Blend);
        solid.sort_unstable();
        let depth = |index| (bounds(index).center() - eye).dot(scene.camera.forward());
        blended.sort_by(|a, b| depth(b.1).total_cmp(&depth(a.1)));
        self.blended_bounds = blended.iter().map(|&(_, index)| bounds(index)).collect();

        let mut placements: Vec<Placement> = Vec::with_capacity(solid.len() + blended.len());
        let mut draw = |run: &[(Batch, usize)]| {
            let first = placements.len() as u32;
            placements.extend(run.iter().map(|&(_, index)| {
                let mut relative_from_local = scene.instances[index].world_from_local;
                relative_from_local.translation -= eye;
                relative_from_local.to_cols_array().map(|value| value as f32)
            }));
            Draw { batch: run[0].0, placements: first..placements.len() as u32 }
        };
        self.solid = solid.chunk_by(|a, b| a.0 == b.0).map(&mut draw).collect();
        self.blended = blended.chunk_by(|a, b| a.0 == b.0).map(&mut draw).collect();
        gpu.write(&self.placements, &placements);
    }

    /// Records a draw; its pipeline and bind groups have to be set.
    pub fn record(&self, pass: &mut wgpu::RenderPass, geometry: &Geometry, draw: &Draw) {
        pass.set_vertex_buffer(PLACEMENT_SLOT, self.placements.slice(..));
        geometry.shapes[draw.batch.shape].draw(pass, draw.placements.clone());
    }
}

struct Frustum {
    /// Relative to the eye, and positive inside.
    planes: [DVec4; 6],
    eye: DVec3,
}

impl Frustum {
    fn new(clip_from_relative: DMat4, eye: DVec3) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_relative.row(row));
        Self { planes: [w + x, w - x, w + y, w - y, z, w - z], eye }
    }

    fn touches(&self, bounds: &Bounds) -> bool {
        let (center, half_size) = (bounds.center() - self.eye, (bounds.max - bounds.min) / 2.0);
        let reaches_inside = |plane: &DVec4| {
            plane.dot(center.extend(1.0)) + plane.truncate().abs().dot(half_size) >= 0.0
        };
        self.planes.iter().all(reaches_inside)
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec3;
    use umbrage_scene::Camera;

    use super::*;

    #[test]
    fn boxes_are_culled_only_when_wholly_outside() {
        let eye = DVec3::splat(1e8);
        let frustum = Frustum::new(Camera::default().clip_from_view(1.0), eye);
        let sees = |center: DVec3| {
            frustum.touches(&Bounds { min: eye + center - 1.0, max: eye + center + 1.0 })
        };
        // At a depth of 11, the box's far side, the view is 4.56 wide on each side.
        assert!(sees(dvec3(5.5, 0.0, -10.0)) && !sees(dvec3(5.6, 0.0, -10.0)));
        assert!(sees(DVec3::ZERO) && sees(dvec3(0.0, 0.0, -1e9)) && !sees(dvec3(0.0, 0.0, 2.0)));
    }
}
