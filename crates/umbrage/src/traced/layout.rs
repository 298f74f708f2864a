//! The hierarchy and a frame's rays, as shaders read them.
//!
//! A tree has four children to a node and no pointers. Its nodes lie level by level from the root, and the
//! words that name its items lie before the root, counting backwards in fours.

use glam::{IVec3, Vec4};

use crate::gpu::layout::shared_with_wgsl;

shared_with_wgsl! {
    prefix "", "";
    constants {
        /// Vectors in a node: the least x, y and z of its four children, then the greatest.
        NODE_VECTORS: u32 = 6;
        /// A tree is named by its root's address in vectors, under its number of levels from this bit up.
        TREE_DEPTH_SHIFT: u32 = 28;
        /// Threads that share a pixel's lamps, which bounds the work of each.
        LAMP_SLICES: u32 = 8;
    }

    /// What one workgroup builds: three levels of nodes over a run of children.
    struct TreeBlock {
        tree: u32,
        /// The lowest of the three, counted from the root.
        level: u32,
        /// Which run it is.
        number: u32,
        /// In all the runs of that level.
        children: u32,
        /// Of a mesh, in `geometry`.
        indices: u32,
        positions: u32,
    }

    struct RayPlan {
        /// For each view, the step of its depth format if that is not a float.
        depth_steps: [Vec4; 2],
        /// The boxes around casters are relative to this cell.
        origin: IVec3,
        /// The tree over the casters, or `NONE`.
        top: u32,
        /// Rays to each light at which a mask is done.
        wanted: u32,
        /// 0 aims at each light's centre, and 1 at all of it.
        spread: f32,
        _pad_0: u32,
        _pad_1: u32,
    }
}
