//! Each camera's screen mask, and its call of `encode`.

use bevy::camera::MainPassResolutionOverride;
use bevy::camera::primitives::Frustum;
use bevy::camera::visibility::RenderLayers;
use bevy::core_pipeline::prepass::ViewPrepassTextures;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy::render::camera::{ExtractedCamera, TemporalJitter};
use bevy::render::render_resource::{BindGroup, PipelineCache};
use bevy::render::renderer::{RenderContext, RenderDevice, ViewQuery};
use bevy::render::view::ExtractedView;
use umbrage::{Depth, ScreenMask, View};

use super::fog::ViewFog;
use super::layout::{self, MASK_SLOTS, SLOTS};
use crate::UmbrageStatus;
use crate::scene::Mirror;

/// Bevy takes up to this many frames to draw what changed, through its queues of pipelines and meshes.
const SETTLING_FRAMES: u32 = 3;

#[derive(Component)]
pub struct ViewShadows {
    pub bind_group: BindGroup,
    mask: ScreenMask,
    generation: u64,
    /// What decides the depth prepass, besides the scene and the matrices.
    setup: (Option<RenderLayers>, Msaa, bool),
    /// Left until the depth prepass counts as still.
    settling_frames: u32,
}

/// A camera as its prepass and main pass see it.
#[derive(QueryData)]
pub struct Lens {
    pub view: &'static ExtractedView,
    jitter: Option<&'static TemporalJitter>,
    resolution: Option<&'static MainPassResolutionOverride>,
}

impl LensItem<'_, '_> {
    pub fn size(&self) -> UVec2 {
        self.resolution.map_or(self.view.viewport.zw(), |resolution| resolution.0)
    }

    pub fn clip_from_view(&self) -> Mat4 {
        let mut clip_from_view = self.view.clip_from_view;
        if let Some(jitter) = self.jitter {
            jitter.jitter_projection(&mut clip_from_view, self.size().as_vec2());
        }
        clip_from_view
    }
}

pub fn prepare(
    mut commands: Commands,
    status: Res<UmbrageStatus>,
    mirror: Res<Mirror>,
    device: Res<RenderDevice>,
    pipelines: Res<PipelineCache>,
    mut cameras: Query<
        (Entity, Lens, &Msaa, Option<&RenderLayers>, Option<&mut ViewShadows>),
        (With<ExtractedCamera>, With<Camera3d>),
    >,
) {
    let shadows = &mirror.shadows;
    let generation = shadows.generation();
    let bind = |mask: &ScreenMask| {
        let mut entries = shadows.bind_entries(SLOTS);
        entries.push(mask.bind_entry(MASK_SLOTS));
        let layout = pipelines.get_bind_group_layout(layout::descriptor());
        device.create_bind_group("umbrage", &layout, &entries)
    };
    let is_restless = mirror.receivers_changed
        || !status.is_active()
        || !mirror.settings.skips_still_frames
        || pipelines.waiting_pipelines().next().is_some();

    for (entity, lens, msaa, layers, state) in &mut cameras {
        let setup = (layers.cloned(), *msaa, lens.view.invert_culling);
        let size = lens.size().to_array();
        // A mask that cannot grow is left as it is, and `encode` reports that.
        let fit = |mask: &mut ScreenMask| shadows.fit_mask(mask, size).unwrap_or(false);
        let Some(mut state) = state else {
            let mut mask = shadows.create_mask([1, 1]).expect("one pixel fits every device");
            fit(&mut mask);
            let (bind_group, settling_frames) = (bind(&mask), SETTLING_FRAMES);
            let state = ViewShadows { bind_group, mask, generation, setup, settling_frames };
            commands.entity(entity).insert(state);
            continue;
        };
        if fit(&mut state.mask) || state.generation != generation {
            (state.bind_group, state.generation) = (bind(&state.mask), generation);
        }
        state.settling_frames = match is_restless || state.setup != setup {
            true => SETTLING_FRAMES,
            false => state.settling_frames.saturating_sub(1),
        };
        state.setup = setup;
    }
}

/// Bevy finishes each camera before it draws the next one's depth, so each is a frame of its own to the
/// library. They share its cache.
pub fn encode(
    camera: ViewQuery<(Lens, &Frustum, &ViewPrepassTextures, &ViewShadows, Option<&ViewFog>)>,
    status: Res<UmbrageStatus>,
    mirror: ResMut<Mirror>,
    mut context: RenderContext,
) {
    let (lens, frustum, prepass, state, fog) = camera.into_inner();
    let Mirror { shadows, casters, settings, .. } = mirror.into_inner();
    let Some(depth) = prepass.depth_view().filter(|_| status.is_active()) else { return };

    for (bounds, world_from_local) in casters.off_depth() {
        if frustum.intersects_obb(bounds, world_from_local, true, false) {
            let half = world_from_local.matrix3.abs() * bounds.half_extents;
            let centre = world_from_local.transform_point3a(bounds.center);
            let [min, max] = [centre - half, centre + half].map(|end| end.as_dvec3().to_array());
            if let Err(error) = shadows.request_box(min, max) {
                warn_once!("A blended mesh receives coarse shadows: {error}");
            }
        }
    }

    let columns = |matrix: Mat4| matrix.as_dmat4().to_cols_array_2d();
    let mut view = View::new(
        columns(lens.view.world_from_view.to_matrix()),
        columns(lens.clip_from_view()),
        Depth::Reversed(depth),
    );
    let (corner, size) = (lens.view.viewport.xy(), lens.size());
    view.viewport = [corner.x, corner.y, size.x, size.y];
    view.receivers_changed = state.settling_frames > 0;
    view.mask = Some(&state.mask);
    view.normals = prepass.normal_view().filter(|_| settings.smooth_terminators).map(|it| &**it);
    view.air_distance = fog.map(|fog| fog.air_distance.into());
    if let Err(error) = shadows.encode(context.command_encoder(), &[view]) {
        warn_once!("A camera's shadows were not drawn: {error}");
    }
}
