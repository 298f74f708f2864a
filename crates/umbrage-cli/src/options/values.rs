//! Parsers for the values of options. Clap adds the option's name to each message.

use std::ops::RangeBounds;

use glam::DVec3;

/// The largest side of a texture at WebGPU's default limits.
pub const MAX_SIDE_PIXELS: u32 = wgpu::Limits::defaults().max_texture_dimension_2d;
/// Past this an `f32` overflows when it is squared.
const MAX_MAGNITUDE: f64 = 1e18;

pub fn size(text: &str) -> Result<[u32; 2], String> {
    let sides = text
        .split_once(['x', 'X'])
        .and_then(|(width, height)| Some([width.parse().ok()?, height.parse().ok()?]));
    sides.and_then(checked_size).ok_or(format!("expected WxH, each from 1 to {MAX_SIDE_PIXELS}"))
}

/// The size, if a picture can have it.
pub fn checked_size(size: [u32; 2]) -> Option<[u32; 2]> {
    size.iter().all(|side| (1..=MAX_SIDE_PIXELS).contains(side)).then_some(size)
}

pub fn vector(text: &str) -> Result<DVec3, String> {
    let parts: Result<Vec<f64>, _> = text.split(',').map(number).collect();
    let parts = parts.ok().and_then(|parts| parts.try_into().ok());
    parts
        .map(DVec3::from_array)
        .ok_or(format!("expected X,Y,Z: three numbers within ±{MAX_MAGNITUDE:e}"))
}

pub fn number(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.abs() <= MAX_MAGNITUDE);
    number.ok_or(format!("expected a number within ±{MAX_MAGNITUDE:e}"))
}

pub fn non_negative(text: &str) -> Result<f64, String> {
    within(text, 0.0.., "expected a number that is not negative")
}

pub fn frame_rate(text: &str) -> Result<f64, String> {
    within(text, 0.001..=10_000.0, "expected a number from 0.001 to 10000")
}

pub fn percent(text: &str) -> Result<f64, String> {
    within(text, 0.0..=100.0, "expected a percentage from 0 to 100")
}

pub fn share(text: &str) -> Result<f64, String> {
    within(text, 0.0..=1.0, "expected a number from 0 to 1")
}

pub fn sun_angle_deg(text: &str) -> Result<f64, String> {
    within(text, 0.0..180.0, "expected at least 0 and less than 180 degrees")
}

fn within(text: &str, range: impl RangeBounds<f64>, expected: &str) -> Result<f64, String> {
    number(text).ok().filter(|number| range.contains(number)).ok_or(expected.to_owned())
}
