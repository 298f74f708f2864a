//! Where a sun's maps begin and end, under lenses and in scenes that are not the usual ones.

use glam::dcamera::rh::proj::directx;
use glam::{DMat4, DVec3, dvec3};
use umbrage::{Config, Filter, Light, LightId, MapOptions};

use super::high;
use crate::host::{Camera, SUN, Shape, Stage, classic, ground};

/// Straight down from `height`, over 12 by 9 units.
fn plan_view(height: f64, [near, far]: [f64; 2]) -> Camera {
    let eye = DMat4::from_translation(DVec3::Y * height);
    Camera {
        world_from_view: eye * DMat4::from_rotation_x(-std::f64::consts::FRAC_PI_2),
        clip_from_view: directx::orthographic(-6.0, 6.0, -4.5, 4.5, far, near),
        ..Camera::default()
    }
}

#[test]
fn every_sun_shades_the_ground_of_a_plan_view_wherever_its_planes_lie() {
    let (mut stage, first) = Stage::sunlit(classic());
    let second = stage.shadows.add_light(Light::directional(SUN * dvec3(-2.0, 1.0, 1.0))).unwrap();
    let card = Shape::card([0.0, 2.0, 0.0], 3.0);
    stage.cast(&card);
    for (height, planes) in
        [(10.0, [0.1, 100.0]), (10.0, [0.1, 10.1]), (0.0, [-64.0, 64.0]), (-20.0, [-64.0, 64.0])]
    {
        stage.camera = plan_view(height, planes);
        let case = format!("from {height}, between {planes:?}");
        stage.assert_shadow_of(first, &card, &case);
        let picture = stage.assert_shadow_of(second, &card, &case);
        stage.truth(first, &card).assert_not_shown_by(&picture, "the other sun");
        assert_eq!(stage.frame().maps.drawn, 0, "{case}");
    }
}

/// A long floor under a low sun straight ahead, so that the near cascades' columns run along it.
fn sunset(maps: MapOptions) -> (Stage, LightId) {
    let mut stage = Stage::empty(high());
    stage.show(&Shape::card(DVec3::ZERO, 600.0));
    stage.camera = Camera::default().looking(dvec3(0.0, 2.0, 0.0), dvec3(0.0, 2.0, -10.0));
    let mut sun = Light::directional([0.0, -0.05, 1.0]);
    sun.maps = MapOptions { resolution: Some(512), ..maps };
    let sun = stage.shadows.add_light(sun).unwrap();
    (stage, sun)
}

/// The visibility of points at eye height, at these view depths.
fn visibilities<const N: usize>(stage: &mut Stage, sun: LightId, depths: [f64; N]) -> [f32; N] {
    stage.frame();
    let probes = stage.probe(sun, &depths.map(|depth| dvec3(0.0, 2.0, -depth)), DVec3::NEG_Z);
    std::array::from_fn(|index| probes[index].on_surface)
}

#[test]
fn no_cascade_serves_what_lies_beyond_the_distance() {
    let (mut stage, sun) = sunset(MapOptions { distance: Some(40.0), ..MapOptions::default() });
    stage.cast(&Shape::cuboid([0.0, 20.0, -120.0], [80.0, 40.0, 1.0]));
    let [near, handing_over, fading, beyond] =
        visibilities(&mut stage, sun, [10.0, 37.0, 39.0, 60.0]);
    assert!(near + handing_over < 1e-6 && (0.3..0.7).contains(&fading), "{fading}");
    assert_eq!(beyond, 1.0);
    stage.edit_light(sun, |sun| sun.maps.distance = None);
    assert_eq!(visibilities(&mut stage, sun, [60.0]), [0.0]);
}

#[test]
fn a_depth_range_counts_from_each_receivers_own_cascade() {
    let (mut stage, sun) = sunset(MapOptions { depth_range: Some(10.0), ..MapOptions::default() });
    stage.cast(&Shape::cuboid([0.0, 5.0, -62.0], [10.0, 10.0, 1.0]));
    assert_eq!(visibilities(&mut stage, sun, [2.0, 60.0]), [1.0, 0.0]);

    // One map would hold all of this scene.
    let mut stage = Stage::empty(high());
    stage.receivers = ground();
    let sun = stage.shadows.add_light(Light::directional(DVec3::NEG_Y)).unwrap();
    let [card, cloud] = [[-2.0, 1.0, 0.0], [2.0, 500.0, 0.0]].map(|at| Shape::card(at, 2.0));
    stage.cast(&card);
    stage.cast(&cloud);
    stage.assert_shadow_of(sun, &card.clone().with(&cloud), "with no range");
    stage.edit_light(sun, |sun| sun.maps.depth_range = Some(10.0));
    stage.assert_shadow_of(sun, &card, "with a range");
}

#[test]
fn a_penumbra_reaches_past_the_outermost_caster_on_ground_that_does_not_cast() {
    let mut stage = Stage::empty(Config { filter: Some(Filter::Soft), ..classic() });
    stage.receivers = ground();
    let sun = stage.shadows.add_light(Light::directional(DVec3::NEG_Y)).unwrap();
    stage.cast(&Shape::card([0.0, 3.0, 0.0], 2.0));
    let line: Vec<_> = (0..100).map(|step| DVec3::X * (0.75 + 0.005 * f64::from(step))).collect();
    let [wide, point] = [0.1, 0.0].map(|diameter_rad| {
        stage.edit_light(sun, |sun| sun.angular_diameter_rad = diameter_rad);
        stage.frame();
        let probes = stage.probe(sun, &line, DVec3::Y);
        assert!(probes[0].on_surface < 0.01 && probes[99].on_surface > 0.99);
        let steps = probes.windows(2).map(|pair| (pair[1].on_surface - pair[0].on_surface).abs());
        steps.fold(0.0, f32::max)
    });
    assert!(wide < 0.06 && point > 0.3, "steps of {wide} and {point}");
}
