//! Finding an entity's material, and reading its alpha.

use std::any::TypeId;
use std::sync::Arc;

use bevy::asset::{StrongHandle, UntypedAssetId, uuid::Uuid};
use bevy::ecs::component::ComponentId;
use bevy::mesh::UvChannel;
use bevy::prelude::*;
use bevy::reflect::ReflectRef;
use bevy::render::Extract;

use super::Mirror;
use super::cutouts::{AlphaImage, AlphaSource};

/// What a material's type has to do with `StandardMaterial`.
#[derive(Clone, Copy, PartialEq)]
pub enum Kinship {
    Standard,
    Extension,
    Stranger,
}

pub fn extract(
    mut mirror: ResMut<Mirror>,
    materials: Extract<Res<Assets<StandardMaterial>>>,
    mut events: Extract<MessageReader<AssetEvent<StandardMaterial>>>,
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
        match materials.get(id).filter(|material| material.alpha_mode != AlphaMode::Opaque) {
            // Bevy marks its entities as changed.
            Some(material) => _ = mirror.cutouts.describe(id.untyped(), alpha_of(material)),
            None => mirror.cutouts.remove(id.untyped()),
        }
    }
}

fn alpha_of(material: &StandardMaterial) -> AlphaSource {
    AlphaSource {
        mode: material.alpha_mode,
        factor: material.base_color.alpha(),
        image: material.base_color_texture.as_ref().map(|image| AlphaImage::Asset(image.id())),
        texture_from_uv: material.uv_transform,
        uv_set: (material.base_color_channel == UvChannel::Uv1).into(),
    }
}

/// From the path of a material's type.
fn kinship_of(path: &str) -> Kinship {
    let base = path.trim_start_matches("bevy_pbr::extended_material::ExtendedMaterial<");
    match base.strip_prefix(StandardMaterial::type_path()) {
        Some(rest) if rest.starts_with(',') => Kinship::Extension,
        _ => Kinship::Stranger,
    }
}

/// Every `MeshMaterial3d<M>`. The render world knows only the materials of entities in view, and `M` can
/// be any type, so they are read by reflection.
#[derive(Default)]
pub struct MaterialComponents {
    kinds: Vec<(ComponentId, ReflectComponent, TypeId, Kinship)>,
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
                let material = kind.type_info().generics().first()?;
                let component = world.components().get_valid_id(kind.type_id())?;
                Some((
                    component,
                    reflect.clone(),
                    material.type_id(),
                    kinship_of(material.type_path()),
                ))
            })
            .collect();
    }

    pub fn removals<'a>(&'a self, world: &'a World) -> impl Iterator<Item = Entity> {
        self.kinds.iter().flat_map(|(id, ..)| world.removed_with_id(*id))
    }

    pub fn material_of(&self, entity: EntityRef) -> Option<(UntypedAssetId, Kinship)> {
        if let Some(standard) = entity.get::<MeshMaterial3d<StandardMaterial>>() {
            return Some((standard.id().untyped(), Kinship::Standard));
        }
        let (_, reflect, type_id, kinship) =
            self.kinds.iter().find(|(id, ..)| entity.contains_id(*id))?;
        let component = reflect.reflect(entity)?.reflect_ref().as_tuple_struct().ok()?;
        let ReflectRef::Enum(handle) = component.field(0)?.reflect_ref() else { return None };
        let inner = handle.field_at(0)?;
        let id = match inner.try_downcast_ref::<Arc<StrongHandle>>() {
            Some(strong) => UntypedHandle::Strong(strong.clone()).id(),
            None => {
                UntypedAssetId::Uuid { type_id: *type_id, uuid: *inner.try_downcast_ref::<Uuid>()? }
            }
        };
        Some((id, *kinship))
    }
}
