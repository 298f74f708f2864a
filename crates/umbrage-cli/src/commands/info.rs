//! `umbrage info`.

use std::{fmt::Display, path::PathBuf};

use anyhow::Result;
use glam::DVec3;
use umbrage::{Config, Technique};
use umbrage_renderer::Gpu;
use umbrage_scene::{
    AlphaMode, Appearance, Choice, Instance, Light, LightKind, Projection, Scene, numbered_list,
};

use crate::options::{FileOptions, scene_help};

/// Scenes with more lights than this have the rest counted.
const MAX_LISTED_LIGHTS: usize = 16;
const EXAMPLES: &str = "\
Examples:
  umbrage info
  umbrage info scene.glb
  umbrage info scene.glb --scene 1 --clip Run";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Info {
    #[arg(help = scene_help())]
    scene: Option<PathBuf>,
    #[command(flatten)]
    file: FileOptions,
}

impl Info {
    pub fn run(self) -> Result<()> {
        // The scene comes first, so that a machine with no adapter can still look into a file.
        if let Some(name) = &self.scene {
            let scene = self.file.load(name)?;
            describe_file(&scene)?;
            describe_geometry(&scene)?;
            describe_optics(&scene)?;
        }
        describe_adapter()
    }
}

fn row(title: &str, text: impl Display) -> Result<()> {
    Ok(say!("{title:<11} {text}")?)
}

fn describe_adapter() -> Result<()> {
    let gpu = Gpu::open(&Config { technique: Technique::Traced, ..Config::default() })?;
    let yes_or_no = |has: bool| if has { "yes" } else { "no" };
    let has_queries = gpu.device.features().contains(wgpu::Features::EXPERIMENTAL_RAY_QUERY);
    let limits = gpu.adapter().limits();
    row("adapter", gpu.description())?;
    row("timestamps", yes_or_no(gpu.timestamp_period_ns().is_some()))?;
    row("ray queries", yes_or_no(has_queries))?;
    let (buffer_mib, binding_mib) =
        (limits.max_buffer_size >> 20, limits.max_storage_buffer_binding_size >> 20);
    row("buffers", format!("up to {buffer_mib} MiB, {binding_mib} MiB in one binding"))?;
    row("textures", format!("up to {} texels a side", limits.max_texture_dimension_2d))
}

fn describe_file(scene: &Scene) -> Result<()> {
    let contents = &scene.contents;
    if let Some(generator) = &contents.generator {
        row("written by", generator)?;
    }
    if !contents.extensions.is_empty() {
        row("extensions", contents.extensions.join(", "))?;
    }
    for (title, choices, mark) in [
        ("scenes", &contents.scenes, "shown"),
        ("cameras", &contents.cameras, "used"),
        ("clips", &contents.clips, "playing"),
    ] {
        let label = |Choice { name, is_used }: &Choice| match is_used {
            true => format!("{name} ({mark})").trim_start().to_owned(),
            false => name.clone(),
        };
        if !choices.is_empty() {
            row(title, numbered_list(&choices.iter().map(label).collect::<Vec<_>>()))?;
        }
    }
    Ok(())
}

fn describe_geometry(scene: &Scene) -> Result<()> {
    let stored: usize = scene.meshes.iter().map(|mesh| mesh.triangle_count()).sum();
    row("meshes", format!("{} of {stored} triangles in all", scene.meshes.len()))?;
    let (instances, placed) = (&scene.instances, scene.triangle_count());
    row("instances", format!("{} of {placed} triangles in all", instances.len()))?;
    let count = |test: fn(&&Instance) -> bool| instances.iter().filter(test).count();
    row(
        "shadows",
        format!(
            "{} casting, {} shadow only, {} catching",
            count(|it| it.casts),
            count(|it| it.appearance == Appearance::Hidden),
            count(|it| it.appearance == Appearance::Catcher),
        ),
    )?;
    let (moving, deforming) = (scene.moving_instances().len(), scene.deforming_instances().len());
    let period = match scene.duration_s() as f32 {
        0.0 => String::new(),
        duration_s => format!(", over {duration_s} s"),
    };
    row("animated", format!("{moving} moving, {deforming} deforming{period}"))?;
    let modes = || scene.materials.iter().map(|material| material.alpha_mode);
    let cutouts = modes().filter(|mode| matches!(mode, AlphaMode::Mask { .. })).count();
    let blended = modes().filter(|&mode| mode == AlphaMode::Blend).count();
    row("materials", format!("{}: {cutouts} cut out, {blended} blended", scene.materials.len()))?;
    let mib =
        scene.images.iter().map(|image| image.len()).sum::<usize>() as f64 / f64::from(1 << 20);
    row("images", format!("{} of {mib:.1} MiB in all", scene.images.len()))?;
    let bounds = scene.bounds();
    if !bounds.is_empty() {
        row("bounds", format!("{} to {}", spelt(bounds.min), spelt(bounds.max)))?;
    }
    Ok(())
}

fn describe_optics(scene: &Scene) -> Result<()> {
    let camera = scene.camera;
    let lens = match camera.projection {
        Projection::Perspective { fov_y_rad, .. } => format!("{:.1}°", fov_y_rad.to_degrees()),
        Projection::Orthographic { half_height, .. } => {
            format!("orthographic, {} high", 2.0 * half_height as f32)
        }
    };
    let origin = if scene.is_framed() { ", framed by the tool" } else { "" };
    let (position, forward) = (spelt(camera.position), spelt(camera.forward()));
    row("camera", format!("at {position}, looking along {forward}, {lens}{origin}"))?;
    for (index, light) in scene.lights.iter().enumerate().take(MAX_LISTED_LIGHTS) {
        let name =
            scene.light_names.get(&index).map(|name| format!("{name}: ")).unwrap_or_default();
        let shadow = if light.casts { "" } else { ", no shadow" };
        row(&format!("light {index}"), format!("{name}{}{shadow}", describe_light(light)))?;
    }
    if scene.lights.len() > MAX_LISTED_LIGHTS {
        row("", format!("and {} more", scene.lights.len() - MAX_LISTED_LIGHTS))?;
    }
    Ok(())
}

fn describe_light(light: &Light) -> String {
    let (position, direction) = (spelt(light.position), spelt(light.direction()));
    let shape = match light.kind {
        LightKind::Directional { angular_diameter_rad } => {
            let angle_deg = angular_diameter_rad.to_degrees() as f32;
            return format!("sun along {direction}, {angle_deg}° wide");
        }
        LightKind::Point { radius } => format!("point at {position}, radius {radius}"),
        LightKind::Spot { radius, .. } => {
            format!("spot at {position}, along {direction}, radius {radius}")
        }
        LightKind::Rectangle { size } => {
            format!("rectangle at {position}, along {direction}, {} by {}", size.x, size.y)
        }
        LightKind::Disc { radius } => {
            format!("disc at {position}, along {direction}, radius {radius}")
        }
    };
    shape + &light.range.map(|range| format!(", range {range}")).unwrap_or_default()
}

/// As the options take it, with no more digits than an `f32` has.
fn spelt(vector: DVec3) -> String {
    vector.as_vec3().to_array().map(|value| value.to_string()).join(",")
}
