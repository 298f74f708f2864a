//! Which parts of the soft filter a shader carries.

use std::f64::consts::SQRT_2;

use glam::DVec3;

use super::layout::Frame;
use crate::plan::bounds::Bounds;
use crate::plan::clipmap;
use crate::scene::light::{LightKind, Projection};
use crate::scene::lights::LightEntry;

/// The library's own kernels know what a frame needs, and leave the rest out: code that is never run still
/// costs a GPU registers, and a CPU driver time.
#[derive(Clone, Copy, Default)]
pub struct Softness([bool; SWITCHES.len()]);

macro_rules! switches {
    ($($name:literal: $from_frame:literal),*) => {
        [$([
            concat!("fn umbrage_", $name, "() -> bool { return false; }\n"),
            concat!("fn umbrage_", $name, "() -> bool { return true; }\n"),
            concat!("fn umbrage_", $name, "() -> bool { return umbrage_frame.", $from_frame, "; }\n"),
        ]),*]
    };
}

/// Each as off, as on, and as the frame has it.
const SWITCHES: [[&str; 3]; 5] = switches!(
    "is_soft": "band_texels > 0.0",
    "is_turning": "noise_shift.x > 0.0",
    "outgrows_pages": "outgrows_pages != 0u",
    "has_flat_lamps": "has_flat_lamps != 0u",
    "has_dither": "has_dither != 0u"
);

impl Softness {
    pub const VARIANTS: u32 = 1 << SWITCHES.len();

    pub fn of(frame: &Frame) -> Self {
        Self([
            frame.band_texels > 0.0,
            frame.noise_shift.x > 0.0,
            frame.outgrows_pages != 0,
            frame.has_flat_lamps != 0,
            frame.has_dither != 0,
        ])
    }

    /// All that marking depends on.
    pub fn for_marking(frame: &Frame) -> Self {
        Self([frame.band_texels > 0.0, false, false, frame.has_flat_lamps != 0, false])
    }

    pub fn variant(self) -> u32 {
        self.0.into_iter().fold(0, |bits, is_on| 2 * bits + u32::from(is_on))
    }

    pub fn wgsl(self) -> [&'static str; SWITCHES.len()] {
        std::array::from_fn(|switch| SWITCHES[switch][usize::from(self.0[switch])])
    }

    /// For a host's shaders, which serve every frame.
    pub fn any_wgsl() -> String {
        SWITCHES.map(|[.., from_frame]| from_frame).concat()
    }
}

/// The greatest radius of a light's penumbrae, as a share of the side of its coarsest page.
pub fn widest_in_pages(entry: &LightEntry, casters: Bounds) -> f64 {
    let lamp = match entry.projection {
        Projection::Lamp(lamp) => lamp,
        Projection::Sun(direction) => {
            // That page is as wide as the casters.
            let half = casters.rotated(clipmap::light_from_world(direction)).half();
            let spread = (entry.light.angular_diameter_rad / 2.0).tan();
            return spread * half.z / half.truncate().max_element();
        }
    };
    let size = match entry.light.kind {
        LightKind::Rectangle { size: [first, second], .. } => first.hypot(second) / 2.0,
        _ => entry.light.radius,
    };
    let from_lamp = Bounds { min: casters.min - lamp.position, max: casters.max - lamp.position };
    let Bounds { min, max } = from_lamp.rotated(lamp.light_from_world);
    // On no face is a caster less deep than this.
    let nearest = min.max(-max).max(DVec3::ZERO).max_element();
    // A face is 2 wide, and at its side the light is seen stretched by up to the secant of 45°.
    let stretched = size * lamp.zoom * SQRT_2 / 2.0;
    if size == 0.0 { 0.0 } else { stretched * (1.0 / nearest - 1.0 / lamp.range) }
}
