//! Finding the pipelines that would lose their shadows under Umbrage.

use bevy::prelude::*;
use bevy::render::render_resource::{PipelineCache, PipelineDescriptor};

use super::layout;
use crate::scene::{Mirror, Subject};
use crate::shaders::ShaderHabits;

/// `deferred.rs` runs a copy in its place.
const STOCK_DEFERRED_LIGHTING: &str = "deferred_lighting_pipeline";

pub fn find(
    mut mirror: ResMut<Mirror>,
    cache: Res<PipelineCache>,
    habits: Res<ShaderHabits>,
    mut checked: Local<usize>,
) {
    if habits.is_changed() || mirror.is_added() {
        *checked = 0;
    }
    for (number, pipeline) in cache.pipelines().enumerate().skip(*checked) {
        *checked = number + 1;
        let PipelineDescriptor::RenderPipelineDescriptor(pipeline) = &pipeline.descriptor else {
            continue;
        };
        let Some(fragment) = &pipeline.fragment else { continue };
        let (habits, label) = (habits.of(fragment.shader.id()), pipeline.label.as_deref());
        let subject = Subject::Pipeline(number);
        mirror.refusals.forget(subject);
        let why = if !layout::is_main_pass(pipeline) {
            continue;
        } else if habits.reads_maps {
            "reads Bevy's shadow maps or flags itself"
        } else if habits.calls_shadows
            && !layout::is_hooked(pipeline)
            && label != Some(STOCK_DEFERRED_LIGHTING)
        {
            "is not a `Material`'s, or has five bind groups"
        } else {
            continue;
        };
        mirror.refusals.doubt(subject, format!("`{}` {why}", label.unwrap_or("it")));
    }
}
