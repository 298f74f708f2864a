//! Giving every material's main-pass pipelines and draws the fifth bind group.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock};

use bevy::core_pipeline::core_3d::{AlphaMask3d, Opaque3d, Transparent3d};
use bevy::ecs::query::ROQueryItem;
use bevy::ecs::system::lifetimeless::Read;
use bevy::material::key::{ErasedMaterialPipelineKey, ErasedMeshPipelineKey};
use bevy::material::specialize::UserSpecializeFn;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{DrawMaterial, MeshPipelineKey, PreparedMaterial, Transmissive3d};
use bevy::prelude::*;
use bevy::render::erased_render_asset::ErasedRenderAssets;
use bevy::render::render_phase::{
    CachedRenderPipelinePhaseItem, DrawFunctions, PhaseItem, RenderCommand, RenderCommandResult,
    RenderCommandState, TrackedRenderPass,
};
use bevy::render::render_resource::{RenderPipelineDescriptor, SpecializedMeshPipelineError};

use super::layout::{self, Reading, SLOTS};
use super::views::ViewShadows;
use crate::prepass::AppPrepass;
use crate::scene::Mirror;
use crate::shaders::ShaderHabits;

/// A bit that Bevy's keys do not use. It gives a material that the prepass lacks pipelines of its own.
const OFF_DEPTH: MeshPipelineKey = MeshPipelineKey::from_bits_retain(1 << 52);
const _: () = assert!(!MeshPipelineKey::all().intersects(OFF_DEPTH));

#[derive(Clone, Copy)]
struct MaterialType {
    specialize: Option<UserSpecializeFn>,
    has_prepass: bool,
}

/// What `specialize` replaced. A static, because a bare function has nowhere else to look.
static TYPES: RwLock<BTreeMap<TypeId, MaterialType>> = RwLock::new(BTreeMap::new());

/// Runs between the preparation of materials and their first use, when nothing shares their properties.
pub fn hook_materials(
    mut materials: ResMut<ErasedRenderAssets<PreparedMaterial>>,
    mut mirror: ResMut<Mirror>,
    app_prepass: Res<AppPrepass>,
    habits: Res<ShaderHabits>,
) {
    if !(materials.is_changed() || app_prepass.is_changed() || habits.is_changed()) {
        return;
    }
    let mut types = TYPES.write().unwrap_or_else(PoisonError::into_inner);
    let hook: UserSpecializeFn = specialize;
    for (id, material) in materials.bypass_change_detection().iter_mut() {
        let Some(properties) = Arc::get_mut(&mut material.properties) else { continue };
        // The first material of a type cannot have been hooked before.
        let stock = types.entry(id.type_id()).or_insert(MaterialType {
            specialize: properties.user_specialize,
            has_prepass: properties.prepass_enabled,
        });
        let replaced = properties.user_specialize.replace(hook);
        if replaced.is_none_or(|replaced| !std::ptr::fn_addr_eq(replaced, hook)) {
            mirror.probes.outdate(id);
        }
        properties.prepass_enabled =
            stock.has_prepass && !app_prepass.would_misdraw(properties, &habits);
        let mut key: MeshPipelineKey = properties.mesh_pipeline_key_bits.downcast();
        key.set(OFF_DEPTH, !properties.prepass_enabled);
        properties.mesh_pipeline_key_bits = ErasedMeshPipelineKey::new(key);
    }
}

fn specialize(
    material_pipeline: &dyn Any,
    pipeline: &mut RenderPipelineDescriptor,
    mesh: &MeshVertexBufferLayoutRef,
    key: ErasedMaterialPipelineKey,
) -> Result<(), SpecializedMeshPipelineError> {
    let material = TYPES.read().unwrap_or_else(PoisonError::into_inner)[&key.type_id];
    let mesh_key: MeshPipelineKey = key.mesh_key.downcast();
    if let Some(specialize) = material.specialize {
        specialize(material_pipeline, pipeline, mesh, key)?;
    }
    // Prepass and shadow pipelines come through here too.
    if !layout::is_main_pass(pipeline) {
        return Ok(());
    }
    let blend = mesh_key & MeshPipelineKey::BLEND_RESERVED_BITS;
    let is_in_prepass = !mesh_key.contains(OFF_DEPTH)
        && mesh_key.contains(MeshPipelineKey::DEPTH_PREPASS)
        && !mesh_key.contains(MeshPipelineKey::READS_VIEW_TRANSMISSION_TEXTURE)
        && [MeshPipelineKey::BLEND_OPAQUE, MeshPipelineKey::BLEND_ALPHA_TO_COVERAGE]
            .contains(&blend);
    // The mask does not know the far side of a surface.
    let is_lit_from_behind = pipeline.fragment.as_ref().is_some_and(|fragment| {
        fragment.shader_defs.contains(&"STANDARD_MATERIAL_DIFFUSE_TRANSMISSION".into())
    });
    let reads_mask = is_in_prepass && !is_lit_from_behind;
    layout::hook(pipeline, if reads_mask { Reading::Mask } else { Reading::Lookup });
    Ok(())
}

struct SetShadows;

impl<P: PhaseItem> RenderCommand<P> for SetShadows {
    type Param = ();
    type ViewQuery = Option<Read<ViewShadows>>;
    type ItemQuery = ();

    fn render<'w>(
        _: &P,
        view: ROQueryItem<'w, '_, Self::ViewQuery>,
        _: Option<()>,
        (): (),
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        if let Some(view) = view {
            pass.set_bind_group(SLOTS.group as usize, &view.bind_group, &[]);
        }
        RenderCommandResult::Success
    }
}

/// Registers a draw function under the name by which materials look for theirs.
pub fn wrap_draw_functions(world: &mut World) {
    fn wrap<P: CachedRenderPipelinePhaseItem>(world: &mut World) {
        let draw = RenderCommandState::<P, (SetShadows, DrawMaterial)>::new(world);
        world.resource::<DrawFunctions<P>>().write().add_with::<DrawMaterial, _>(draw);
    }
    wrap::<Opaque3d>(world);
    wrap::<AlphaMask3d>(world);
    wrap::<Transmissive3d>(world);
    wrap::<Transparent3d>(world);
}
