//! What the lookup reads. Hosts' shaders see these names, so all are prefixed.

use glam::{IVec2, IVec3, Mat4, UVec4, Vec2, Vec3, Vec4};

use crate::gpu::layout::shared_with_wgsl;
use crate::plan::maps::window::{SUN_MAPS, SunMap};
use crate::plan::{clipmap, maps, pool};
use crate::scene::lights;

shared_with_wgsl! {
    prefix "Umbrage", "UMBRAGE_";
    constants {
        UNIT_LEVEL: i32 = clipmap::UNIT_LEVEL;
        MAX_LEVELS: u32 = clipmap::MAX_LEVELS as u32;
        DEPTH_STEPS: i32 = clipmap::DEPTH_STEPS_PER_TEXEL;
        MAX_SUNS: u32 = lights::MAX_SUNS as u32;

        STORES_VARIANCE: u32 = super::Storing::Variance as u32;

        /// Kinds of light; 0 casts nothing.
        SUN: u32 = 1;
        ONE_FACE: u32 = 2;
        CUBE: u32 = 3;

        /// Words of a page table entry: three of key, then 16 bits of requests under the slot plus one.
        ENTRY_WORDS: u32 = 4;
        /// The last bit of the requests marks a page that was drawn in this frame, for debug views.
        DRAWN: u32 = crate::common::layout::FLOOR << 1;
        MAX_PROBES: u32 = 32;
        TAPS: u32 = 16;
        /// A filter this wide reads 5×5 texels, whose comparisons fit one word.
        MAX_RADIUS_TEXELS: f32 = 1.5;
        /// The square of the distance in texels that the soft filter reaches for a blocker in contact.
        LEAST_REACH_SQUARED: f32 = 1.2;
        CELL_TEXELS: u32 = pool::CELL_TEXELS;
        /// How far around a texel its note looks, and around a cell its bounds.
        SURVEY_TEXELS: u32 = pool::SOFT_BORDER_TEXELS;

        /// Outlines of a lamp.
        BALL: u32 = 0;
        DISC: u32 = 1;
        RECTANGLE: u32 = 2;

        /// A lamp's tile is one word: x, y and the side's exponent, in fields of this many bits. 0 is no tile.
        TILE_BITS: u32 = 14;
        /// Around a lamp's face, so that no filter crosses to another. Small tiles have a quarter of their side.
        TILE_BORDER_TEXELS: u32 = maps::FACE_BORDER_TEXELS;
        }

    /// A camera. Positions are relative to its eye.
    struct Camera {
        /// From (pixel of the viewport, nearness, 1), homogeneous.
        from_eye_from_pixel: Mat4,
        pixel_from_eye: Mat4,
        footprint: Vec4,
        viewport: UVec4,
        eye_cell: IVec3,
        /// Nearness is `depth * nearness_per_depth + nearness_at_zero`.
        nearness_per_depth: f32,
        eye_fraction: Vec3,
        nearness_at_zero: f32,
        /// The eye, in the coordinates that the host passes.
        host_eye: Vec3,
        samples: u32,
        hero_min: Vec3,
        /// Where the first sample lies in its pixel, on both axes.
        sample_x: f32,
        hero_max: Vec3,
        sample_y: f32,
        /// Around every caster.
        casters_min: Vec3,
        _pad_0: u32,
        casters_max: Vec3,
        _pad_1: u32,
    }

    struct Frame {
        views: [Camera; 8],
        /// Pairs of offsets within the unit disc.
        taps: [Vec4; 8],
        /// From 1 to 2 while the soft filter's pattern turns, and otherwise 0.
        noise_shift: Vec2,
        /// The greatest radius that the soft filter reads on one level, and 0 for any other filter.
        band_texels: f32,
        slot_words: u32,
        view_count: u32,
        /// One past the highest light number, and 0 when shadows are off.
        light_count: u32,
        page_texels: u32,
        border_texels: u32,
        table_mask: u32,
        /// Where the pool starts in `words`.
        pool: u32,
        /// 0 for the hard filter.
        radius_texels: f32,
        level_bias: f32,
        air_bias: f32,
        hero_bias: f32,
        sun_distance: f32,
        blur_texels: f32,
        cutoff_radius_px: f32,
        cutoff_distance: f32,
        tap_count: u32,
        /// One of `Storing`.
        storing: u32,
        /// Levels by which a wide filter reads coarser. `level_bias` includes them.
        widening: i32,
        /// Whether some penumbra may be too wide for its light's coarsest page, and so need a strided window.
        outgrows_pages: u32,
        /// Whether the soft filter may meet a blended caster.
        has_dither: u32,
        /// Whether it may meet a disc or a rectangle.
        has_flat_lamps: u32,
    }

    /// A light. Its axes are the rows of `light_from_world`. What every lookup reads comes first.
    struct Source {
        axis_x: Vec3,
        kind: u32,
        axis_y: Vec3,
        range: f32,
        axis_z: Vec3,
        cos_half_angle: f32,
        cell: IVec3,
        zoom: f32,
        fraction: Vec3,
        strength: f32,
        finest: i32,
        top: i32,
        bias_texels: f32,
        normal_bias_texels: f32,
        /// Two vectors across `axis_z`, from its centre to its rim. A sun's are at unit distance.
        half_axes: Vec4,
        outline: u32,
        /// Which of the suns it is.
        sun: u32,
        /// A lamp's near plane. Its tiles hold this over the distance.
        near: f32,
        layers: u32,
        version: u32,
        /// 0 without contact shadows.
        contact_length_heights: f32,
        contact_thickness_lengths: f32,
        contact_distance: f32,
    }

    /// Where one view's eye lies on one level of one sun.
    struct EyeOnLevel {
        page: IVec2,
        offset_texels: Vec2,
        depth_block: i32,
        stored_depth: u32,
    }
}

