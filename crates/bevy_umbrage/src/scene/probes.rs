//! Reading the alpha of extensions of `StandardMaterial`. Their assets cannot be reached without their
//! type, so a shader examines their bind group, and copies the image's alpha if that is new.

use std::any::TypeId;
use std::sync::{Arc, OnceLock};

use bevy::asset::UntypedAssetId;
use bevy::ecs::system::SystemParam;
use bevy::material::key::{ErasedMaterialPipelineKey, ErasedMeshPipelineKey};
use bevy::math::Affine2;
use bevy::pbr::{MaterialBindGroupAllocators, MaterialPipeline, MeshPipelineKey, PreparedMaterial};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::erased_render_asset::ErasedRenderAssets;
use bevy::render::mesh::RenderMesh;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::binding_types::storage_buffer_sized;
use bevy::render::render_resource::{
    BindGroupEntries, BindGroupLayoutDescriptor, BindGroupLayoutEntries, CachedRenderPipelineId,
    FragmentState, PipelineCache, RenderPipelineDescriptor, SpecializedMeshPipeline, VertexState,
};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::shader::ShaderDefVal;
use wgpu::{AddressMode, BufferUsages, FilterMode, TextureUsages};

use super::Mirror;
use super::cutouts::{AlphaImage, AlphaSource};
use crate::shaders::PROBE;

/// Side of the target whose pixels share an image's texels.
const PROBE_SIDE: u32 = 128;
const ALPHA_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R8Unorm;

/// The words of `Findings` in `probe.wgsl`.
#[derive(Clone, Copy)]
struct Findings([u32; 12]);

impl Findings {
    /// The image's size, which is zero without one, and a hash of its alpha.
    fn content(self) -> (UVec2, u32) {
        (UVec2::from_slice(&self.0), self.0[9])
    }

    fn source(
        self,
        copy: Option<wgpu::TextureView>,
        mode: AlphaMode,
        uv_set: usize,
    ) -> AlphaSource {
        let (floats, traits) = (self.0.map(f32::from_bits), self.0[10]);
        let wrap = [traits, traits >> 2].map(|refuted| match refuted & 3 {
            0 | 2 => AddressMode::Repeat,
            1 => AddressMode::MirrorRepeat,
            _ => AddressMode::ClampToEdge,
        });
        let filter = if traits & 16 == 0 { FilterMode::Nearest } else { FilterMode::Linear };
        AlphaSource {
            mode,
            factor: floats[8],
            image: copy.map(|view| AlphaImage::Copy(view, (wrap, filter))),
            texture_from_uv: Affine2::from_cols_slice(&floats[2..]),
            uv_set,
        }
    }
}

struct Probe {
    /// One that has the material, since specializing needs a vertex layout.
    mesh: AssetId<Mesh>,
    is_stale: bool,
    /// The buffer that is being read back, and whether that has succeeded.
    reading: Option<(wgpu::Buffer, Arc<OnceLock<bool>>)>,
    content: (UVec2, u32),
    copy: Option<wgpu::TextureView>,
}

#[derive(Default)]
pub struct Probes {
    probes: HashMap<UntypedAssetId, Probe>,
    /// For each type of material, to examine and to copy.
    pipelines: HashMap<TypeId, [CachedRenderPipelineId; 2]>,
}

impl Probes {
    pub fn request(&mut self, material: UntypedAssetId, mesh: AssetId<Mesh>) {
        let probe = Probe { mesh, is_stale: true, reading: None, content: default(), copy: None };
        self.probes.entry(material).or_insert(probe).mesh = mesh;
    }

    pub fn outdate(&mut self, material: UntypedAssetId) {
        self.probes.entry(material).and_modify(|probe| probe.is_stale = true);
    }

    /// A bind group does not name its images, so all that is known of one that changed is its size.
    pub fn outdate_images(&mut self, size: UVec2) {
        self.probes.values_mut().for_each(|probe| probe.is_stale |= probe.content.0 == size);
    }
}

