//! Bind group layouts, and render pipelines that are built when first used.

use std::{cell::RefCell, collections::HashMap};

use wgpu::{BindingType, CompareFunction, ShaderStages, TextureSampleType};

use super::{geometry::VERTEX_LAYOUTS, targets};
use crate::{gpu::Gpu, shadows::SceneShadows};

pub const FRAME_GROUP: u32 = 0;
/// The depth buffer, followed by the shadow library's bindings.
pub const SHADING_GROUP: u32 = 1;
/// After the groups that every draw of a pass shares: when a change of pipeline leaves a gap in the
/// layout, the groups behind the gap are read from the wrong places.
pub const MATERIAL_GROUP: u32 = 2;
pub const RADIANCE_GROUP: u32 = 3;
pub const SHADOW_SLOTS: umbrage::Slots = umbrage::Slots { group: SHADING_GROUP, first_binding: 1 };

const SOURCE: &str = concat!(
    include_str!("frame.wgsl"),
    include_str!("surface.wgsl"),
    include_str!("sky.wgsl"),
    include_str!("occlusion.wgsl"),
    include_str!("shading.wgsl"),
    include_str!("haze.wgsl"),
    include_str!("overlay.wgsl"),
    include_str!("tone_map.wgsl"),
);

/// A fragment stage, and what it is drawn over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Program {
    Depth,
    CutOut,
    Normals,
    CutOutNormals,
    Lit,
    Catch,
    Levels,
    Maps,
    OverlayLevels,
    OverlayRedrawn,
    MaskOnSurface,
    MaskOnScreen,
    Sky,
    Haze,
    ToneMap,
}

/// Everything that tells one pipeline from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub program: Program,
    pub culled_face: Option<wgpu::Face>,
    pub reads_mask: bool,
    pub has_shadows: bool,
    pub is_blended: bool,
    pub is_smooth: bool,
}

impl From<Program> for Key {
    fn from(program: Program) -> Self {
        Self {
            program,
            culled_face: None,
            reads_mask: false,
            has_shadows: false,
            is_blended: false,
            is_smooth: false,
        }
    }
}

pub struct Pipelines {
    pub frame_layout: wgpu::BindGroupLayout,
    pub material_layout: wgpu::BindGroupLayout,
    pub shading_layout: wgpu::BindGroupLayout,
    pub radiance_layout: wgpu::BindGroupLayout,
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    built: RefCell<HashMap<Key, wgpu::RenderPipeline>>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, shadows: &SceneShadows) -> Self {
        let layout = |label, types: &[BindingType], further: &[wgpu::BindGroupLayoutEntry]| {
            let visibility = ShaderStages::VERTEX_FRAGMENT;
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty,
                count: None,
            };
            let entries: Vec<_> =
                (0..).zip(types).map(entry).chain(further.iter().copied()).collect();
            let descriptor =
                wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries };
            gpu.device.create_bind_group_layout(&descriptor)
        };
        let buffer =
            |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let texture = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let uniform = buffer(wgpu::BufferBindingType::Uniform);
        let storage = buffer(wgpu::BufferBindingType::Storage { read_only: true });
        let color = texture(TextureSampleType::Float { filterable: true });
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let shadow_entries = shadows.layout_entries(SHADOW_SLOTS);
        Self {
            frame_layout: layout("frame", &[uniform, storage], &[]),
            material_layout: layout("material", &[uniform, color, sampler], &[]),
            shading_layout: layout(
                "shading",
                &[texture(TextureSampleType::Depth)],
                &shadow_entries,
            ),
            radiance_layout: layout("radiance", &[color], &[]),
            device: gpu.device.clone(),
            module: gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some("renderer"),
                source: wgpu::ShaderSource::Wgsl((shadows.wgsl(SHADOW_SLOTS) + SOURCE).into()),
            }),
            built: RefCell::default(),
        }
    }

    pub fn get(&self, key: Key) -> wgpu::RenderPipeline {
        self.built.borrow_mut().entry(key).or_insert_with(|| self.build(key)).clone()
    }

    fn build(&self, key: Key) -> wgpu::RenderPipeline {
        use CompareFunction::{Always, Equal, Greater, GreaterEqual, Less};
        let (radiance, picture) = (Some(targets::RADIANCE_FORMAT), Some(targets::PICTURE_FORMAT));
        let normals = Some(targets::NORMAL_FORMAT);
        let on_surface = if key.is_blended { GreaterEqual } else { Equal };
        let (entry_point, is_mesh, format, depth_compare) = match key.program {
            Program::Depth => (None, true, None, Greater),
            Program::CutOut => (Some("cut_out"), true, None, Greater),
            Program::Normals => (Some("normals"), true, normals, Greater),
            Program::CutOutNormals => (Some("cut_out_normals"), true, normals, Greater),
            Program::Lit => (Some("lit"), true, radiance, on_surface),
            Program::Catch => (Some("caught"), true, radiance, on_surface),
            Program::Levels => (Some("levels"), true, picture, on_surface),
            Program::Maps => (Some("maps"), false, picture, Always),
            Program::OverlayLevels => (Some("overlay_levels"), false, picture, Always),
            Program::OverlayRedrawn => (Some("overlay_redrawn"), false, picture, Always),
            Program::MaskOnSurface => (Some("mask_on_surface"), true, picture, on_surface),
            Program::MaskOnScreen => (Some("mask_on_screen"), false, picture, Less),
            Program::Sky => (Some("sky"), false, radiance, Equal),
            Program::Haze => (Some("haze"), false, radiance, Always),
            Program::ToneMap => (Some("tone_map"), false, picture, Always),
        };
        let is_prepass = depth_compare == Greater;
        let label = format!("{:?}", key.program);
        let groups = [
            Some(&self.frame_layout),
            (!is_prepass).then_some(&self.shading_layout),
            is_mesh.then_some(&self.material_layout),
            (key.program == Program::ToneMap).then_some(&self.radiance_layout),
        ];
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(&label),
            bind_group_layouts: &groups,
            immediate_size: 0,
        });
        let constants = [
            ("reads_mask", key.reads_mask.into()),
            ("has_shadows", key.has_shadows.into()),
            ("is_blended", key.is_blended.into()),
            ("is_smooth", key.is_smooth.into()),
        ];
        let options =
            wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let color_target = [format.map(|format| wgpu::ColorTargetState {
            blend: key.is_blended.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            ..format.into()
        })];
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&label),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(if is_mesh { "place" } else { "whole_screen" }),
                compilation_options: options.clone(),
                buffers: if is_mesh { &VERTEX_LAYOUTS } else { &[] },
            },
            primitive: wgpu::PrimitiveState { cull_mode: key.culled_face, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: targets::DEPTH_FORMAT,
                depth_write_enabled: Some(is_prepass),
                depth_compare: Some(depth_compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment: entry_point.map(|entry_point| wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(entry_point),
                compilation_options: options,
                targets: if format.is_none() { &[] } else { &color_target },
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
