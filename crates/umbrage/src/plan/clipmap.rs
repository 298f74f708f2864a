//! A sun's levels. The page grid is fixed in light space and depends on neither the camera nor the
//! casters, so nothing but a turn of the sun voids a cached page.

use glam::{DMat3, DVec2, DVec3, IVec2, Vec2};

use super::bounds::Bounds;

/// The level whose texel is one world unit wide. Each level up doubles the texel.
pub const UNIT_LEVEL: i32 = 32;
pub const MAX_LEVELS: usize = 32;
/// Depth is stored in steps of this fraction of a texel, as an integer, so that offsets are exact.
pub const DEPTH_STEPS_PER_TEXEL: i32 = 256;
/// The stored value of a page's reference depth. Zero means that nothing was drawn.
pub const DEPTH_MIDDLE: i32 = 1 << 30;
/// A page's reference depth is a multiple of 2 to this power texels, and is part of its key.
pub const DEPTH_BLOCK_BITS: u32 = 21;
/// The basis has this many fraction bits, so that shaders can rotate whole cells in integers.
pub const BASIS_BITS: u32 = 24;

/// Rows x and y span the pages; z points at the sun.
pub fn light_from_world(travel_direction: DVec3) -> DMat3 {
    let z = -travel_direction;
    let (x, y) = z.any_orthonormal_pair();
    let one = f64::from(1u32 << BASIS_BITS);
    let [x, y, z] = [x, y, z].map(|axis| (axis * one).round() / one);
    DMat3::from_cols(x, y, z).transpose()
}

pub fn texel_size(level: i32) -> f64 {
    f64::from(level - UNIT_LEVEL).exp2()
}

fn finest_level_with_texel_over(size: f64) -> i32 {
    (size.log2().ceil().max(-30.0) as i32 + UNIT_LEVEL).min(63)
}

/// Where an eye lies on one level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EyeOnLevel {
    pub page: IVec2,
    pub offset_texels: Vec2,
    pub depth_block: i32,
    /// The eye's own depth, as a page of that block would store it.
    pub stored_depth: i32,
}

#[derive(Clone, Copy, Debug)]
pub struct Clipmap {
    light_from_world: DMat3,
    page_texels: f64,
    casters_in_light: Bounds,
    /// The coarsest level, on which at most 2×2 pages cover every caster.
    pub top: i32,
    /// The finest level on which page numbers and depth blocks fit their keys.
    pub finest: i32,
}

impl Clipmap {
    pub fn new(
        light_from_world: DMat3,
        page_texels: u32,
        casters: Bounds,
        farthest_eye: f64,
    ) -> Self {
        let page_texels = f64::from(page_texels);
        let casters_in_light = casters.rotated(light_from_world);
        let finest = finest_level_with_texel_over(
            casters.farthest().length().max(farthest_eye) / 32f64.exp2(),
        );
        let width = (casters_in_light.half().truncate().max_element() * 2.0).max(0.0);
        let top = finest_level_with_texel_over(width / page_texels).max(finest);
        Self {
            light_from_world,
            page_texels,
            casters_in_light,
            top,
            finest: finest.max(top + 1 - MAX_LEVELS as i32),
        }
    }

    pub fn locate(&self, eye: DVec3, level: i32) -> EyeOnLevel {
        let texels = self.light_from_world * eye / texel_size(level);
        let page = (texels.truncate() / self.page_texels).floor();
        // Blocks nest from level to level. Shifting them by thirds keeps all their borders away
        // from the world's origin, where cameras would cross them all at once.
        let shift = if level % 2 == 0 { 1.0 / 3.0 } else { 2.0 / 3.0 };
        let block_texels = f64::from(1u32 << DEPTH_BLOCK_BITS);
        let block = (texels.z / block_texels + shift).floor();
        let steps = (texels.z - block * block_texels) * f64::from(DEPTH_STEPS_PER_TEXEL);
        EyeOnLevel {
            page: page.as_ivec2(),
            offset_texels: (texels.truncate() - page * self.page_texels).as_vec2(),
            depth_block: block as i32,
            stored_depth: DEPTH_MIDDLE + steps.round() as i32,
        }
    }

    /// The pages of the top level that lie over casters.
    pub fn top_pages(&self) -> impl Iterator<Item = IVec2> + use<> {
        let page_size = self.page_texels * texel_size(self.top);
        let page = |point: DVec2| (point / page_size).floor().as_ivec2();
        let (first, last) = (
            page(self.casters_in_light.min.truncate()),
            page(self.casters_in_light.max.truncate()),
        );
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn point(limit: f64) -> impl Strategy<Value = DVec3> {
        prop::array::uniform3(-limit..limit).prop_map(DVec3::from)
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn levels_nest_and_fit_their_keys(
            direction in point(1.0), centre in point(1.0), half in point(1.0), scale in -12.0..28.0f64,
        ) {
            let (eye, half) = (centre * scale.exp2(), half.abs() * (scale / 2.0).exp2());
            let basis = light_from_world(direction.normalize());
            let clipmap = Clipmap::new(basis, 8, Bounds::around(eye, half), eye.length());
            prop_assert!((1..=4).contains(&clipmap.top_pages().count()));
            for level in clipmap.finest..clipmap.top {
                let (fine, coarse) = (clipmap.locate(eye, level), clipmap.locate(eye, level + 1));
                prop_assert_eq!(fine.page >> 1, coarse.page);
                prop_assert_eq!((fine.depth_block + 1 - level % 2) >> 1, coarse.depth_block);
                // A key has 31 signed bits for each page number, and 13 for the block.
                prop_assert!(fine.page.abs().max_element() < 1 << 30 && fine.depth_block.abs() < 1 << 12);
                prop_assert!((fine.stored_depth - DEPTH_MIDDLE).abs() < 1 << 29);
            }
        }
    }

    #[test]
    fn an_empty_scene_needs_no_pages() {
        let clipmap = Clipmap::new(light_from_world(DVec3::NEG_Y), 128, Bounds::EMPTY, 0.0);
        assert_eq!(clipmap.top_pages().count(), 0);
    }
}
