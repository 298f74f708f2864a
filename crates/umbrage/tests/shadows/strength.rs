//! A light's shadow strength.

use glam::{DVec3, dvec3};
use umbrage::{Error, Light};

use crate::host::{MAP_TECHNIQUES, SUN, Shape, Stage, config, filtered};

#[test]
fn strength_scales_the_mask_and_both_lookups_and_redraws_nothing() {
    for technique in MAP_TECHNIQUES {
        let (mut stage, sun) = Stage::sunlit(filtered(technique));
        let lamp = stage.shadows.add_light(Light::point(-7.0 * SUN)).unwrap();
        stage.cast(&Shape::card(-2.0 * SUN, 3.0));
        let points: Vec<_> = (0..200).map(|i| dvec3(f64::from(i) / 50.0, 0.0, 0.0)).collect();
        let everything = |stage: &Stage, light| {
            let probes = stage.probe(light, &points, DVec3::Y);
            let [on_surface, in_air] = [0, 1]
                .map(|kind| probes.iter().map(|it| [it.on_surface, it.in_air][kind]).collect());
            [stage.mask(0, light).0, on_surface, in_air]
        };
        for light in [sun, lamp] {
            stage.frame();
            let full = everything(&stage, light);
            assert!(full.iter().all(|values| values.contains(&0.0) && values.contains(&1.0)));
            for strength in [0.6, 0.0] {
                stage.edit_light(light, |light| light.strength = strength);
                assert_eq!(stage.frame().work.triangles, 0, "{technique:?}");
                for (found, full) in everything(&stage, light).iter().zip(&full) {
                    let is_scaled_by = |strength: f32| {
                        let error = |(found, full): (&f32, &f32)| {
                            (1.0 - found - strength * (1.0 - full)).abs()
                        };
                        found.iter().zip(full).all(|pair| error(pair) <= 1.0 / 255.0)
                    };
                    assert!(is_scaled_by(strength), "{technique:?}, strength {strength}");
                    assert!(!is_scaled_by(1.0), "the control passed");
                }
            }
        }
    }
}

#[test]
fn a_strength_outside_0_to_1_is_refused() {
    let mut stage = Stage::empty(config());
    for strength in [-0.1, 1.1, f32::NAN] {
        let mut sun = Light::directional(SUN);
        sun.strength = strength;
        assert!(matches!(stage.shadows.add_light(sun), Err(Error::OutOfRange { .. })));
    }
}
