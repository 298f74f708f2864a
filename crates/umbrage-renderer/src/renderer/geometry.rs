//! Vertex and index buffers, with skins and morphs applied on the CPU.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use rayon::prelude::*;
use umbrage_scene::{Bounds, Instance, Mesh, Pose, Scene};

use crate::gpu::Gpu;

/// The part of a vertex that a pose changes.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ShapeVertex {
    position: [f32; 3],
    normal: [f32; 3],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PaintVertex {
    uv: [f32; 2],
    color: [f32; 4],
}

/// The columns of an instance's `relative_from_local`.
pub type Placement = [f32; 12];

/// The three buffers behind `Vertex` in `surface.wgsl`.
pub const VERTEX_LAYOUTS: [wgpu::VertexBufferLayout; 3] = [
    wgpu::VertexBufferLayout {
        array_stride: size_of::<ShapeVertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
    },
    wgpu::VertexBufferLayout {
        array_stride: size_of::<PaintVertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![2 => Float32x2, 3 => Float32x4],
    },
    wgpu::VertexBufferLayout {
        array_stride: size_of::<Placement>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            4 => Float32x3, 5 => Float32x3, 6 => Float32x3, 7 => Float32x3
        ],
    },
];
pub const PLACEMENT_SLOT: u32 = 2;

/// A mesh as stored, or in the pose of one instance.
#[derive(Clone)]
pub struct Shape {
    vertices: wgpu::Buffer,
    paint: wgpu::Buffer,
    indices: wgpu::Buffer,
    pub local_bounds: Bounds,
}

/// The scene's meshes, then one shape for each posed instance.
pub struct Geometry {
    pub shapes: Vec<Shape>,
    /// For each instance, an index into `shapes`.
    pub shape_of_instance: Vec<usize>,
}

impl Geometry {
    pub fn new(gpu: &Gpu, scene: &Scene) -> Self {
        let mut shapes: Vec<_> =
            scene.meshes.par_iter().map(|mesh| Shape::new(gpu, mesh)).collect();
        let shape_of = |instance: &Instance| {
            let Some(pose) = scene.pose_of(instance) else { return instance.mesh };
            let (vertices, local_bounds) = posed(&scene.meshes[instance.mesh], Some(pose));
            let vertices = gpu.buffer_of("posed vertices", &vertices, wgpu::BufferUsages::VERTEX);
            shapes.push(Shape { vertices, local_bounds, ..shapes[instance.mesh].clone() });
            shapes.len() - 1
        };
        let shape_of_instance = scene.instances.iter().map(shape_of).collect();
        Self { shapes, shape_of_instance }
    }

    /// Follows the poses that change with time.
    pub fn deform(&mut self, gpu: &Gpu, scene: &Scene) {
        let deform = |&index: &usize| {
            let (instance, shape) = (&scene.instances[index], self.shape_of_instance[index]);
            let (vertices, bounds) = posed(&scene.meshes[instance.mesh], scene.pose_of(instance));
            gpu.write(&self.shapes[shape].vertices, &vertices);
            (shape, bounds)
        };
        for (shape, bounds) in
            scene.deforming_instances().par_iter().map(deform).collect::<Vec<_>>()
        {
            self.shapes[shape].local_bounds = bounds;
        }
    }

    pub fn world_bounds(&self, scene: &Scene, instance: usize) -> Bounds {
        let shape = &self.shapes[self.shape_of_instance[instance]];
        shape.local_bounds.transformed(&scene.instances[instance].world_from_local)
    }
}

impl Shape {
    fn new(gpu: &Gpu, mesh: &Mesh) -> Self {
        let (vertices, local_bounds) = posed(mesh, None);
        let paint: Vec<_> = (0..vertices.len())
            .map(|index| PaintVertex {
                uv: mesh.uvs.get(index).copied().unwrap_or_default(),
                color: mesh.colors.get(index).copied().unwrap_or([1.0; 4]),
            })
            .collect();
        Self {
            vertices: gpu.buffer_of("vertices", &vertices, wgpu::BufferUsages::VERTEX),
            paint: gpu.buffer_of("vertex paint", &paint, wgpu::BufferUsages::VERTEX),
            indices: gpu.buffer_of("indices", &mesh.indices, wgpu::BufferUsages::INDEX),
            local_bounds,
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, placements: std::ops::Range<u32>) {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_vertex_buffer(1, self.paint.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        let index_count = self.indices.size() / size_of::<u32>() as u64;
        pass.draw_indexed(0..index_count as u32, 0, placements);
    }
}

fn posed(mesh: &Mesh, pose: Option<&Pose>) -> (Vec<ShapeVertex>, Bounds) {
    let (positions, normals) = (mesh.posed_positions(pose), mesh.posed_normals(pose));
    let normals = normals.iter().copied().chain(std::iter::repeat([0.0; 3]));
    let vertex = |(&position, normal)| ShapeVertex { position, normal };
    let bounds = positions.iter().map(|position| Vec3::from(*position).as_dvec3()).collect();
    (positions.iter().zip(normals).map(vertex).collect(), bounds)
}
