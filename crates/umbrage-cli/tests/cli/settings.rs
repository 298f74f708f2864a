//! Settings for single lights, from a file.

use serde_json::json;

use crate::{sandbox::Sandbox, stage::Stage};

const RENDER: &str = "stage.glb --size 32x32 --budget-mib 4 --filter hard --settings lights.toml";

/// The stage under two lamps in the same place, called Key and Fill.
fn two_lamps(settings: &str) -> Sandbox {
    let mut stage = Stage::new();
    stage.json["extensions"]["KHR_lights_punctual"]["lights"] =
        json!([{"type": "point", "intensity": 20}]);
    for (node, name) in [(3, "Key"), (4, "Fill")] {
        stage.json["nodes"].as_array_mut().unwrap().push(json!({
            "name": name, "translation": [-2, 6, 0], "extensions": {"KHR_lights_punctual": {"light": 0}},
        }));
        stage.json["scenes"][0]["nodes"].as_array_mut().unwrap().push(json!(node));
    }
    stage.sandbox().with_file("lights.toml", settings)
}

#[test]
fn settings_reach_a_light_by_name_or_number_and_options_override_them() {
    let sandbox =
        two_lamps("[lights.named.FILL]\nstrength = 0.4\n[lights.numbered.0]\nstrength = 0.8");
    let darkest = |options| *sandbox.mask(&format!("{RENDER} {options}")).iter().min().unwrap();
    let overridden = "--light 1 --shadow-strength 1";
    assert_eq!(["--light 0", "--light 1", overridden].map(darkest), [51, 153, 0]);
}

#[test]
fn a_lamp_whose_settings_take_its_shadow_still_shines() {
    let [shadowless, weightless] = ["casts = false", "strength = 0"].map(|setting| {
        let sandbox = two_lamps(&format!("[lights.named.Key]\n{setting}"));
        sandbox.run(&format!("render {RENDER} --samples 1 -o out.png"));
        sandbox.picture("out.png").into_rgb8()
    });
    assert!(shadowless.iter().zip(weightless.iter()).all(|(a, b)| a.abs_diff(*b) <= 1));
}

#[test]
fn settings_for_an_absent_light_get_a_note_that_lists_the_lights() {
    let sandbox =
        two_lamps("[lights.named.Kye]\ncasts = false\n[lights.numbered.2]\ncasts = false");
    let output =
        sandbox.command(&format!("render {RENDER} --view mask -o out.png")).output().unwrap();
    let note =
        r#"light "Kye", 2 are not used: the scene has 2, counted from 0, named "Key", "Fill""#;
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains(note));
}
