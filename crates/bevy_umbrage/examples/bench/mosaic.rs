//! Judging an app's shadows from one frame, whose pixels show the lights' visibilities in turn.

use bevy::prelude::*;
use bevy::shader::Source;
use image::GrayImage;
use umbrage_scene::Scene;

use crate::support::fail;
use crate::support::headless::Headless;

/// A prime, so that rows do not repeat each other.
const ROW_STEP: u32 = 37;
const SHADING: &str = "= apply_pbr_lighting(pbr_input)";

/// A light's place in the scene.
#[derive(Component)]
pub struct Number(pub usize);

/// Leaves the app drawing the mosaic.
pub fn visibility_error(bevy: &mut Headless, scene: &Scene) -> Option<f64> {
    let (world, lights) = (bevy.app.world_mut(), scene.lights.len().max(1) as u32);
    type Kinds<'a> = AnyOf<(&'a mut DirectionalLight, &'a mut PointLight, &'a mut SpotLight)>;
    for (number, (sun, point, spot)) in world.query::<(&Number, Kinds)>().iter_mut(world) {
        let colour = Color::linear_rgb(1.0, number.0 as f32, 0.0);
        sun.into_iter().for_each(|mut light| light.color = colour);
        point.into_iter().for_each(|mut light| light.color = colour);
        spot.into_iter().for_each(|mut light| light.color = colour);
    }
    replace_shading(&mut world.resource_mut(), lights);
    bevy.settle();

    let picture = bevy.picture();
    let mosaic = GrayImage::from_fn(picture.width(), picture.height(), |x, y| {
        [Color::srgb_u8(picture[(x, y)][0], 0, 0).to_linear().to_u8_array()[0]].into()
    });
    let light_at = |x, y| ((x + ROW_STEP * y) % lights) as usize;
    scene
        .lights
        .first()
        .and_then(|_| umbrage_bench::visibility_error_of_mosaic(scene, &mosaic, light_at))
}

fn replace_shading(shaders: &mut Assets<Shader>, lights: u32) {
    let is_stock = |shader: &Shader| {
        shader.path.ends_with("bevy_pbr/render/pbr.wgsl")
            && matches!(&shader.source, Source::Wgsl(text) if text.contains(SHADING))
    };
    let (id, stock) = (shaders.iter().find(|(_, shader)| is_stock(shader)))
        .unwrap_or_else(|| fail("Bevy's pbr.wgsl is not the one that the benchmark expects"));
    let source = format!(
        "#import bevy_pbr::{{mesh_view_bindings as view_bindings, mesh_view_types, shadows}}\n{}\n\
        const MOSAIC_LIGHTS = {lights}u;\nconst MOSAIC_ROW_STEP = {ROW_STEP}u;\n{}",
        stock.source.as_str().replace(SHADING, "= shade_mosaic(pbr_input)"),
        include_str!("mosaic.wgsl"),
    );
    let mosaic = Shader::from_wgsl(source, stock.path.clone());
    shaders.insert(id, mosaic).expect("it was just found");
}
