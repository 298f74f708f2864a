//! What a host is told when it is to draw a batch.

use crate::plan::maps::cache::MapPart;
use crate::scene::handle::{BatchId, LightId};
use crate::view::View;

/// One batch, to be drawn into one map. The viewport, the scissor and bind group 0 are set.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BatchPass<'a> {
    /// What to draw.
    pub batch: BatchId,
    /// Whose map it is.
    pub light: LightId,
    /// Which of the light's maps.
    pub part: MapPart,
    /// Whether it is a coarse cascade or the far shadow, for which a coarse level of detail will do.
    pub is_coarse: bool,
    /// The map's side.
    pub side_texels: u32,
    /// By columns, with reversed depth. Counter-clockwise triangles face the light.
    pub clip_from_world: [[f64; 4]; 4],
    /// The map's four sides and its base. A point `p` is inside where `dot(plane, (p, 1))`, which is a
    /// world distance, is not negative.
    pub planes: [[f64; 4]; 5],
    /// The view that a sun's map was fitted to, and otherwise the first.
    pub view: &'a View<'a>,
}

/// Records a batch's draws.
pub type DrawBatch<'a> = &'a mut dyn FnMut(&mut wgpu::RenderPass<'_>, &BatchPass<'_>);

pub const BATCH_WGSL: &str = "
@group(0) @binding(0) var<uniform> umbrage_map_pass: UmbrageMapPass;

// `position` is relative to the origin of the first view.
fn umbrage_clip_position(position: vec3f) -> vec4f {
    return umbrage_map_pass.clip_from_position * vec4f(position, 1.0);
}
";
