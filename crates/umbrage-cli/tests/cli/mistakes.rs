//! Each mistake gets one message that names it, a failing exit code, and no file.

use crate::{sandbox::Sandbox, stage::Stage};

#[test]
fn a_missing_scene_is_named() {
    let sandbox = Sandbox::new();
    for command in ["render -o out.png", "compare", "bench", "info"] {
        sandbox.refuses(&format!("{command} absent.glb"), "cannot read absent.glb");
    }
    sandbox.refuses("render cortyard -o out.png", "one of courtyard");
}

#[test]
fn a_damaged_scene_leaves_an_older_picture_alone() {
    let whole = Stage::new().glb();
    for bytes in [&[], &whole[..10], &whole[..100], &whole[..whole.len() - 40], b"\x89PNG\r\n"] {
        let sandbox = Sandbox::new().with_file("stage.glb", bytes).with_file("out.png", "older");
        sandbox.refuses("render stage.glb -o out.png --stats stats.json", "stage.glb");
    }
}

#[test]
fn a_mesh_with_a_nan_is_refused() {
    let mut stage = Stage::new();
    stage.corners[2][1] = f32::NAN;
    stage.sandbox().refuses("render stage.glb -o out.png", "is NaN");
}

#[test]
fn a_mesh_with_an_index_out_of_range_is_refused() {
    let mut stage = Stage::new();
    stage.indices[4] = 77;
    stage.sandbox().refuses("render stage.glb -o out.png", "77");
}

#[test]
fn bad_options_are_named() {
    let sandbox = Stage::new().sandbox();
    for (options, cause) in [
        ("--colour red", "--colour"),
        ("--size 0x10", "--size"),
        ("--size 100000x10", "--size"),
        ("--size big", "--size"),
        ("--eye 1,2", "--eye"),
        ("--eye 1,2,3 --target 1,2,3", "the eye and the target"),
        ("--fov 180", "field of view"),
        ("--sun 0,0,0", "sun's direction"),
        ("--sun-angle -1", "--sun-angle"),
        ("--time nan", "--time"),
        ("--frames 0", "--frames"),
        ("--motion run", "--motion"),
        ("--quality best", "--quality"),
        ("--light 1", "no light 1"),
        ("--budget-mib 0", "--budget-mib"),
        ("--settings absent.toml", "absent.toml"),
        ("--stats absent/stats.json", "cannot write absent/stats.json"),
    ] {
        sandbox.refuses(&format!("render stage.glb -o out.png {options}"), cause);
    }
    sandbox.refuses("render stage.glb -o absent/out.png", "cannot write absent/out.png");
    sandbox.refuses("render stage.glb -o .", "cannot write .");
    sandbox.refuses("render stage.glb", "--output");
    for command in [
        "render stage.glb -o stage.glb",
        "render stage.glb -o a.exr",
        "compare stage.glb -o stage.glb",
    ] {
        sandbox.refuses(command, "must end in .png, .jpg or .jpeg");
    }
    sandbox.refuses("render stage.glb -o out.png --stats stage.glb", "must end in .json");
}

#[test]
#[cfg(unix)]
fn a_read_only_file_is_refused_and_a_private_one_stays_private() {
    use std::{fs, os::unix::fs::PermissionsExt};

    let sandbox = Stage::new().sandbox().with_file("out.png", "older");
    let (path, arguments) =
        (sandbox.path("out.png"), "render stage.glb --size 8x8 --quality off -o out.png");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o444)).unwrap();
    sandbox.refuses(arguments, "out.png: it is read-only");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    sandbox.run(arguments);
    assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(sandbox.picture("out.png").width(), 8);
}

#[test]
fn bad_settings_are_named() {
    for (settings, cause) in [
        ("caching = true\nbudget = 4", "line 2: unknown key `budget`"),
        ("quality = 3", "line 1"),
        ("detail_bias = 20.0", "line 1: detail_bias must be from -8 to 8"),
    ] {
        let sandbox = Stage::new().sandbox().with_file("settings.toml", settings);
        sandbox.refuses("render stage.glb -o out.png --settings settings.toml", cause);
    }
}

#[test]
fn an_option_of_another_technique_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuses(
        "render cornell -o out.png --filter variance",
        "does not exist under the virtual technique",
    );
    sandbox.refuses(
        "render cornell -o out.png --technique classic --budget-mib 8",
        "budget_mib does not exist",
    );
}

#[test]
#[cfg(all(feature = "view", target_os = "linux"))]
fn the_viewer_names_what_keeps_it_from_opening() {
    let sandbox = Sandbox::new();
    for (arguments, cause) in [
        ("view absent.glb", "absent.glb"),
        ("view cornell --technique classic --budget-mib 8", "budget_mib does not exist"),
        ("view cornell --shadow-strength 2", "strength"),
        ("view cornell --frames 2", "--frames"),
        ("view cornell", "cannot open a window"),
    ] {
        sandbox.refuses_command(sandbox.command(arguments).env_remove("DISPLAY"), cause);
    }
}

#[test]
fn a_machine_with_no_adapter_is_told_what_to_install() {
    let sandbox = Sandbox::new();
    for arguments in ["render cornell -o out.png", "compare cornell", "bench cornell", "info"] {
        // The tool is built without wgpu's OpenGL backend, so this leaves it none.
        let mut command = sandbox.command(arguments);
        sandbox.refuses_command(command.env("WGPU_BACKEND", "gl"), "mesa-vulkan-drivers");
    }
}
