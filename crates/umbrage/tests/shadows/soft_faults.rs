//! What wide filters are known for: acne, leaks, and seams between levels.

use glam::{DVec3, dvec3};
use umbrage::{Config, Filter, Light, LightId, Quality, Technique};

use crate::host::{Camera, Picture, SUN, Shape, Stage, soft_configs};

fn sun_at(elevation_deg: f64, diameter_deg: f64) -> Light {
    let (down, along) = elevation_deg.to_radians().sin_cos();
    let mut sun = Light::directional([0.8 * along, -down, 0.6 * along]);
    sun.angular_diameter_rad = diameter_deg.to_radians();
    sun
}

#[test]
fn bare_ground_has_no_acne_at_any_height_of_the_sun() {
    let filters = [Filter::Hard, Filter::Pcf, Filter::Poisson].map(|filter| (filter, 1.5, 0.53));
    let wide = [(Filter::Poisson, 8.0, 0.53), (Filter::Soft, 1.5, 0.53), (Filter::Soft, 1.5, 3.5)];
    for config in soft_configs() {
        let mut stage = Stage::empty(config.clone());
        let ground = stage.show(&Shape::card(DVec3::ZERO, 200.0));
        // Behind the camera, a mast makes the soft filter look for the widest penumbrae.
        stage.cast(&Shape::cuboid([90.0, 50.0, 90.0], [0.1, 100.0, 0.1]));
        stage.camera = Camera::new([96, 72]).looking(dvec3(0.0, 1.7, 0.0), dvec3(-3.0, 0.5, -5.0));
        let sun = stage.shadows.add_light(Light::directional(SUN)).unwrap();
        for quality in [Quality::Ultra, Quality::High, Quality::Medium, Quality::Low] {
            for degrees in [2.0, 5.0, 15.0, 90.0, 45.0] {
                for (filter, filter_radius_texels, diameter_deg) in [filters, wide].concat() {
                    let config = Config {
                        quality,
                        filter: Some(filter),
                        filter_radius_texels,
                        ..config.clone()
                    };
                    stage.shadows.set_config(config.clone()).unwrap();
                    stage.shadows.set_light(sun, sun_at(degrees, diameter_deg)).unwrap();
                    let darkest = stage.render(sun).0.into_iter().fold(1.0, f32::min);
                    assert!(
                        darkest >= 0.99,
                        "{darkest}, {diameter_deg}° wide at {degrees}°: {config:?}"
                    );
                }
            }
        }
        stage.edit_caster(ground, |caster| caster.bias_texels = -8.0);
        assert!(stage.render(sun).shadowed_pixels() > 2000, "pulled forward, it must shade itself");
    }
}

const ROOM: DVec3 = dvec3(1.0, 0.8, 1.0);
const ROOM_PIXELS: [u32; 2] = [256, 192];

/// The brightest pixel that is more than `margin_px` from every corner of the room.
fn brightest_inside(stage: &Stage, picture: &Picture, margin_px: usize) -> f32 {
    let normals: Vec<_> =
        stage.camera.rays().map(|ray| stage.receivers.hit(ray).unwrap().normal.round()).collect();
    let [width, height] = ROOM_PIXELS.map(|side| side as usize);
    let span = |at: usize, end: usize| at.saturating_sub(margin_px)..end.min(at + margin_px + 1);
    let is_clear = |pixel: usize| {
        // On the picture's rim, the mask cannot tell the normal of a pixel next to a corner.
        (1..width - 1).contains(&(pixel % width))
            && span(pixel / width, height).all(|y| {
                span(pixel % width, width).all(|x| normals[y * width + x] == normals[pixel])
            })
    };
    let lit = picture.0.iter().enumerate().filter(|(pixel, seen)| **seen > 0.0 && is_clear(*pixel));
    lit.map(|(_, seen)| *seen).fold(0.0, f32::max)
}

#[test]
fn no_soft_light_enters_a_sealed_room() {
    for config in soft_configs() {
        for (thickness, margin_px) in [(0.0, 2), (0.01, 0), (0.1, 0)] {
            let mut stage = Stage::empty(config.clone());
            let middle = DVec3::Y * ROOM.y / 2.0;
            stage.receivers = Shape::cuboid(middle, ROOM);
            stage.cast(&Shape::card(DVec3::ZERO, 4.0));
            let inner = stage.cast(&Shape::cuboid(middle, ROOM));
            let outer = stage.cast(&Shape::cuboid(middle, ROOM + 2.0 * thickness));
            let sun = stage.shadows.add_light(Light::directional(SUN)).unwrap();
            for (elevation_deg, diameter_deg) in [(25.0, 0.53), (25.0, 5.0), (70.0, 5.0)] {
                stage.shadows.set_light(sun, sun_at(elevation_deg, diameter_deg)).unwrap();
                // The corner under the sunlit walls, those beside it, and the far one under the roof.
                for corner in
                    [[-1.0, 0.0, -1.0], [1.0, 0.0, -1.0], [-1.0, 2.0, 1.0], [1.0, 2.0, 1.0]]
                {
                    stage.camera =
                        Camera::new(ROOM_PIXELS).looking(middle, DVec3::from(corner) * ROOM / 2.0);
                    let picture = stage.render(sun);
                    let brightest = brightest_inside(&stage, &picture, margin_px);
                    assert!(
                        brightest <= 0.01,
                        "{brightest} towards {corner:?} in walls of {thickness}, {diameter_deg}° wide at \
                         {elevation_deg}°, {:?}",
                        config.technique
                    );
                }
            }
            for walls in [inner, outer] {
                stage.edit_caster(walls, |caster| caster.bias_texels = 16.0);
            }
            let picture = stage.render(sun);
            if thickness == 0.0 {
                assert!(brightest_inside(&stage, &picture, margin_px) > 0.5, "the control");
            }
        }
    }
}

