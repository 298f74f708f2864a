//! Extracting the mesh entities that changed.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::{RenderLayers, VisibilityRange};
use bevy::ecs::entity::EntityHashSet;
use bevy::light::{NotShadowCaster, NotShadowReceiver};
use bevy::mesh::morph::MeshMorphWeights;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use bevy::render::{Extract, MainWorld};

use super::Mirror;
use super::casters::Source;
use super::layers::LayerBits;
use super::materials::MaterialComponents;

/// Bevy marks `Mesh3d` as changed when its asset or its material changes, too.
type HasChanged = Or<(
    Changed<Mesh3d>,
    Changed<GlobalTransform>,
    Changed<InheritedVisibility>,
    Changed<RenderLayers>,
    Changed<Aabb>,
    Added<NotShadowCaster>,
    Added<NotShadowReceiver>,
)>;

#[derive(Default)]
pub struct Tracking {
    dirty: EntityHashSet,
    out_of_range: EntityHashSet,
    materials: MaterialComponents,
}

pub fn extract(
    mirror: ResMut<Mirror>,
    world: Res<MainWorld>,
    all: Extract<Query<Entity, With<Mesh3d>>>,
    changed: Extract<Query<Entity, (With<Mesh3d>, HasChanged)>>,
    ranged: Extract<Query<(Entity, &VisibilityRange, &GlobalTransform, Option<&Aabb>)>>,
    cameras: Extract<Query<(&Camera, &GlobalTransform), With<Camera3d>>>,
    mut tracking: Local<Tracking>,
) {
    let Mirror { casters, layers, is_fresh, .. } = mirror.into_inner();
    let Tracking { dirty, out_of_range, materials } = &mut *tracking;
    materials.refresh(&world);
    match is_fresh {
        true => dirty.extend(all.iter()),
        false => dirty.extend(changed.iter()),
    }
    let lost_a_component = (world.removed::<Mesh3d>())
        .chain(world.removed::<RenderLayers>())
        .chain(world.removed::<NotShadowCaster>())
        .chain(world.removed::<NotShadowReceiver>())
        .chain(world.removed::<SkinnedMesh>())
        .chain(world.removed::<MeshMorphWeights>())
        .chain(materials.removals(&world));
    dirty.extend(lost_a_component);

    dirty.extend(world.removed::<VisibilityRange>().filter(|entity| out_of_range.remove(entity)));
    for (entity, range, transform, aabb) in &ranged {
        let centre = aabb.filter(|_| range.use_aabb).map_or(Vec3::ZERO, |aabb| aabb.center.into());
        let centre = transform.transform_point(centre);
        let is_in_range = cameras.iter().any(|(camera, eye)| {
            camera.is_active && range.is_visible_at_all(eye.translation().distance(centre))
        });
        let crossed =
            if is_in_range { out_of_range.remove(&entity) } else { out_of_range.insert(entity) };
        dirty.extend(crossed.then_some(entity));
    }

    for entity in dirty.drain() {
        let source = (world.get_entity(entity).ok())
            .filter(|_| !out_of_range.contains(&entity))
            .and_then(|entity| describe(entity, materials, layers));
        casters.set_source(entity, source);
    }
}

/// `None` unless Bevy would draw the entity.
fn describe(
    entity: EntityRef,
    materials: &MaterialComponents,
    layers: &mut LayerBits,
) -> Option<Source> {
    entity.get::<InheritedVisibility>().filter(|visibility| visibility.get())?;
    let (material, kinship) = materials.material_of(entity)?;
    Some(Source {
        mesh: entity.get::<Mesh3d>()?.id(),
        material,
        kinship,
        world_from_local: entity.get::<GlobalTransform>()?.affine(),
        bounds: entity.get::<Aabb>().copied(),
        layers: layers.of(entity.get()),
        casts: !entity.contains::<NotShadowCaster>(),
        receives: !entity.contains::<NotShadowReceiver>(),
        has_skin: entity.contains::<SkinnedMesh>(),
        has_morph_weights: entity.contains::<MeshMorphWeights>(),
    })
}
