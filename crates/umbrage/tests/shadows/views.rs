//! Every kind of camera gives the same shadows.

use glam::dcamera::rh::proj::directx;
use glam::{DMat4, DVec3, dvec2, dvec3};
use umbrage::{Config, Filter, Light};
use wgpu::TextureFormat::{Depth16Unorm, Depth24Plus, Depth24PlusStencil8, R32Float};

use crate::host::{Camera, SUN, Shape, Stage, config, gpu, ground, with_pages_and_maps};

with_pages_and_maps!(
    every_depth_convention_and_viewport_gives_the_true_shadows,
    no_default_assumes_metres_or_an_up_axis,
    shadows_are_true_and_steady_a_thousand_kilometres_from_the_origin
);

/// It grazes no face of the boxes.
const BULB: DVec3 = dvec3(2.0, 7.0, 4.0);

fn boxes() -> Shape {
    Shape::cuboid([-2.0, 1.0, 0.0], [2.0; 3])
        .with(&Shape::cuboid([2.0, 2.0, -1.0], [2.0, 0.4, 2.0]))
}

fn every_depth_convention_and_viewport_gives_the_true_shadows(config: fn() -> Config) {
    let (mut stage, sun) = Stage::sunlit(config());
    stage.show(&boxes());
    let lamp = stage.shadows.add_light(Light::point(BULB)).unwrap();
    let usual = Camera::default();
    let lens = |clip_from_view, is_reversed| Camera { clip_from_view, is_reversed, ..usual };
    let (fov, aspect) = (Camera::FIELD_OF_VIEW_RAD, 4.0 / 3.0);
    let flip = DMat4::from_scale(dvec3(1.0, 1.0, -1.0));
    let jitter = DMat4::from_translation(dvec3(0.004, -0.006, 0.0));
    let cameras = [
        ("reversed and infinite", usual),
        ("reversed", lens(directx::perspective(fov, aspect, 100.0, 0.1), true)),
        ("forward", lens(directx::perspective(fov, aspect, 0.1, 100.0), false)),
        ("forward and infinite", lens(directx::perspective_infinite(fov, aspect, 0.1), false)),
        ("orthographic", lens(directx::orthographic(-6.0, 6.0, -4.5, 4.5, 0.0, 40.0), false)),
        (
            "reversed orthographic",
            lens(directx::orthographic(-6.0, 6.0, -4.5, 4.5, 40.0, 0.0), true),
        ),
        ("off centre", lens(directx::frustum(-0.3, 0.9, -0.5, 0.4, 1.0, 100.0), false)),
        ("jittered", lens(jitter * usual.clip_from_view, true)),
        (
            "left-handed",
            Camera {
                world_from_view: usual.world_from_view * flip,
                ..lens(usual.clip_from_view * flip, true)
            },
        ),
        ("with stencil", Camera { depth_format: Depth24PlusStencil8, ..usual }),
        (
            "forward, in 24 bits",
            Camera {
                depth_format: Depth24Plus,
                ..lens(directx::perspective(fov, aspect, 0.1, 100.0), false)
            },
        ),
        (
            "in 16 bits",
            Camera {
                depth_format: Depth16Unorm,
                ..lens(directx::perspective(fov, aspect, 0.5, 100.0), false)
            },
        ),
        ("in a viewport", Camera { margin: [37, 21], ..Camera::new([150, 101]) }),
    ];
    let nothing = Shape::default();
    for (name, camera) in cameras {
        stage.camera = camera;
        stage.frame();
        for light in [sun, lamp] {
            let picture = stage.mask(0, light);
            stage.truth(light, &nothing).assert_shown_by(&picture, name);
            stage.camera = camera.moved(0.5 * DVec3::X);
            stage.truth(light, &nothing).assert_not_shown_by(&picture, name);
            stage.camera = camera;
        }
    }
}

#[test]
fn a_colour_texture_can_hold_the_depth() {
    let (mut stage, sun) = Stage::sunlit(config());
    let of_bare_ground = stage.render(sun);
    stage.show(&boxes());
    let camera = stage.camera;
    let clip_from_world = camera.clip_from_view * camera.world_from_view.inverse();
    let depth_along =
        |ray| clip_from_world.project_point3(stage.receivers.hit(ray).unwrap().position).z;
    let depths: Vec<_> = camera.rays().map(|ray| depth_along(ray) as f32).collect();
    stage.screens[0].depth_aspect =
        gpu().texture(camera.size, R32Float, bytemuck::cast_slice(&depths));
    let picture = stage.assert_shadow_of(sun, &Shape::default(), "R32Float");
    assert!(picture != of_bare_ground);
}

