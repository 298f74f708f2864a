use bevy::pbr::ViewShadowBindings;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy_umbrage::LightShadows;

use crate::stage::*;

fn bevy_map_texels(stage: &mut Stage) -> u32 {
    let world = stage.bevy.app.sub_app_mut(RenderApp).world_mut();
    let maps = world.query::<&ViewShadowBindings>().single(world).unwrap();
    [&maps.point_light_depth_texture, &maps.directional_light_depth_texture]
        .map(|texture| texture.width() * texture.height() * texture.depth_or_array_layers())
        .iter()
        .sum()
}

#[test]
fn every_kind_of_light_casts_until_it_is_switched_off() {
    let mut stage = Stage::new();
    let sun = stage.sun;
    stage.expect(true, "a sun");
    stage.entity(sun).get_mut::<DirectionalLight>().unwrap().shadow_maps_enabled = false;
    stage.expect(false, "a sun without shadows");
    stage.world().despawn(sun);

    let point = PointLight { shadow_maps_enabled: true, ..default() };
    let lamp = stage.world().spawn((point, at_lamp())).id();
    stage.expect_settled(true, "a point light");
    assert_eq!(bevy_map_texels(&mut stage), 7, "one texel for each face and one cascade");
    stage.entity(lamp).insert(PointLight::default());
    stage.expect(false, "a point light without shadows");
    stage.world().despawn(lamp);

    let spot = SpotLight { inner_angle: 0.7, ..default() };
    let lamp =
        stage.world().spawn((SpotLight { shadow_maps_enabled: true, ..spot }, at_lamp())).id();
    stage.expect_settled(true, "a spot");
    stage.entity(lamp).insert(spot);
    stage.expect(false, "a spot without shadows");
    stage.world().despawn(lamp);

    let rectangle = RectLight { intensity: 100_000.0, width: 0.4, height: 0.2, ..default() };
    let lamp = stage.world().spawn((rectangle, at_lamp())).id();
    stage.expect_settled(true, "a rectangle");
    stage
        .entity(lamp)
        .insert(LightShadows(umbrage::LightSettings { casts: Some(false), ..default() }));
    stage.expect(false, "a rectangle without shadows");
    assert!(stage.status().is_active());
}

#[test]
fn each_light_keeps_its_own_shadow_while_others_come_and_go() {
    let mut stage = Stage::new();
    let sun = stage.sun;
    stage.world().despawn(sun);
    // Green, so that they do not show in the red that is measured. Their shadows fall elsewhere.
    let green = PointLight { color: Color::linear_rgb(0.0, 1.0, 0.0), ..default() };
    let others = [false, true, true].map(|shadow_maps_enabled| {
        let light = PointLight { shadow_maps_enabled, ..green };
        stage.world().spawn((light, Transform::from_xyz(2.0, 4.0, 0.0))).id()
    });
    let white = PointLight { shadow_maps_enabled: true, ..default() };
    let white = stage.world().spawn((white, at_lamp())).id();
    stage.expect_settled(true, "among other lamps");
    for other in others {
        stage.world().despawn(other);
        stage.expect(true, "after another lamp has gone");
    }
    stage.entity(white).insert(Transform::from_xyz(0.0, 4.0, 0.0));
    stage.expect(false, "after the lamp has moved");
}