/// The fields of the one storage buffer, ahead of its words: the page table, then the pool.
pub struct TablesHeader;

impl TablesHeader {
    const EYES: usize = crate::view::MAX_VIEWS * lights::MAX_SUNS * clipmap::MAX_LEVELS;
    const SUN_MAPS: usize = crate::view::MAX_VIEWS * lights::MAX_SUNS * SUN_MAPS as usize;
    const TILES: usize = 6 * lights::MAX_LIGHTS;
    pub const LIGHTS_OFFSET: u64 = 16;
    pub const SUN_MAPS_OFFSET: u64 =
        Self::LIGHTS_OFFSET + (lights::MAX_LIGHTS * size_of::<Source>()) as u64;
    pub const TILES_OFFSET: u64 =
        Self::SUN_MAPS_OFFSET + (Self::SUN_MAPS * size_of::<SunMap>()) as u64;
    pub const EYES_OFFSET: u64 = Self::TILES_OFFSET + 4 * Self::TILES as u64;
    /// Padded so that pages start on a cache line.
    pub const BYTES: u64 =
        (Self::EYES_OFFSET + (Self::EYES * size_of::<EyeOnLevel>()) as u64).next_multiple_of(256);

    /// `step` is the overflow bias in quarter levels, which only the GPU writes.
    pub fn declaration(name: &str, word: &str) -> String {
        let (lights, eyes, eye_bytes) =
            (lights::MAX_LIGHTS, Self::EYES, Self::BYTES - Self::EYES_OFFSET);
        let (sun_maps, tiles, quads) = (Self::SUN_MAPS, Self::TILES, size_of::<Source>() / 16);
        format!(
            "struct {name} {{ step: u32, lights: array<array<vec4u, {quads}>, {lights}>, \
             sun_maps: array<UmbrageSunMap, {sun_maps}>, tiles: array<u32, {tiles}>, \
             @size({eye_bytes}) eyes: array<UmbrageEyeOnLevel, {eyes}>, words: array<{word}> }}\n"
        )
    }
}
