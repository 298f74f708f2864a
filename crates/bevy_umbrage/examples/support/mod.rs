//! What `score` and `bench` share: their options, and the tool's scenes in Bevy.

pub mod headless;

use std::path::Path;
use std::str::FromStr;

use bevy::asset::{RecursiveDependencyLoadState, RenderAssetUsages};
use bevy::camera::ScalingMode;
use bevy::gltf::GltfLoaderSettings;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use umbrage_scene::{Instance, LightKind, Scene};

use self::headless::Headless;

/// Stands in for a lamp's range or a camera's far plane that has no limit.
const FAR_AWAY: f64 = 1e7;

pub fn fail(message: impl std::fmt::Display) -> ! {
    eprintln!("error: {message}");
    std::process::exit(2)
}

/// `SCENE... [--name value]...`
pub struct Arguments {
    pub scenes: Vec<String>,
    options: Vec<[String; 2]>,
}

impl Arguments {
    /// Takes the options that `usage` names.
    pub fn parse(usage: &str, most_scenes: usize) -> Self {
        let mut scenes: Vec<_> = std::env::args().skip(1).collect();
        let rest = scenes.split_off(scenes.iter().take_while(|it| !it.starts_with("--")).count());
        let is_known = |[name, _]: &[String; 2]| usage.contains(&format!("[{name} "));
        match rest.as_chunks::<2>() {
            (options, [])
                if options.iter().all(is_known) && (1..=most_scenes).contains(&scenes.len()) =>
            {
                Self { scenes, options: options.to_vec() }
            }
            _ => fail(format!("usage: {usage}")),
        }
    }

    pub fn get<T: FromStr>(&self, name: &str) -> Option<T> {
        let [_, value] = self.options.iter().find(|[given, _]| given == name)?;
        Some(value.parse().unwrap_or_else(|_| fail(format!("{name} cannot be {value}"))))
    }

    pub fn size(&self) -> UVec2 {
        let height = self.get("--height").unwrap_or(540u32).max(9);
        UVec2::new(height * 16 / 9, height)
    }
}

pub fn load(scene: &str) -> Scene {
    umbrage_scene::load(scene).unwrap_or_else(|error| fail(error))
}

pub fn placement(instance: &Instance) -> Transform {
    let columns = instance.world_from_local.to_cols_array().map(|x| x as f32);
    Transform::from_matrix(bevy::math::Affine3A::from_cols_array(&columns).into())
}

pub fn transform(position: [f64; 3], orientation: [f64; 4]) -> Transform {
    Transform::from_translation(Vec3::from(position.map(|x| x as f32)))
        .with_rotation(Quat::from_array(orientation.map(|x| x as f32)))
}

pub fn spawn_camera<'a>(bevy: &'a mut Headless, scene: &Scene) -> EntityWorldMut<'a> {
    let projection = match scene.camera.projection {
        umbrage_scene::Projection::Perspective { fov_y_rad, near, far } => {
            let [fov, near, far] = [fov_y_rad, near, far.unwrap_or(FAR_AWAY)].map(|x| x as f32);
            let near_clip_plane = Vec4::new(0.0, 0.0, -1.0, -near);
            Projection::from(PerspectiveProjection { fov, near, far, near_clip_plane, ..default() })
        }
        umbrage_scene::Projection::Orthographic { half_height, near, far } => {
            Projection::from(OrthographicProjection {
                near: near as f32,
                far: far as f32,
                scaling_mode: ScalingMode::FixedVertical {
                    viewport_height: 2.0 * half_height as f32,
                },
                ..OrthographicProjection::default_3d()
            })
        }
    };
    let pose = transform(scene.camera.position.into(), scene.camera.orientation.into());
    let mut camera = bevy.spawn_camera();
    camera.insert((projection, pose));
    camera
}

/// `gain` scales the light's intensity. A spot's cone has a hard rim.
pub fn spawn_light<'a>(
    world: &'a mut World,
    light: &umbrage_scene::Light,
    gain: f32,
    casts: bool,
) -> EntityWorldMut<'a> {
    let illuminance = light.intensity * gain;
    let intensity = illuminance * 4.0 * std::f32::consts::PI;
    let (range, shadow_maps_enabled) = (light.range.unwrap_or(FAR_AWAY) as f32, casts);
    let mut entity = world.spawn(transform(light.position.into(), light.orientation.into()));
    match light.kind {
        LightKind::Directional { .. } => {
            entity.insert(DirectionalLight { illuminance, shadow_maps_enabled, ..default() })
        }
        LightKind::Point { radius } => {
            let radius = radius as f32;
            entity.insert(PointLight { intensity, range, radius, shadow_maps_enabled, ..default() })
        }
        LightKind::Spot { radius, outer_half_angle_rad, .. } => entity.insert(SpotLight {
            intensity,
            range,
            radius: radius as f32,
            inner_angle: outer_half_angle_rad as f32,
            outer_angle: outer_half_angle_rad as f32,
            shadow_maps_enabled,
            ..default()
        }),
        _ => fail("only suns, point lights and spots are supported"),
    };
    entity
}

/// Spawns rigid instances in one opaque grey.
pub fn spawn_instances(world: &mut World, scene: &Scene, instances: &[Instance]) -> Vec<Entity> {
    let grey = StandardMaterial { perceptual_roughness: 0.9, ..Color::srgb(0.8, 0.8, 0.8).into() };
    let grey = world.add_asset::<StandardMaterial>(grey);
    let mut meshes = vec![None; scene.meshes.len()];
    let spawn = |instance: &Instance| {
        let mesh: &mut Handle<Mesh> = meshes[instance.mesh].get_or_insert_with(|| {
            let source = &scene.meshes[instance.mesh];
            let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
                .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, source.positions.clone())
                .with_inserted_indices(Indices::U32(source.indices.clone()));
            world.add_asset(match source.normals.is_empty() {
                true => mesh.with_computed_smooth_normals(),
                false => {
                    mesh.with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, source.normals.clone())
                }
            })
        });
        world.spawn((Mesh3d(mesh.clone()), MeshMaterial3d(grey.clone()), placement(instance))).id()
    };
    instances.iter().map(spawn).collect()
}

/// Spawns a file's meshes through Bevy's own loader, without its cameras and lights.
pub fn spawn_gltf(bevy: &mut Headless, path: &str) -> Handle<Gltf> {
    let path = Path::new(path).canonicalize().unwrap_or_else(|error| fail(error));
    let server = bevy.app.world().resource::<AssetServer>().clone();
    let meshes_only = |settings: &mut GltfLoaderSettings| {
        (settings.load_cameras, settings.load_lights) = (false, false);
    };
    let file: Handle<Gltf> = server.load_builder().with_settings(meshes_only).load(path);
    loop {
        match server.recursive_dependency_load_state(&file) {
            RecursiveDependencyLoadState::Loaded => break,
            RecursiveDependencyLoadState::Failed(error) => fail(error),
            _ => bevy.step(),
        };
    }
    let world = bevy.app.world_mut();
    let gltf = world.resource::<Assets<Gltf>>().get(&file).expect("it has loaded");
    let root = gltf.default_scene.as_ref().or(gltf.scenes.first()).cloned();
    world.spawn(WorldAssetRoot(root.unwrap_or_else(|| fail("the file has no scene"))));
    bevy.step();
    file
}
