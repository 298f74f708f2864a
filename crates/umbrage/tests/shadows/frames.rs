//! Frames that the host drops or has yet to hear from, and frames with more work than was foreseen.

use glam::{DMat4, DVec3, dvec3};
use umbrage::{Config, Light, Shadows};

use crate::host::{Shape, Stage, config, gpu, with_pages_and_maps};

with_pages_and_maps!(
    a_scene_that_only_dropped_encoders_carried_arrives_whole_and_leaks_no_memory,
    frames_in_flight_show_the_last_edit,
    frames_with_no_view_no_light_or_no_caster_are_all_lit_and_lose_no_edit
);

fn a_scene_that_only_dropped_encoders_carried_arrives_whole_and_leaks_no_memory(
    config: fn() -> Config,
) {
    let (mut stage, sun) = Stage::sunlit(config());
    let mut balls = Shape::default();
    // Each mesh outgrows the buffer that the dropped frame before it allocated.
    for (x, bands) in [(-3.0, 8), (0.0, 16), (3.0, 32)] {
        let ball = Shape::sphere([x, 2.0, 0.0], 1.0, bands);
        stage.cast(&ball);
        balls = balls.with(&ball);
        stage.encode(&mut gpu().encoder());
    }
    let held = stage.shadows.memory();
    (0..50).for_each(|_| stage.encode(&mut gpu().encoder()));
    assert_eq!(stage.shadows.memory(), held);
    assert!(stage.mask(0, sun).is_all_lit(), "the library submitted something itself");
    stage.assert_shadow_of(sun, &balls, "the first frame that was submitted");
}

fn frames_in_flight_show_the_last_edit(config: fn() -> Config) {
    let (mut stage, sun) = Stage::sunlit(config());
    stage.camera.receivers_changed = false;
    let card = Shape::card([0.0, 1.5, 0.0], 2.0);
    let caster = stage.cast(&card);
    let first = stage.render(sun);
    let frames = [1.0, 2.0, -1.0, -2.0].map(|x| {
        stage.shadows.set_transform(caster, DMat4::from_translation(x * DVec3::X)).unwrap();
        let mut encoder = gpu().encoder();
        stage.encode(&mut encoder);
        encoder.finish()
    });
    gpu().queue.submit(frames);
    let truth = stage.truth(sun, &card.moved([-2.0, 0.0, 0.0]));
    truth.assert_shown_by(&stage.mask(0, sun), "four frames in one submit");
    truth.assert_not_shown_by(&first, "before them");
}

/// Every slat crosses many pages, which the first guess at the work lists does not allow for.
#[test]
fn pages_whose_casters_overflow_the_work_lists_wait_and_are_never_cached_without_them() {
    const SLATS: u32 = 3000;
    let mut stage =
        Stage::empty(Config { budget_mib: Some(1), detail_bias: Some(-1.0), ..config() });
    stage.show(&crate::host::ground());
    stage.camera.receivers_changed = false;
    let sun = stage.shadows.add_light(Light::directional(DVec3::NEG_Y)).unwrap();
    let strip = DMat4::from_rotation_y(0.7) * DMat4::from_scale(dvec3(20.0, 1.0, 1.0));
    let slat = Shape::card(DVec3::ZERO, 1.0).transformed(strip);
    let mesh = stage.add_mesh(&slat);
    let place = |number: u32| dvec3(0.0, 1.0, 3.0 * f64::from(number) / f64::from(SLATS));
    (0..SLATS).for_each(|number| _ = stage.place(mesh, DMat4::from_translation(place(number))));
    let all =
        (0..SLATS).step_by(111).fold(Shape::default(), |all, n| all.with(&slat.moved(place(n))));
    let truth = stage.truth(sun, &all);

    let mut pending = vec![];
    while pending.last() != Some(&0) {
        pending.push(stage.frame().pages.pending);
        let kept = truth.shadow_kept_by(&stage.mask(0, sun));
        println!("{pending:?} pages pending, {:.1} % of the shadow kept", 100.0 * kept);
        assert!(kept >= 0.8 && pending.len() <= 4, "{kept} kept, with {pending:?} pending");
    }
    assert!(pending[0] > 0, "the lists did not overflow");
    truth.assert_shown_by(&stage.mask(0, sun), "once no page waits");
    assert!(!stage.frame().ran);
}

#[test]
fn the_work_lists_shrink_to_what_frames_need_and_return_for_a_larger_scene() {
    let (mut stage, sun) =
        Stage::sunlit(Config { budget_mib: None, detail_bias: Some(-2.0), ..config() });
    let ball = stage.add_mesh(&Shape::sphere(DVec3::ZERO, 0.2, 16));
    for side in [8, 24] {
        for number in 0..side * side {
            let [x, z] = [number % side, number / side].map(|step| f64::from(step) * 0.5 - 3.0);
            stage.place(ball, DMat4::from_translation(dvec3(x, 1.0, z)));
        }
        let [(guessed, before), (measured, after)] = [(); 2].map(|()| {
            stage.shadows.invalidate_all();
            let report = stage.frame();
            assert_eq!(report.pages.pending, 0);
            (report.memory.list_bytes, stage.mask(0, sun))
        });
        assert!(4 * measured < 3 * guessed, "{guessed} bytes became {measured}");
        assert!(before.shadowed_pixels() > 0 && after.pixels_unlike(&before) == 0);
    }
}

fn frames_with_no_view_no_light_or_no_caster_are_all_lit_and_lose_no_edit(config: fn() -> Config) {
    fn on_another_thread(shadows: &mut Shadows) {
        let mut encoder = gpu().encoder();
        std::thread::scope(|scope| _ = scope.spawn(|| shadows.encode(&mut encoder, &[]).unwrap()));
        gpu().run(encoder);
    }
    let mut stage = Stage::empty(config());
    stage.receivers = crate::host::ground();
    assert!(!stage.frame().ran);
    let lights = [Light::directional(crate::host::SUN), Light::point([0.0, 6.0, 0.0])]
        .map(|light| stage.shadows.add_light(light).unwrap());
    assert!(lights.iter().all(|light| stage.render(*light).is_all_lit()));

    let card = Shape::card([0.0, 1.5, 0.0], 2.0);
    stage.cast(&card);
    on_another_thread(&mut stage.shadows);
    for light in lights {
        stage.assert_shadow_of(light, &card, "after a frame with no view");
    }
}
