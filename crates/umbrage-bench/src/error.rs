//! How far a frame's shadows are from ray-traced ones, so that blur cannot pass for speed.

use glam::{DVec3, UVec2};
use image::GrayImage;
use rayon::prelude::*;
use umbrage_reference::{Hit, Tracer, reaches, sampling::on_square};
use umbrage_scene::{Light, Scene};

const PIXELS: u32 = 4096;
/// Rays from each pixel to points spread over each light.
const RAYS: u32 = 16;
/// Lights are picked this many times, in proportion to the light that they bring to the picture.
const LIGHT_PICKS: u32 = 64;

/// A pixel, and the surface at its centre.
type Receiver = (UVec2, Hit);

/// The mean difference in visibility between a frame and the ray tracer, with every pixel and light
/// weighted by the light that arrives. `mask_of` gives one light's visibility in that frame.
/// `None` if no light reaches anything in view.
pub fn visibility_error<E>(
    scene: &Scene,
    size: [u32; 2],
    mut mask_of: impl FnMut(usize) -> Result<GrayImage, E>,
) -> Result<Option<f64>, E> {
    let tracer = Tracer::new(scene);
    let receivers = receivers(scene, &tracer, size, PIXELS);
    let brought = |light| receivers.iter().map(|(_, hit)| irradiance(light, hit)).sum::<f64>();
    let totals: Vec<_> = scene.lights.par_iter().map(brought).collect();

    let picks = pick(&totals);
    let mut sum = 0.0;
    for same in picks.chunk_by(|a, b| a == b) {
        let (light, mask) = (&scene.lights[same[0]], mask_of(same[0])?);
        let error = mean_error(&tracer, &receivers, &mask, |_| light);
        sum += error.unwrap_or_default() * same.len() as f64;
    }
    Ok((!picks.is_empty()).then(|| sum / picks.len() as f64))
}

/// The same from one picture, each of whose pixels shows the visibility of the light `light_at(x, y)`.
/// Every light must have an equal share of every part of the picture.
pub fn visibility_error_of_mosaic(
    scene: &Scene,
    mosaic: &GrayImage,
    light_at: impl Fn(u32, u32) -> usize + Sync,
) -> Option<f64> {
    let tracer = Tracer::new(scene);
    let pixels = PIXELS * LIGHT_PICKS.min(scene.lights.len() as u32);
    let receivers = receivers(scene, &tracer, mosaic.dimensions().into(), pixels);
    mean_error(&tracer, &receivers, mosaic, |pixel| &scene.lights[light_at(pixel.x, pixel.y)])
}

fn mean_error<'a>(
    tracer: &Tracer,
    receivers: &[Receiver],
    picture: &GrayImage,
    light_at: impl Fn(UVec2) -> &'a Light + Sync,
) -> Option<f64> {
    let weighted_error = |(pixel, hit): &Receiver| {
        let light = light_at(*pixel);
        let weight = Some(irradiance(light, hit)).filter(|&weight| weight > 0.0)?;
        let shown = f64::from(picture[(pixel.x, pixel.y)][0]) / 255.0;
        Some((weight * (shown - f64::from(tracer.soft_visibility(light, hit, RAYS))).abs(), weight))
    };
    let errors = receivers.par_iter().filter_map(weighted_error);
    errors.reduce_with(|a, b| (a.0 + b.0, a.1 + b.1)).map(|(error, weight)| error / weight)
}

/// Pixels spread over the picture, but for those that show the sky.
fn receivers(
    scene: &Scene,
    tracer: &Tracer,
    size @ [width, height]: [u32; 2],
    pixels: u32,
) -> Vec<Receiver> {
    let receiver = |index| {
        let pixel = (on_square(index) * UVec2::from(size).as_dvec2()).as_uvec2();
        Some((pixel, tracer.hit(scene.camera.ray(pixel.as_dvec2() + 0.5, width, height))?))
    };
    (0..pixels).into_par_iter().filter_map(receiver).collect()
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
    fn a_mosaic_of_the_lights_has_the_error_of_their_masks() {
        let mut scene = umbrage_scene::load("cornell").unwrap();
        let mut dim = scene.lights[0];
        (dim.intensity, dim.position) = (dim.intensity / 3.0, dim.position * 0.7);
        scene.lights = vec![scene.lights[0], dim];
        // The first light is shown without its shadows, and the second without its light.
        let shown = |light: usize| image::Luma([[255, 0][light]]);
        let light_at = |x: u32, y: u32| (x + y) as usize % 2;
        let mask_of = |light| Ok::<_, ()>(GrayImage::from_pixel(96, 54, shown(light)));
        let by_masks = visibility_error(&scene, [96, 54], mask_of).unwrap().unwrap();
        let mosaic = GrayImage::from_fn(96, 54, |x, y| shown(light_at(x, y)));
        let by_mosaic = visibility_error_of_mosaic(&scene, &mosaic, light_at).unwrap();
        assert!(by_masks > 0.1 && (by_mosaic - by_masks).abs() < 0.03, "{by_masks}, {by_mosaic}");
    }

    #[test]
    fn lights_are_picked_in_proportion_and_dark_ones_never() {
        assert_eq!(pick(&[0.0, 3.0, 0.0, 1.0]), [vec![1; 48], vec![3; 16]].concat());
        assert!(pick(&[0.0, 0.0]).is_empty());
    }
}
