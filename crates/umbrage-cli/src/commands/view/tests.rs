//! The viewer without its window: a real worker, and small pictures of the Cornell box.

use std::{fs, path::Path, sync::Arc};

use glam::{DVec2, DVec3, dvec2};
use image::RgbaImage;
use serde_json::json;
use umbrage::{Config, Filter, LightSettings, Quality, Technique};
use umbrage_renderer::{Lookup, Settings, Terminator};
use umbrage_scene::{Light, Motion};

use super::{
    budget,
    edits::Comparison,
    history::Clock,
    lens::Lens,
    lighting::{self, NewLamp},
    studio::{Display, Shot, Studio},
    viewer::Viewer,
    worker::{Job, Pick, Worker},
};

const SIZE: [u32; 2] = [64, 48];
/// On the floor at the front of the box, and on the short block.
const FLOOR: DVec2 = dvec2(24.0, 42.0);
const BLOCK: DVec2 = dvec2(38.0, 36.0);

/// Waits for the worker when it is dropped, as the command does.
struct Joined(Option<std::thread::JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        self.0.take().unwrap().join().unwrap();
    }
}

/// The thread comes first, so that it is dropped last.
fn cornell(motion: Motion) -> (Joined, Viewer) {
    let settings = Settings {
        size: SIZE,
        lookup: Lookup::Mask,
        haze_per_unit: None,
        terminator: Terminator::Faceted,
        lights: Default::default(),
        config: Config {
            quality: Quality::Low,
            filter: Some(Filter::Hard),
            budget_mib: Some(8),
            ..Config::default()
        },
    };
    let mut scene = umbrage_scene::load("cornell").unwrap();
    scene.set_motion(motion);
    let (worker, thread) =
        Worker::spawn(Studio::new(Path::new("cornell"), scene, settings).unwrap());
    (Joined(Some(thread)), Viewer::new(worker, 0.0))
}

impl Viewer {
    fn wait(&mut self) {
        let event = self.worker.events.recv().unwrap();
        self.handle(event);
    }

    fn finished(&mut self) -> &Shot {
        loop {
            self.ask(SIZE, true);
            if self.is_finished() && self.files.opening == 0 {
                return self.shot.as_ref().unwrap();
            }
            self.wait();
        }
    }

    fn picture(&mut self) -> Arc<RgbaImage> {
        self.finished().pictures[0].clone()
    }

    fn click(&mut self, pick: Pick, pixel: DVec2) {
        let lens = Lens {
            camera: self.finished().camera,
            size_points: glam::UVec2::from(SIZE).as_dvec2(),
        };
        self.worker.send(Job::Pick(pick, lens.ray(pixel)));
        self.wait();
    }

    fn config(&mut self) -> &mut Config {
        &mut self.edits.look.settings.config
    }

    fn take_error(&mut self) -> String {
        self.message.take().filter(|message| message.is_error).expect("an error is shown").text
    }

    fn red_pixels(&mut self) -> usize {
        let mut levels =
            self.picture().pixels().map(|pixel| pixel.0.map(i32::from)).collect::<Vec<_>>();
        // The left wall is red itself.
        levels
            .retain(|&[red, green, blue, _]| red > 125 && red - green.max(blue) > 60 && green > 60);
        levels.len()
    }
}

fn brightness(picture: &RgbaImage) -> u64 {
    picture.iter().map(|&byte| u64::from(byte)).sum()
}

#[test]
fn a_lamp_is_added_moved_and_undone() {
    let (_thread, mut viewer) = cornell(Motion::Still);
    let plain = viewer.picture();
    viewer.click(Pick::Lamp(NewLamp::Point), FLOOR);
    let (lamp, lit) = (viewer.light(2), viewer.picture());
    assert!((0.2..1.0).contains(&lamp.position.y) && brightness(&lit) > brightness(&plain));

    viewer.place_light(2, Light { position: lamp.position + DVec3::X, ..lamp });
    let moved = viewer.picture();
    assert_ne!(moved, lit);
    for before in [&lit, &plain] {
        viewer.undo();
        assert_eq!(&viewer.picture(), before);
    }
    viewer.redo();
    viewer.redo();
    assert_eq!(viewer.picture(), moved);
    viewer.selected_light = 2;
    viewer.remove_light();
    viewer.remove_light();
    assert_eq!((viewer.light_count(), viewer.picture()), (2, plain));
}

