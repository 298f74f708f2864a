//! `umbrage info`.

use std::path::PathBuf;

use anyhow::Result;
use glam::DVec3;
use umbrage::{Config, Technique};
use umbrage_renderer::Gpu;
use umbrage_scene::{Light, LightKind, Scene};

use crate::options::{load_with_notes, scene_help};

/// Scenes with more lights than this have the rest counted.
const MAX_LISTED_LIGHTS: usize = 16;

#[derive(clap::Args)]
pub struct Info {
    #[arg(help = scene_help())]
    scene: Option<PathBuf>,
}

impl Info {
    pub fn run(self) -> Result<()> {
        let scene = self.scene.as_deref().map(load_with_notes).transpose()?;
        let gpu = Gpu::open(&Config { technique: Technique::Traced, ..Config::default() })?;
        let limits = gpu.device.limits();
        let mib = |bytes: u64| bytes >> 20;
        say!("adapter     {}", gpu.description())?;
        say!("timestamps  {}", if gpu.timestamp_period_ns().is_some() { "yes" } else { "no" })?;
        let has_queries = gpu.device.features().contains(wgpu::Features::EXPERIMENTAL_RAY_QUERY);
        say!("ray queries {}", if has_queries { "yes" } else { "no" })?;
        say!(
            "buffers     up to {} MiB, {} MiB in one binding",
            mib(limits.max_buffer_size),
            mib(limits.max_storage_buffer_binding_size),
        )?;
        scene.as_ref().map_or(Ok(()), describe)
    }
}

fn describe(scene: &Scene) -> Result<()> {
    let stored: usize = scene.meshes.iter().map(|mesh| mesh.triangle_count()).sum();
    let (moving, deforming) = (scene.moving_instances().len(), scene.deforming_instances().len());
    say!("meshes      {} of {stored} triangles in all", scene.meshes.len())?;
    say!("instances   {} of {} triangles in all", scene.instances.len(), scene.triangle_count())?;
    say!("animated    {moving} moving, {deforming} deforming")?;
    say!("materials   {}, with {} images", scene.materials.len(), scene.images.len())?;
    let bounds = scene.bounds();
    if !bounds.is_empty() {
        say!("bounds      {} to {}", spelt(bounds.min), spelt(bounds.max))?;
    }
    say!(
        "camera      at {}, looking along {}",
        spelt(scene.camera.position),
        spelt(scene.camera.forward())
    )?;
    for (index, light) in scene.lights.iter().enumerate().take(MAX_LISTED_LIGHTS) {
        say!("light {index:<5} {}", describe_light(light))?;
    }
    if scene.lights.len() > MAX_LISTED_LIGHTS {
        say!("            and {} more", scene.lights.len() - MAX_LISTED_LIGHTS)?;
    }
    Ok(())
}

fn describe_light(light: &Light) -> String {
    let (position, direction) = (spelt(light.position), spelt(light.direction()));
    match light.kind {
        LightKind::Directional { .. } => format!("sun along {direction}"),
        LightKind::Point { .. } => format!("point at {position}"),
        LightKind::Spot { .. } => format!("spot at {position}, along {direction}"),
        LightKind::Rectangle { .. } => format!("rectangle at {position}, along {direction}"),
        LightKind::Disc { .. } => format!("disc at {position}, along {direction}"),
    }
}

/// As the options take it, with no more digits than an `f32` has.
fn spelt(vector: DVec3) -> String {
    vector.as_vec3().to_array().map(|value| value.to_string()).join(",")
}
