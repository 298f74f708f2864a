//! The generated scenes.

use glam::{DVec3, Vec3};
use umbrage_scene::{Scene, builtin_names, load};

use crate::file::{assert_near, vertex};

/// Checks what loading promises about every scene.
pub fn assert_sound(scene: &Scene) {
    assert!(!scene.lights.is_empty());
    assert!(scene.lights.iter().all(|light| light.direction().is_normalized()));
    assert!(scene.camera.forward().is_normalized() && scene.camera.position.is_finite());
    for mesh in &scene.meshes {
        let count = mesh.positions.len();
        assert!(mesh.triangle_count() > 0 && mesh.indices.len().is_multiple_of(3));
        assert!(mesh.indices.iter().all(|&index| (index as usize) < count));
        let numbers =
            [mesh.positions.as_flattened(), mesh.normals.as_flattened(), mesh.uvs.as_flattened()];
        assert!(numbers.into_iter().flatten().all(|number| number.is_finite()));
        for length in [mesh.normals.len(), mesh.uvs.len(), mesh.colors.len(), mesh.influences.len()]
        {
            assert!(length == 0 || length == count);
        }
    }
    for instance in &scene.instances {
        let (mesh, material) = (&scene.meshes[instance.mesh], &scene.materials[instance.material]);
        assert!(instance.world_from_local.is_finite());
        assert!(material.base_color_texture.is_none_or(|it| it.image < scene.images.len()));
        if let Some(pose) = scene.pose_of(instance) {
            assert_eq!(pose.morph_weights.len(), mesh.morph_targets.len());
            assert_eq!(mesh.posed_positions(Some(pose)).len(), mesh.positions.len());
        }
    }
}

#[test]
fn every_scene_is_sound_and_wound_as_its_normals_face() {
    for name in builtin_names() {
        let scene = load(name).unwrap();
        assert_sound(&scene);
        assert_eq!(scene.first_sun(), Some(0), "{name}");
        for (index, mesh) in scene.meshes.iter().enumerate() {
            for corners in mesh.indices.as_chunks::<3>().0 {
                let [a, b, c] = corners.map(|i| Vec3::from(mesh.positions[i as usize]));
                let normal: Vec3 =
                    corners.iter().map(|&i| Vec3::from(mesh.normals[i as usize])).sum();
                assert!((b - a).cross(c - a).dot(normal) > -1e-6, "{name}: mesh {index} at {a}");
            }
        }
    }
}

#[test]
fn the_benchmarks_have_their_stated_sizes() {
    for (name, triangles, lights, moving) in [
        ("grid", 4_000_002, 1, 0),
        ("grid-moving", 4_000_002, 1, 995),
        ("lamps-64", 4_000_002, 65, 0),
        ("lamps-1024", 4_000_002, 1025, 0),
        ("crowd", 500 * 2020 + 2, 9, 500),
    ] {
        let scene = load(name).unwrap();
        let found = (scene.triangle_count(), scene.lights.len(), scene.moving_instances().len());
        assert_eq!(found, (triangles, lights, moving), "{name}");
    }
    assert!((100_000..500_000).contains(&load("courtyard").unwrap().triangle_count()));
}

#[test]
fn the_grid_has_its_stated_layout() {
    let scene = load("lamps-16").unwrap();
    // The first torus has no yaw.
    let torus = scene.meshes[1].bounds(None).transformed(&scene.instances[1].world_from_local);
    assert_near(torus.min.with_z(torus.center().z), [-199.2, 0.0, -198.0]);
    assert_near(scene.instances[2].world_from_local.translation, [-194.0, 1.2, -198.0]);
    assert_near(scene.lights[1].position, [-9.0, 4.0, 6.0]);
    assert_near(scene.lights[16].position, [9.0, 4.0, -12.0]);
}

#[test]
fn exactly_the_listed_instances_move() {
    for name in ["grid-moving", "crowd"] {
        let before = load(name).unwrap();
        let mut after = before.clone();
        after.set_time(0.4);
        let has_moved = |&index: &usize| vertex(&before, index, 0) != vertex(&after, index, 0);
        let moved: Vec<_> = (0..before.instances.len()).filter(has_moved).collect();
        assert_eq!(moved, after.moving_instances(), "{name}");
    }
}

#[test]
fn the_crowd_keeps_its_feet_near_the_ground() {
    let scene = load("crowd").unwrap();
    for instance in &scene.instances[1..20] {
        let bounds = scene.meshes[instance.mesh].bounds(scene.pose_of(instance));
        let heights = |corner: DVec3| corner.y + instance.world_from_local.translation.y;
        assert!(heights(bounds.min).abs() < 0.15 && (heights(bounds.max) - 1.8).abs() < 0.05);
    }
}
