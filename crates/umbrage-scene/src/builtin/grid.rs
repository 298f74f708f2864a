//! The benchmark field of upright tori, with its movers and lamps.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DAffine3, DQuat, DVec3, dvec3};

use super::{LAMP_RADIUS, camera, paint, random::hash, shapes::torus};
use crate::{
    Instance, Light, LightKind, Mesh, Scene,
    animation::{Orbit, Rig},
};

const TORUS_SPACING: f64 = 4.0;
const LAMP_SPACING: f64 = 6.0;
/// The ground is instance 0.
const FIRST_TORUS: usize = 1;

/// A square of ground under the benchmark sun, seen by the benchmark camera.
pub(super) fn stage(width: f64) -> Scene {
    let mut scene = Scene::default();
    let mesh = scene.add_mesh(Mesh::unit_square());
    let grey = scene.add_material(paint([0.8; 3]));
    scene.add_instance(Instance::new(mesh, grey, DAffine3::from_scale(dvec3(width, 1.0, width))));
    scene.lights.push(Light::sun(dvec3(-0.5, -0.7, -0.3)));
    scene.camera = camera(dvec3(0.0, 6.0, 20.0), DVec3::ZERO, 45.0);
    scene
}

pub(super) fn still(side: u32) -> Scene {
    let mut scene = stage(f64::from(side) * TORUS_SPACING);
    let mesh = scene.add_mesh(torus(0.9, 0.3, 20, 10));
    let orange = scene.add_material(paint([0.85, 0.55, 0.3]));
    let upright = DQuat::from_rotation_x(FRAC_PI_2);
    scene.instances.extend((0..side * side).map(|index| {
        let along = |step| centered(step, side) * TORUS_SPACING;
        let home = dvec3(along(index % side), 1.2, along(index / side));
        let rotation = DQuat::from_rotation_y(yaw_rad(index)) * upright;
        Instance::new(mesh, orange, DAffine3::from_rotation_translation(rotation, home))
    }));
    scene
}

/// A tenth of the tori circle their places.
pub(super) fn moving() -> Scene {
    let mut scene = still(100);
    let orbits = (0..)
        .zip(&scene.instances[FIRST_TORUS..])
        .filter(|&(index, _)| hash(index ^ 0x9e37_79b9) % 10_000 < 1000)
        .map(|(index, torus)| Orbit {
            instance: FIRST_TORUS + index as usize,
            center: torus.world_from_local.translation,
            radius: 0.7,
            rad_per_s: 2.0,
            phase_rad: yaw_rad(index),
        })
        .collect();
    scene.animate(Rig::default(), orbits);
    scene
}

/// A square lattice of lamps that starts in front of the camera, under a sun dimmed to show them.
pub(super) fn with_lamps(count: u32) -> Scene {
    let mut scene = still(100);
    scene.lights[0].intensity = 0.26;
    let side = count.isqrt();
    scene.lights.extend((0..count).map(|index| {
        let x = centered(index % side, side) * LAMP_SPACING;
        let z = (1.0 - f64::from(index / side)) * LAMP_SPACING;
        let kind = LightKind::Point { radius: LAMP_RADIUS };
        let lamp = Light::new(kind, dvec3(x, 4.0, z), DVec3::NEG_Y);
        Light { intensity: 27.0, range: Some(15.0), ..lamp }
    }));
    scene
}

/// How far a place in a row of `count` is from the row's middle.
pub(super) fn centered(step: u32, count: u32) -> f64 {
    f64::from(step) - f64::from(count - 1) / 2.0
}

fn yaw_rad(index: u32) -> f64 {
    f64::from(hash(index) % 3600) / 3600.0 * TAU
}
