//! Properties of the planner.

use glam::dcamera::rh::proj::directx;
use glam::{DMat4, DQuat, DVec3, dvec3};
use proptest::prelude::*;

use super::atlas::{Atlas, LEAST_EXPONENT, Request, size_for};
use super::cache::MapPart;
use super::fixture::{Fixture, camera};
use super::options::{FarShadow, MapOptions, Splits, Stagger};
use super::splits::{Slices, Span};
use super::window::{Window, light_from_world};
use crate::plan::bounds::Bounds;
use crate::plan::camera::Camera;
use crate::plan::projection::Projection;

fn point(limit: f64) -> impl Strategy<Value = DVec3> {
    prop::array::uniform3(-limit..limit).prop_map(DVec3::from)
}

/// Forward depth, from 0.5 to 500: symmetric or off centre, perspective or orthographic.
fn projection() -> impl Strategy<Value = (DMat4, bool)> {
    (0.01..1.0f64, 0.01..1.0f64, -1.0..1.0f64, any::<[bool; 2]>()).prop_map(
        |(x, y, shift, [is_centred, is_flat])| {
            let shift = if is_centred { 0.0 } else { shift };
            let project = if is_flat { directx::orthographic } else { directx::frustum };
            (project(shift - x, shift + x, -y, y, 0.5, 500.0), is_centred)
        },
    )
}

fn turned(clip_from_view: DMat4, axis: DVec3) -> Camera {
    Camera::new(DMat4::from_quat(DQuat::from_scaled_axis(axis)), clip_from_view, false, [64, 64])
        .unwrap()
}

/// From the eye.
fn corners(camera: &Camera, depths: [f64; 2]) -> Vec<DVec3> {
    let ray = |[x, y]: [f64; 2]| {
        [1.0, 0.0].map(|nearness| camera.from_eye_from_pixel.project_point3(dvec3(x, y, nearness)))
    };
    let rays = [[0.0, 0.0], [64.0, 0.0], [0.0, 64.0], [64.0, 64.0]].map(ray);
    rays.iter()
        .flat_map(|[near, far]| depths.map(|depth| near.lerp(*far, (depth - 0.5) / 499.5)))
        .collect()
}

