//! What a frame rasterizes into shadow maps or pages.

use std::ops::Range;

use bevy::camera::visibility::{
    CascadesVisibleEntities, CubemapVisibleEntities, VisibleMeshEntities,
};
use bevy::diagnostic::DiagnosticsStore;
use bevy::light::{DirectionalLightShadowMap, PointLightShadowMap};
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::mesh::{RenderMesh, RenderMeshBufferInfo};
use bevy::render::render_asset::RenderAssets;
use bevy_umbrage::UmbrageDiagnosticsPlugin as Figures;
use serde::Serialize;
use umbrage_scene::Scene;

use crate::contestant::Contestant;
use crate::support::headless::Headless;

/// A report reaches the diagnostics this many frames after counting was turned on.
const REPORT_DELAY_FRAMES: u32 = 2;

#[derive(Clone, Copy, Default, Serialize)]
pub struct Work {
    /// Pages, cascades, cube faces and spots' maps.
    pub drawn: f64,
    /// Once for each of those that they were not culled from.
    pub triangles: f64,
    /// Bevy's maps count whole.
    pub texels: f64,
}

pub fn set_counting(bevy: &mut Headless, is_on: bool) {
    let mut store = bevy.app.world_mut().resource_mut::<DiagnosticsStore>();
    store.iter_mut().for_each(|diagnostic| diagnostic.is_enabled = is_on);
}

/// The mean over `frames`. `None` where Bevy culls on the GPU, which leaves no count. Every kind of app
/// ends on the same frame.
pub fn mean(contestant: &mut Contestant, scene: &mut Scene, frames: Range<u32>) -> Option<Work> {
    let (setup, last) = (contestant.setup, frames.end + REPORT_DELAY_FRAMES - 1);
    set_counting(&mut contestant.bevy, true);
    let mut draw = |frame: u32| {
        scene.set_time(f64::from(frame) / 60.0);
        contestant.draw(scene);
        let app = &mut contestant.bevy.app;
        if setup.has_plugin { of_umbrage(app) } else { Some(of_bevy(app)) }
    };
    // Bevy draws every map in every frame, so one tells all.
    if !setup.has_plugin {
        return draw(last).filter(|_| setup.culls_on_cpu);
    }
    let counts: Vec<_> = (frames.start..=last).map(draw).collect();
    let counts = &counts[REPORT_DELAY_FRAMES as usize..];
    let mean = |count: fn(&Work) -> f64| {
        let sum: Option<f64> = counts.iter().map(|work| work.as_ref().map(count)).sum();
        Some(sum? / counts.len() as f64)
    };
    Some(Work {
        drawn: mean(|work| work.drawn)?,
        triangles: mean(|work| work.triangles)?,
        texels: mean(|work| work.texels)?,
    })
}

fn of_umbrage(app: &App) -> Option<Work> {
    let store = app.world().resource::<DiagnosticsStore>();
    let figure = |path| store.get_measurement(&path).map(|measurement| measurement.value);
    Some(Work {
        drawn: figure(Figures::PAGES_DRAWN)? + figure(Figures::MAPS_DRAWN)?,
        triangles: figure(Figures::TRIANGLES)?,
        texels: figure(Figures::TEXELS)?,
    })
}

fn of_bevy(app: &mut App) -> Work {
    type Lists<'a> =
        AnyOf<(&'a CascadesVisibleEntities, &'a CubemapVisibleEntities, &'a VisibleMeshEntities)>;
    let mut lights = app.world_mut().query::<(Lists, &ViewVisibility)>();
    let world = app.world();
    let meshes = app.sub_app(RenderApp).world().resource::<RenderAssets<RenderMesh>>();
    let triangles = |entity: &Entity| {
        let mesh = meshes.get(world.get::<Mesh3d>(*entity)?)?;
        Some(match mesh.buffer_info {
            RenderMeshBufferInfo::Indexed { count, .. } => f64::from(count / 3),
            RenderMeshBufferInfo::NonIndexed => f64::from(mesh.vertex_count / 3),
        })
    };
    let mut work = Work::default();
    let mut add_map = |casters: &VisibleMeshEntities, side_texels: usize| {
        work.drawn += 1.0;
        work.triangles += casters.entities.iter().filter_map(triangles).sum::<f64>();
        work.texels += side_texels.pow(2) as f64;
    };
    let layer_texels = world.resource::<DirectionalLightShadowMap>().size;
    let face_texels = world.resource::<PointLightShadowMap>().size;
    for ((sun, point, spot), _) in lights.iter(world).filter(|(_, is_seen)| is_seen.get()) {
        let cascades = sun.into_iter().flat_map(|sun| sun.entities.values().flatten());
        cascades.chain(spot).for_each(|casters| add_map(casters, layer_texels));
        let faces = point.into_iter().flat_map(CubemapVisibleEntities::iter);
        faces.for_each(|casters| add_map(casters, face_texels));
    }
    work
}
