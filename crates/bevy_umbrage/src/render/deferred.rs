//! Bevy's deferred lighting pipeline with the fifth bind group, in a pass that sets it.

use bevy::core_pipeline::deferred::copy_lighting_id::DeferredLightingIdDepthTexture;
use bevy::pbr::MeshViewBindGroup;
use bevy::pbr::deferred::{DeferredLightingPipeline, PbrDeferredLightingDepthId};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::extract_component::ComponentUniforms;
use bevy::render::render_resource::{
    BindGroupEntries, CachedRenderPipelineId, PipelineCache, PipelineDescriptor,
};
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::ViewTarget;

use super::layout::{self, Reading, SLOTS};
use super::views::ViewShadows;

/// The hooked copy of each of Bevy's pipelines.
#[derive(Resource, Default)]
pub struct Pipelines(HashMap<CachedRenderPipelineId, CachedRenderPipelineId>);

/// Stands in for [`DeferredLightingPipeline`], without which Bevy skips its own pass.
#[derive(Component)]
pub struct HookedLighting(CachedRenderPipelineId);

pub fn take_over(
    mut commands: Commands,
    mut hooked: ResMut<Pipelines>,
    cache: Res<PipelineCache>,
    stale: Query<Entity, With<HookedLighting>>,
    cameras: Query<(Entity, &DeferredLightingPipeline)>,
) {
    for camera in &stale {
        commands.entity(camera).remove::<HookedLighting>();
    }
    for (camera, &DeferredLightingPipeline { pipeline_id }) in &cameras {
        // A pipeline cannot be seen in the frame that it was queued.
        if !hooked.0.contains_key(&pipeline_id)
            && let Some(stock) = cache.pipelines().nth(pipeline_id.id())
            && let PipelineDescriptor::RenderPipelineDescriptor(stock) = &stock.descriptor
        {
            let mut pipeline = (**stock).clone();
            layout::hook(&mut pipeline, Reading::Mask);
            hooked.0.insert(pipeline_id, cache.queue_render_pipeline(pipeline));
        }
        if let Some(&id) = hooked.0.get(&pipeline_id)
            && cache.get_render_pipeline(id).is_some()
        {
            commands.entity(camera).remove::<DeferredLightingPipeline>().insert(HookedLighting(id));
        }
    }
}

pub fn light(
    camera: ViewQuery<(
        &HookedLighting,
        &ViewShadows,
        &MeshViewBindGroup,
        &ViewTarget,
        &DeferredLightingIdDepthTexture,
    )>,
    cache: Res<PipelineCache>,
    pass_ids: Option<Res<ComponentUniforms<PbrDeferredLightingDepthId>>>,
    mut context: RenderContext,
) {
    let (&HookedLighting(id), shadows, view, target, pass_id_of_pixel) = camera.into_inner();
    let pass_id = pass_ids.as_ref().and_then(|ids| ids.uniforms().binding());
    let Some((pipeline, pass_id)) = cache.get_render_pipeline(id).zip(pass_id) else { return };
    let bind = |group: usize, entries: &[wgpu::BindGroupEntry]| {
        let layout = &cache.get_render_pipeline_descriptor(id).layout[group];
        let layout = cache.get_bind_group_layout(layout);
        context.render_device().create_bind_group("umbrage deferred", &layout, entries)
    };
    let (pass_id, gap) = (bind(2, &BindGroupEntries::single(pass_id)), bind(3, &[]));

    let mut pass = context.begin_tracked_render_pass(wgpu::RenderPassDescriptor {
        label: Some("umbrage deferred lighting"),
        color_attachments: &[Some(target.get_color_attachment())],
        // The depth test picks the pixels that this lighting is for.
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &pass_id_of_pixel.texture.default_view,
            depth_ops: None,
            stencil_ops: None,
        }),
        ..default()
    });
    pass.set_render_pipeline(pipeline);
    pass.set_bind_group(0, &view.main, &view.main_offsets);
    for (number, group) in (1..).zip([&view.binding_array, &pass_id, &gap]) {
        pass.set_bind_group(number, group, &[]);
    }
    pass.set_bind_group(SLOTS.group as usize, &shadows.bind_group, &[]);
    pass.draw(0..3, 0..1);
}
