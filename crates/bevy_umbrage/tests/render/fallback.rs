use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use bevy::render::settings::WgpuSettings;
use bevy::shader::ShaderImport;
use bevy_umbrage::UmbrageStatus;

use crate::stage::*;

/// Checks that Bevy draws the slab's shadow, and why.
#[track_caller]
pub fn expect_fallback(stage: &mut Stage, cause: &str) {
    stage.expect_settled(true, cause);
    let UmbrageStatus::Fallback { reason } = stage.status() else { panic!("no fallback") };
    assert!(reason.contains(cause), "{reason}");
    assert!(stage.bevy_maps() > 0);
}

#[track_caller]
pub fn expect_umbrage(stage: &mut Stage) {
    stage.expect_settled(true, "back with Umbrage");
    assert_eq!(stage.status(), UmbrageStatus::Active);
}

#[test]
fn a_device_with_four_bind_groups_keeps_bevys_shadows() {
    let most = wgpu::Limits { max_bind_groups: 4, ..default() };
    let wgpu = WgpuSettings { constrained_limits: Some(most), ..default() };
    expect_fallback(&mut Stage::with(wgpu, |_| {}), "max_bind_groups");
}

#[test]
fn a_shader_that_is_not_bevys_keeps_bevys_shadows() {
    let mut stage = Stage::new();
    let mut shaders = stage.world().resource_mut::<Assets<Shader>>();
    let module = ShaderImport::Custom("bevy_pbr::shadows".into());
    let (id, patched) = shaders.iter().find(|(_, it)| it.import_path == module).unwrap();
    let patched = patched.clone();
    // Without the plugin's first line it counts as new, and a parameter has another name.
    let (_, source) = patched.source.as_str().split_once('\n').unwrap();
    let renamed =
        Shader::from_wgsl(source.replace("surface_normal", "normal"), patched.path.clone());
    shaders.insert(id, renamed).unwrap();
    expect_fallback(&mut stage, "shadows.wgsl");
    stage.world().resource_mut::<Assets<Shader>>().insert(id, patched).unwrap();
    expect_umbrage(&mut stage);
}

#[test]
fn bevy_takes_over_only_while_the_scene_needs_it() {
    let mut stage = Stage::new();
    stage.settings().enabled = false;
    expect_fallback(&mut stage, "enabled");
    stage.settings().enabled = true;
    expect_umbrage(&mut stage);

    let dim = DirectionalLight { illuminance: 1.0, shadow_maps_enabled: true, ..default() };
    let suns = [(); umbrage::MAX_SUNS].map(|()| stage.world().spawn((dim, at_lamp())).id());
    expect_fallback(&mut stage, "at most 4");
    stage.world().despawn(suns[0]);
    expect_umbrage(&mut stage);

    let slab = stage.slab;
    stage.entity(slab).insert(RenderLayers::from_iter(0..32));
    expect_umbrage(&mut stage);
    stage.entity(slab).insert(RenderLayers::from_iter(0..33));
    expect_fallback(&mut stage, "RenderLayers");
}
