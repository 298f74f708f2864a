//! The tracer against penumbrae that are known in closed form.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DAffine3, DQuat, DVec3, dvec2, dvec3};
use umbrage_reference::Tracer;
use umbrage_scene::{
    AlphaMode, Camera, Instance, Light, LightKind, Material, Mesh, Projection, Ray, Scene,
};

const WIDTH: u32 = 200;
const LAMP: DVec3 = dvec3(0.0, 4.0, 0.0);
const ROOF: usize = 1;

/// Ground under a roof at a height of 2 that covers x < 0. The camera sees a strip of the ground
/// across the roof's edge, from x = −1 to 1.
fn stage(kind: LightKind) -> Scene {
    let mut scene = Scene::default();
    let mesh = scene.add_mesh(Mesh::unit_square());
    for centre in [DVec3::ZERO, dvec3(-50.0, 2.0, 0.0)] {
        let material = scene.add_material(Material::default());
        let placed = DAffine3::from_translation(centre) * DAffine3::from_scale(DVec3::splat(100.0));
        scene.add_instance(Instance::new(mesh, material, placed));
    }
    let orientation = DQuat::from_rotation_x(-FRAC_PI_2);
    scene.lights.push(Light { orientation, ..Light::new(kind, LAMP, DVec3::NEG_Y) });
    let half_height = 3.0 / f64::from(WIDTH);
    let projection = Projection::Orthographic { half_height, near: 0.0, far: 10.0 };
    scene.camera =
        Camera { projection, ..Camera::default() }.looking_at(DVec3::Y, DVec3::ZERO).unwrap();
    scene
}

/// The share of the unit disc that lies below a line at this height.
fn disc_below(height: f64) -> f64 {
    let height = height.clamp(-1.0, 1.0);
    0.5 + (height.asin() + height * (1.0 - height * height).sqrt()) / PI
}

/// Checks the soft truth against a function of the ground's X.
#[track_caller]
fn assert_penumbra(scene: &Scene, expected: impl Fn(f64) -> f64) {
    let truth = Tracer::new(scene).receivers(WIDTH, 3).soft_truth(0).unwrap();
    let mut errors = Vec::new();
    for (column, _, pixel) in truth.enumerate_pixels() {
        let x = (f64::from(column) + 0.5) / f64::from(WIDTH) * 2.0 - 1.0;
        let error = (f64::from(pixel[0]) / 255.0 - expected(x)).abs();
        assert!(pixel[1] == 255 && error < 0.05, "{pixel:?} at {x}, not {}", expected(x));
        errors.extend((expected(x).fract() > 0.0).then_some(error));
    }
    let mean = errors.iter().sum::<f64>() / errors.len() as f64;
    assert!(errors.len() > 50 && mean < 0.01, "{mean} over {} pixels", errors.len());
}

#[test]
fn a_disc_and_a_sun_are_cut_by_a_straight_edge() {
    assert_penumbra(&stage(LightKind::Disc { radius: 0.25 }), |x| disc_below(x / 0.25));
    let angular_diameter_rad = 10_f64.to_radians();
    assert_penumbra(&stage(LightKind::Directional { angular_diameter_rad }), |x| {
        disc_below((x / 2.0).atan() / (angular_diameter_rad / 2.0))
    });
}

#[test]
fn a_ball_is_a_disc_that_faces_each_point() {
    let spot =
        LightKind::Spot { radius: 0.4, inner_half_angle_rad: 0.0, outer_half_angle_rad: 1.0 };
    for kind in [LightKind::Point { radius: 0.4 }, spot] {
        assert_penumbra(&stage(kind), |x| {
            disc_below(((x / 2.0).atan() - (x / 4.0).atan()) / (0.4 / x.hypot(4.0)).asin())
        });
    }
}

#[test]
fn a_rectangle_ramps_over_the_side_that_crosses_the_edge() {
    let mut scene = stage(LightKind::Rectangle { size: dvec2(1.5, 0.4) });
    assert_penumbra(&scene, |x| (0.5 + x / 1.5).clamp(0.0, 1.0));
    scene.lights[0].orientation *= DQuat::from_rotation_z(FRAC_PI_2);
    assert_penumbra(&scene, |x| (0.5 + x / 0.4).clamp(0.0, 1.0));
}

#[test]
fn a_blended_roof_takes_only_its_share_of_the_penumbra() {
    let mut scene = stage(LightKind::Disc { radius: 0.25 });
    scene.materials[ROOF].alpha_mode = AlphaMode::Blend;
    scene.materials[ROOF].base_color.w = 0.25;
    assert_penumbra(&scene, |x| 0.75 + 0.25 * disc_below(x / 0.25));
}

#[test]
fn neither_the_horizon_nor_a_wall_behind_a_balls_surface_casts_a_shadow() {
    let seen_from = |scene: &Scene, x: f64| {
        let tracer = Tracer::new(scene);
        let origin = dvec3(x, 1.0, 0.0);
        let ray = Ray { origin, direction: DVec3::NEG_Y, t_min: 0.0, t_max: 2.0 };
        tracer.soft_visibility(&scene.lights[0], &tracer.hit(ray).unwrap(), 64)
    };
    let mut scene = stage(LightKind::Point { radius: 0.5 });
    scene.lights[0].position = dvec3(-10.0, 2.1, 0.0);
    assert_eq!(seen_from(&scene, -10.0), 1.0);
    scene.lights[0].position.y = 2.6;
    assert_eq!(seen_from(&scene, -10.0), 0.0);
    scene.lights[0].position = dvec3(20.0, 0.1, 0.0);
    assert_eq!(seen_from(&scene, 10.0), 1.0);
}
