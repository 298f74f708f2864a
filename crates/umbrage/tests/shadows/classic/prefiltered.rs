//! Variance and exponential maps.

use glam::{DVec3, dvec3};
use umbrage::{Config, Error, Filter, Light, LightId};

use crate::host::{Camera, SUN, Shape, Stage, classic, config};

const FILTERS: [Filter; 2] = [Filter::Variance, Filter::Exponential];
const BULB: DVec3 = dvec3(0.0, 12.0, 0.0);

fn stage_with(filter: Filter) -> (Stage, [LightId; 2]) {
    let (mut stage, sun) = Stage::sunlit(Config { filter: Some(filter), ..classic() });
    stage.edit_light(sun, |sun| sun.maps.resolution = Some(512));
    let lamp = stage.shadows.add_light(Light::spot(BULB, DVec3::NEG_Y, 0.7)).unwrap();
    (stage, [sun, lamp])
}

#[test]
fn edges_are_in_place_and_as_wide_as_the_blur() {
    for filter in FILTERS {
        let (mut stage, lights) = stage_with(filter);
        let card = Shape::card([0.0, 2.0, 0.0], 3.0);
        stage.cast(&card);
        let line: Vec<_> = (0..1000).map(|step| dvec3(f64::from(step) / 250.0, 0.0, 0.0)).collect();
        let [narrow, wide] = [1.5, 6.0].map(|radius_texels| {
            stage.configure(|config| config.filter_radius_texels = radius_texels);
            lights.map(|light| {
                stage.assert_shadow_of(
                    light,
                    &card,
                    &format!("{filter:?} of radius {radius_texels}"),
                );
                stage
                    .probe(light, &line, DVec3::Y)
                    .iter()
                    .filter(|probe| (0.1..0.9).contains(&probe.on_surface))
                    .count()
            })
        });
        assert!(
            narrow.iter().zip(wide).all(|(narrow, wide)| *narrow > 5 && wide > 2 * narrow),
            "{filter:?}: {narrow:?}, {wide:?}"
        );
    }
}

#[test]
fn no_light_bleeds_where_a_high_caster_lies_over_a_low_one() {
    for filter in FILTERS {
        let (mut stage, lights) = stage_with(filter);
        stage.cast(&Shape::card(-9.0 * SUN, 1.0).with(&Shape::card([0.0, 9.0, 0.0], 0.5)));
        let floor: Vec<_> =
            (0..400).map(|step| dvec3(f64::from(step) / 100.0 - 2.0, 0.0, 0.1)).collect();
        let partly_lit = |stage: &mut Stage| {
            stage.frame();
            lights.map(|light| {
                stage
                    .probe(light, &floor, DVec3::Y)
                    .iter()
                    .filter(|probe| (0.02..0.98).contains(&probe.on_surface))
                    .count()
            })
        };
        assert!(
            partly_lit(&mut stage).iter().all(|count| *count > 10),
            "the high casters' edges cross the line"
        );
        stage.cast(&Shape::card([0.0, 0.6, 0.0], 7.0));
        assert_eq!(partly_lit(&mut stage), [0, 0], "{filter:?}");
        assert!(
            lights.iter().all(|light| stage.probe(*light, &floor, DVec3::Y)[0].on_surface < 0.02)
        );
    }
}

#[test]
fn bare_ground_has_no_acne_and_pages_refuse_these_filters() {
    for filter in FILTERS {
        let (mut stage, [sun, lamp]) = stage_with(filter);
        stage.camera = Camera::default().looking(dvec3(0.0, 1.7, 0.0), dvec3(3.0, 0.5, -5.0));
        for degrees in [2.0f64, 5.0, 15.0, 45.0, 90.0] {
            let (down, along) = degrees.to_radians().sin_cos();
            stage.edit_light(sun, |sun| {
                sun.kind = Light::directional([0.8 * along, -down, 0.6 * along]).kind
            });
            for light in [sun, lamp] {
                let darkest = stage.render(light).0.into_iter().fold(1.0, f32::min);
                assert!(
                    darkest >= 0.99,
                    "{darkest} at {degrees}°, {filter:?}, light {}",
                    light.index()
                );
            }
        }
        let refusal =
            Stage::empty(config()).shadows.set_config(Config { filter: Some(filter), ..config() });
        assert!(matches!(refusal, Err(Error::NotInTechnique { .. })));
    }
}
