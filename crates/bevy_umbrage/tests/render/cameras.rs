use bevy::anti_alias::taa::TemporalAntiAliasing;
use bevy::camera::Viewport;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use crate::stage::*;

#[test]
fn multisampled_edges_take_each_surfaces_own_shadow() {
    let mut stage = Stage::new();
    let Stage { camera, slab, .. } = stage;
    stage.entity(camera).insert(Msaa::Sample4);
    stage.expect_settled(true, "multisampled");
    stage.validate_shaders();

    // A lit, black diamond hovers over a floor in shadow. No pixel has any light to show, unless
    // the floor's samples at the diamond's edge read the diamond's visibility.
    let roof = Transform::from_xyz(-12.0, 12.0, 0.0).with_scale(Vec3::splat(5.0));
    stage.entity(slab).insert(roof);
    let diamond = stage.spawn(square(0.6), vec3(0.0, 5.0, 0.0));
    stage.entity(diamond).get_mut::<Transform>().unwrap().rotate_y(0.6);
    stage.paint(diamond, StandardMaterial { base_color: Color::BLACK, ..matte() });
    let brightest = |stage: &mut Stage| {
        stage.bevy.settle();
        let picture = stage.bevy.picture();
        let middle = (28..68).flat_map(|y| (28..68).map(move |x| (x, y)));
        middle.map(|pixel| picture[pixel].0[0]).max().unwrap()
    };
    assert!(brightest(&mut stage) < 10);
    stage.paint(diamond, matte());
    assert!(brightest(&mut stage) > 100, "the diamond is not lit");
}

#[test]
fn temporal_antialiasing_keeps_the_shadow_and_adds_no_acne() {
    let mut stage = Stage::new();
    let Stage { camera, slab, .. } = stage;
    let lit = stage.light_at(BESIDE);
    let low = Transform::from_xyz(0.0, 2.0, 7.0).looking_at(Vec3::ZERO, Vec3::Y);
    stage.entity(camera).insert((low, TemporalAntiAliasing::default()));
    stage.expect_settled(true, "jittered");
    for _ in 0..8 {
        stage.expect(true, "jittered");
        assert!(stage.light_at(BESIDE) > 0.9 * lit);
    }
    stage.entity(slab).insert(NotShadowCaster);
    stage.entity(camera).insert(TemporalAntiAliasing::default());
    stage.expect_settled(false, "without the caster");
}

#[test]
fn each_camera_has_its_own_view_of_the_shadow() {
    let mut stage = Stage::new();
    let Stage { camera: first, slab, .. } = stage;
    let half = |side: u32| Camera {
        order: side as isize,
        viewport: Some(Viewport {
            physical_position: UVec2::Y * side * SIZE / 2,
            physical_size: SIZE / uvec2(1, 2),
            ..default()
        }),
        clear_color: if side == 0 { default() } else { ClearColorConfig::None },
        ..default()
    };
    stage.entity(first).insert(half(0));
    let aside = Transform::from_xyz(5.0, 5.0, 1.0).looking_at(vec3(0.0, 0.0, 1.5), Vec3::Y);
    let lens = OrthographicProjection { scale: 0.1, ..OrthographicProjection::default_3d() };
    let second = stage.bevy.spawn_camera().insert((half(1), aside, Projection::from(lens))).id();
    stage.expect_settled(true, "the first camera");
    let beside = stage.seen_by(second, BESIDE);
    assert!(beside > 0.05 && stage.seen_by(second, SHADED) < 0.05 * beside);
    stage.world().despawn(slab);
    stage.expect(false, "the first camera, without the caster");
    assert!(stage.seen_by(second, SHADED) > 0.8 * beside);
}
