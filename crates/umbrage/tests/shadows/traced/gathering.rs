//! Soft rays, and how frames add them up.

use std::f64::consts::PI;

use glam::{DVec3, dvec3};
use umbrage::{Config, Light, LightId};

use super::{assert_exact, hard, soft};
use crate::host::{Camera, Picture, Shape, Stage, gpu, ground};

/// The share of a disc that lies beyond a chord, which is this many radii from its centre.
fn disc_beyond(radii: f64) -> f64 {
    let radii = radii.clamp(-1.0, 1.0);
    (radii.acos() - radii * (1.0 - radii * radii).sqrt()) / PI
}

/// A roof whose edge runs along z at x = 0 and covers the negative side, seen from under it.
fn under_an_edge(config: Config, height: f64, eye_height: f64) -> Stage {
    let mut stage = Stage::empty(config);
    stage.show(&ground());
    stage.cast(&Shape::card([-10.0, height, 0.0], 20.0));
    let camera = Camera { receivers_changed: false, ..Camera::new([48, 32]) };
    stage.camera = camera.looking(eye_height * dvec3(0.0, 1.0, 0.01), DVec3::ZERO);
    stage
}

/// The root mean square, over the pixels of the true penumbra.
fn penumbra_error(stage: &Stage, picture: &Picture, visibility_at: impl Fn(f64) -> f64) -> f64 {
    let truths =
        stage.camera.rays().map(|ray| visibility_at(ground().hit(ray).unwrap().position.x));
    let pixels = truths.zip(&picture.0).filter(|(truth, _)| (0.001..0.999).contains(truth));
    let squares: Vec<_> = pixels.map(|(truth, seen)| (truth - f64::from(*seen)).powi(2)).collect();
    assert!(squares.len() > 300, "the penumbra has {} pixels", squares.len());
    (squares.iter().sum::<f64>() / squares.len() as f64).sqrt()
}

#[test]
fn penumbrae_of_every_kind_of_light_match_their_closed_forms_without_grain() {
    let (above, down) = ([0.0, 4.0, 0.0], [0.0, -1.0, 0.0]);
    let mut bulb = Light::point(above);
    bulb.radius = 0.25;
    let sun_radius = 10.0 * (0.53f64 / 2.0).to_radians().tan();
    // Halfway up, an edge throws a lamp's outline on the ground at its own size.
    let round: fn(f64) -> f64 = |share| disc_beyond(-share);
    let square: fn(f64) -> f64 = |share| (share + 1.0) / 2.0;
    for (name, light, height, radius, profile) in [
        ("a sun", Light::directional(down), 10.0, sun_radius, round),
        ("a bulb", bulb, 2.0, 0.25, round),
        ("a disc", Light::disc(above, down, 0.25), 2.0, 0.25, round),
        (
            "a rectangle",
            Light::rectangle(above, down, [0.0, 0.0, 1.0], [2.0, 0.5]),
            2.0,
            0.25,
            square,
        ),
    ] {
        let mut stage = under_an_edge(soft(128), height, 3.0 * radius);
        let light = stage.shadows.add_light(light).unwrap();
        let picture = stage.render(light);
        let error =
            |width: f64| penumbra_error(&stage, &picture, |x| profile(x / (width * radius)));
        println!("{name}: {:.4}", error(1.0));
        assert!(error(1.0) < 0.02, "{name}: {}", error(1.0));
        assert!(error(0.85).min(error(1.15)) > 0.02, "{name}: a wrong width passes too");
    }
}

fn under_a_disc(config: Config) -> (Stage, LightId) {
    let mut stage = under_an_edge(config, 2.0, 0.75);
    let disc = Light::disc([0.0, 4.0, 0.0], [0.0, -1.0, 0.0], 0.25);
    let disc = stage.shadows.add_light(disc).unwrap();
    (stage, disc)
}

#[test]
fn a_still_gathers_rays_until_it_is_done_and_then_records_nothing() {
    let (mut at_once, disc) = under_a_disc(soft(256));
    let done = at_once.render(disc);
    let visibility_at = |x: f64| disc_beyond(-x / 0.25);
    assert!(penumbra_error(&at_once, &done, visibility_at) < 0.012);

    let (mut stage, disc) = under_a_disc(Config { rays_per_frame: Some(100), ..soft(256) });
    let progress = |stage: &mut Stage| {
        let report = stage.frame();
        (report.rays.gathered, report.rays.wanted, report.ran)
    };
    assert_eq!(progress(&mut stage), (100, 256, true));
    assert!(stage.mask(0, disc) != done);
    stage.encode(&mut gpu().encoder());
    assert_eq!(progress(&mut stage), (200, 256, true), "a dropped encoder adds nothing");
    assert_eq!(progress(&mut stage), (256, 256, true));
    assert_eq!(progress(&mut stage), (256, 256, false));
    assert!(stage.mask(0, disc) == done);

    stage.edit_light(disc, |disc| disc.radius = 0.125);
    stage.encode(&mut gpu().encoder());
    assert_eq!(progress(&mut stage), (100, 256, true), "a change starts anew");
    assert!(penumbra_error(&stage, &stage.mask(0, disc), |x| visibility_at(2.0 * x)) < 0.025);
    stage.camera.receivers_changed = true;
    assert_eq!(progress(&mut stage), (100, 256, true), "and so does new depth");
    stage.edit_light(disc, |disc| disc.radius = 0.0);
    assert_eq!(progress(&mut stage), (1, 1, true), "a point needs one ray");
}

#[test]
fn forty_lamps_and_two_suns_each_keep_their_own_shadow_over_frames() {
    let mut stage = Stage::empty(Config { rays_per_frame: Some(1), ..soft(3) });
    stage.camera = Camera { receivers_changed: false, ..Camera::new([96, 72]) };
    stage.show(&ground());
    let card = Shape::card([0.0, 1.5, 0.0], 2.5);
    stage.cast(&card);
    let lights: Vec<_> = (0..42)
        .map(|number| {
            let (z, x) = f64::from(number).sin_cos();
            let mut light = match number % 21 {
                3 => Light::directional([x, -2.0, z]),
                _ => Light::point([2.0 * x, 4.0, 2.0 * z]),
            };
            // Soft, but far too small to show. The ranges give the tiles different lists.
            (light.radius, light.angular_diameter_rad) = (1e-6, 1e-6);
            light.range = (number % 21 != 3).then_some(6.0 + f64::from(number % 7));
            stage.shadows.add_light(light).unwrap()
        })
        .collect();
    while stage.frame().ran {}
    for &light in &lights {
        let case = format!("light {}", light.index());
        assert_exact(&stage.truth(light, &card), &stage.mask(0, light), &case);
    }
    stage.truth(lights[40], &card).assert_not_shown_by(&stage.mask(0, lights[41]), "its neighbour");
    stage.shadows.set_config(hard()).unwrap();
    assert_eq!(stage.frame().rays.wanted, 1);
}
