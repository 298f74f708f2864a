//! Contact shadows, strength and the terminator, as options.

use crate::{
    sandbox::Sandbox,
    stage::{ARGUMENTS, Stage},
};

const TORUS: &str = "grid --size 96x64 --eye 3,2.2,4 --target 0,1,0 --budget-mib 8 --filter hard";

#[test]
fn contact_shadows_only_darken_and_need_the_mask() {
    let sandbox = Sandbox::new().with_file("none.toml", "cutoff_radius_px = 60000");
    let mask = |options: &str| sandbox.mask(&format!("{TORUS} --settings none.toml {options}"));
    let (without, with) = (mask(""), mask("--contact-shadows=0.25"));
    assert!(
        with != without && with.iter().zip(without.iter()).all(|(with, without)| with <= without)
    );

    let sandbox = Stage::new().sandbox();
    let refuses = |options: &str, cause| {
        sandbox.refuses(&format!("render {ARGUMENTS} -o out.png {options}"), cause)
    };
    refuses("--contact-shadows --lookup fragment", "no view has a screen mask");
    refuses("--contact-shadows=2", "length_heights");
    refuses("--shadow-strength -1", "strength");
}

#[test]
fn a_weaker_shadow_is_grey() {
    let mask = Stage::new().sandbox().mask(&format!("{ARGUMENTS} --shadow-strength 0.4"));
    assert_eq!(mask.iter().min(), Some(&153));
}

#[test]
fn both_lookups_light_facets_that_only_their_shading_turns_to_the_light() {
    let sandbox = Sandbox::new();
    for lookup in ["mask", "fragment"] {
        let [faceted, smooth] = ["faceted", "smooth"].map(|terminator| {
            sandbox.mask(&format!("{TORUS} --lookup {lookup} --terminator {terminator}"))
        });
        let count = |a: &[u8], b: &[u8]| a.iter().zip(b).filter(|(a, b)| a > b).count();
        let (lighter, darker) = (count(&smooth, &faceted), count(&faceted, &smooth));
        assert!(
            lighter > 20 && darker < lighter / 4,
            "{lookup}: {lighter} lighter, {darker} darker"
        );
    }
}
