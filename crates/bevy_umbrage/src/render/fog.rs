//! Shadows in volumetric fog.
//!
//! Bevy's fog pipeline is private, so it cannot be given the fifth group. Instead the shadow of each
//! volumetric light is baked over the view's frustum, into the depth array that would hold Bevy's
//! cascades. A layer holds one light, as a square of depth slices.

use bevy::light::{FogVolume, VolumetricFog};
use bevy::pbr::{ExtractedDirectionalLight, ExtractedPointLight, ViewShadowBindings};
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_resource::binding_types::uniform_buffer;
use bevy::render::render_resource::{
    BindGroupEntries, BindGroupLayoutDescriptor, BindGroupLayoutEntries, CachedRenderPipelineId,
    FragmentState, PipelineCache, RenderPipelineDescriptor, ShaderType, Texture, UniformBuffer,
    VertexState,
};
use bevy::render::renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery};
use bevy::render::sync_world::MainEntity;
use bevy::render::texture::TextureCache;
use wgpu::{ShaderStages, TextureFormat, TextureUsages};

use super::layout::{self, Reading, SLOTS};
use super::views::{Lens, ViewShadows};
use crate::UmbrageStatus;
use crate::scene::Mirror;
use crate::shaders::{BAKE_FOG, FOG_SLICES_ACROSS};

const FORMAT: TextureFormat = TextureFormat::Depth16Unorm;

#[derive(Resource, Default)]
pub struct Fog {
    /// The number of each layer's light.
    pub lights: Vec<u32>,
    /// The view depth of the last slice: that of the farthest fog in any view.
    pub depth: f32,
    pipeline: Option<CachedRenderPipelineId>,
}

#[derive(Component)]
pub struct ViewFog {
    /// From the eye to the farthest fog.
    pub air_distance: f32,
    layers: Texture,
}

#[derive(ShaderType)]
struct Bake {
    world_from_clip: Mat4,
    clip_from_view: Mat4,
    slice_size: UVec2,
    depth: f32,
}

pub fn extract(
    mut fog: ResMut<Fog>,
    cameras: Extract<Query<(&Camera, &GlobalTransform), With<VolumetricFog>>>,
    volumes: Extract<Query<&GlobalTransform, With<FogVolume>>>,
) {
    fog.depth = 0.0;
    for (_, eye) in cameras.iter().filter(|(camera, _)| camera.is_active) {
        for volume in &volumes {
            // A volume is a unit cube.
            let radius = (volume.affine().matrix3.abs() * Vec3::splat(0.5)).length();
            fog.depth = fog.depth.max(eye.translation().distance(volume.translation()) + radius);
        }
    }
}

pub fn choose_lights(
    mut fog: ResMut<Fog>,
    status: Res<UmbrageStatus>,
    mirror: Res<Mirror>,
    device: Res<RenderDevice>,
    suns: Query<(&MainEntity, &ExtractedDirectionalLight)>,
    lamps: Query<(&MainEntity, &ExtractedPointLight)>,
) {
    fog.lights.clear();
    if status.is_active() && fog.depth > 0.0 {
        let suns = suns.iter().filter(|(_, sun)| sun.volumetric).map(|(entity, _)| entity);
        let lamps = lamps.iter().filter(|(_, lamp)| lamp.volumetric).map(|(entity, _)| entity);
        let numbers = suns.chain(lamps).filter_map(|entity| mirror.lights.number(entity.id()));
        fog.lights.extend(numbers.take(device.limits().max_texture_array_layers as usize));
    }
}

fn bake_layout() -> BindGroupLayoutDescriptor {
    let entries =
        BindGroupLayoutEntries::single(ShaderStages::FRAGMENT, uniform_buffer::<Bake>(false));
    BindGroupLayoutDescriptor::new("umbrage fog", &entries)
}

fn bake_pipeline() -> RenderPipelineDescriptor {
    let mut pipeline = RenderPipelineDescriptor {
        label: Some("umbrage fog".into()),
        layout: vec![bake_layout()],
        vertex: VertexState { shader: BAKE_FOG, ..default() },
        fragment: Some(FragmentState { shader: BAKE_FOG, ..default() }),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: FORMAT,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: default(),
            bias: default(),
        }),
        ..default()
    };
    layout::hook(&mut pipeline, Reading::Lookup);
    pipeline
}

pub fn prepare(
    mut commands: Commands,
    mut fog: ResMut<Fog>,
    mut textures: ResMut<TextureCache>,
    device: Res<RenderDevice>,
    pipelines: Res<PipelineCache>,
    mut cameras: Query<(Entity, Lens, &mut ViewShadowBindings, Has<VolumetricFog>, Has<ViewFog>)>,
) {
    for (camera, lens, mut bindings, has_fog, had_fog) in &mut cameras {
        if !has_fog || fog.lights.is_empty() {
            if had_fog {
                commands.entity(camera).remove::<ViewFog>();
            }
            continue;
        }
        fog.pipeline.get_or_insert_with(|| pipelines.queue_render_pipeline(bake_pipeline()));
        let size = lens.size().map(|side| side.next_multiple_of(FOG_SLICES_ACROSS));
        let descriptor = wgpu::TextureDescriptor {
            label: Some("umbrage fog"),
            size: wgpu::Extent3d {
                width: size.x,
                height: size.y,
                depth_or_array_layers: fog.lights.len() as u32,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let layers = textures.get(&device, descriptor).texture;
        bindings.directional_light_depth_texture_view =
            layers.create_view(&wgpu::TextureViewDescriptor {
                label: Some("umbrage fog"),
                dimension: Some(wgpu::TextureViewDimension::D2Array),
                ..default()
            });
        commands.entity(camera).insert(ViewFog { air_distance: fog.depth, layers });
    }
}

pub fn bake(
    camera: ViewQuery<(Lens, &ViewFog, &ViewShadows)>,
    fog: Res<Fog>,
    pipelines: Res<PipelineCache>,
    queue: Res<RenderQueue>,
    mut context: RenderContext,
) {
    let (lens, ViewFog { layers, .. }, shadows) = camera.into_inner();
    let Some(pipeline) = fog.pipeline.and_then(|id| pipelines.get_render_pipeline(id)) else {
        return;
    };
    let clip_from_view = lens.clip_from_view();
    let mut uniform = UniformBuffer::from(Bake {
        world_from_clip: lens.view.world_from_view.to_matrix() * clip_from_view.inverse(),
        clip_from_view,
        slice_size: UVec2::new(layers.width(), layers.height()) / FOG_SLICES_ACROSS,
        depth: fog.depth,
    });
    uniform.set_label(Some("umbrage fog"));
    let device = context.render_device();
    uniform.write_buffer(device, &queue);
    let layout = pipelines.get_bind_group_layout(&bake_layout());
    let group =
        device.create_bind_group("umbrage fog", &layout, &BindGroupEntries::single(&uniform));

    for (layer, &light) in (0..).zip(&fog.lights) {
        let target = layers.create_view(&wgpu::TextureViewDescriptor {
            label: Some("umbrage fog layer"),
            dimension: Some(wgpu::TextureViewDimension::D2),
            base_array_layer: layer,
            array_layer_count: Some(1),
            ..default()
        });
        let mut pass = context.begin_tracked_render_pass(wgpu::RenderPassDescriptor {
            label: Some("umbrage fog"),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &target,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), ..default() }),
                stencil_ops: None,
            }),
            ..default()
        });
        pass.set_render_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.set_bind_group(SLOTS.group as usize, &shadows.bind_group, &[]);
        pass.draw(0..3, light..light + 1);
    }
}
