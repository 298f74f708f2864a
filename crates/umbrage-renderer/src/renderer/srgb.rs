//! Averaging eight-bit sRGB colours, which has to happen in linear light.

use std::sync::LazyLock;

use glam::Vec3;

static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| match byte as f32 / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        bright => ((bright + 0.055) / 1.055).powf(2.4),
    })
});

/// The linear colour of a texel; its alpha is ignored.
pub fn decode(&image::Rgba([red, green, blue, _]): &image::Rgba<u8>) -> Vec3 {
    [red, green, blue].map(|byte| LINEAR[usize::from(byte)]).into()
}

/// The nearest eight-bit colour.
pub fn encode(linear: Vec3) -> [u8; 3] {
    linear.to_array().map(|value| {
        let above = LINEAR.partition_point(|&step| step < value).clamp(1, 255);
        let is_nearer_below = value - LINEAR[above - 1] < LINEAR[above] - value;
        above as u8 - u8::from(is_nearer_below)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_survives_a_round_trip_and_half_light_is_188() {
        for byte in 0..=255 {
            assert_eq!(encode(decode(&image::Rgba([byte; 4]))), [byte; 3]);
        }
        assert_eq!(encode(Vec3::new(-1.0, 0.5, 2.0)), [0, 188, 255]);
    }
}
