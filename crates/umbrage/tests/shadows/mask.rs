//! What the screen mask lists, and how much room it takes.

use glam::dvec3;
use umbrage::{Config, Depth, Error, Light, View};

use crate::host::{Shape, Stage, config, gpu, ground, listed_lamps, with_pages_and_maps};

with_pages_and_maps!(a_pixel_lists_every_lamp_that_reaches_it_and_few_others);

fn a_pixel_lists_every_lamp_that_reaches_it_and_few_others(config: fn() -> Config) {
    const RANGE: f64 = 1.5;
    let mut stage = Stage::empty(config());
    stage.show(&ground());
    let bulbs =
        (0..32).map(|i| dvec3(f64::from(i % 8) * 2.0 - 7.0, 1.0, f64::from(i / 8) * 2.0 - 4.0));
    let bulbs: Vec<_> = bulbs.collect();
    for bulb in &bulbs {
        let mut lamp = Light::point(*bulb);
        lamp.range = Some(RANGE);
        stage.shadows.add_light(lamp).unwrap();
    }
    stage.frame();
    let listed = listed_lamps(&stage.screens[0]);
    let mut reached = 0;
    for (ray, listed) in stage.camera.rays().zip(&listed) {
        let point = stage.receivers.hit(ray).unwrap().position;
        for (number, _) in bulbs.iter().enumerate().filter(|(_, at)| at.distance(point) < RANGE) {
            assert!(listed & (1 << number) != 0, "lamp {number} is missing at {point}");
            reached += 1;
        }
    }
    let mean =
        listed.iter().map(|bits| f64::from(bits.count_ones())).sum::<f64>() / listed.len() as f64;
    println!("a pixel lists {mean:.1} of 32 lamps");
    assert!(reached > 5000 && mean < 4.0, "{reached} reached, {mean} listed");
}

#[test]
fn its_size_follows_the_lamps_in_view_and_one_that_is_too_small_is_refused() {
    let bytes_with = |lamps_in_view: u32| {
        let mut stage = Stage::empty(Config { budget_mib: Some(16), ..config() });
        stage.show(&ground().with(&Shape::card([0.0, 1.0, 0.0], 1.0)));
        stage.frame();
        for number in 0..256 {
            let mut lamp =
                Light::point([0.0, 5.0, if number < lamps_in_view { 0.0 } else { 900.0 }]);
            lamp.range = Some(50.0);
            stage.shadows.add_light(lamp).unwrap();
        }
        let (screen, camera) = (&stage.screens[0], stage.camera);
        let depth = Depth::Reversed(&screen.depth);
        let mut view = View::new(camera.world_from_view, camera.clip_from_view, depth);
        view.mask = Some(&screen.mask);
        let unfitted = stage.shadows.encode(&mut gpu().encoder(), &[view]);
        assert!(matches!(unfitted, Err(Error::Unusable { .. })), "{unfitted:?}");

        stage.frame();
        let guessed = stage.screens[0].mask.bytes();
        assert_eq!(stage.frame().sizing.mask_halvings, 0);
        assert_eq!(stage.screens[0].mask.bytes() < guessed, lamps_in_view < 16);
        stage.shadows.create_mask(camera.size).unwrap().bytes()
    };
    let [few, many] = [4, 64].map(bytes_with);
    println!("{few} bytes with 4 of 256 lamps in view, {many} with 64");
    assert!(few < 160 * 120 * 8 && many > 160 * 120 * 64);
}
