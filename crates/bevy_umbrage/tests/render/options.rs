use bevy::prelude::*;
use bevy_umbrage::{
    LightShadows, ShadowHero, ShadowProxies, ShadowProxy, ShadowQuality, ShadowTechnique,
    UmbrageDiagnosticsPlugin as Figures, UmbrageSettings,
};

use crate::stage::*;

#[test]
fn settings_change_at_run_time_and_by_reflection() {
    let mut stage = Stage::new();
    let registry = stage.world().resource::<AppTypeRegistry>().clone();
    assert!(registry.read().contains(std::any::TypeId::of::<UmbrageSettings>()));
    *stage.settings().path_mut("quality").unwrap() = ShadowQuality::Off;
    stage.expect(false, "off");
    *stage.settings() = UmbrageSettings { technique: ShadowTechnique::Classic, ..default() };
    stage.expect_settled(true, "classic");
    assert_eq!(stage.diagnostic(&Figures::PAGES_REQUESTED), 0.0);
    stage.settings().technique = ShadowTechnique::Traced;
    stage.expect_settled(true, "traced");
    stage.settings().filter_radius_texels = -1.0;
    stage.expect(true, "after a bad setting");
    *stage.settings() = UmbrageSettings { budget_mib: Some(16), ..default() };
    stage.expect_settled(true, "in a small budget");
    assert!((8.0..=16.0).contains(&stage.diagnostic(&Figures::DEPTH_MIB)));
}

#[test]
fn smooth_terminators_light_the_facets_that_have_just_turned_away() {
    let mut stage = Stage::new();
    let Stage { floor, slab, sun, .. } = stage;
    stage.world().despawn(floor);
    stage.shape(slab, Sphere::new(3.0).mesh().uv(12, 8));
    stage.entity(slab).insert(Transform::from_rotation(Quat::from_rotation_x(0.3)));
    stage.entity(sun).insert(Transform::default().looking_to(vec3(1.0, -0.1, 0.2), Vec3::Y));
    let lit_pixels = |stage: &mut Stage| {
        stage.bevy.settle();
        stage.bevy.picture().pixels().filter(|pixel| pixel.0[0] > 20).count()
    };
    let faceted = lit_pixels(&mut stage);
    stage.settings().smooth_terminators = true;
    let smooth = lit_pixels(&mut stage);
    stage.entity(slab).insert(bevy::light::NotShadowReceiver);
    let unshadowed = lit_pixels(&mut stage);
    let [faceted, smooth] = [faceted, smooth].map(|lit| unshadowed.abs_diff(lit));
    assert!(2 * smooth < faceted, "{smooth} pixels are lost, against {faceted} with facets");
}

#[test]
fn strength_proxies_and_the_hero_reach_the_library() {
    let mut stage = Stage::new();
    let Stage { sun, slab, floor, .. } = stage;
    stage.entity(sun).insert(LightShadows { strength: 0.5, ..default() });
    stage.bevy.step();
    assert!((stage.light_at(SHADED) / stage.light_at(BESIDE) - 0.5).abs() < 0.03);
    stage.entity(sun).remove::<LightShadows>();
    stage.expect(true, "at full strength");

    let mesh = stage.shape(slab, square(1.0));
    let stand_in = stage.world().add_asset(square(1.0).translated_by(Vec3::NEG_Z * 2.0));
    stage.world().insert_resource(ShadowProxies(vec![ShadowProxy { mesh, stand_in, error: 0.0 }]));
    stage.expect(false, "with a proxy elsewhere");
    stage.world().insert_resource(ShadowProxies::default());
    stage.expect_settled(true, "without it");

    stage.settings().skips_still_frames = false;
    stage.bevy.settle();
    let pages = stage.diagnostic(&Figures::PAGES_REQUESTED);
    stage.entity(floor).insert(ShadowHero { level_bias: 3, ..default() });
    stage.expect_settled(true, "with a hero");
    assert!(stage.diagnostic(&Figures::PAGES_REQUESTED) > 2.0 * pages);
}
