//! An ordinary Bevy app with one line added. It needs no window, and saves `minimal.png`.

use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use bevy::window::ExitCondition;
use bevy_umbrage::UmbragePlugin;

fn main() -> AppExit {
    let no_window =
        WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let no_blank_frames = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
    App::new()
        .add_plugins(DefaultPlugins.set(no_window).set(no_blank_frames))
        .add_plugins(ScheduleRunnerPlugin::run_loop(Duration::from_millis(16)))
        .add_plugins(UmbragePlugin::default())
        .add_systems(Startup, spawn_scene)
        .add_systems(Update, save_picture)
        .run()
}

fn spawn_scene(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut images: ResMut<Assets<Image>>,
) {
    let shapes: [(Mesh, Color, Vec3); 5] = [
        (Plane3d::default().mesh().size(30.0, 30.0).into(), Color::WHITE, Vec3::ZERO),
        (Cuboid::new(0.4, 3.0, 0.4).into(), Color::srgb(0.8, 0.4, 0.3), vec3(-2.0, 1.5, 0.0)),
        (Sphere::new(0.8).into(), Color::srgb(0.3, 0.5, 0.8), vec3(0.0, 0.8, 0.0)),
        (Torus::new(0.5, 0.8).into(), Color::srgb(0.8, 0.7, 0.3), vec3(2.2, 1.2, 0.0)),
        (
            Cuboid::new(1.5, 1.2, 0.05).into(),
            Color::srgba(0.4, 0.9, 0.6, 0.4),
            vec3(-2.2, 0.6, 2.0),
        ),
    ];
    for (mesh, colour, position) in shapes {
        commands.spawn((
            Mesh3d(meshes.add(mesh)),
            MeshMaterial3d(materials.add(colour)),
            Transform::from_translation(position),
        ));
    }
    commands.spawn((
        DirectionalLight { illuminance: 1500.0, shadow_maps_enabled: true, ..default() },
        Transform::default().looking_to(vec3(-0.4, -0.6, 0.6), Vec3::Y),
    ));
    commands.spawn((
        PointLight { intensity: 300_000.0, radius: 0.2, shadow_maps_enabled: true, ..default() },
        Transform::from_xyz(1.0, 3.5, 2.0),
    ));
    let picture = Image::new_target_texture(640, 360, wgpu::TextureFormat::Rgba8UnormSrgb, None);
    commands.spawn((
        Camera3d::default(),
        RenderTarget::from(images.add(picture)),
        Tonemapping::None,
        Transform::from_xyz(0.0, 4.0, 8.0).looking_at(Vec3::Y / 2.0, Vec3::Y),
    ));
}

fn save_picture(mut commands: Commands, target: Single<&RenderTarget>, mut frame: Local<u32>) {
    *frame += 1;
    if *frame == 20 {
        commands.spawn(Screenshot(target.clone())).observe(save_to_disk("minimal.png")).observe(
            |_: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
                exit.write(AppExit::Success);
            },
        );
    }
}
