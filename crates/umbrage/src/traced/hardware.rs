//! Acceleration structures for ray queries, over the casters that the CPU can place in them.

use std::convert::Infallible;

use glam::{DAffine3, IVec3, Mat4};
use wgpu::{
    AccelerationStructureFlags, AccelerationStructureGeometryFlags,
    AccelerationStructureUpdateMode, BufferUsages,
};

use super::registry::Registry;
use crate::gpu::kernel::{Binding, Resource};
use crate::gpu::layout::Rows;
use crate::gpu::{Serial, buffer};
use crate::scene::Scene;
use crate::scene::outline::{Outline, Triangles};

/// Hardware takes a ray into a caster's space in `f32`. With less volume than this, for the cube of the
/// longest axis, that is too coarse or impossible.
const LEAST_VOLUME: f64 = 1e-5;
/// An instance has 24 bits for its row.
const MAX_ROWS: u32 = 1 << 24;
const POSITION_BYTES: u64 = size_of::<[f32; 3]>() as u64;
const CORNERS_BYTES: u64 = size_of::<[u32; 3]>() as u64;

fn size_of_geometry(triangles: Triangles) -> wgpu::BlasTriangleGeometrySizeDescriptor {
    wgpu::BlasTriangleGeometrySizeDescriptor {
        vertex_format: wgpu::VertexFormat::Float32x3,
        vertex_count: triangles.vertices,
        index_format: Some(wgpu::IndexFormat::Uint32),
        index_count: Some(3 * triangles.count),
        flags: AccelerationStructureGeometryFlags::NO_DUPLICATE_ANY_HIT_INVOCATION,
    }
}

fn create_top(device: &wgpu::Device, max_instances: u32) -> wgpu::Tlas {
    device.create_tlas(&wgpu::CreateTlasDescriptor {
        label: Some("umbrage casters"),
        max_instances,
        flags: AccelerationStructureFlags::PREFER_FAST_TRACE,
        update_mode: AccelerationStructureUpdateMode::Build,
    })
}

pub struct Hardware {
    device: wgpu::Device,
    max_rows: u32,
    max_triangles: u32,
    meshes: Registry<wgpu::Blas>,
    /// Has an instance for each row. With the frame that created it.
    top: (wgpu::Tlas, Serial),
    changed_in: Serial,
    /// The rows that were assigned since the last `place`.
    placements: Vec<(u32, Option<DAffine3>)>,
}

impl Hardware {
    /// `None` if the device has no ray queries.
    pub fn new(device: &wgpu::Device, serial: Serial) -> Option<Self> {
        let limits = device.limits();
        let has_queries = device.features().contains(wgpu::Features::EXPERIMENTAL_RAY_QUERY)
            && limits.max_acceleration_structures_per_shader_stage > 0
            && limits.max_blas_geometry_count > 0
            && limits.max_tlas_instance_count > 0;
        has_queries.then(|| Self {
            device: device.clone(),
            max_rows: limits.max_tlas_instance_count.min(MAX_ROWS),
            max_triangles: limits.max_blas_primitive_count,
            meshes: Registry::new(),
            top: (create_top(device, 1), serial),
            changed_in: serial,
            placements: vec![],
        })
    }

    /// Makes room for the scene's rows. Returns whether that emptied them all.
    pub fn fit(&mut self, scene: &Scene) -> bool {
        let rows = scene.row_count().next_power_of_two().min(self.max_rows);
        let grows = rows as usize > self.top.0.get().len();
        if grows {
            self.top = (create_top(&self.device, rows), scene.serial);
        }
        grows
    }

    pub fn clear_rows(&mut self, serial: Serial) {
        self.meshes.clear_rows();
        let rows = self.top.0.get().len();
        self.top.0[0..rows].fill(None);
        self.changed_in = serial;
    }

