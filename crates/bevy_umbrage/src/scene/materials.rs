//! Finding an entity's material, and reading its alpha.

use std::any::TypeId;
use std::marker::PhantomData;
use std::sync::Arc;

use bevy::asset::{StrongHandle, UntypedAssetId, uuid::Uuid};
use bevy::ecs::component::ComponentId;
use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::prelude::*;
use bevy::reflect::ReflectRef;
use bevy::render::{Extract, RenderApp};

use super::Mirror;

/// Lets `ExtendedMaterial<StandardMaterial, E>` cast through its base's alpha.
///
/// Opaque extensions do not need it. Without it a blended one casts as if it were solid, and a masked one
/// hands the shadows back to Bevy.
pub struct ExtensionAlphaPlugin<E>(PhantomData<fn() -> E>);

impl<E> Default for ExtensionAlphaPlugin<E> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<E: MaterialExtension> Plugin for ExtensionAlphaPlugin<E> {
    fn build(&self, app: &mut App) {
        if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
            let system = extract::<ExtendedMaterial<StandardMaterial, E>>;
            render_app.add_systems(ExtractSchedule, system.run_if(resource_exists::<Mirror>));
        }
    }
}

pub trait HasBase: Material {
    fn base(&self) -> &StandardMaterial;
}

impl HasBase for StandardMaterial {
    fn base(&self) -> &StandardMaterial {
        self
    }
}

impl<E: MaterialExtension> HasBase for ExtendedMaterial<StandardMaterial, E> {
    fn base(&self) -> &StandardMaterial {
        &self.base
    }
}

pub fn extract<M: HasBase>(
    mut mirror: ResMut<Mirror>,
    materials: Extract<Res<Assets<M>>>,
    mut events: Extract<MessageReader<AssetEvent<M>>>,
) {
    let mut changed = vec![];
    if mirror.is_fresh {
        changed.extend(materials.ids());
    }
    for event in events.read() {
        match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => changed.push(id),
            AssetEvent::Unused { id } => mirror.cutouts.remove(id.untyped()),
            _ => {}
        }
    }
    for id in changed {
        if let Some(material) = materials.get(id) {
            mirror.cutouts.describe(id.untyped(), material.alpha_mode(), material.base());
        }
    }
}

/// Every `MeshMaterial3d<M>`. The render world knows only the materials of entities in view, and `M` can
/// be any type, so they are read by reflection.
#[derive(Default)]
pub struct MaterialComponents {
    kinds: Vec<(ComponentId, ReflectComponent, TypeId)>,
    components_searched: usize,
}

impl MaterialComponents {
    pub fn refresh(&mut self, world: &World) {
        let count = world.components().num_registered();
        if std::mem::replace(&mut self.components_searched, count) == count {
            return;
        }
        let registry = world.resource::<AppTypeRegistry>().read();
        self.kinds = (registry.iter_with_data::<ReflectComponent>())
            .filter(|(kind, _)| kind.type_info().ty().ident() == Some("MeshMaterial3d"))
            .filter_map(|(kind, reflect)| {
                let material = kind.type_info().generics().first()?.type_id();
                Some((world.components().get_valid_id(kind.type_id())?, reflect.clone(), material))
            })
            .collect();
    }

    pub fn removals<'a>(&'a self, world: &'a World) -> impl Iterator<Item = Entity> {
        self.kinds.iter().flat_map(|(id, ..)| world.removed_with_id(*id))
    }

    pub fn material_of(&self, entity: EntityRef) -> Option<UntypedAssetId> {
        if let Some(standard) = entity.get::<MeshMaterial3d<StandardMaterial>>() {
            return Some(standard.id().untyped());
        }
        let (_, reflect, type_id) = self.kinds.iter().find(|(id, ..)| entity.contains_id(*id))?;
        let component = reflect.reflect(entity)?.reflect_ref().as_tuple_struct().ok()?;
        let ReflectRef::Enum(handle) = component.field(0)?.reflect_ref() else { return None };
        let inner = handle.field_at(0)?;
        match inner.try_downcast_ref::<Arc<StrongHandle>>() {
            Some(strong) => Some(UntypedHandle::Strong(strong.clone()).id()),
            None => Some(UntypedAssetId::Uuid {
                type_id: *type_id,
                uuid: *inner.try_downcast_ref::<Uuid>()?,
            }),
        }
    }
}
