//! Recording the library's passes, and making Bevy's read their result.

mod deferred;
mod fog;
mod forward;
mod layout;
mod strangers;
mod tags;
mod views;

use bevy::core_pipeline::core_3d::main_opaque_pass_3d;
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::pbr::deferred::prepare_deferred_lighting_pipelines;
use bevy::prelude::*;
use bevy::render::{Render, RenderApp, RenderStartup, RenderSystems};

pub use self::forward::wrap_draw_functions;
pub use self::layout::{MASK_SLOTS, SLOTS};
use crate::scene::{self, Mirror, MirrorSystems};

pub fn plugin(app: &mut App) {
    let has_mirror = resource_exists::<Mirror>;
    app.sub_app_mut(RenderApp)
        .init_resource::<fog::Fog>()
        .init_resource::<deferred::Pipelines>()
        .add_systems(
            RenderStartup,
            (layout::publish.run_if(has_mirror), forget_device).after(scene::create),
        )
        .add_systems(ExtractSchedule, fog::extract)
        .add_systems(
            Render,
            tags::tag_lights.after(fog::choose_lights).before(RenderSystems::CreateViews),
        )
        .add_systems(
            Render,
            (
                (forward::hook_materials, strangers::find)
                    .after(RenderSystems::PrepareAssets)
                    .before(MirrorSystems),
                fog::choose_lights.after(MirrorSystems).before(RenderSystems::CreateViews),
                fog::prepare.in_set(RenderSystems::PrepareResources),
                views::prepare.in_set(RenderSystems::PrepareBindGroups),
                deferred::take_over
                    .in_set(RenderSystems::Prepare)
                    .after(prepare_deferred_lighting_pipelines),
            )
                .run_if(has_mirror),
        )
        .add_systems(
            Core3d,
            (
                (views::encode, fog::bake)
                    .chain()
                    .after(Core3dSystems::Prepass)
                    .before(Core3dSystems::MainPass),
                deferred::light.in_set(Core3dSystems::MainPass).before(main_opaque_pass_3d),
            )
                .run_if(has_mirror),
        );
}

/// Drops what was made with a device that Bevy has since replaced.
fn forget_device(mut commands: Commands, views: Query<Entity, With<views::ViewShadows>>) {
    commands.insert_resource(fog::Fog::default());
    commands.insert_resource(deferred::Pipelines::default());
    for view in &views {
        commands.entity(view).remove::<views::ViewShadows>();
    }
}
