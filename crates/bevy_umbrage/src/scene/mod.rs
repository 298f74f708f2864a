//! The library's copy of the world, kept up by change detection.

mod casters;
mod cutouts;
mod entities;
mod layers;
mod lights;
mod materials;
mod meshes;
mod poses;
mod probes;
mod refusals;
mod rules;
mod steering;

use bevy::pbr::{PreparedMaterial, write_material_bind_group_buffers};
use bevy::prelude::*;
use bevy::render::erased_render_asset::ErasedRenderAssets;
use bevy::render::mesh::RenderMesh;
use bevy::render::render_asset::RenderAssets;
use bevy::render::renderer::RenderDevice;
use bevy::render::texture::GpuImage;
use bevy::render::{Render, RenderApp, RenderStartup, RenderSystems};
use umbrage::{Reporting, Shadows};

pub use self::refusals::Subject;
use crate::UmbrageSettings;
use crate::render::SLOTS;
use crate::status::Link;

/// In the render world, unless the device lacks something.
#[derive(Resource)]
pub struct Mirror {
    pub shadows: Shadows,
    pub lights: lights::Lights,
    pub casters: casters::Casters,
    pub probes: probes::Probes,
    pub refusals: refusals::Refusals,
    pub settings: UmbrageSettings,
    /// Whether this frame's depth prepass may differ from the last for a camera that stood still.
    pub receivers_changed: bool,
    /// Nothing has been extracted into it yet.
    is_fresh: bool,
    meshes: meshes::Meshes,
    cutouts: cutouts::Cutouts,
    layers: layers::LayerBits,
    steering: steering::Steering,
}

/// After it the library knows this frame's scene.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct MirrorSystems;

pub fn plugin(app: &mut App) {
    let has_mirror = resource_exists::<Mirror>;
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, create)
        .add_systems(
            ExtractSchedule,
            (
                steering::extract,
                lights::extract,
                entities::extract,
                poses::extract,
                materials::extract,
            )
                .chain()
                .run_if(has_mirror),
        )
        .configure_sets(
            Render,
            MirrorSystems.after(RenderSystems::PrepareAssets).before(RenderSystems::CreateViews),
        )
        .add_systems(
            Render,
            (
                // Preparing an asset consumes what was extracted.
                (meshes::receive, cutouts::receive_images).before(RenderSystems::PrepareAssets),
                update.in_set(MirrorSystems),
                probes::run
                    .in_set(RenderSystems::PrepareBindGroups)
                    .after(write_material_bind_group_buffers),
            )
                .run_if(has_mirror),
        );
}

/// Runs again whenever Bevy replaces the device.
pub fn create(mut commands: Commands, device: Res<RenderDevice>, link: Res<Link>) {
    let mut notices = link.lock();
    match create_shadows(&device) {
        Ok(shadows) => {
            notices.device_problem = None;
            commands.insert_resource(Mirror {
                shadows,
                lights: default(),
                casters: default(),
                probes: default(),
                settings: default(),
                receivers_changed: true,
                is_fresh: true,
                meshes: default(),
                cutouts: default(),
                layers: default(),
                refusals: default(),
                steering: default(),
            });
        }
        Err(problem) => {
            notices.device_problem = Some(problem);
            commands.remove_resource::<Mirror>();
        }
    }
}

fn create_shadows(device: &RenderDevice) -> Result<Shadows, String> {
    // Bevy's lights and clusters, its materials and OIT take up to eight; the lookup and the mask one each.
    const STORAGE_BUFFERS: u32 = 10;
    let limits = device.limits();
    for (name, found, needed) in [
        ("max_bind_groups", limits.max_bind_groups, SLOTS.group + 1),
        (
            "max_storage_buffers_per_shader_stage",
            limits.max_storage_buffers_per_shader_stage,
            STORAGE_BUFFERS,
        ),
    ] {
        if found < needed {
            return Err(format!("the device's {name} is {found}, and the plugin needs {needed}"));
        }
    }
    // The pool is allocated once the settings have been extracted.
    let config = umbrage::Config { quality: umbrage::Quality::Off, ..default() };
    Shadows::new(device.wgpu_device(), config).map_err(|error| error.to_string())
}

fn update(
    mirror: ResMut<Mirror>,
    link: Res<Link>,
    materials: Res<ErasedRenderAssets<PreparedMaterial>>,
    images: Res<RenderAssets<GpuImage>>,
    render_meshes: Res<RenderAssets<RenderMesh>>,
) {
    let mirror = mirror.into_inner();
    mirror.cutouts.refresh(&mut mirror.shadows, &images, &mut mirror.refusals);
    let has_edits = casters::apply(mirror, &materials, &images);
    steering::apply(mirror);
    mirror.meshes.free_retired(&mut mirror.shadows);
    mirror.cutouts.free_retired(&mut mirror.shadows);

    let has_new_assets =
        materials.is_changed() || images.is_changed() || render_meshes.is_changed();
    mirror.receivers_changed = has_edits || has_new_assets || mirror.casters.has_restless();
    mirror.is_fresh = false;

    if mirror.layers.has_overflowed() {
        mirror.refusals.add(Subject::RenderLayers, "more than 32 have been used");
    }

    let mut notices = link.lock();
    notices.scene_problem = mirror.refusals.reason(mirror.settings.yields_to_shaders);
    let reporting = if notices.wants_reports { Reporting::Counts } else { Reporting::Off };
    mirror.shadows.set_reporting(reporting).expect("counting needs no feature");
    notices.report = mirror.shadows.report().cloned();
}
