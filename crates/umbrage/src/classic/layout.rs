//! What the passes that draw maps read.

use glam::{Mat4, UVec2};

use crate::gpu::layout::shared_with_wgsl;

shared_with_wgsl! {
    prefix "Umbrage", "UMBRAGE_";
    constants {
        /// Each map has two buckets of clusters: the opaque ones, then those with a cutout. A bucket starts
        /// with the four arguments of an indirect draw.
        BUCKET_WORDS: u32 = 6;
        BUCKET_INSTANCES: u32 = 1;
        /// Where its clusters start in the sorted list, and where the next one goes.
        BUCKET_START: u32 = 4;
        BUCKET_CURSOR: u32 = 5;
    }

    /// One map. Hosts' batches read it too.
    struct MapPass {
        /// From positions relative to the first view's origin.
        clip_from_position: Mat4,
        draw: u32,
        /// Turns a page's depth into the map's.
        depth_scale: f32,
        /// From the layer's texels to the light's own grid, modulo 2³².
        grid_shift: UVec2,
    }
}
