//! `umbrage compare`.

use std::io::Cursor;

use image::{GrayImage, ImageFormat, Luma};

use crate::{
    sandbox::Sandbox,
    stage::{ARGUMENTS, SHADOW_PIXELS, Stage},
};

/// A truth file of the stage, with its shadow starting at that column.
fn truth(left: u32) -> Vec<u8> {
    let is_shadow = |x, y| (left..left + 16).contains(&x) && (24..40).contains(&y);
    let truth = GrayImage::from_fn(64, 64, |x, y| Luma([if is_shadow(x, y) { 0 } else { 255 }]));
    let mut png = Cursor::new(Vec::new());
    truth.write_to(&mut png, ImageFormat::Png).unwrap();
    png.into_inner()
}

#[test]
fn the_library_and_the_tracer_agree_with_geometry() {
    let sandbox = Stage::new().sandbox().with_file("truth.png", truth(40));
    let limits = "--max-wrong 1 --max-gross 0 --max-tracer-wrong 0";
    sandbox.run(&format!("compare {ARGUMENTS} --truth truth.png {limits}"));
    assert_eq!(sandbox.picture("difference.png").width(), 64);
}

#[test]
fn a_missing_shadow_passes_the_limits_and_is_shown_in_red() {
    let sandbox = Stage::new().sandbox();
    for limit in ["--max-wrong 1", "--max-gross 1", "--min-kept 1"] {
        let arguments = format!("compare {ARGUMENTS} --quality off {limit}");
        let output = sandbox.command(&arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        let wrong = 100.0 * SHADOW_PIXELS as f64 / (64.0 * 64.0);
        assert!(output.stdout.starts_with(format!("wrong {wrong:.3} %").as_bytes()), "{output:?}");
        assert_eq!(sandbox.picture("difference.png").into_rgb8()[(48, 32)].0, [255, 0, 0]);
    }
}

#[test]
fn a_tracer_that_disagrees_with_the_truth_fails() {
    let sandbox = Stage::new().sandbox().with_file("truth.png", truth(44));
    let arguments = format!("compare {ARGUMENTS} --truth truth.png --max-tracer-wrong 1");
    let output = sandbox.command(&arguments).output().unwrap();
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("tracer wrong is 3.125"),
        "{output:?}"
    );
}

#[test]
fn an_unusable_truth_is_named() {
    let sandbox = Stage::new().sandbox().with_file("truth.png", truth(40));
    sandbox.refuses("compare stage.glb --truth absent.png", "cannot read absent.png");
    sandbox.refuses("compare stage.glb --truth truth.png --size 32x32", "the truth is 64x64");
    let sandbox = sandbox.with_file("cut.png", &truth(40)[..60]);
    sandbox.refuses("compare stage.glb --truth cut.png", "cannot read cut.png");
}

#[test]
fn every_lamp_of_a_scene_is_scored() {
    let text = Sandbox::new().run("compare lamps-16 --size 160x90 --all-lights --min-kept 60");
    assert!(text.contains("\n   16 ") && text.contains("overflow bias"), "{text}");
}

#[test]
fn a_hard_edge_under_a_wide_sun_both_leaks_and_shadows_falsely() {
    let sandbox = Stage::new().sandbox();
    let hard = format!("compare {ARGUMENTS} --sun-angle 20 --filter hard");
    let traced = sandbox.run(&format!("{hard} --save-soft-truth soft.png --max-error 0.1"));
    assert!(traced.contains("\npenumbra error 0.2"), "{traced}");
    assert_eq!(sandbox.run(&format!("{hard} --soft-truth soft.png")), traced);

    let limits = "--max-error 0 --max-leaked 0 --max-false-shadow 0 --max-penumbra-error 0.1";
    let output = sandbox.command(&format!("{hard} {limits}")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(String::from_utf8_lossy(&output.stderr).matches("over the limit").count(), 4);
    let picture = sandbox.picture("difference.png").into_rgb8();
    // The shadow ends near column 56: too dark just inside, and too bright just outside.
    let row: Vec<_> = (54..59).map(|x| picture[(x, 32)].0).collect();
    assert!(row.windows(2).any(|pair| pair == [[0, 70, 255], [255, 0, 0]]), "{row:?}");
}

#[test]
fn a_soft_comparison_that_would_prove_nothing_is_refused() {
    let sandbox = Stage::new().sandbox().with_file("truth.png", truth(40));
    sandbox.refuses("compare stage.glb --soft-truth truth.png", "is no soft truth");
    let arguments = format!("compare {ARGUMENTS} --sun-angle 0 --max-penumbra-error 1");
    let output = sandbox.command(&arguments).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("no penumbra"), "{output:?}");
}