#[derive(SystemParam)]
pub struct Instruments<'w> {
    device: Res<'w, RenderDevice>,
    queue: Res<'w, RenderQueue>,
    cache: Res<'w, PipelineCache>,
    allocators: Res<'w, MaterialBindGroupAllocators>,
    material_pipeline: Res<'w, MaterialPipeline>,
    meshes: Res<'w, RenderAssets<RenderMesh>>,
}

/// Runs once the materials' bind groups are ready.
pub fn run(
    mirror: ResMut<Mirror>,
    materials: Res<ErasedRenderAssets<PreparedMaterial>>,
    instruments: Instruments,
) {
    let Mirror { probes: Probes { probes, pipelines }, cutouts, casters, .. } = mirror.into_inner();
    let mut encoder = None;
    probes.retain(|&id, probe| {
        let material = materials.get(id).filter(|it| it.properties.alpha_mode != AlphaMode::Opaque);
        let Some(material) = material else {
            cutouts.remove(id);
            return false;
        };
        if !probe.is_stale && probe.reading.is_none() {
            return true;
        }
        let ids = pipelines.entry(id.type_id()).or_insert_with(|| instruments.queue(material));
        let Some([examine, copy]) = instruments.draws(id, material, *ids) else { return true };
        let encoder = encoder.get_or_insert_with(|| {
            let label = Some("umbrage probes");
            instruments.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label })
        });

        if let Some((buffer, is_read)) = probe.reading.take_if(|(_, read)| read.get().is_some()) {
            let uv_set = instruments.uv_set(id, material, probe.mesh);
            match uv_set.filter(|_| is_read.get() == Some(&true)) {
                Some(uv_set) => {
                    let bytes = buffer.get_mapped_range(..);
                    let words = bytes.as_chunks().0;
                    let findings =
                        Findings(std::array::from_fn(|at| u32::from_le_bytes(words[at])));
                    let content @ (size, _) = findings.content();
                    if std::mem::replace(&mut probe.content, content) != content {
                        probe.copy = (size.x > 0).then(|| copy.record(encoder, size).0);
                    }
                    let mode = material.properties.alpha_mode;
                    if cutouts.describe(id, findings.source(probe.copy.clone(), mode, uv_set)) {
                        casters.mark(|source| source.material == id);
                    }
                }
                None => probe.is_stale = true,
            }
        }
        if probe.reading.is_none() && std::mem::take(&mut probe.is_stale) {
            let (_, findings) = examine.record(encoder, UVec2::splat(PROBE_SIDE));
            let readback = examine.buffer(BufferUsages::MAP_READ | BufferUsages::COPY_DST);
            encoder.copy_buffer_to_buffer(&findings, 0, &readback, 0, None);
            let (_, is_read) = probe.reading.insert((readback.clone(), default()));
            let is_read = is_read.clone();
            encoder.map_buffer_on_submit(&readback, wgpu::MapMode::Read, .., move |result| {
                is_read.get_or_init(|| result.is_ok());
            });
        }
        true
    });
    if let Some(encoder) = encoder {
        instruments.queue.submit([encoder.finish()]);
    }
}

fn findings_layout() -> BindGroupLayoutDescriptor {
    let entry = storage_buffer_sized(false, None);
    let entries = BindGroupLayoutEntries::single(wgpu::ShaderStages::FRAGMENT, entry);
    BindGroupLayoutDescriptor::new("umbrage probe", &entries)
}

