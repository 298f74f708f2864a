//! Extreme numbers that the loader lets through still end in a picture or in one error.

use serde_json::json;

use crate::stage::Stage;

#[test]
fn seeded_extremes_in_a_scene_never_panic_or_hang() {
    let mut original = Stage::new().with_sliding_roof().with_alpha(1, "BLEND", 0.5);
    let light = json!({"KHR_lights_punctual": {"light": 0}});
    original.json["nodes"][2]["extensions"] = light;
    original.json["nodes"][1]["scale"] = json!([1, 1, 1]);
    let spot = json!({
        "type": "spot", "range": 30, "intensity": 90, "spot": {"outerConeAngle": 0.5},
        "extras": {"lightRadius": 0.1},
    });
    original.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [spot]}});
    let light = |field: &str| format!("/extensions/KHR_lights_punctual/lights/0/{field}");
    let lens = |field: &str| format!("/cameras/0/orthographic/{field}");
    let nodes = ["0/scale/0", "1/scale/1", "1/scale/2", "2/translation/1", "2/rotation/0"];
    let pointers = [
        &nodes.map(|field| format!("/nodes/{field}"))[..],
        &["range", "intensity", "spot/outerConeAngle", "extras/lightRadius"].map(light),
        &["ymag", "znear", "zfar"].map(lens),
    ]
    .concat();
    let extremes = [0.0, -1.0, 1e-300, 1e-30, 1e-8, 1e8, -1e20, 3e38];

    let mut state = 1_u64;
    let mut below = |count: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % count
    };
    let mut outcomes = [0; 2];
    for round in 0..24 {
        let mut stage = Stage { json: original.json.clone(), ..original };
        for _ in 0..2 {
            let target = stage.json.pointer_mut(&pointers[below(pointers.len())]).unwrap();
            *target = extremes[below(extremes.len())].into();
        }
        stage.corners[below(4)][below(3)] = [1.0, 1e-30, 1e8][below(3)];
        let sandbox = stage.sandbox();
        let arguments =
            "render stage.glb --ground --size 16x16 --samples 1 --budget-mib 1 -o out.png";
        let output = sandbox.command(arguments).output().unwrap();
        let Some(code @ (0 | 1)) = output.status.code() else {
            panic!("round {round}: {output:?} for {}", stage.json);
        };
        outcomes[code as usize] += 1;
    }
    assert!(outcomes.iter().all(|&count| count >= 3), "{outcomes:?} rendered and refused");
}