#[test]
fn every_technique_can_be_visited_and_each_keeps_its_own_settings() {
    let (_thread, mut viewer) = cornell(Motion::Still);
    viewer.click(Pick::Hero, BLOCK);
    viewer.edits.look.settings.lights.all.maps =
        Some(umbrage::MapOptions { resolution: Some(64), ..Default::default() });
    viewer.config().rays_per_still = Some(1);
    let first = viewer.finished().clone();
    let hero = first.hero_box.unwrap();
    assert!(
        hero.min[0] < 0.35
            && (0.35..1.0).contains(&hero.max[0])
            && first.report.sizing.depth_mib <= 8.0
    );

    viewer.config().technique = Technique::Classic;
    let shot = viewer.finished();
    let shares = budget::shares(&shot.report, shot.technique, &shot.light_indices);
    // Six faces, against the two cascades of low quality.
    assert_eq!(
        shares.iter().map(|row| (row.light, row.share)).collect::<Vec<_>>(),
        [(1, 0.75), (0, 0.25)]
    );
    viewer.config().technique = Technique::Traced;
    assert_eq!(viewer.finished().report.rays.wanted, 1);
    viewer.config().technique = Technique::Virtual;
    assert_eq!(viewer.picture(), first.pictures[0]);
    assert!(viewer.message.is_none());
    let stages: Vec<_> =
        viewer.history.series(Clock::Cpu).iter().map(|series| series.name).collect();
    assert!(stages.contains(&"mark") && stages.contains(&"draw"), "{stages:?}");
}

#[test]
fn a_refused_edit_or_file_is_named_and_leaves_everything_as_it_was() {
    let (_thread, mut viewer) = cornell(Motion::Still);
    viewer.click(Pick::Lamp(NewLamp::Spot), FLOOR);
    let before = (viewer.picture(), viewer.edits.clone());

    (0..4).for_each(|_| viewer.add_light(lighting::new_sun(1.0)));
    viewer.config().technique = Technique::Classic;
    assert_eq!((viewer.picture(), viewer.edits.clone()), before);
    assert!(viewer.take_error().contains("at most 4 directional lights"));

    let folder = tempfile::tempdir().unwrap();
    for (name, cause) in
        [("notes.TOML", "line 2: unknown key `qualty`"), ("notes.glb", "notes.glb")]
    {
        let path = folder.path().join(name);
        fs::write(&path, "\nqualty = 'low'").unwrap();
        let opened = viewer.open(&path);
        viewer.check(opened);
        assert_eq!((viewer.picture(), viewer.edits.clone()), before);
        assert!(viewer.take_error().contains(cause));
    }
    // Only with these lights is its atlas too small.
    (0..200).for_each(|_| viewer.add_light(viewer.light(1)));
    viewer.display = Display::Levels;
    viewer.edits.look.settings.config.quality = Quality::Off;
    viewer.finished();
    let (edits, file, path) =
        (viewer.edits.clone(), viewer.files.settings.clone(), folder.path().join("tight.toml"));
    fs::write(&path, "technique = 'classic'\nclassic.atlas_texels = 256").unwrap();
    viewer.open(&path).unwrap();
    viewer.finished();
    assert!(
        viewer.take_error().contains("at most 1024")
            && viewer.edits == edits
            && viewer.files.settings == file
    );
    assert!(viewer.save_picture(&folder.path().join("absent/out.png")).is_err());
}

#[test]
fn the_redrawn_overlay_marks_the_light_that_moved_and_not_the_other() {
    let (_thread, mut viewer) = cornell(Motion::Still);
    viewer.display = Display::Redrawn;
    for technique in [Technique::Virtual, Technique::Classic] {
        viewer.config().technique = technique;
        for (moved, shown) in [(0, 0), (0, 1), (1, 1), (1, 0)] {
            viewer.finished();
            let light = viewer.light(moved);
            let turned = lighting::aimed(light, (light.direction() + 0.05).normalize());
            viewer.place_light(moved, Light { position: light.position - 0.02, ..turned });
            viewer.selected_light = shown;
            let red = viewer.red_pixels();
            assert!(
                if moved == shown { red > 500 } else { red < 100 },
                "{technique:?}, {moved}, {shown}: {red}"
            );
        }
    }
}