    /// Returns whether it takes the caster. The rest are left to the compute walk.
    pub fn assign(&mut self, caster: Outline, serial: Serial) -> bool {
        let has_volume = |transform: &DAffine3| {
            let matrix = transform.matrix3;
            let longest = [0, 1, 2].map(|axis| matrix.col(axis).length()).into_iter();
            matrix.determinant().abs() > LEAST_VOLUME * longest.fold(0.0, f64::max).powi(3)
        };
        let fits = |triangles: &Triangles| {
            triangles.count <= self.max_triangles
                && caster.world_from_local.is_some_and(|transform| has_volume(&transform))
                && caster.rows.iter().all(|row| *row < self.max_rows)
        };
        let triangles = caster.triangles.filter(fits);
        self.meshes.assign(Outline { triangles, ..caster }, serial);
        let placement = caster.world_from_local.filter(|_| caster.casts && triangles.is_some());
        let is_held = |row: u32| matches!(self.top.0.get().get(row as usize), Some(Some(_)));
        let rows = caster.rows.iter().filter(|row| triangles.is_some() || is_held(**row));
        self.placements.extend(rows.map(|row| (*row, placement)));
        triangles.is_some()
    }

    /// Creates the structures of the casters that were assigned, and their instances.
    pub fn place(&mut self, origin: IVec3, serial: Serial, acknowledged: Serial) {
        self.meshes.settle(acknowledged, drop);
        let Ok(()) = self.meshes.create(|triangles| {
            let descriptor = wgpu::CreateBlasDescriptor {
                label: Some("umbrage triangles"),
                flags: AccelerationStructureFlags::PREFER_FAST_TRACE,
                update_mode: AccelerationStructureUpdateMode::Build,
            };
            let descriptors = vec![size_of_geometry(triangles)];
            let sizes = wgpu::BlasGeometrySizeDescriptors::Triangles { descriptors };
            Ok::<_, Infallible>(self.device.create_blas(&descriptor, sizes))
        });
        for (row, placement) in self.placements.drain(..) {
            let instance = |(world_from_local, mesh): (DAffine3, _)| {
                let translation = (world_from_local.translation - origin.as_dvec3()).as_vec3();
                let matrix =
                    Mat4::from_mat3_translation(world_from_local.matrix3.as_mat3(), translation);
                crate::gpu::version::ray_instance(mesh, bytemuck::cast(Rows::from(matrix)), row)
            };
            self.top.0[row as usize] = placement.zip(self.meshes.of_row(row)).map(instance);
            self.changed_in = serial;
        }
    }

    pub fn is_stale(&self, acknowledged: Serial) -> bool {
        self.changed_in > acknowledged
    }

    /// Goes after the scene's vertices are written.
    pub fn build(&self, encoder: &mut wgpu::CommandEncoder, scene: &Scene) {
        // A build addresses vertices by whole strides, which those in `geometry` are not aligned to.
        let copy_out = |(triangles, mesh): (Triangles, _)| {
            let position_bytes = u64::from(triangles.vertices) * POSITION_BYTES;
            let index_bytes = u64::from(triangles.count) * CORNERS_BYTES;
            let usage = BufferUsages::BLAS_INPUT | BufferUsages::COPY_DST;
            let input = buffer::create(&self.device, "build", position_bytes + index_bytes, usage);
            for (first_word, offset_bytes, bytes) in [
                (triangles.positions, 0, position_bytes),
                (triangles.indices, position_bytes, index_bytes),
            ] {
                let (geometry, from) = (&scene.geometry.storage.buffer, 4 * u64::from(first_word));
                encoder.copy_buffer_to_buffer(geometry, from, &input, offset_bytes, bytes);
            }
            (mesh, size_of_geometry(triangles), input)
        };
        let inputs: Vec<_> = self.meshes.stale().map(copy_out).collect();
        let builds = inputs.iter().map(|(blas, size, input)| wgpu::BlasBuildEntry {
            blas,
            geometry: wgpu::BlasGeometries::TriangleGeometries(vec![wgpu::BlasTriangleGeometry {
                size,
                vertex_buffer: input,
                first_vertex: 0,
                vertex_stride: POSITION_BYTES,
                index_buffer: Some(input),
                first_index: Some(3 * size.vertex_count),
                transform_buffer: None,
                transform_buffer_offset: None,
            }]),
        });
        encoder.build_acceleration_structures(&builds.collect::<Vec<_>>(), [&self.top.0]);
    }

    pub fn binding(&self) -> Binding<'_> {
        let (top, created_in) = &self.top;
        let resource = Resource::Structure(top, *created_in);
        Binding::new("umbrage_structure", "acceleration_structure", resource)
    }
}
