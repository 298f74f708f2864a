//! How far a frame's shadows are from ray-traced ones, so that blur cannot pass for speed.

use anyhow::Result;
use glam::{DVec3, UVec2};
use rayon::prelude::*;
use umbrage_reference::{Hit, Tracer, reaches, sampling::on_square};
use umbrage_renderer::{Renderer, Show};
use umbrage_scene::{Light, Scene};

const PIXELS: u32 = 4096;
/// Rays from each pixel to points spread over each light.
const RAYS: u32 = 16;
/// Lights are picked this many times, in proportion to the light that they bring to the picture.
const LIGHT_PICKS: u32 = 64;

/// The mean difference in visibility between the last frame and the ray tracer, with every pixel
/// and light weighted by the light that arrives. `None` if no light reaches anything in view.
pub fn visibility_error(renderer: &mut Renderer) -> Result<Option<f64>> {
    let scene = renderer.scene().clone();
    let tracer = Tracer::new(&scene);
    let receivers = receivers(&scene, &tracer, renderer.size());
    let brought = |light| receivers.iter().map(|(_, hit)| irradiance(light, hit)).sum::<f64>();
    let totals: Vec<_> = scene.lights.par_iter().map(brought).collect();

    let picks = pick(&totals);
    let mut sum = 0.0;
    for same in picks.chunk_by(|a, b| a == b) {
        let light = &scene.lights[same[0]];
        renderer.repaint(Show::Mask { light: same[0] });
        let mask = renderer.read_mask()?;
        let weighted_error = |(pixel, hit): &(UVec2, Hit)| {
            let weight = Some(irradiance(light, hit)).filter(|&weight| weight > 0.0)?;
            let shown = f64::from(mask[(pixel.x, pixel.y)][0]) / 255.0;
            Some(weight * (shown - f64::from(tracer.soft_visibility(light, hit, RAYS))).abs())
        };
        let error = receivers.par_iter().filter_map(weighted_error).sum::<f64>() / totals[same[0]];
        sum += error * same.len() as f64;
    }
    Ok((!picks.is_empty()).then(|| sum / picks.len() as f64))
}

/// Pixels spread over the picture, and the surface at the centre of each that is not sky.
fn receivers(
    scene: &Scene,
    tracer: &Tracer,
    size @ [width, height]: [u32; 2],
) -> Vec<(UVec2, Hit)> {
    let receiver = |index| {
        let pixel = (on_square(index) * UVec2::from(size).as_dvec2()).as_uvec2();
        Some((pixel, tracer.hit(scene.camera.ray(pixel.as_dvec2() + 0.5, width, height))?))
    };
    (0..PIXELS).into_par_iter().filter_map(receiver).collect()
}

/// Indices in order, at even steps through the running sum of `weights`.
fn pick(weights: &[f64]) -> Vec<usize> {
    let step = weights.iter().sum::<f64>() / f64::from(LIGHT_PICKS);
    let (mut picks, mut sum) = (Vec::new(), 0.0);
    for (index, weight) in weights.iter().enumerate() {
        sum += weight;
        while (picks.len() as f64 + 0.5) * step < sum {
            picks.push(index);
        }
    }
    picks
}

fn to_light(light: &Light, hit: &Hit) -> (DVec3, f64) {
    if light.is_sun() {
        return (-light.direction(), 1.0);
    }
    (light.position - hit.position).normalize_and_length()
}

/// Without shadows, and without the fade at the end of a lamp's range or at the edge of its beam.
fn irradiance(light: &Light, hit: &Hit) -> f64 {
    let (to_light, distance) = to_light(light, hit);
    let cosine = hit.geometric_normal.dot(to_light);
    if !(reaches(light, hit.position, 1.0) && cosine > 0.0) {
        return 0.0;
    }
    f64::from(light.intensity * light.color.element_sum()) * cosine / distance.powi(2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lights_are_picked_in_proportion_and_dark_ones_never() {
        assert_eq!(pick(&[0.0, 3.0, 0.0, 1.0]), [vec![1; 48], vec![3; 16]].concat());
        assert!(pick(&[0.0, 0.0]).is_empty());
    }
}
