//! Quality levels, memory, biases, face culling, and settings that are refused.

use glam::{DMat4, DVec3, dvec3};
use umbrage::{
    Batch, Config, Error, FaceCulling, Filter, Hero, Light, MapOptions, Quality, RasterBias,
    Shadows, Splits, Technique,
};

use crate::host::{SUN, Shape, Stage, classic, config, gpu, with_pages_and_maps};

with_pages_and_maps!(
    face_culling_follows_the_mesh_through_mirrors_and_spares_two_sided_casters,
    a_lights_biases_lift_its_receivers
);

#[test]
fn one_setting_changes_the_technique_and_quality_caps_every_light() {
    let (mut stage, sun) = Stage::sunlit(Config { quality: Quality::Low, ..Config::default() });
    let lamp = stage.shadows.add_light(Light::point([0.0, 7.0, 1.0])).unwrap();
    let card = Shape::card([0.0, 2.0, 0.0], 2.5);
    stage.cast(&card);
    for technique in
        [Technique::Virtual, Technique::Classic, Technique::Virtual, Technique::Classic]
    {
        stage.configure(|config| config.technique = technique);
        let report = stage.frame();
        assert_eq!(
            [report.pages.drawn > 0, report.maps.drawn > 0],
            [Technique::Virtual, Technique::Classic].map(|own| own == technique)
        );
        for light in [sun, lamp] {
            stage
                .truth(light, &card)
                .assert_shown_by(&stage.mask(0, light), &format!("{technique:?}"));
        }
    }

    stage.edit_light(lamp, |lamp| lamp.maps.resolution = Some(300));
    stage.edit_light(sun, |sun| sun.maps.resolution = Some(8192));
    for (quality, layers, side, filter) in
        [(Quality::Medium, 3, 2048, Filter::Pcf), (Quality::Low, 2, 1024, Filter::Hard)]
    {
        stage.configure(|config| config.quality = quality);
        let report = stage.frame();
        assert_eq!((report.maps.cascade_layers, report.maps.cascade_texels), (layers, side));
        assert_eq!((report.lights[1].tile_texels, report.maps.atlas_texels), (256, [1024, 512]));
        assert_eq!(report.memory.depth_bytes, 4 * u64::from(layers * side * side + 1024 * 512));
        assert_eq!(stage.shadows.config().effective_filter(), filter);
        stage.assert_shadow_of(sun, &card, &format!("{quality:?}"));
    }
    for (quality, mib) in [(Quality::High, 64 + 2), (Quality::Ultra, 256 + 2), (Quality::Off, 0)] {
        stage.configure(|config| config.quality = quality);
        assert_eq!(stage.shadows.memory().depth_bytes, mib << 20);
    }
}

#[test]
fn maps_are_made_when_a_light_needs_them_and_released_after_120_idle_frames() {
    let mut shadows = Shadows::new(&gpu().device, classic()).unwrap();
    let state = |shadows: &Shadows| (shadows.memory().depth_bytes >> 20, shadows.generation());
    let (mib, first_generation) = state(&shadows);
    assert_eq!(mib, 0);
    let sun = shadows.add_light(Light::directional(SUN)).unwrap();
    shadows.add_light(Light::spot([0.0; 3], SUN, 0.5)).unwrap();
    let (mib, generation) = state(&shadows);
    assert!(mib == 8 + 1 && generation > first_generation);

    shadows.remove_light(sun).unwrap();
    for _ in 0..120 {
        assert_eq!(state(&shadows), (mib, generation));
        shadows.encode(&mut gpu().encoder(), &[]).unwrap();
    }
    assert_eq!(state(&shadows), (1, generation + 1));
}

#[test]
fn a_still_frame_records_no_pass_and_invalidation_draws_the_maps_under_it() {
    let (mut stage, _) = Stage::sunlit(classic());
    stage.camera.receivers_changed = false;
    stage.shadows.add_light(Light::spot([4.0, 3.0, 0.0], DVec3::NEG_Y, 0.3)).unwrap();
    let all = stage.frame().maps.drawn;
    let still = stage.frame();
    assert_eq!((still.ran, still.maps.drawn, still.maps.cached), (false, 0, all));
    stage.shadows.invalidate_region([-1.0; 3], [1.0; 3]).unwrap();
    let rows = stage.frame().lights;
    assert!(rows[0].maps_drawn > 0 && rows[1].maps_drawn == 0);
    stage.shadows.invalidate_all();
    assert_eq!(stage.frame().maps.drawn, all);
}

#[test]
fn each_kind_of_map_has_its_own_raster_bias() {
    let (mut stage, sun) = Stage::sunlit(classic());
    let at = dvec3(-3.0, 3.0, 0.0);
    let [spot, point] = [Light::spot(at, -at, 0.6), Light::point(at)]
        .map(|light| stage.shadows.add_light(light).unwrap());
    stage.cast(&Shape::card([0.0, 0.05, 0.0], 3.0));
    let mut shadowed_with = |biases: [RasterBias; 3]| {
        stage.configure(|config| {
            [config.classic.sun_bias, config.classic.spot_bias, config.classic.cube_bias] = biases
        });
        [sun, spot, point].map(|light| stage.render(light).shadowed_pixels() > 100)
    };
    let none = RasterBias::default();
    let [sloped, constant] =
        [RasterBias { slope: 64.0, ..none }, RasterBias { constant: 1 << 21, ..none }];
    assert_eq!(shadowed_with([none; 3]), [true; 3]);
    assert_eq!(shadowed_with([sloped, none, constant]), [false, true, false]);
    assert_eq!(
        shadowed_with([RasterBias { clamp: 1e-6, ..sloped }, sloped, none]),
        [true, false, true]
    );
}