fn requests() -> impl Strategy<Value = Vec<Request>> {
    let request = (LEAST_EXPONENT..=10, 1..=6u32, 0.001..1.0f32);
    prop::collection::vec(
        request.prop_map(|(exponent, tiles, importance)| Request { exponent, tiles, importance }),
        1..40,
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn splits_rise_from_the_start_to_the_end_at_any_scale(
        (clip_from_view, _) in projection(), axis in point(3.0), centre in point(300.0), half in point(300.0),
        count in 1..=4u32, lambda in prop::option::of(0.0..=1.0f64), distance in prop::option::of(1.0..900.0f64),
    ) {
        let splits = lambda.map_or(Splits::Auto, |lambda| Splits::Practical { lambda });
        let slices_at = |scale: f64| {
            let world_from_view = DMat4::from_quat(DQuat::from_scaled_axis(axis)) * DMat4::from_scale(DVec3::splat(scale));
            let camera = Camera::new(world_from_view, clip_from_view, false, [64, 64]).unwrap();
            let options = MapOptions { splits, distance: distance.map(|distance| distance * scale), ..MapOptions::default() };
            let scene = Bounds::around(centre * scale, half.abs() * scale);
            Slices::new(&Span::new(&camera, scene, false, &options, f64::INFINITY), &options, count)
        };
        let (slices, tiny) = (slices_at(1.0), slices_at(1.0 / 1024.0));
        prop_assert!(slices.start < slices.ends[0] && slices.ends.is_sorted_by(|a, b| *a <= b * (1.0 + 1e-12)), "{slices:?}");
        prop_assert!(slices.ends[3] <= distance.unwrap_or(500.0).min(500.0) * 1.001 || slices.start >= 500.0);
        prop_assert!(slices.ends.iter().zip(tiny.ends).all(|(end, tiny)| (tiny * 1024.0 / end - 1.0).abs() < 1e-6));
    }

    #[test]
    fn a_sphere_holds_its_slice_whichever_way_the_camera_turns(
        (clip_from_view, is_centred) in projection(), axis in point(3.0), start in 0.5..100.0f64, length in 0.01..400.0f64,
    ) {
        let (camera, depths) = (turned(clip_from_view, axis), [start, start + length]);
        let (centre, radius) = camera.lens.sphere(depths[0], depths[1]);
        let farthest = |from: DVec3| corners(&camera, depths).iter().map(|corner| corner.distance(from)).fold(0.0, f64::max);
        prop_assert!(farthest(centre) <= radius * (1.0 + 1e-9));
        let (_, unturned) = turned(clip_from_view, DVec3::ZERO).lens.sphere(depths[0], depths[1]);
        prop_assert!((radius / unturned - 1.0).abs() < 1e-9);
        if is_centred {
            for shift in [-0.01, 0.0, 0.01] {
                prop_assert!(farthest(centre + shift * radius * camera.lens.forward) >= radius * (1.0 - 1e-9));
            }
        }
    }

    #[test]
    fn a_snapped_map_holds_its_window_and_moves_by_whole_texels(
        direction in point(1.0), centre in point(1e6), step in point(0.5), reach in 1.0..100.0f64, exponent in 3..=12u32,
    ) {
        let (basis, side) = (light_from_world(direction.normalize()), 1 << exponent);
        let off_grid_texels = |snaps: bool| {
            let [before, after] = [centre, centre + step].map(|centre| {
                let window = Window::around_sphere(centre, reach);
                let volume = window.volume(basis, side, 0.0, snaps);
                assert!(Window { base: window.base + 1e-6 * DVec3::Z, reach: reach - 1e-6, ..window }.is_inside(&volume, side));
                volume
            });
            let texels = basis * (after.origin - before.origin) / (2.0 * before.half_width / f64::from(side));
            (texels - texels.round()).abs().max_element()
        };
        prop_assert!(off_grid_texels(true) < 1e-4);
        prop_assert!(off_grid_texels(false) > 1e-4);
    }

    #[test]
    fn tiles_never_overlap_and_shrink_only_as_room_and_importance_demand(requests in requests(), most in 10..=13u32) {
        let wanted: u64 = requests.iter().map(Request::texels).sum();
        let size = size_for(wanted, 1 << most);
        let mut atlas = Atlas::default();
        atlas.update(size, &requests);
        let tiles: Vec<_> = (0..requests.len()).flat_map(|r| (0..requests[r].tiles).map(move |t| (r, t))).map(|(r, t)| atlas.tile(r, t)).collect();
        for (number, ([x, y], side)) in tiles.iter().enumerate() {
            prop_assert!(x + side <= size[0] && y + side <= size[1] && *side >= 1 << LEAST_EXPONENT);
            let is_apart = |([u, v], other): &([u32; 2], u32)| u + other <= *x || x + side <= *u || v + other <= *y || y + side <= *v;
            prop_assert!(tiles[..number].iter().all(is_apart));
        }
        prop_assert_eq!(atlas.halvings > 0, wanted > 1 << (2 * most));
        let sides: Vec<_> = (0..requests.len()).map(|request| atlas.tile(request, 0).1).collect();
        for (a, b) in (0..requests.len()).flat_map(|a| (0..requests.len()).map(move |b| (a, b))) {
            let was_halved = sides[a] < 1 << requests[a].exponent;
            let deserves_more = requests[a].importance > requests[b].importance;
            prop_assert!(!(was_halved && deserves_more) || 2 * sides[a] >= sides[b]);
        }

        // Importance that wavers packs nothing anew, and importance that is reversed does, if tiles compete.
        let scaled = |by: fn(f32) -> f32| requests.iter().map(|r| Request { importance: by(r.importance), ..*r }).collect::<Vec<_>>();
        atlas.update(size, &scaled(|importance| 1.4 * importance));
        atlas.update(size, &scaled(|importance| 0.7 * importance));
        prop_assert_eq!(atlas.packs, 1);
        let competes = atlas.halvings > 0;
        atlas.update(size, &scaled(|importance| 2.0 / importance));
        prop_assert_eq!(atlas.packs, 1 + u32::from(competes));
    }

    #[test]
    fn staggered_cascades_keep_their_turns_within_the_margins(
        count in 1..=4u32, heading in point(1.0), speed in 0.0..1.0f64, turn in -1.0..1.0f64,
    ) {
        const TRAVEL: f64 = 0.5;
        let (mut fixture, stagger) = (Fixture::new(1, 0, 0), Stagger { travel_per_frame: Some(TRAVEL), ..Stagger::default() });
        fixture.options = MapOptions { cascades: count, stagger: Some(stagger), distance: Some(150.0), ..MapOptions::default() };
        fixture.casters.changes = true;
        let mut drawn = [0; 4];
        for frame in 0..=16 {
            let travelled = f64::from(frame) * speed * TRAVEL;
            let forward = DQuat::from_rotation_y(f64::from(frame) * turn * stagger.turn_rad_per_frame) * DVec3::NEG_Z;
            fixture.plan(&camera(heading.normalize() * travelled, forward));
            let passes = fixture.planner.cache.passes();
            prop_assert!(frame == 0 || passes.len() <= 2);
            for pass in passes.filter(|_| frame > 0) {
                let MapPart::Cascade { index, .. } = pass.map.part else { panic!("not a cascade") };
                drawn[index as usize] += 1;
            }
        }
        prop_assert_eq!(drawn, [[16, 0, 0, 0], [16, 8, 0, 0], [16, 8, 8, 0], [16, 8, 4, 4]][count as usize - 1]);

        fixture.plan(&camera(dvec3(500.0, 0.0, 0.0), DVec3::Z));
        prop_assert_eq!(fixture.planner.cache.passes().len(), count as usize, "after a cut");
        fixture.lights[0] = Projection::Sun(dvec3(0.1, -1.0, 0.0).normalize());
        fixture.plan(&camera(dvec3(500.0, 0.0, 0.0), DVec3::Z));
        prop_assert_eq!(fixture.planner.cache.passes().len(), count as usize, "after the sun turned");
    }
}

#[test]
fn practical_splits_mix_even_and_logarithmic_steps() {
    let options = MapOptions {
        splits: Splits::Practical { lambda: 0.7 },
        distance: Some(1000.0),
        ..MapOptions::default()
    };
    let span = Span::new(
        &camera(DVec3::ZERO, DVec3::NEG_Z),
        Bounds::EMPTY,
        false,
        &options,
        f64::INFINITY,
    );
    let ends = Slices::new(&span, &options, 4).ends;
    let expected = [0.7 + 0.3 * 250.075, 7.0 + 0.3 * 500.05, 70.0 + 0.3 * 750.025, 1000.0];
    assert!(
        ends.iter().zip(expected).all(|(end, expected)| (end - expected).abs() < 1e-6),
        "{ends:?}"
    );
}

#[test]
fn a_cascade_reaches_back_to_its_own_casters_and_a_walk_seldom_redraws_it() {
    let mut fixture = Fixture::new(1, 0, 0);
    fixture.lights[0] = Projection::Sun(DVec3::NEG_Y);
    for height in [10.0, 5000.0] {
        fixture.casters.bounds.max.y = height;
        fixture.planner.cache.forget();
        fixture.plan(&camera(DVec3::ZERO, DVec3::NEG_Z));
        let pass = fixture.planner.cache.passes().next().unwrap();
        let needed = (height - pass.map.volume.origin.y).max(2.0 * pass.map.volume.half_width);
        assert!((needed..2.01 * needed).contains(&pass.depth), "{} for {needed}", pass.depth);
    }
    let mut passes = 0;
    for frame in 1..=120 {
        fixture.plan(&camera(DVec3::NEG_Z * 1.4 * f64::from(frame) / 60.0, DVec3::NEG_Z));
        passes += fixture.planner.cache.passes().len();
    }
    assert!((1..30).contains(&passes), "{passes} passes");
}

#[test]
fn a_scene_that_wavers_in_size_does_not_resize_the_cascades_unless_it_shrinks_for_good() {
    let camera = camera(DVec3::ZERO, DVec3::NEG_Z);
    for step in 0..200 {
        let (mut fixture, half) = (Fixture::new(1, 0, 0), 4.0 * 1.02f64.powi(step));
        let mut width_at = |scale: f64| {
            fixture.casters.bounds = Bounds::around(DVec3::ZERO, DVec3::splat(scale * half));
            fixture.planner.cache.forget();
            fixture.plan(&camera);
            let passes = fixture.planner.cache.passes();
            passes.map(|pass| pass.map.volume.half_width).collect::<Vec<_>>()
        };
        let [_, grown, back, again] = [1.0, 1.02, 1.0, 1.02].map(&mut width_at);
        assert!(grown[0] == back[0] && grown[0] == again[0], "{half}: {grown:?}, {back:?}");
        assert!(width_at(0.5).last() < grown.last());
    }
}

#[test]
fn a_sun_without_tiles_does_not_count_as_halved() {
    let mut atlas = Atlas::default();
    let request = |exponent, tiles| Request { exponent, tiles, importance: 1.0 };
    atlas.update([1024; 2], &[request(11, 0), request(9, 5)]);
    assert_eq!(atlas.halvings, 1);
}

#[test]
fn a_warm_planner_allocates_nothing() {
    let mut fixture = Fixture::new(2, 3, 16);
    (fixture.options.far_shadow, fixture.casters.changes) = (Some(FarShadow::default()), true);
    let cameras: Vec<_> =
        (0..200).map(|frame| camera(DVec3::NEG_Z * f64::from(frame), DVec3::NEG_Z)).collect();
    let cold = allocation_counter::measure(|| fixture.plan(&cameras[0]));
    let warm =
        allocation_counter::measure(|| cameras.iter().for_each(|camera| fixture.plan(camera)));
    assert!(cold.count_total > 0 && fixture.planner.atlas.packs > 2);
    assert_eq!(warm.count_total, 0);
}
