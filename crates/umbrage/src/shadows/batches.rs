//! Casters that the host draws itself, under the classic technique.

use super::Shadows;
use crate::classic::layout;
use crate::classic::pass::BATCH_WGSL;
use crate::{Batch, BatchId, Error, MapKind, Technique};

impl Shadows {
    /// Announces geometry that the callback of [`encode_with`](Self::encode_with) draws.
    pub fn add_batch(&mut self, batch: Batch) -> Result<BatchId, Error> {
        self.config.technique.require(Technique::Classic, "a host-drawn batch", true)?;
        self.scene.add_batch(batch)
    }

    /// Says that a batch has changed, so the maps under its old and new bounds are drawn again. Call it
    /// in every frame in which anything in the batch moves, even if `batch` is the same.
    pub fn update_batch(&mut self, id: BatchId, batch: Batch) -> Result<(), Error> {
        self.scene.update_batch(id, batch)
    }

    /// Removes a batch.
    pub fn remove_batch(&mut self, id: BatchId) -> Result<(), Error> {
        self.scene.remove_batch(id)
    }

    /// Declares bind group 0 of a batch's shader, and
    ///
    /// ```wgsl
    /// fn umbrage_clip_position(position: vec3f) -> vec4f
    /// ```
    ///
    /// which takes a position relative to the first view's [`origin`](crate::View::origin).
    pub fn batch_wgsl(&self) -> String {
        layout::declarations() + BATCH_WGSL
    }

    /// The layout of bind group 0 of a batch's pipeline. The host's own groups follow it.
    pub fn batch_group_layout(&self) -> &wgpu::BindGroupLayout {
        &self.maps.pipelines.pass_layout
    }

    /// A depth-only pipeline for one kind of map, in which both sides cast. The host may add a fragment
    /// stage or face culling. While the raster biases are equal, one pipeline serves every kind.
    pub fn batch_pipeline<'a>(
        &self,
        kind: MapKind,
        layout: &'a wgpu::PipelineLayout,
        vertex: wgpu::VertexState<'a>,
    ) -> wgpu::RenderPipelineDescriptor<'a> {
        self.maps.pipelines.descriptor(kind, layout, vertex)
    }
}
