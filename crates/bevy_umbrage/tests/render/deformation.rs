use bevy::mesh::VertexAttributeValues;
use bevy::mesh::morph::{MeshMorphWeights, MorphAttributes, MorphWeights};
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;

use crate::stage::*;

#[test]
fn a_skin_follows_its_joints_and_not_its_entity() {
    let mut stage = Stage::new();
    let mesh = square(1.0)
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_JOINT_INDEX,
            VertexAttributeValues::Uint16x4(vec![[1, 0, 0, 0]; 4]),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[1.0, 0.0, 0.0, 0.0]; 4]);
    let bind_poses = vec![Mat4::IDENTITY, Mat4::from_translation(Vec3::NEG_Y)];
    let inverse_bindposes = stage.world().add_asset(SkinnedMeshInverseBindposes::from(bind_poses));
    let joints = [(); 2].map(|()| stage.world().spawn(Transform::default()).id());
    let slab = stage.slab;
    stage.world().despawn(slab);
    let slab = stage.spawn(mesh, SLAB);
    stage.entity(slab).insert(SkinnedMesh { inverse_bindposes, joints: joints.into() });
    stage.expect_settled(false, "with the joint at the origin");
    for (offset, is_shaded) in [(0.0, true), (-2.0, false), (0.0, true)] {
        let position = SLAB + Vec3::Y + Vec3::Z * offset;
        stage.entity(joints[1]).insert(Transform::from_translation(position));
        stage.expect(is_shaded, "after the joint has moved");
    }
}

#[test]
fn morph_targets_follow_their_weights() {
    let mut stage = Stage::new();
    let target = |position| [MorphAttributes { position, ..default() }; 4];
    let targets = [target(Vec3::NEG_Z * 2.0), target(Vec3::Z * 2.0)].concat();
    let slab = stage.slab;
    stage.world().despawn(slab);
    let slab = stage.spawn(square(1.0).with_morph_targets(targets), SLAB);
    stage.entity(slab).insert(MeshMorphWeights::Value { weights: vec![1.0, 0.0] });
    stage.expect_settled(false, "morphed away");
    let owner = stage.world().spawn(MorphWeights::new(vec![1.0, 1.0], None).unwrap()).id();
    stage.entity(slab).insert(MeshMorphWeights::Reference(owner));
    stage.expect(true, "morphed there and back");
    stage.entity(owner).get_mut::<MorphWeights>().unwrap().weights_mut()[1] = 0.0;
    stage.expect(false, "morphed away by shared weights");
}