impl Instruments<'_> {
    fn queue(&self, material: &PreparedMaterial) -> [CachedRenderPipelineId; 2] {
        let mut shader_defs = vec![
            ShaderDefVal::UInt("MATERIAL_BIND_GROUP".into(), 1),
            ShaderDefVal::UInt("PROBE_SIDE".into(), PROBE_SIDE),
        ];
        shader_defs.extend(material.properties.bindless.then(|| "BINDLESS".into()));
        let layout = [Some(findings_layout()), material.properties.material_layout.clone()];
        ["examine", "copy"].map(|entry_point| {
            self.cache.queue_render_pipeline(RenderPipelineDescriptor {
                label: Some("umbrage probe".into()),
                layout: layout.iter().flatten().cloned().collect(),
                vertex: VertexState {
                    shader: PROBE,
                    shader_defs: shader_defs.clone(),
                    ..default()
                },
                fragment: Some(FragmentState {
                    shader: PROBE,
                    shader_defs: shader_defs.clone(),
                    entry_point: Some(entry_point.into()),
                    targets: vec![Some(ALPHA_FORMAT.into())],
                }),
                ..default()
            })
        })
    }

    /// `None` until the pipelines and the bind group are built.
    fn draws(
        &self,
        id: UntypedAssetId,
        material: &PreparedMaterial,
        pipelines: [CachedRenderPipelineId; 2],
    ) -> Option<[Draw<'_>; 2]> {
        let slab = self.allocators.get(&id.type_id())?.get(material.binding.group)?;
        let [examine, copy] = pipelines.map(|pipeline| {
            Some(Draw {
                device: &self.device,
                cache: &self.cache,
                pipeline: self.cache.get_render_pipeline(pipeline)?,
                material: slab.bind_group()?,
                slot: material.binding.slot.0,
            })
        });
        Some([examine?, copy?])
    }

    /// The base colour's channel is in the material's key, which only its own specialization can read.
    fn uv_set(
        &self,
        id: UntypedAssetId,
        material: &PreparedMaterial,
        mesh: AssetId<Mesh>,
    ) -> Option<usize> {
        let (mesh, properties) = (self.meshes.get(mesh)?, &material.properties);
        let mesh_key = MeshPipelineKey::from_bits_retain(mesh.key_bits.bits());
        let stock = &*self.material_pipeline;
        let mut pipeline = stock.mesh_pipeline.specialize(mesh_key, &mesh.layout).ok()?;
        pipeline.layout.extend(properties.material_layout.clone());
        let key = ErasedMaterialPipelineKey {
            mesh_key: ErasedMeshPipelineKey::new(mesh_key),
            material_key: properties.material_key.clone(),
            type_id: id.type_id(),
        };
        properties.user_specialize?(stock, &mut pipeline, &mesh.layout, key).ok()?;
        let second = "STANDARD_MATERIAL_BASE_COLOR_UV_B".into();
        Some(pipeline.fragment?.shader_defs.contains(&second).into())
    }
}

/// One of the probe's pipelines with one material.
struct Draw<'a> {
    device: &'a RenderDevice,
    cache: &'a PipelineCache,
    pipeline: &'a wgpu::RenderPipeline,
    material: &'a wgpu::BindGroup,
    slot: u32,
}

impl Draw<'_> {
    fn buffer(&self, usage: BufferUsages) -> wgpu::Buffer {
        self.device.wgpu_device().create_buffer(&wgpu::BufferDescriptor {
            label: Some("umbrage probe"),
            size: size_of::<Findings>() as u64,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Covers a new target. Returns it, and the findings.
    fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        size: UVec2,
    ) -> (wgpu::TextureView, wgpu::Buffer) {
        let target = self.device.wgpu_device().create_texture(&wgpu::TextureDescriptor {
            label: Some("umbrage probe"),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: ALPHA_FORMAT,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        let target = target.create_view(&default());
        let findings = self.buffer(BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let layout = self.cache.get_bind_group_layout(&findings_layout());
        let entries = BindGroupEntries::single(findings.as_entire_binding());
        let group = self.device.create_bind_group("umbrage probe", &layout, &entries);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("umbrage probe"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target,
                depth_slice: None,
                resolve_target: None,
                ops: default(),
            })],
            ..default()
        });
        pass.set_pipeline(self.pipeline);
        pass.set_bind_group(0, &*group, &[]);
        pass.set_bind_group(1, self.material, &[]);
        pass.draw(0..3, self.slot..self.slot + 1);
        drop(pass);
        (target, findings)
    }
}
