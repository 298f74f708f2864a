//! A Cornell box two metres wide, open to the camera and to the sun.

use glam::{DAffine3, DQuat, DVec3, dvec3, vec3};

use super::{LAMP_RADIUS, camera, paint};
use crate::{Instance, Light, LightKind, Mesh, Scene};

pub(super) fn build() -> Scene {
    let mut scene = Scene::default();
    let cube = scene.add_mesh(Mesh::unit_cube());
    let [white, red, green, ground] =
        [[0.87, 0.86, 0.83], [0.8, 0.22, 0.18], [0.33, 0.65, 0.3], [0.55, 0.55, 0.55]]
            .map(|srgb| scene.add_material(paint(srgb)));
    for (material, size, center, yaw_rad) in [
        (ground, dvec3(40.0, 0.1, 40.0), dvec3(0.0, -0.11, 0.0), 0.0),
        (white, dvec3(2.12, 0.06, 2.06), dvec3(0.0, -0.03, -0.03), 0.0),
        (white, dvec3(2.12, 0.06, 2.06), dvec3(0.0, 2.03, -0.03), 0.0),
        (white, dvec3(2.12, 2.0, 0.06), dvec3(0.0, 1.0, -1.03), 0.0),
        (red, dvec3(0.06, 2.0, 2.0), dvec3(-1.03, 1.0, 0.0), 0.0),
        (green, dvec3(0.06, 2.0, 2.0), dvec3(1.03, 1.0, 0.0), 0.0),
        (white, dvec3(0.6, 1.2, 0.6), dvec3(-0.35, 0.6, -0.3), 0.3),
        (white, dvec3(0.6, 0.6, 0.6), dvec3(0.35, 0.3, 0.4), -0.3),
    ] {
        let rotation = DQuat::from_rotation_y(yaw_rad);
        let world_from_local = DAffine3::from_scale_rotation_translation(size, rotation, center);
        scene.add_instance(Instance::new(cube, material, world_from_local));
    }
    let lamp =
        Light::new(LightKind::Point { radius: LAMP_RADIUS }, dvec3(0.0, 1.8, 0.1), DVec3::ZERO);
    scene.lights = vec![
        Light::sun(dvec3(-0.38, -0.45, -0.8)),
        Light { color: vec3(1.0, 0.85, 0.65), intensity: 0.6, ..lamp },
    ];
    scene.camera = camera(dvec3(0.0, 1.05, 4.2), dvec3(0.0, 1.0, 0.0), 40.0);
    scene
}
