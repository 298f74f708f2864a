//! Poses over time, against values worked out from the glTF specification.

use glam::{DVec3, Mat4, Vec3};
use serde_json::json;
use umbrage_scene::{Camera, Motion};

use crate::file::{File, assert_near, vertex};

/// The triangle, with corner 0 on a root joint, corner 1 on a joint above it and corner 2 shared.
/// The upper joint turns a quarter about Z, and a morph target pushes every corner along X.
pub fn skinned() -> File {
    let mut file = File::triangle();
    file.json["scenes"][0]["nodes"] = json!([0, 1]);
    file.json["nodes"] = json!([
        {"mesh": 0, "skin": 0, "translation": [50, 50, 50]},
        {"children": [2], "translation": [1e6, 0, 0]},
        {"translation": [0, 2, 0]},
    ]);
    let joint_from_bind = [Mat4::IDENTITY, Mat4::from_translation(Vec3::Y * -2.0)];
    let matrices = file.floats(&joint_from_bind.map(|matrix| matrix.to_cols_array()));
    file.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": matrices}]);
    file.primitive()["attributes"]["JOINTS_0"] = file.bytes(&[[0, 1, 99, 0]; 3]).into();
    let weights = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [3.0, 3.0, 0.0, 0.0]];
    file.primitive()["attributes"]["WEIGHTS_0"] = file.floats(&weights).into();
    file.primitive()["attributes"]["NORMAL"] = file.floats(&[[1.0, 0.0, 0.0]; 3]).into();
    file.primitive()["targets"] = json!([{"POSITION": file.floats(&[[3.0, 0.0, 0.0]; 3])}]);
    file.animate(2, "rotation", &[[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 0.0]]);
    file
}

#[test]
fn joints_alone_place_a_skin_and_its_matrices_stay_small() {
    let mut scene = skinned().load().unwrap();
    scene.set_time(1.0);
    assert_near(vertex(&scene, 0, 0), [1e6 + 1.0, 0.0, 0.0]);
    assert_near(vertex(&scene, 0, 1), [1e6 + 1.0, 2.0, 0.0]);
    assert_near(vertex(&scene, 0, 2), [1e6 + 1.0, 1.0, 1.0]);
    let pose = &scene.poses[0];
    assert_near(Vec3::from(scene.meshes[0].posed_normals(Some(pose))[1]).into(), [0.0, 1.0, 0.0]);
    assert!(pose.local_from_bind.iter().all(|matrix| matrix.w_axis.length() < 10.0));
    assert_eq!((scene.moving_instances(), scene.deforming_instances()), (&[0][..], &[0][..]));
}

#[test]
fn morphing_comes_before_skinning() {
    let mut file = skinned();
    file.animate(0, "weights", &[[0.0], [1.0]]);
    let mut scene = file.load().unwrap();
    scene.set_time(1.0);
    assert_near(vertex(&scene, 0, 1), [1e6 + 1.0, 3.5, 0.0]);
}

#[test]
fn a_mirrored_skeleton_mirrors_its_instance() {
    let mut file = skinned();
    file.json["nodes"][1]["scale"] = json!([1, 1, -1]);
    let scene = file.load().unwrap();
    assert!(scene.instances[0].is_mirrored());
    assert_near(vertex(&scene, 0, 2), [1e6, 0.0, -1.0]);
}

#[test]
fn a_nodes_weights_override_those_of_its_mesh() {
    let mut file = skinned();
    file.json["meshes"][0]["weights"] = json!([1]);
    assert_near(vertex(&file.load().unwrap(), 0, 0), [1e6 + 4.0, 0.0, 0.0]);
    file.json["nodes"][0]["weights"] = json!([-1]);
    assert_near(vertex(&file.load().unwrap(), 0, 0), [1e6 - 2.0, 0.0, 0.0]);
}

/// A still triangle, and a triangle, a sun and a camera under a node that rises at 2 a second.
fn lift() -> File {
    let mut file = File::triangle();
    file.json["scenes"][0]["nodes"] = json!([0, 1]);
    file.push("nodes", json!({"children": [2]}));
    file.push(
        "nodes",
        json!({"mesh": 0, "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}),
    );
    file.json["cameras"] = json!([{"perspective": {"yfov": 1, "znear": 1}}]);
    file.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [{"type": "directional"}]}});
    file.animate(1, "translation", &[[0.0; 3], [0.0, 4.0, 0.0]]);
    file
}

#[test]
fn a_clip_loops_and_moves_only_what_hangs_from_it() {
    let mut file = lift();
    file.animate(1, "translation", &[[9.0; 3]; 2]);
    let mut scene = file.load().unwrap();
    assert_eq!((scene.moving_instances(), scene.moving_lights()), (&[1][..], &[0][..]));
    assert!(scene.deforming_instances().is_empty());
    assert!(scene.notes[0].starts_with("clips not played"));
    for time_s in [0.5, 6.5, -1.5] {
        scene.set_time(time_s);
        assert_near(vertex(&scene, 0, 0), [1.0, 0.0, 0.0]);
        assert_near(vertex(&scene, 1, 0), [1.0, 1.0, 0.0]);
        assert_near(scene.camera.position, [0.0, 1.0, 0.0]);
        assert_near(scene.lights[0].position, [0.0, 1.0, 0.0]);
    }
}

#[test]
fn a_file_chooses_its_interpolation() {
    let (low, high) = ([0.0; 3], [0.0, 4.0, 0.0]);
    for (interpolation, outputs, y) in
        [("STEP", &[low, high][..], 0.0), ("CUBICSPLINE", &[low, low, high, low, high, low], 3.0)]
    {
        let mut file = File::triangle();
        file.animate(0, "translation", outputs);
        file.json["animations"][0]["samplers"][0]["interpolation"] = interpolation.into();
        let mut scene = file.load().unwrap();
        scene.set_time(1.0);
        assert_near(vertex(&scene, 0, 0), [1.0, y, 0.0]);
    }
}

#[test]
fn an_overridden_camera_and_sun_stay_overridden() {
    let mut scene = lift().load().unwrap();
    scene.set_camera(Camera::default());
    assert!(scene.set_sun_direction(DVec3::ZERO).is_err());
    scene.set_sun_direction(DVec3::X * 5.0).unwrap();
    scene.set_time(1.0);
    assert_eq!(scene.camera, Camera::default());
    assert_near(scene.lights[0].direction(), [1.0, 0.0, 0.0]);
    assert!(scene.moving_lights().is_empty());
}

#[test]
fn walking_and_a_turning_sun_keep_their_speeds() {
    let mut scene = umbrage_scene::load("grid").unwrap();
    scene.set_motion("walk".parse().unwrap());
    scene.set_time(std::f64::consts::PI);
    assert_near(scene.camera.position, [0.0, 6.0, 20.0 - 1.4 * std::f64::consts::PI]);
    let ahead = scene.camera.forward().with_y(0.0).normalize();
    assert_near(ahead, [-0.2_f64.sin(), 0.0, -0.2_f64.cos()]);

    scene.set_motion(Motion::Sun);
    scene.set_sun_direction(DVec3::new(3.0, -4.0, 0.0)).unwrap();
    scene.set_time(9.0);
    assert_near(scene.lights[0].direction(), [0.0, -0.8, -0.6]);
    assert_eq!(scene.moving_lights(), [0]);
}
