//! Extracting the skins and morph weights that changed.

use bevy::mesh::morph::{MeshMorphWeights, MorphWeights};
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use bevy::render::Extract;

use super::Mirror;

#[derive(Default, PartialEq)]
pub struct Pose {
    /// From the mesh's space to the world's: Bevy ignores a skinned entity's own transform.
    /// Empty until the bind poses have loaded.
    pub joints: Vec<[[f32; 4]; 4]>,
    pub morph_weights: Vec<f32>,
}

pub fn extract(
    mut mirror: ResMut<Mirror>,
    posed: Extract<Query<(Entity, AnyOf<(Ref<SkinnedMesh>, Ref<MeshMorphWeights>)>)>>,
    joints: Extract<Query<Ref<GlobalTransform>>>,
    shared_weights: Extract<Query<Ref<MorphWeights>>>,
    bind_poses: Extract<Res<Assets<SkinnedMeshInverseBindposes>>>,
    mut bind_pose_events: Extract<MessageReader<AssetEvent<SkinnedMeshInverseBindposes>>>,
) {
    let has_new_bind_poses = bind_pose_events.read().count() > 0;
    for (entity, (skin, morph)) in &posed {
        let shared = match morph.as_deref() {
            Some(MeshMorphWeights::Reference(owner)) => shared_weights.get(*owner).ok(),
            _ => None,
        };
        let has_changed = has_new_bind_poses
            || mirror.casters.lacks_pose(entity)
            || morph.as_ref().is_some_and(Ref::is_changed)
            || shared.as_ref().is_some_and(Ref::is_changed)
            || skin.as_ref().is_some_and(|skin| {
                skin.is_changed() || joints.iter_many(&skin.joints).any(|joint| joint.is_changed())
            });
        if !has_changed {
            continue;
        }
        let skinning = skin.and_then(|skin| {
            (skin.joints.iter().zip(bind_poses.get(&skin.inverse_bindposes)?.iter()))
                .map(|(joint, joint_from_mesh)| {
                    let world_from_joint = joints.get(*joint).ok()?.to_matrix();
                    Some((world_from_joint * *joint_from_mesh).to_cols_array_2d())
                })
                .collect()
        });
        let morph_weights = match morph.as_deref() {
            Some(MeshMorphWeights::Value { weights }) => weights.clone(),
            _ => shared.map_or(vec![], |shared| shared.weights().to_vec()),
        };
        let pose = Pose { joints: skinning.unwrap_or_default(), morph_weights };
        mirror.casters.set_pose(entity, pose);
    }
}
