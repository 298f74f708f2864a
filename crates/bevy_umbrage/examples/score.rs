//! Scores the hard shadows of a glTF file's first light, as Bevy draws them through the plugin, against
//! a truth picture or the CPU ray tracer.

mod support;

use bevy::prelude::*;
use bevy_umbrage::{UmbragePlugin, UmbrageSettings, UmbrageStatus};
use image::GrayImage;
use support::headless::Headless;
use support::{Arguments, fail};
use umbrage_reference::{Score, Tracer};
use umbrage_scene::{Instance, Scene};

const USAGE: &str = "score FILE.glb [--truth PNG] [--time SECONDS] [--truth-time SECONDS] \
    [--height PIXELS] [--max-gross PERCENT] [--shadows umbrage|bevy] [--output DIFFERENCE.png]";
/// So bright that every lit pixel is white, whatever its material.
const GAIN: f32 = 1e9;

fn main() {
    let arguments = Arguments::parse(USAGE, 1);
    let (mut scene, size) = (support::load(&arguments.scenes[0]), arguments.size());
    let enabled = arguments.get::<String>("--shadows").is_none_or(|name| name != "bevy");
    let mut bevy = Headless::new(size, default(), |app| {
        let mut settings = UmbrageSettings { enabled, partial_shadows: true, ..default() };
        settings.shadows.config.filter = Some(umbrage::Filter::Hard);
        app.add_plugins(UmbragePlugin { settings }).insert_resource(GlobalAmbientLight::NONE);
    });
    let file = support::spawn_gltf(&mut bevy, &arguments.scenes[0]);
    let time_s = arguments.get::<f32>("--time");
    if time_s.is_some() {
        add_floor(&mut scene, bevy.app.world_mut());
    }
    support::spawn_camera(&mut bevy, &scene);
    support::spawn_light(bevy.app.world_mut(), &scene.lights[0], GAIN, true);
    let mut materials = bevy.app.world_mut().resource_mut::<Assets<StandardMaterial>>();
    materials.iter_mut().for_each(|(_, material)| show_light_alone(material));
    bevy.settle();
    if let Some(time_s) = time_s {
        play(&mut bevy, &file, time_s);
        scene.set_time(arguments.get("--truth-time").unwrap_or(time_s.into()));
    }
    if enabled && !bevy.app.world().resource::<UmbrageStatus>().is_active() {
        fail("Bevy drew the shadows");
    }

    let picture = bevy.picture();
    let mask = GrayImage::from_fn(size.x, size.y, |x, y| {
        [if picture[(x, y)].0[..3].iter().any(|channel| *channel > 0) { 255 } else { 0 }].into()
    });
    let truth = match arguments.get::<String>("--truth") {
        Some(path) => image::open(path).unwrap_or_else(|error| fail(error)).into_luma8(),
        None => Tracer::new(&scene).truth(0, size.x, size.y).unwrap_or_else(|error| fail(error)),
    };
    let score = Score::new(&truth, &mask).unwrap_or_else(|error| fail(error));
    if let Some(path) = arguments.get::<String>("--output") {
        let difference = umbrage_reference::difference(&truth, &mask).expect("the sizes agree");
        difference.save(path).unwrap_or_else(|error| fail(error));
    }
    let (wrong, gross) = (score.wrong_percent(), score.gross_percent());
    println!("wrong {wrong:.3} %  gross {gross:.4} %");
    if arguments.get("--max-gross").is_some_and(|limit| gross >= limit) {
        fail("too many pixels are grossly wrong");
    }
}

/// Keeps the alpha, and drops what could make a lit pixel black or a shadowed one bright.
fn show_light_alone(material: &mut StandardMaterial) {
    *material = StandardMaterial {
        base_color: Color::WHITE.with_alpha(material.base_color.alpha()),
        base_color_texture: material.base_color_texture.take(),
        uv_transform: material.uv_transform,
        alpha_mode: material.alpha_mode,
        cull_mode: material.cull_mode,
        double_sided: material.double_sided,
        perceptual_roughness: 1.0,
        ..default()
    };
}

/// Gives a lone model something to cast on, in both renderers.
fn add_floor(scene: &mut Scene, world: &mut World) {
    let bounds = scene.bounds();
    let mesh = scene.add_mesh(umbrage_scene::Mesh::unit_square());
    let mut floor = Instance::new(mesh, scene.add_material(default()), default());
    floor.world_from_local.matrix3 *= 6.0 * bounds.radius();
    floor.world_from_local.translation =
        bounds.center().with_y(bounds.min.y - bounds.radius() / 100.0);
    scene.add_instance(floor);
    support::spawn_instances(world, scene, &[floor]);
}

/// Plays the first clip up to `time_s` in a few frames, so that stale shadows would show.
fn play(bevy: &mut Headless, file: &Handle<Gltf>, time_s: f32) {
    const FRAMES: u8 = 4;
    let world = bevy.app.world_mut();
    let gltf = world.resource::<Assets<Gltf>>().get(file).expect("it has loaded");
    let clip = gltf.animations.first().unwrap_or_else(|| fail("the file has no animation"));
    let (graph, node) = AnimationGraph::from_clip(clip.clone());
    let graph = AnimationGraphHandle(world.add_asset(graph));
    let mut players = world.query_filtered::<Entity, With<AnimationPlayer>>();
    let players: Vec<_> = players.iter(world).collect();
    for frame in 0..=FRAMES {
        for &player in &players {
            let mut player = bevy.app.world_mut().entity_mut(player);
            player.insert(graph.clone());
            let mut player = player.get_mut::<AnimationPlayer>().expect("it was queried");
            player.play(node).pause().seek_to(time_s * f32::from(frame) / f32::from(FRAMES));
        }
        bevy.step();
    }
}
