//! How fine the maps and the meshes in them are, and that nothing shows where they join.

use glam::{DMat4, DVec3, dvec3};
use umbrage::{Config, Filter, Light, LightId};

use crate::host::{Camera, Shape, Stage, config};

/// The level at which a sun's texel is one unit wide, and at which a lamp's face is one page.
const UNIT_LEVEL: i32 = 32;

fn level_at(stage: &Stage, light: LightId, point: DVec3) -> i32 {
    stage.probe(light, &[point], DVec3::Y)[0].level
}

#[test]
fn a_suns_texel_matches_the_pixel_from_a_close_up_to_the_horizon() {
    let (mut stage, sun) = Stage::sunlit(config());
    stage.show(&Shape::card([0.0, -0.01, 0.0], 40_000.0));
    for height in [0.15, 2.0, 70.0, 5000.0] {
        stage.camera = Camera::default().looking(height * dvec3(0.0, 1.0, 1.0), DVec3::ZERO);
        let mut texel_px = |bias| {
            stage.configure(|config| config.detail_bias = Some(bias));
            assert_eq!(stage.frame().sizing.overflow_bias, 0.0);
            let texel = f64::from(level_at(&stage, sun, DVec3::ZERO) - UNIT_LEVEL).exp2();
            texel / stage.camera.pixel_size_at(DVec3::ZERO)
        };
        let [plain, biased] = [0.0, 1.0].map(&mut texel_px);
        assert!(plain.log2().abs() <= 0.5 && biased == 2.0 * plain, "{plain} from {height} up");
    }
}

#[test]
fn spots_and_panels_have_4096_texels_across_and_a_points_faces_2048() {
    let (mut stage, lamp) = Stage::sunlit(Config { budget_mib: Some(16), ..config() });
    stage.camera = Camera::default().looking(dvec3(0.0, 0.15, 0.1), DVec3::ZERO);
    let (bulb, down) = (30.0 * DVec3::Y, DVec3::NEG_Y);
    for (light, texels) in [
        (Light::spot(bulb, down, 0.6), 4096),
        (Light::rectangle(bulb, down, DVec3::X, [1.0; 2]), 4096),
        (Light::disc(bulb, down, 1.0), 4096),
        (Light::point(bulb), 2048),
    ] {
        stage.shadows.set_light(lamp, light).unwrap();
        let page_texels = stage.frame().sizing.page_texels;
        let level = level_at(&stage, lamp, DVec3::ZERO);
        assert_eq!((page_texels, page_texels << (UNIT_LEVEL - level)), (128, texels), "{light:?}");
    }
}

#[test]
fn a_filtered_edge_runs_unbroken_across_pages_and_cube_faces() {
    const HEIGHT: f64 = 3.0;
    let (mut stage, lamp) =
        Stage::sunlit(Config { budget_mib: Some(32), detail_bias: Some(-1.0), ..config() });
    stage.shadows.set_light(lamp, Light::point(HEIGHT * DVec3::Y)).unwrap();
    // Its shadow ends on the line z = 0.3 x, which meets the next faces at x = ±3.
    let turn = DMat4::from_rotation_y(-0.3f64.atan());
    stage.cast(&Shape::card([0.0, 1.0, -5.0], 10.0).transformed(turn));
    let across: Vec<_> = (-150..=150).map(|step| 0.002 * f64::from(step)).collect();
    let along = (-400..=400).map(|step| 0.01 * f64::from(step));
    let points = along.flat_map(|x| across.iter().map(move |z| dvec3(x, 0.0, *z)));
    let points: Vec<_> = points.map(|point| turn.transform_point3(point)).collect();
    let pixel = stage.camera.pixel_size_at(DVec3::ZERO);

    // The largest step between neighbours across the edge, and the farthest that the edge strays.
    let mut measure = |filter| {
        stage.configure(|config| config.filter = Some(filter));
        stage.frame();
        let lit: Vec<_> =
            stage.probe(lamp, &points, DVec3::Y).iter().map(|probe| probe.on_surface).collect();
        let lines = || lit.chunks(across.len());
        let steps = lines().flat_map(|line| line.windows(2)).map(|pair| (pair[1] - pair[0]).abs());
        let places = lines().map(|line| (line.iter().sum::<f32>() - 150.5).abs() * 0.002);
        (steps.fold(0.0, f32::max), f64::from(places.fold(0.0, f32::max)) / pixel)
    };
    let (largest_step, stray_px) = measure(Filter::Poisson);
    println!("steps of at most {largest_step:.3}; the edge strays {stray_px:.2} px");
    assert!(largest_step < 0.2 && stray_px < 0.5);
    assert_eq!(measure(Filter::Hard).0, 1.0, "the control");
}

#[test]
fn a_mesh_is_drawn_only_as_finely_as_its_pages_can_show() {
    let (mut stage, sun) = Stage::sunlit(config());
    let (centre, bands) = ([0.0, 2.0, 0.0], 128);
    stage.cast(&Shape::sphere(centre, 1.5, bands));
    let mut triangles_at = |bias| {
        stage.configure(|config| config.detail_bias = Some(bias));
        stage.shadows.invalidate_all();
        stage.frame().work.triangles
    };
    let [coarse, plain] = [2.0, 0.0].map(&mut triangles_at);
    let own = u64::from(4 * bands * (bands - 1));
    println!("of {own} triangles, {plain} are drawn, and {coarse} two levels coarser");
    assert!(3 * plain < own && 2 * coarse < plain);
    let ball = Shape::sphere(centre, 1.5, 24);
    stage.truth(sun, &ball).assert_shown_by(&stage.mask(0, sun), "simplified");
}