fn a_lights_biases_lift_its_receivers(config: fn() -> Config) {
    let (mut stage, sun) = Stage::sunlit(config());
    stage.cast(&Shape::card([0.0, 0.15, 0.0], 3.0));
    for (biases, is_lit) in
        [((0.0, 0.0), false), ((16.0, 0.0), true), ((0.0, 0.0), false), ((0.0, 16.0), true)]
    {
        stage.edit_light(sun, |sun| (sun.bias_texels, sun.normal_bias_texels) = biases);
        assert_eq!(stage.render(sun).is_all_lit(), is_lit, "{biases:?}");
    }
}

fn face_culling_follows_the_mesh_through_mirrors_and_spares_two_sided_casters(
    config: fn() -> Config,
) {
    let (mut stage, sun) = Stage::sunlit(config());
    let lamp = stage.shadows.add_light(Light::point([0.0, 4.0, 0.5])).unwrap();
    let card = Shape::card(DVec3::ZERO, 1.5);
    let mesh = stage.add_mesh(&card);
    let transforms =
        [(-3.0, DVec3::ONE), (0.0, dvec3(-1.0, 1.0, 1.0)), (3.0, dvec3(1.0, -1.0, 1.0))].map(
            |(x, scale)| DMat4::from_translation(dvec3(x, 1.0, 0.0)) * DMat4::from_scale(scale),
        );
    let [_, _, turned_over] = transforms.map(|transform| stage.place(mesh, transform));
    let [up, mirrored, down] = transforms.map(|transform| card.transformed(transform));
    let facing_up = up.with(&mirrored);
    let all = facing_up.clone().with(&down);
    for (culling, is_two_sided, casting) in [
        (FaceCulling::None, false, &all),
        (FaceCulling::Front, false, &down),
        (FaceCulling::Back, false, &facing_up),
        (FaceCulling::Back, true, &all),
    ] {
        stage.configure(|config| config.face_culling = culling);
        stage.edit_caster(turned_over, |caster| caster.is_two_sided = is_two_sided);
        for light in [sun, lamp] {
            stage.assert_shadow_of(light, casting, &format!("{culling:?}"));
        }
    }
}

#[test]
fn settings_that_make_no_sense_or_belong_to_another_technique_are_refused() {
    let (mut stage, sun) = Stage::sunlit(classic());
    let before = stage.shadows.light(sun).unwrap();
    let usual = MapOptions::default();
    for (maps, cause) in [
        (MapOptions { cascades: 5, ..usual }, "cascades must be from 1 to 4"),
        (MapOptions { splits: Splits::Explicit([8.0, 30.0, 20.0, 90.0]), ..usual }, "do not rise"),
        (MapOptions { splits: Splits::Practical { lambda: f64::NAN }, ..usual }, "lambda"),
        (MapOptions { cascades: 2, coarse_cascades: 2, ..usual }, "coarse_cascades"),
        (MapOptions { resolution: Some(0), ..usual }, "resolution"),
        (MapOptions { distance: Some(-1.0), ..usual }, "distance"),
    ] {
        let mut light = before;
        light.maps = maps;
        let message = stage.shadows.set_light(sun, light).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(stage.shadows.light(sun), Ok(before));

    let is_foreign =
        |result: Result<(), Error>| matches!(result, Err(Error::NotInTechnique { .. }));
    let caster = stage.cast(&Shape::card([0.0, 1.0, 0.0], 1.0));
    assert!(is_foreign(stage.shadows.set_hero(Some(Hero::new(caster)))));
    assert!(is_foreign(stage.shadows.set_config(Config { budget_mib: Some(8), ..classic() })));
    let batch = stage.shadows.add_batch(Batch::new(None)).unwrap();
    assert!(is_foreign(stage.shadows.set_config(config())));
    stage.shadows.remove_batch(batch).unwrap();
    stage.edit_light(sun, |sun| sun.maps.cascades = 2);
    assert!(is_foreign(stage.shadows.set_config(config())));
    assert_eq!(stage.shadows.config(), &classic());
    let with_options = stage.shadows.light(sun).unwrap();

    let mut pages = Shadows::new(&gpu().device, config()).unwrap();
    assert!(is_foreign(pages.add_light(with_options).map(drop)));
    assert!(is_foreign(pages.add_batch(Batch::new(None)).map(drop)));

    stage.configure(|config| config.classic.atlas_texels = Some(256));
    let refused =
        (0..200).find_map(|_| stage.shadows.add_light(Light::point([0.0, 3.0, 0.0])).err());
    assert!(matches!(refused, Some(Error::TooMany { limit: 1024, .. })));
    assert!(stage.frame().lights[1..].iter().all(|row| row.tile_texels == 8));
}
