//! `--technique traced`.

use crate::stage::{ARGUMENTS, SHADOW_PIXELS, Stage, assert_shadow_from_row, shadow_pixels};

#[test]
fn one_hard_ray_darkens_exactly_the_pixels_under_the_roof() {
    let sandbox = Stage::new().sandbox();
    let mask = sandbox.mask(&format!("{ARGUMENTS} --technique traced --filter hard"));
    assert_shadow_from_row(&mask, 24);
    assert_eq!(shadow_pixels(&mask), SHADOW_PIXELS);
    let blurred = format!("render {ARGUMENTS} --technique traced --filter pcf -o out.png");
    sandbox.refuses(&blurred, "traced");
}

#[test]
fn a_still_waits_for_all_its_rays_and_shows_no_bar_in_a_pipe() {
    let sandbox = Stage::new().sandbox();
    let wide = format!("{ARGUMENTS} --technique traced --sun-angle 20 --stats stats.json");
    let gathered = || sandbox.json("stats.json")["report"]["rays"]["gathered"].as_u64();
    let compare = |options: &str| {
        let arguments = format!("compare {wide} --max-penumbra-error 0.02 {options}");
        sandbox.command(&arguments).output().unwrap()
    };
    let output = compare("");
    assert!(output.status.success(), "{output:?}");
    assert!(!String::from_utf8_lossy(&output.stderr).contains("tracing"), "{output:?}");
    assert_eq!(gathered(), Some(128));
    assert_eq!(compare("--no-cache").status.code(), Some(1), "one frame's rays are too few");
    assert_eq!(gathered(), Some(4));

    sandbox.run(&format!("render {wide} --samples 4 -o lit.png"));
    assert_eq!(gathered(), Some(32));
    let picture = sandbox.picture("lit.png").into_luma8();
    assert!(i32::from(picture[(16, 32)][0]) - i32::from(picture[(48, 32)][0]) > 50);
}
