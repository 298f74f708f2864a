//! Choosing among what a file offers, `extras`, and what a bare model is given.

use std::f64::consts::PI;

use glam::{DVec2, DVec3};
use serde_json::{Value, json};
use umbrage_scene::{Appearance, LightKind, LoadOptions, Scene};

use crate::file::{File, assert_near, assert_says, vertex};

/// Two scenes. The second has two cameras, and a triangle that either of two clips may move.
fn choices() -> File {
    let mut file = File::triangle();
    file.json["scenes"] = json!([{"nodes": []}, {"name": "Été", "nodes": [0, 1, 2]}]);
    file.json["scene"] = json!(1);
    file.push("nodes", json!({"camera": 0, "translation": [0, 0, 5]}));
    file.push("nodes", json!({"camera": 0, "translation": [0, 0, 9], "name": "Far"}));
    file.json["cameras"] = json!([{"name": "Lens", "perspective": {"yfov": 1, "znear": 1}}]);
    for (clip, (name, y)) in [("Walk", 1.0), ("Run", 2.0)].into_iter().enumerate() {
        file.animate(0, "translation", &[[0.0, y, 0.0]; 2]);
        file.json["animations"][clip]["name"] = name.into();
    }
    file
}

#[test]
fn scenes_cameras_and_clips_are_chosen_by_name_or_number() {
    let some = |name: &str| Some(name.to_owned());
    let load = |scene, camera, clip| {
        choices().load_with(&LoadOptions { scene, camera, clip, ..LoadOptions::default() })
    };
    let scene = load(None, None, None).unwrap();
    assert_near(scene.camera.position, [0.0, 0.0, 5.0]);
    assert_near(vertex(&scene, 0, 0), [1.0, 1.0, 0.0]);
    assert_eq!(scene.duration_s(), 2.0);

    for [name, camera, clip] in [["éTÉ", "far", "Run"], ["1", "1", "1"]] {
        let scene = load(some(name), some(camera), some(clip)).unwrap();
        assert_near(scene.camera.position, [0.0, 0.0, 9.0]);
        assert_near(vertex(&scene, 0, 0), [1.0, 2.0, 0.0]);
        let used: Vec<_> = scene.contents.clips.iter().map(|clip| clip.is_used).collect();
        assert!(used == [false, true] && scene.notes.is_empty());
    }
    assert!(load(some("0"), None, None).unwrap().instances.is_empty());
    assert_says(
        load(None, None, some("Fly")).unwrap_err(),
        "no clip `Fly`; the choices are: 0 Walk, 1 Run",
    );
    assert_says(load(None, some("2"), None).unwrap_err(), "0 Lens, 1 Far");
}

#[test]
fn a_mesh_takes_each_flag_from_its_node_then_itself_then_its_ancestors() {
    let flags = |parent: Value, mesh: Value, node: Value| {
        let mut file = File::triangle();
        file.json["nodes"] = json!([
            {"children": [1], "extras": parent}, {"children": [2]}, {"mesh": 0, "extras": node},
        ]);
        file.json["meshes"][0]["extras"] = mesh;
        let instance = file.load().unwrap().instances[0];
        (instance.casts, instance.appearance)
    };
    let casts = |value: Value| json!({"castShadow": value});
    assert_eq!(flags(json!({}), json!([1]), json!(7)), (true, Appearance::Shown));
    assert!(!flags(casts(json!(false)), json!({}), json!({})).0);
    assert!(flags(casts(json!(0)), casts(json!(1.0)), json!({})).0);
    assert!(!flags(json!({}), casts(json!(true)), json!({"Cast_Shadows": "False"})).0);
    assert_eq!(flags(json!({"shadowOnly": true}), json!({}), json!({})).1, Appearance::Hidden);
    assert_eq!(flags(json!({}), json!({"shadow catcher": 1}), json!({})).1, Appearance::Catcher);
}

