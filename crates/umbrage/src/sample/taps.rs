//! The filters' patterns, as pairs of offsets and a count. An odd count adds the centre.

use glam::{Vec2, Vec4};

use super::layout::TAPS;

type Pattern = ([Vec4; TAPS as usize / 2], u32);

/// 3×3 points one unit apart.
pub fn grid() -> Pattern {
    let half = [Vec2::X, Vec2::ONE, Vec2::Y, Vec2::new(-1.0, 1.0)];
    let pair = |tap: &Vec2| Vec4::from((*tap, -*tap));
    (std::array::from_fn(|index| half.get(index).map_or(Vec4::ZERO, pair)), 9)
}

/// A sunflower spiral, which keeps points as far apart as a Poisson disc does. It is centred, so that
/// edges do not shift, and scaled to touch the unit circle.
pub fn disc() -> Pattern {
    let golden_angle = std::f32::consts::PI * (3.0 - 5f32.sqrt());
    let spiral: [Vec2; TAPS as usize] = std::array::from_fn(|i| {
        Vec2::from_angle(i as f32 * golden_angle) * (i as f32 + 0.5).sqrt()
    });
    let centre = spiral.iter().sum::<Vec2>() / TAPS as f32;
    let radius = spiral.iter().map(|tap| tap.distance(centre)).fold(0.0, f32::max);
    (bytemuck::cast(spiral.map(|tap| (tap - centre) / radius)), TAPS)
}
