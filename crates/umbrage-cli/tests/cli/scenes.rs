//! What a file says, followed all the way to the picture.

use serde_json::json;

use crate::stage::{
    ARGUMENTS, ROOF, SHADED, SHADOW_PIXELS, SUNLIT, Stage, TOP, assert_shadow_from_row,
    shadow_pixels,
};

#[test]
fn a_skinned_and_morphed_shadow_is_where_the_specification_puts_it() {
    let mut stage = Stage::new().with_sliding_roof();
    let accessor = |stage: &mut Stage, numbers: &[f32], kind: &str, count: usize| {
        let hex: String =
            bytemuck::cast_slice::<_, u8>(numbers).iter().map(|it| format!("%{it:02x}")).collect();
        let buffer = stage.push("buffers", json!({"uri": format!("data:,{hex}")}));
        let view = json!({"buffer": buffer, "byteLength": size_of_val(numbers)});
        let view = stage.push("bufferViews", view);
        let layout =
            json!({"bufferView": view, "componentType": 5126, "type": kind, "count": count});
        stage.push("accessors", layout)
    };
    let weights = accessor(&mut stage, &[1.0, 0.0, 0.0, 0.0].repeat(4), "VEC4", 4);
    let offsets = accessor(&mut stage, &[0.0, 0.0, 2.0].repeat(4), "VEC3", 4);
    let spline = accessor(&mut stage, &[0.0, 0.0, 0.0, 0.0, 1.6, 0.0], "SCALAR", 6);
    let joints =
        stage.push("accessors", json!({"componentType": 5121, "type": "VEC4", "count": 4}));
    // The sliding node becomes the joint, and the roof's own place must not count.
    let roof = stage.push("nodes", json!({"mesh": 1, "skin": 0, "translation": [3, 3, 3]}));
    let json = &mut stage.json;
    (json["nodes"][1], json["scenes"][0]["nodes"]) = (json!({}), json!([0, 1, 2, roof]));
    json["skins"] = json!([{"joints": [1]}]);
    let primitive = &mut json["meshes"][1]["primitives"][0];
    primitive["attributes"] = json!({"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights});
    primitive["targets"] = json!([{"POSITION": offsets}]);
    stage.push(
        "animations",
        json!({
            "samplers": [{"input": 2, "output": spline, "interpolation": "CUBICSPLINE"}],
            "channels": [{"sampler": 0, "target": {"node": roof, "path": "weights"}}],
        }),
    );

    // A quarter of the way, the joint has slid 1, and the weight is 1.6 (3/16 - 2/64) = 0.25 of a
    // target that slides 2. A unit is 8 pixels.
    let sandbox = stage.sandbox();
    for technique in ["virtual", "classic", "traced"] {
        let options = format!("--time 0.5 --frames 2 --fps 2 --technique {technique}");
        assert_shadow_from_row(&sandbox.mask(&format!("{ARGUMENTS} {options}")), TOP + 12);
    }
}

#[test]
fn extras_take_away_the_shadow_or_the_roof_for_the_tracer_too() {
    let with = |extras| {
        let mut stage = Stage::new();
        stage.json["materials"][1]["pbrMetallicRoughness"]["baseColorFactor"] = json!([1, 0, 0, 1]);
        stage.json["nodes"][1]["extras"] = extras;
        // Half of the shadow is under the roof, so that the tracer has to see through it.
        let (sandbox, arguments) = (stage.sandbox(), "stage.glb --size 64x64 --sun 1,-2,0");
        sandbox.run(&format!("compare {arguments} --max-wrong 1"));
        sandbox.run(&format!("render {arguments} --samples 1 -o out.png"));
        let [red, _, blue] = sandbox.picture("out.png").into_rgb8()[(28, 32)].0;
        (red / 2 > blue, (shadow_pixels(&sandbox.mask(arguments)) + 64) / (SHADOW_PIXELS / 2))
    };
    assert_eq!(with(json!({})), (true, 1));
    assert_eq!(with(json!({"castShadow": false})), (true, 0));
    assert_eq!(with(json!({"shadowOnly": true})), (false, 2));
}

/// The stage at another scale, under one lamp that throws the roof's shadow along +X.
fn lamplit(scale: f64, extras: serde_json::Value) -> Stage {
    let mut stage = Stage::new();
    let light = json!({"KHR_lights_punctual": {"light": 0}});
    let lamp = stage.push("nodes", json!({"translation": [-8, 10, 0], "extensions": light}));
    let root =
        stage.push("nodes", json!({"children": [0, 1, 2, lamp], "scale": [scale, scale, scale]}));
    stage.json["scenes"][0]["nodes"] = json!([root]);
    stage.json["cameras"][0]["orthographic"] =
        json!({"ymag": 4.0 * scale, "znear": scale, "zfar": 20.0 * scale});
    let lights = json!([{"type": "point", "intensity": 200, "extras": extras}]);
    stage.json["extensions"] = json!({"KHR_lights_punctual": {"lights": lights}});
    stage
}

#[test]
fn a_lamp_lights_at_any_scale_and_still_does_with_its_shadow_off() {
    let greys = |stage: Stage| {
        let sandbox = stage.sandbox();
        sandbox.run("render stage.glb --size 64x64 --samples 1 -o out.png");
        let picture = sandbox.picture("out.png").into_luma8();
        [SUNLIT, SHADED].map(|pixel| picture[pixel][0])
    };
    for scale in [1e-3, 1.0, 1e3] {
        let [lit, shaded] = greys(lamplit(scale, json!({})));
        assert!((64..250).contains(&lit) && shaded < lit / 2, "{scale}: {lit} and {shaded}");
    }
    let [lit, unshaded] = greys(lamplit(1.0, json!({"castShadow": false})));
    assert!(lit > 64 && unshaded > lit / 2, "{lit} and {unshaded}");
}

#[test]
fn the_ground_takes_the_shadow_of_a_bare_model() {
    let mut stage = Stage::new();
    // A speck of floor under the roof sets the ground's height.
    stage.json["nodes"][0]["scale"] = json!([0.01, 1, 0.01]);
    let sandbox = stage.sandbox();
    assert_eq!(shadow_pixels(&sandbox.mask(ARGUMENTS)), 0);
    assert_shadow_from_row(&sandbox.mask(&format!("{ARGUMENTS} --ground")), TOP);
    sandbox.run(&format!("render {ARGUMENTS} --ground --view catcher --samples 1 -o out.png"));
    let caught = sandbox.picture("out.png").into_rgba8();
    assert!(caught[ROOF][3] == 255 && caught[SUNLIT][3] == 0 && caught[SHADED][3] > 200);
}

#[test]
fn a_tall_picture_of_a_framed_model_has_sky_all_round() {
    let mut stage = Stage::new();
    stage.json["scenes"][0]["nodes"] = json!([0, 1]);
    stage.json["nodes"][1]["extras"] = json!({"shadowCatcher": true});
    let sandbox = stage.sandbox();
    sandbox.run("render stage.glb --size 32x96 --view catcher --samples 1 -o out.png");
    let picture = sandbox.picture("out.png").into_rgba8();
    let covered = |x| (0..96).any(|y| picture[(x, y)][3] > 0);
    assert_eq!([0, 16, 31].map(covered), [false, true, false]);
}

#[test]
fn info_lists_the_choices_and_a_wrong_one_is_refused() {
    let mut stage = Stage::new().with_sliding_roof();
    stage.json["animations"][0]["name"] = json!("Slide");
    stage.push("scenes", json!({"name": "Roof", "nodes": [1]}));
    let sandbox = stage.sandbox();
    let text = sandbox.run("info stage.glb --scene roof");
    for part in ["0, 1 Roof (shown)", "0 Slide (playing)", "over 4 s", "framed by the tool"] {
        assert!(text.contains(part), "{text}");
    }
    sandbox.refuses("render stage.glb --clip Run -o out.png", "the choices are: 0 Slide");
    sandbox.refuses("render cornell --camera 1 -o out.png", "there is no camera `1`");
}

#[test]
fn a_fifth_sun_shines_without_a_shadow_and_the_tool_says_so() {
    let mut stage = Stage::new();
    stage.json["extensions"] =
        json!({"KHR_lights_punctual": {"lights": [{"type": "directional"}]}});
    let sun = json!({"extensions": {"KHR_lights_punctual": {"light": 0}}});
    let suns: Vec<_> = (0..5).map(|_| stage.push("nodes", sun.clone())).collect();
    stage.json["nodes"][0]["children"] = suns.into();
    let sandbox = stage.sandbox();
    let arguments = format!("render {ARGUMENTS} --view mask -o mask.png");
    let output = sandbox.command(&arguments).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("from light 4 on they do not"));
    assert_shadow_from_row(&sandbox.picture("mask.png").into_luma8(), TOP);
}
