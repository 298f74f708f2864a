//! What the reports say, and when.

use umbrage::{Config, Error, Light, PageCounts, Quality, Reporting};

use crate::host::{Shape, Stage, config, gpu};

#[test]
fn a_report_comes_only_when_asked_for_and_names_its_frame() {
    let (mut stage, sun) = Stage::sunlit(config());
    stage.cast(&Shape::card([0.0, 1.5, 0.0], 2.0));
    stage.shadows.set_reporting(Reporting::Off).unwrap();
    let mut encoder = gpu().encoder();
    stage.encode(&mut encoder);
    gpu().run(encoder);
    let unreported = stage.mask(0, sun);
    assert_eq!(stage.shadows.report(), None);

    let timed = stage.shadows.set_reporting(Reporting::Timed { timestamp_period_ns: 1.0 });
    assert!(matches!(timed, Err(Error::Unusable { .. })), "the device has no optional feature");
    stage.shadows.set_reporting(Reporting::Counts).unwrap();
    stage.shadows.invalidate_all();
    let report = stage.frame();
    assert_eq!((report.frame, stage.shadows.frame()), (2, 2));
    assert_eq!(stage.mask(0, sun).pixels_unlike(&unreported), 0);
    for name in ["plan", "mark", "allocate", "cull", "raster_small", "mask"] {
        let time = report.stages.iter().find(|time| time.name == name).expect(name);
        assert!(time.cpu_ms > 0.0 && time.gpu_ms.is_none(), "{time:?}");
    }

    stage.encode(&mut gpu().encoder());
    assert_eq!(stage.shadows.report(), Some(&report), "frame 3 never ran");
    assert_eq!(stage.frame().frame, 4);
}

#[test]
fn the_rows_of_the_casting_lights_add_up_to_the_totals() {
    let (mut stage, sun) = Stage::sunlit(config());
    stage.cast(&Shape::card([0.0, 1.5, 0.0], 2.0));
    let [dark, lamp] =
        [(); 2].map(|()| stage.shadows.add_light(Light::point([0.0, 6.0, 0.0])).unwrap());
    stage.frame();
    stage.edit_light(dark, |light| light.casts = false);
    stage.edit_light(lamp, |light| light.layers = 1);
    let report = stage.frame();
    let [of_sun, of_lamp] = report.lights[..] else { panic!("{:?}", report.lights) };
    assert_eq!([of_sun.light, of_lamp.light], [sun.index(), lamp.index()]);

    let counts = |pages: PageCounts| [pages.requested, pages.drawn, pages.cached];
    let [suns, lamps] = [of_sun, of_lamp].map(|row| row.pages.requested);
    assert!(suns > 0 && lamps > 0);
    assert_eq!([counts(of_sun.pages), counts(of_lamp.pages)], [[suns, 0, suns], [lamps, lamps, 0]]);
    assert_eq!(counts(report.pages), [suns + lamps, lamps, suns]);
    assert_eq!((of_sun.casters_tested, of_sun.pages_invalidated), (0, 0));
    assert!((1..=of_lamp.casters_tested).contains(&of_lamp.casters_admitted));
    assert!(report.work.triangles > 0 && report.work.texels > 0);
}

#[test]
fn budget_and_bias_change_at_run_time_and_return_to_the_quality_levels() {
    let (mut stage, sun) = Stage::sunlit(Config::default());
    stage.cast(&Shape::card([0.0, 1.5, 0.0], 2.0));
    let mut sizing_at = |quality, budget_mib, detail_bias| {
        let (generation, bytes) = (stage.shadows.generation(), stage.shadows.memory().depth_bytes);
        stage.shadows.set_config(Config { quality, budget_mib, detail_bias, ..config() }).unwrap();
        let settled = stage.shadows.generation();
        let report = stage.frame();
        assert_eq!(stage.shadows.generation(), settled);
        assert_eq!(settled != generation, report.memory.depth_bytes != bytes);
        assert!(stage.mask(0, sun).shadowed_pixels() > 300);
        let page_bytes = 4 * u64::from(report.sizing.page_texels).pow(2);
        assert!(u64::from(report.sizing.slots) * page_bytes <= report.memory.depth_bytes);
        (report.sizing.depth_mib.ceil(), report.sizing.effective_bias)
    };
    assert_eq!(sizing_at(Quality::Low, Some(3), Some(-1.0)), (3.0, -1.0));
    assert_eq!(sizing_at(Quality::Low, None, Some(-1.0)), (32.0, -1.0));
    assert_eq!(sizing_at(Quality::Low, None, None), (32.0, 1.0));
    assert_eq!(sizing_at(Quality::Medium, None, None), (64.0, 0.5));
    // The pool shares one binding with its table, and default limits hold that to 128 MiB.
    assert_eq!(sizing_at(Quality::High, None, None), (127.0, 0.0));
    assert_eq!(sizing_at(Quality::Ultra, None, None), (127.0, -0.5));
    assert_eq!(stage.shadows.config().effective_budget_mib(), 256);
}