fn no_default_assumes_metres_or_an_up_axis(config: fn() -> Config) {
    let z_up = DMat4::from_rotation_x(std::f64::consts::FRAC_PI_2);
    for (scale, turn) in [(1e-4, DMat4::IDENTITY), (1e5, DMat4::IDENTITY), (100.0, z_up)] {
        let world_from_metres = turn * DMat4::from_scale(DVec3::splat(scale));
        let mut stage = Stage::empty(config());
        stage.show(&ground().with(&boxes()).transformed(world_from_metres));
        let usual = Camera::default();
        stage.camera = Camera {
            world_from_view: turn * usual.moved((scale - 1.0) * usual.eye()).world_from_view,
            clip_from_view: directx::perspective_infinite_reverse(
                Camera::FIELD_OF_VIEW_RAD,
                4.0 / 3.0,
                0.1 * scale,
            ),
            ..usual
        };
        let lights = [
            Light::directional(turn.transform_vector3(SUN)),
            Light::point(world_from_metres.transform_point3(BULB)),
        ]
        .map(|light| stage.shadows.add_light(light).unwrap());
        let case = format!("{scale} units to the metre");
        let [of_sun, _] = lights.map(|id| stage.assert_shadow_of(id, &Shape::default(), &case));
        stage.truth(lights[1], &Shape::default()).assert_not_shown_by(&of_sun, &case);
    }
}

#[test]
fn every_sample_of_a_thin_shaded_pole_is_dark_against_sunlit_ground() {
    let (mut stage, sun) = Stage::sunlit(config());
    let pole = Shape::cuboid([0.0, 6.0, 4.0], [0.012, 1.5, 0.012]);
    stage.show(&pole);
    let roof = Shape::card(dvec3(0.0, 6.0, 4.0) - 2.0 * SUN, 2.0);
    stage.cast(&roof.clone().with(&boxes()));
    let positions = [(0.375, 0.125), (0.875, 0.375), (0.125, 0.625), (0.625, 0.875)];
    let cameras = positions.map(|(x, y)| Camera {
        samples: 4,
        sample_position: dvec2(x, y),
        ..Camera::default()
    });
    stage.camera = cameras[0];
    let picture = stage.assert_shadow_of(sun, &roof.with(&boxes()), "the first sample");

    let seen_by = |camera: &Camera| camera.rays().map(|ray| pole.hit(ray)).collect::<Vec<_>>();
    let first = seen_by(&cameras[0]);
    assert!(first.iter().zip(&picture.0).all(|(hit, lit)| hit.is_none() || *lit == 0.0));
    let others = cameras[1..].iter().flat_map(|camera| seen_by(camera).into_iter().zip(&first));
    let missed_by_the_first: Vec<_> = others
        .filter(|(_, first)| first.is_none())
        .filter_map(|(hit, _)| Some(hit?.position))
        .collect();
    assert!(missed_by_the_first.len() > 10);

    let probes = stage.probe(sun, &missed_by_the_first, -SUN);
    assert!(probes.iter().all(|probe| probe.on_surface == 0.0));
    let ground_level = stage.probe(sun, &[DVec3::ZERO], DVec3::Y)[0].level;
    assert!(probes.iter().all(|probe| probe.level < ground_level), "they read a coarse level");
}

fn shadows_are_true_and_steady_a_thousand_kilometres_from_the_origin(config: fn() -> Config) {
    let far = dvec3(800_000.3, 250.7, -600_000.1);
    let mut stage = Stage::empty(config());
    let scene = ground().with(&boxes());
    let mesh = stage.add_mesh(&scene);
    stage.place(mesh, DMat4::from_translation(far));
    stage.receivers = scene.moved(far);
    stage.camera = Camera { origin: far, ..Camera::default().moved(far) };
    let lights = [Light::directional(SUN), Light::point(far + BULB)]
        .map(|light| stage.shadows.add_light(light).unwrap());
    for light in lights {
        stage.assert_shadow_of(light, &Shape::default(), "far out");
    }

    // A line across the edge of the floating box's shadow, well inside one level.
    let line: Vec<_> =
        (0..2000).map(|i| far + dvec3(2.5 + f64::from(i) / 1000.0, 0.0, -0.6)).collect();
    stage.configure(|config| config.filter = Some(Filter::Poisson));
    let mut creep = |step: DVec3, radius_texels: f32| {
        stage.camera = stage.camera.moved(step);
        stage.configure(|config| config.filter_radius_texels = radius_texels);
        stage.frame();
        let probes = lights.into_iter().flat_map(|light| stage.probe(light, &line, DVec3::Y));
        probes.map(|probe| probe.on_surface).collect::<Vec<_>>()
    };
    let most_apart =
        |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
    let start = creep(DVec3::ZERO, 1.5);
    assert!(start.iter().filter(|visibility| (0.1..0.9).contains(*visibility)).count() > 20);
    for _ in 0..8 {
        let shimmer = most_apart(&start, &creep(DVec3::splat(0.001), 1.5));
        assert!(shimmer < 0.02, "{shimmer}");
    }
    assert!(most_apart(&start, &creep(DVec3::ZERO, 3.0)) > 0.02, "other texels must show");
}
