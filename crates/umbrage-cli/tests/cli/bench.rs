//! `umbrage bench`.

use crate::stage::{ARGUMENTS, Stage};

#[test]
fn a_row_has_times_stages_and_work() {
    let sandbox = Stage::new().sandbox();
    let text = sandbox.run(&format!("bench {ARGUMENTS} --frames 3 --no-cache --json times.json"));
    assert!(text.contains("stage") && text.contains("raster"), "{text}");
    let row = &sandbox.json("times.json")["rows"][0];
    for time in ["shadow_gpu_ms", "shadow_cpu_ms", "prepass_gpu_ms"] {
        let [median, p95] = ["median", "p95"].map(|name| row[time][name].as_f64().unwrap());
        assert!(median > 0.0 && median <= p95, "{time}: {}", row[time]);
    }
    assert!(row["on_minus_off_gpu_ms"].is_number());
    assert!(row["mean_work"]["pages_drawn"].as_f64() >= Some(1.0));
    assert!(row["visibility_error"].as_f64().unwrap() < 0.02);
}

#[test]
fn the_visibility_error_counts_a_missing_shadow() {
    let sandbox = Stage::new().sandbox();
    sandbox
        .run(&format!("bench {ARGUMENTS} --frames 1 --motion still --quality off --json off.json"));
    let error = sandbox.json("off.json")["rows"][0]["visibility_error"].as_f64().unwrap();
    // The shadow covers a sixteenth of the picture.
    assert!((error - 1.0 / 16.0).abs() < 0.01, "{error}");
}

#[test]
fn scaling_has_a_row_for_each_power_of_ten() {
    let sandbox = Stage::new().sandbox();
    sandbox.run("bench --scaling=10 --size 32x32 --filter hard --budget-mib 4 --json scaling.json");
    let results = sandbox.json("scaling.json");
    let rows = results["rows"].as_array().unwrap();
    assert_eq!([&rows[0]["name"], &rows[1]["name"]], ["casters 1", "casters 10"]);
    assert_eq!(rows[7]["name"], "lamps-unseen 10");
    assert!(rows.iter().all(|row| row["redraw_gpu_ms"].as_f64() > Some(0.0)));
}
