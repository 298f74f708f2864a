//! Sequences, anti-aliasing and the shadow catcher.

use serde_json::json;

use crate::stage::{ARGUMENTS, ROOF, SHADED, SUNLIT, Stage, TOP, assert_shadow_from_row};

#[test]
fn a_numbered_name_gets_every_frame_and_the_last_equals_a_single_picture() {
    let sandbox = Stage::new().with_sliding_roof().sandbox();
    let timing = format!("{ARGUMENTS} --time 0.5 --frames 3 --fps 2");
    sandbox.run(&format!("render {timing} --view mask -o roof_###.png"));
    for frame in 0..3 {
        let mask = sandbox.picture(&format!("roof_00{frame}.png")).into_luma8();
        assert_shadow_from_row(&mask, TOP + 4 + 4 * frame);
    }
    sandbox.run(&format!("render {timing} --samples 2 -o lit%02d.png"));
    sandbox.run(&format!("render {timing} --samples 2 -o last.png"));
    assert!(sandbox.picture("lit02.png") == sandbox.picture("last.png"));
    assert!(sandbox.picture("lit01.png") != sandbox.picture("last.png"));
    sandbox.refuses("render stage.glb -o absent/##.png", "cannot write absent/00.png");
}

/// The roof over a floor that catches, with sky along the picture's left side.
fn catching() -> Stage {
    let mut stage = Stage::new();
    stage.json["nodes"][0]["extras"] = json!({"shadowCatcher": true});
    stage.json["nodes"][0]["translation"] = json!([2, 0, 0]);
    stage
}

#[test]
fn a_catcher_holds_only_its_shadow_and_the_rest_looks_as_when_lit() {
    let sandbox = catching().sandbox();
    let render = |options: &str| {
        sandbox.run(&format!("render {ARGUMENTS} --samples 2 -o out.png {options}"));
        sandbox.picture("out.png").into_rgba8()
    };
    let (caught, sky) = (render("--view catcher"), (2, 32));
    assert_eq!(caught[ROOF], render("")[ROOF]);
    assert_eq!([sky, SUNLIT, ROOF].map(|pixel| caught[pixel][3]), [0, 0, 255]);
    // The sun gives a level floor 0.707 / π of its irradiance as radiance, and the sky 0.047.
    let [red, green, blue, alpha] = caught[SHADED].0;
    assert!([red, green, blue] == [0; 3] && alpha.abs_diff(211) <= 2, "{alpha}");
    let half = render("--view catcher --shadow-strength 0.5 --lookup fragment")[SHADED][3];
    assert!(half.abs_diff(alpha / 2) <= 2, "{half}");
    sandbox.refuses("render stage.glb --view catcher -o out.jpg", "needs a PNG");
}

#[test]
fn with_no_catcher_named_every_surface_is_one() {
    let sandbox = Stage::new().sandbox();
    sandbox.run(&format!("render {ARGUMENTS} --samples 1 --view catcher -o out.png"));
    let caught = sandbox.picture("out.png").into_rgba8();
    assert!(caught[ROOF][3] == 0 && caught[SHADED][3] > 200);
}

#[test]
fn samples_give_an_edge_its_true_coverage() {
    // The roof's left edge leaves a quarter of column 24 uncovered.
    let mut stage = catching();
    stage.json["nodes"][1]["translation"] = json!([0.25 / 8.0, 2, 0]);
    let sandbox = stage.sandbox();
    let coverage = |samples: u32| {
        sandbox.run(&format!("render {ARGUMENTS} --view catcher --samples {samples} -o out.png"));
        f32::from(sandbox.picture("out.png").into_rgba8()[(24, 32)][3]) / 255.0
    };
    assert_eq!(coverage(1), 1.0);
    let covered = coverage(16);
    assert!((covered - 0.75).abs() <= 0.07, "{covered}");
}
