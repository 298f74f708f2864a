//! One Bevy app that draws a scene, with one kind of shadows or with none.

use bevy::camera::ShadowLodOrigin;
use bevy::camera::visibility::NoCpuCulling;
use bevy::core_pipeline::prepass::DepthPrepass;
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use bevy_umbrage::{UmbrageDiagnosticsPlugin, UmbragePlugin, UmbrageSettings, UmbrageStatus};
use serde::Serialize;
use umbrage_scene::{Instance, Scene};

use crate::clock::{Clock, FrameTime};
use crate::support::headless::Headless;
use crate::support::{self, fail};
use crate::{mosaic, work};

/// From the tool's units of light to what Bevy's default exposure shows.
const GAIN: f32 = 1000.0;
/// Enough for the scene to reach the GPU, and for an error to come back.
const TRIAL_FRAMES: u32 = 4;

#[derive(Clone, Copy, Serialize)]
pub struct Setup {
    pub name: &'static str,
    pub has_plugin: bool,
    pub has_prepass: bool,
    pub culls_on_cpu: bool,
}

const BEVY: Setup =
    Setup { name: "bevy", has_plugin: false, has_prepass: true, culls_on_cpu: true };

pub const SETUPS: [Setup; 4] = [
    Setup { name: "umbrage", has_plugin: true, ..BEVY },
    BEVY,
    Setup { name: "bevy-gpu-culling", culls_on_cpu: false, ..BEVY },
    Setup { name: "bevy-no-prepass", has_prepass: false, ..BEVY },
];

pub struct Contestant {
    pub bevy: Headless,
    pub setup: Setup,
    clock: Clock,
    camera: Entity,
    /// Of a built-in scene, as they were last placed.
    instances: Vec<(Entity, Instance)>,
}

impl Contestant {
    /// `None` if Bevy cannot draw its first frames, as when its buffers outgrow the device.
    pub fn new(
        name: &str,
        scene: &Scene,
        size: UVec2,
        setup: Setup,
        settings: &UmbrageSettings,
        casts: bool,
    ) -> Option<Self> {
        let mut bevy = Headless::new(size, default(), |app| {
            if setup.has_plugin {
                let mut settings = settings.clone();
                // Rules could turn a shadow back on.
                settings
                    .shadows
                    .lights
                    .entries_mut()
                    .for_each(|rule| rule.casts = rule.casts.filter(|_| casts));
                app.add_plugins((UmbragePlugin { settings }, UmbrageDiagnosticsPlugin));
            }
        });
        work::set_counting(&mut bevy, false);
        let mut instances = vec![];
        if umbrage_scene::builtin_names().all(|builtin| builtin != name) {
            support::spawn_gltf(&mut bevy, name);
        } else if scene.poses.is_empty() {
            let entities = support::spawn_instances(bevy.app.world_mut(), scene, &scene.instances);
            instances.extend(entities.into_iter().zip(scene.instances.iter().copied()));
        } else {
            fail(format!("{name} has skinned meshes, which only a glTF file can bring"));
        }

        let world = bevy.app.world_mut();
        for (number, light) in scene.lights.iter().enumerate() {
            support::spawn_light(world, light, GAIN, casts).insert(mosaic::Number(number));
        }
        if !setup.culls_on_cpu {
            let meshes: Vec<_> =
                world.query_filtered::<Entity, With<Mesh3d>>().iter(world).collect();
            world.insert_batch(meshes.into_iter().map(|mesh| (mesh, NoCpuCulling)));
        }
        let mut camera = support::spawn_camera(&mut bevy, scene);
        if setup.has_prepass {
            camera.insert(DepthPrepass);
        }
        let camera = camera.insert(ShadowLodOrigin).id();
        let clock = Clock::new(&mut bevy);
        let draws = (0..TRIAL_FRAMES).all(|_| {
            bevy.app.update();
            bevy.app.should_exit().is_none()
        });
        draws.then(|| {
            bevy.settle();
            Self { bevy, setup, clock, camera, instances }
        })
    }

    /// Its name, and whether times are those of this process's threads.
    pub fn adapter(&self) -> (String, bool) {
        (
            self.bevy.app.world().resource::<RenderAdapterInfo>().name.clone(),
            self.clock.counts_threads,
        )
    }

    /// Draws the scene as it now stands.
    pub fn draw(&mut self, scene: &Scene) -> FrameTime {
        let world = self.bevy.app.world_mut();
        let pose =
            support::transform(scene.camera.position.into(), scene.camera.orientation.into());
        world.entity_mut(self.camera).insert(pose);
        for ((entity, placed), instance) in self.instances.iter_mut().zip(&scene.instances) {
            if std::mem::replace(placed, *instance) != *instance {
                world.entity_mut(*entity).insert(support::placement(instance));
            }
        }
        let time = self.clock.time_frame(&mut self.bevy);
        if let Some(UmbrageStatus::Fallback { reason }) = self.bevy.app.world().get_resource() {
            fail(format!("Bevy drew the plugin's shadows, because {reason}"));
        }
        time
    }

    /// All that the device has allocated, where its backend tells.
    pub fn memory_mib(&self) -> Option<f64> {
        let report = self.bevy.device().generate_allocator_report()?;
        Some(report.total_allocated_bytes as f64 / f64::from(1 << 20))
    }
}
