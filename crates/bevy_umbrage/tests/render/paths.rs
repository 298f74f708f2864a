use bevy::core_pipeline::prepass::DeferredPrepass;
use bevy::light::{
    FogVolume, NotShadowCaster, NotShadowReceiver, TransmittedShadowReceiver, VolumetricFog,
    VolumetricLight,
};
use bevy::material::OpaqueRendererMethod;
use bevy::prelude::*;

use crate::stage::*;

#[test]
fn a_blended_surface_receives_its_own_shadow() {
    let mut stage = Stage::new();
    let Stage { floor, slab, .. } = stage;
    stage.paint(floor, StandardMaterial { alpha_mode: AlphaMode::Blend, ..matte() });
    // The depth buffer holds this instead, and it is lit where the floor is not.
    let below = stage.spawn(square(20.0), vec3(0.0, -3.0, 0.0));
    stage.entity(floor).insert(NotShadowCaster);
    stage.expect_settled(true, "over an opaque surface");
    stage.world().despawn(below);
    stage.expect(true, "over nothing");
    assert!(stage.light_at(SHADED + Vec3::Z * 0.35) < 0.02, "the shadow is too small");
    assert!(stage.light_at(SHADED + Vec3::Z * 0.7) > 0.3, "the shadow is too large");
    stage.world().despawn(slab);
    stage.expect(false, "without the caster");
    stage.validate_shaders();
}

#[test]
fn light_from_behind_a_translucent_surface_is_shadowed() {
    let mut stage = Stage::new();
    let Stage { floor, slab, sun, .. } = stage;
    stage.world().despawn(sun);
    stage.paint(floor, StandardMaterial { diffuse_transmission: 1.0, ..matte() });
    let below = vec3(1.0, -1.0, 1.0);
    stage.entity(slab).insert(Transform::from_translation(SLAB * below));
    let rectangle = RectLight { intensity: 100_000.0, width: 0.4, height: 0.2, ..default() };
    let place = Transform::from_translation(LAMP * below).looking_at(Vec3::ZERO, Vec3::Y);
    stage.world().spawn((rectangle, place));
    stage.expect_settled(false, "on a surface that has not asked for it");
    stage.entity(floor).insert(TransmittedShadowReceiver);
    stage.expect_settled(true, "on a surface that has");
}

#[test]
fn the_deferred_path_is_shadowed() {
    let mut stage = Stage::new();
    let Stage { camera, floor, .. } = stage;
    stage.entity(camera).insert(DeferredPrepass);
    let opaque_render_method = OpaqueRendererMethod::Deferred;
    stage.paint(floor, StandardMaterial { opaque_render_method, ..matte() });
    stage.expect_settled(true, "deferred");
    stage.entity(floor).insert(NotShadowReceiver);
    stage.expect(false, "deferred, and not a receiver");
    stage.validate_shaders();
}

#[test]
fn fog_is_dark_behind_a_caster() {
    let mut stage = Stage::new();
    let Stage { camera, floor, slab, sun, .. } = stage;
    stage.world().despawn(floor);
    // The slab becomes a roof over the far half of the fog, and the camera looks along its edge.
    let roof = Transform::from_xyz(-4.0, 3.0, 0.0).with_scale(vec3(8.0, 1.0, 12.0));
    stage.entity(slab).insert(roof);
    let level = Transform::from_xyz(0.0, 0.0, 9.0);
    stage.entity(camera).insert((level, VolumetricFog { ambient_intensity: 0.0, ..default() }));
    let fog = FogVolume { scattering_asymmetry: 0.0, light_intensity: 8.0, ..default() };
    stage.world().spawn((fog, Transform::from_scale(Vec3::splat(4.0))));
    let overhead = Transform::from_xyz(0.0, 5.0, 0.0).looking_at(Vec3::ZERO, Vec3::Z);

    let check = |stage: &mut Stage, when: &str| {
        for casts in [true, false] {
            match casts {
                true => stage.entity(slab).remove::<NotShadowCaster>().id(),
                false => stage.entity(slab).insert(NotShadowCaster).id(),
            };
            stage.bevy.settle();
            let [under, beside] = [-1.3, 1.3].map(|x| stage.light_at(Vec3::X * x));
            assert!(beside > 0.02, "{when}: the fog is dark ({beside})");
            let is_right = if casts { under < 0.1 * beside } else { under > 0.8 * beside };
            assert!(is_right, "{when}, casting {casts}: {under} under the roof, {beside} beside");
            assert!(stage.status().is_active() && stage.bevy_maps() == 0);
        }
    };
    stage.entity(sun).insert((overhead, VolumetricLight));
    check(&mut stage, "a sun");
    stage.world().despawn(sun);
    let point = PointLight { shadow_maps_enabled: true, ..default() };
    let lamp = stage.world().spawn((point, overhead, VolumetricLight)).id();
    check(&mut stage, "a point light");
    stage.world().despawn(lamp);
    let spot = SpotLight { shadow_maps_enabled: true, inner_angle: 0.7, ..default() };
    stage.world().spawn((spot, overhead, VolumetricLight));
    check(&mut stage, "a spot");
    stage.validate_shaders();
}
