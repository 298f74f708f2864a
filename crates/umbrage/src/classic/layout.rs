//! What the passes that draw maps read.

use std::mem::offset_of;

use glam::{Mat4, UVec2};

use crate::gpu::layout::{shared_with_wgsl, words_of};

shared_with_wgsl! {
    prefix "Umbrage", "UMBRAGE_";
    constants {
        /// For kernels that count into buckets, and so see them as atomic words.
        BUCKET_WORDS: u32 = words_of::<Bucket>() as u32;
        BUCKET_INDICES: u32 = offset_of!(Bucket, indices) as u32 / 4;
        BUCKET_INSTANCES: u32 = offset_of!(Bucket, instances) as u32 / 4;
        BUCKET_START: u32 = offset_of!(Bucket, start) as u32 / 4;
        BUCKET_CURSOR: u32 = offset_of!(Bucket, cursor) as u32 / 4;
    }

    /// It starts with the arguments of an indexed, indirect draw.
    struct Bucket {
        indices: u32,
        instances: u32,
        first_index: u32,
        _base_vertex: u32,
        _first_instance: u32,
        /// Where its clusters are listed in `indices`, if they are drawn as instances, and otherwise 0.
        start: u32,
        /// Where its next word goes in `indices`.
        cursor: u32,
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