/// The rail runs from under the camera along this, aslant to the texels.
const ALONG: DVec3 = dvec3(0.352, 0.0, -0.936);
const RAIL_WIDTH: f64 = 3.0;

/// Visibility from the middle of the rail's shadow outwards.
struct Crossing {
    level: i32,
    in_middle: f32,
    /// In proportion to the edge's width.
    blur: f64,
}

fn cross_rail(stage: &Stage, sun: LightId, distances: &[f64]) -> Vec<Crossing> {
    const STEPS: usize = 96;
    let aside = ALONG.cross(DVec3::Y);
    let reach = |distance: f64| (0.1 + 0.02 * distance).min(RAIL_WIDTH / 2.0);
    let profile = |&distance: &f64| {
        let across =
            (0..STEPS).map(move |step| reach(distance) * (2.0 * step as f64 / STEPS as f64 - 1.0));
        [-RAIL_WIDTH / 2.0].into_iter().chain(across).map(move |x| ALONG * distance + aside * x)
    };
    let points: Vec<_> = distances.iter().flat_map(profile).collect();
    let probes = stage.probe(sun, &points, DVec3::Y);
    let crossings = probes.chunks(1 + STEPS).zip(distances).map(|(probes, &distance)| {
        let spread = probes[1..].iter().map(|probe| probe.on_surface * (1.0 - probe.on_surface));
        Crossing {
            level: probes[1 + STEPS / 2].level,
            in_middle: probes[0].on_surface,
            blur: f64::from(spread.sum::<f32>()) * reach(distance),
        }
    });
    crossings.collect()
}

/// The greatest factor by which the edge's width changes where the level does.
fn worst_seam(config: Config, size: [u32; 2], field_of_view_deg: f64) -> f64 {
    let is_virtual = config.technique == Technique::Virtual;
    // Pages as for a picture four times the size.
    let mut stage = Stage::empty(Config {
        detail_bias: is_virtual.then_some(-2.0),
        budget_mib: is_virtual.then_some(64),
        ..config
    });
    let aside = ALONG.cross(DVec3::Y);
    let strip = |start: f64, length: f64, width: f64| {
        let placed = |at: DVec3| ALONG * (start + length * (0.5 + at.z)) + aside * width * at.x;
        Shape::card(DVec3::ZERO, 1.0).mapped(placed)
    };
    stage.show(&strip(0.0, 150.0, 3.0 * RAIL_WIDTH));
    stage.cast(&strip(0.0, 150.0, RAIL_WIDTH).moved(DVec3::Y * 2.0 - aside * RAIL_WIDTH / 2.0));
    let sun = stage.shadows.add_light(Light::directional(DVec3::NEG_Y)).unwrap();
    let eye = aside + DVec3::Y * 1.7;
    stage.camera =
        Camera::new(size).with_field_of_view(field_of_view_deg).looking(eye, ALONG * 10.0);
    // Far away, rows of pixels are pages apart.
    for start in (0..150).step_by(10) {
        let [min, max] = strip(start.into(), 10.0, RAIL_WIDTH).bounds();
        stage.shadows.request_box(min, max).unwrap();
    }
    assert_eq!(stage.frame().sizing.overflow_bias, 0.0);

    // Each is 0.2 % farther than the last. A run of them averages out the stairs of a slanted edge.
    const RUN: usize = 12;
    let distances: Vec<_> = (0..1800).map(|step| 4.0 * 1.002f64.powi(step)).collect();
    let crossings = cross_rail(&stage, sun, &distances);
    let brightest = crossings.iter().map(|crossing| crossing.in_middle).fold(0.0, f32::max);
    assert!(brightest < 0.05, "a gap of {brightest}");
    let blur = |run: &[Crossing]| run.iter().map(|crossing| crossing.blur).sum::<f64>();
    let seams: Vec<_> = (crossings.windows(2 * RUN).map(|both| both.split_at(RUN)))
        .filter(|(near, far)| near[RUN - 1].level != far[0].level)
        .map(|(near, far)| (blur(far) / blur(near)).ln().abs().exp())
        .collect();
    println!("{size:?} at {field_of_view_deg}°: {seams:.2?}");
    assert!(!seams.is_empty(), "the rail proves nothing");
    seams.into_iter().fold(0.0, f64::max)
}

#[test]
fn an_edge_keeps_its_width_from_level_to_level() {
    for config in soft_configs() {
        for (size, degrees) in
            [([320, 180], 60.0), ([320, 180], 110.0), ([640, 180], 60.0), ([640, 180], 110.0)]
        {
            let factor = worst_seam(config.clone(), size, degrees);
            assert!(factor < 1.2, "{factor} at {degrees}°, {size:?}, {:?}", config.technique);
        }
    }
    let [pages, _] = soft_configs();
    let poisson = Config { filter: Some(Filter::Poisson), ..pages };
    assert!(worst_seam(poisson, [320, 180], 60.0) > 1.5, "the control");
}