fn with_light(kind: &str, own: Value, of_node: Value) -> Scene {
    let mut file = File::triangle();
    file.json["nodes"][0] =
        json!({"extensions": {"KHR_lights_punctual": {"light": 0}}, "extras": of_node});
    file.json["extensions"] =
        json!({"KHR_lights_punctual": {"lights": [{"type": kind, "extras": own}]}});
    file.load().unwrap()
}

#[test]
fn a_light_takes_its_size_and_its_flag_from_its_node_or_itself() {
    let light = |kind, own, of_node| with_light(kind, own, of_node).lights[0];
    let bulb =
        light("point", json!({"lightRadius": 1, "castShadow": 0}), json!({"light_radius": 0.25}));
    assert_eq!((bulb.kind, bulb.casts), (LightKind::Point { radius: 0.25 }, false));
    let sun = light("directional", json!({"sunAngle": "5"}), json!({}));
    assert_eq!(sun.kind, LightKind::Directional { angular_diameter_rad: 5_f64.to_radians() });
    let panel = light("spot", json!({}), json!({"lightSize": [2, 0.5]}));
    assert_eq!(panel.kind, LightKind::Rectangle { size: DVec2::new(2.0, 0.5) });
}

#[test]
fn extras_that_cannot_be_used_are_noted_and_left_out() {
    let scene = with_light("point", json!({"lightRadius": -1}), json!({}));
    assert_eq!(scene.lights[0].kind, LightKind::Point { radius: 0.0 });
    let note =
        "ignored lights[0].extras.lightRadius: expected a length that is not negative, not -1";
    assert_eq!(scene.notes, [note]);
}

#[test]
fn an_invisible_node_hides_what_hangs_from_it() {
    let mut file = File::triangle();
    let visible = |is: bool| json!({"KHR_node_visibility": {"visible": is}});
    file.json["nodes"] = json!([
        {"mesh": 0, "children": [1]},
        {"extensions": visible(false), "children": [2]},
        {"extensions": visible(true), "mesh": 0},
    ]);
    assert_eq!(file.load().unwrap().instances.len(), 1);
}

#[test]
fn the_frame_and_the_ground_allow_for_a_whole_clip_at_any_scale() {
    for scale in [1e-4, 1.0, 1e5] {
        let mut file = File::triangle();
        file.json["nodes"] =
            json!([{"children": [1], "scale": [scale, scale, scale]}, {"mesh": 0}]);
        file.animate(1, "translation", &[[0.0; 3], [30.0, -24.0, 0.0]]);
        let mut scene = file.load().unwrap();
        let bounds = scene.bounds();
        scene.add_ground();
        assert_eq!(scene.bounds(), bounds);
        let ground = scene.instances[1];
        let height = ground.world_from_local.translation.y / scale;
        assert!((-24.01..-22.9).contains(&height), "{height}");
        assert_eq!((ground.casts, ground.appearance), (false, Appearance::Catcher));

        for (time_s, aspect) in [(0.0, 1.0), (1.9, 1.0), (1.9, 0.25)] {
            scene.set_time(time_s);
            let camera = scene.camera.holding_its_square(aspect);
            let clip_from_world = camera.clip_from_view(aspect) * camera.view_from_world();
            let ndc: DVec3 = clip_from_world.project_point3(vertex(&scene, 0, 0));
            assert!((0.3..1.0).contains(&ndc.abs().max_element()), "{scale}, {time_s}: {ndc}");
        }
    }
}

#[test]
fn the_ground_touches_a_turned_mesh_and_not_its_box() {
    let mut file = File::triangle();
    // This takes two corners down to -0.71, and a corner of the box to -1.41.
    file.json["nodes"][0]["rotation"] = json!(glam::DQuat::from_rotation_z(-0.75 * PI).to_array());
    let mut scene = file.load().unwrap();
    scene.add_ground();
    let height = scene.instances[1].world_from_local.translation.y;
    assert!((1e-6..1e-3).contains(&(-0.5_f64.sqrt() - height)), "{height}");
}