#[test]
fn a_saved_wipe_has_each_side_and_saved_settings_open_again() {
    let (_thread, mut viewer) = cornell(Motion::Still);
    let (folder, shadowed) = (tempfile::tempdir().unwrap(), viewer.picture());
    viewer.edits.comparison = Comparison::Pinned(Box::new(viewer.edits.look.clone()));
    viewer.edits.look.settings.lights.all =
        LightSettings { casts: Some(false), ..Default::default() };
    let (picture_path, settings_path) =
        (folder.path().join("wipe.png"), folder.path().join("look.toml"));
    viewer.wipe_share = 0.25;
    viewer.save_picture(&picture_path).unwrap();
    let shadowless = viewer.picture();
    assert!(brightness(&shadowless) > brightness(&shadowed));
    for (x, y, pixel) in image::open(picture_path).unwrap().into_rgba8().enumerate_pixels() {
        assert_eq!(*pixel, if x < 16 { shadowless[(x, y)] } else { shadowed[(x, y)] });
    }

    assert!(viewer.has_unsaved_settings());
    viewer.save_settings(&settings_path).unwrap();
    let saved =
        "budget_mib = 8\nfilter = \"hard\"\nquality = \"low\"\n\n[lights.all]\ncasts = false\n";
    assert_eq!(fs::read_to_string(&settings_path).unwrap(), saved);
    viewer.swap_sides();
    assert_eq!(viewer.picture(), shadowed);
    viewer.open(&settings_path).unwrap();
    assert_eq!((viewer.picture(), viewer.has_unsaved_settings()), (shadowless, false));
}

#[test]
fn time_loops_and_an_edit_leaves_the_animation_where_it_is() {
    let (_thread, mut viewer) = cornell(Motion::Sun);
    let (start, start_direction) = (viewer.picture(), viewer.light(0).direction());
    viewer.step(18.0);
    assert_ne!(viewer.picture(), start);
    viewer.config().sun_lag_diameters = 0.0;
    viewer.finished();
    assert!(
        viewer
            .light(0)
            .direction()
            .abs_diff_eq(start_direction * DVec3::new(-1.0, 1.0, -1.0), 1e-9)
    );
    viewer.step(viewer.stage.period_s - 18.0);
    assert_eq!(viewer.picture(), start);
}

#[test]
fn a_dropped_scene_may_have_a_fifth_sun_and_undo_gives_a_light_back_to_its_animation() {
    let (_thread, mut viewer) = cornell(Motion::Still);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("suns.gltf");
    // Two key times, and two places that are a unit apart along X.
    let keys = [0.0_f32, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0];
    fs::write(folder.path().join("keys.bin"), bytemuck::bytes_of(&keys)).unwrap();
    let node = |light: u32| json!({"extensions": {"KHR_lights_punctual": {"light": light}}});
    let accessor = |offset: u32, kind: &str| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 2, "type": kind});
    let nodes = [0, 1, 1, 1, 1, 1].map(node);
    let file = json!({
        "asset": {"version": "2.0"},
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}, {"type": "directional"}]}},
        "nodes": nodes,
        "animations": [{
            "samplers": [{"input": 0, "output": 1}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
        }],
        "accessors": [accessor(0, "SCALAR"), accessor(8, "VEC3")],
        "bufferViews": [{"buffer": 0, "byteLength": 32}],
        "buffers": [{"uri": "keys.bin", "byteLength": 32}],
    });
    fs::write(&path, file.to_string()).unwrap();
    viewer.config().quality = Quality::Off;
    viewer.open(&path).unwrap();
    viewer.finished();
    assert!(viewer.message.take().unwrap().text.contains("from light 5 on they do not"));

    viewer.time_s = 0.25;
    viewer.place_light(0, Light { position: DVec3::Y, ..viewer.light(0) });
    assert_eq!(viewer.finished().lights[0].position, DVec3::Y);
    viewer.save_settings(&folder.path().join("look.toml")).unwrap();
    assert!(viewer.message.take().unwrap().text.contains("without the hero and the lights"));
    viewer.undo();
    viewer.time_s = 0.5;
    assert_eq!(viewer.finished().lights[0].position, DVec3::X / 2.0);

    assert!(!viewer.render_options().unwrap().contains("--ground"));
    viewer.add_ground();
    viewer.finished();
    assert!(viewer.render_options().unwrap().ends_with(" --ground"));
}
