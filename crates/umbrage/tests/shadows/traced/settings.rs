//! Choosing the technique, and what goes with it.

use glam::{DVec3, dvec3};
use umbrage::{Config, Error, Filter, Quality, Shadows, Technique};

use super::{assert_exact, hard, soft};
use crate::host::{SUN, Shape, Stage, gpu};

#[test]
fn settings_of_other_techniques_are_typed_errors() {
    let refusal = |config| Shadows::new(&gpu().device, config).unwrap_err();
    for config in [
        Config { filter: Some(Filter::Pcf), ..hard() },
        Config { filter: Some(Filter::Poisson), ..hard() },
        Config { budget_mib: Some(8), ..hard() },
        Config { detail_bias: Some(1.0), ..hard() },
        Config { max_pages_per_frame: Some(4), ..hard() },
        Config { rays_per_frame: Some(1), ..Config::default() },
        Config { rays_per_still: Some(1), ..Config::default() },
    ] {
        assert!(matches!(refusal(config), Error::NotInTechnique { .. }));
    }
    for rays in [0, 257] {
        assert!(matches!(refusal(soft(rays)), Error::OutOfRange { .. }));
    }
}

#[test]
fn the_technique_changes_at_run_time_and_only_rays_pay_for_trees() {
    let (mut stage, sun) = Stage::sunlit(Config { technique: Technique::Virtual, ..hard() });
    stage.configure(|config| config.hardware_rays = false);
    let mut ball = Shape::sphere([-2.0, 1.5, 0.0], 1.2, 8);
    let caster = stage.cast(&ball);
    let without_trees = stage.frame().memory.scene_bytes;
    for (step, (technique, quality)) in [
        (Technique::Traced, Quality::High),
        (Technique::Virtual, Quality::Low),
        (Technique::Traced, Quality::Off),
        (Technique::Traced, Quality::Low),
    ]
    .into_iter()
    .enumerate()
    {
        let before = stage.truth(sun, &ball);
        ball = ball.moved(DVec3::X);
        let travel = glam::DMat4::from_translation((step + 1) as f64 * DVec3::X);
        stage.shadows.set_transform(caster, travel).unwrap();
        stage.configure(|config| (config.technique, config.quality) = (technique, quality));
        let (report, picture) = (stage.frame(), stage.mask(0, sun));
        match (technique, quality) {
            (_, Quality::Off) => assert!(picture.is_all_lit()),
            (Technique::Traced, _) => assert_exact(&stage.truth(sun, &ball), &picture, "rays"),
            _ => stage.truth(sun, &ball).assert_shown_by(&picture, "pages"),
        }
        before.assert_not_shown_by(&picture, "the frame before");
        assert_eq!(report.memory.scene_bytes > without_trees, technique == Technique::Traced);
    }
}

#[test]
fn points_off_the_depth_buffer_read_coarse_pages() {
    let (mut stage, sun) = Stage::sunlit(hard());
    stage.camera.air_distance = Some(14.0);
    let roof = dvec3(0.0, 3.0, 0.0);
    stage.cast(&Shape::card(roof, 4.0));
    stage.shadows.request_box([-6.0, 1.0, -3.0], [6.0, 2.0, 3.0]).unwrap();
    assert!(stage.frame().sizing.depth_mib <= 16.0);
    let under = roof + 1.5 * SUN;
    let probes = stage.probe(sun, &[under, under - 4.0 * DVec3::X], DVec3::Y);
    let seen = |point: usize| [probes[point].on_surface, probes[point].in_air];
    assert_eq!([seen(0), seen(1)], [[0.0; 2], [1.0; 2]]);
}
