//! Turns the nodes that hold a mesh into instances, skinned, morphed or repeated as they say.

use std::{collections::HashMap, sync::Arc};

use glam::{DAffine3, DMat4, DVec3};

use super::{
    document::Document,
    extras::{Extras, MeshFlags},
    hierarchy::Hierarchy,
    material::Materials,
    primitive, schema,
};
use crate::{
    Error, Instance, Pose, Scene,
    animation::{Attachment, Joint, Rig, unit_rotation},
    scene::append,
};

/// A primitive that has triangles, as it is in the scene.
#[derive(Clone, Copy)]
struct Part {
    mesh: usize,
    material: usize,
    /// One more than its highest joint index, or zero if it cannot be skinned.
    joints_needed: usize,
}

/// All that decides a primitive's mesh. Exporters repeat it to give one shape several materials.
#[derive(PartialEq, Eq, Hash)]
struct ShapeKey<'a> {
    attributes: &'a schema::Attributes,
    targets: &'a [schema::Attributes],
    indices: Option<usize>,
    mode: Option<u32>,
    draco_view: Option<usize>,
    uv_set: u32,
    uv_transform_bits: [u32; 6],
}

pub(super) struct Instancer<'a> {
    document: &'a Document<'a>,
    hierarchy: &'a Hierarchy,
    pub materials: Materials,
    shapes: HashMap<ShapeKey<'a>, Part>,
    meshes: HashMap<usize, (Arc<[Part]>, MeshFlags)>,
    skins: HashMap<usize, Arc<[Joint]>>,
    stored_triangles: u64,
    placed_triangles: u64,
    pub primitives_without_triangles: usize,
}

impl<'a> Instancer<'a> {
    pub fn new(document: &'a Document<'a>, hierarchy: &'a Hierarchy) -> Self {
        Self {
            document,
            hierarchy,
            materials: Materials::default(),
            shapes: HashMap::new(),
            meshes: HashMap::new(),
            skins: HashMap::new(),
            stored_triangles: 0,
            placed_triangles: 0,
            primitives_without_triangles: 0,
        }
    }

    /// Adds the instances of the file's node of that index, for the rig to place.
    pub fn add(&mut self, index: usize, scene: &mut Scene, rig: &mut Rig) -> Result<(), Error> {
        let document = self.document;
        let (stored, node) = (&document.root.nodes[index], self.hierarchy.rig_nodes[index]);
        let Some(mesh) = stored.mesh else { return Ok(()) };
        let place = format!("nodes[{index}]");
        let (parts, mesh_flags) = self.mesh(mesh, &place, scene)?;
        let flags = (Extras::of_node(document, index).mesh_flags())
            .or(mesh_flags)
            .or(self.hierarchy.inherited[index].flags);
        let skin = stored.skin.map(|skin| self.skin(skin, &place)).transpose()?;
        let copies = copies(document, stored, &place)?;
        self.admit(&parts, copies.len(), scene, &place)?;
        if stored.weights.is_none() {
            let weights = &document.root.meshes[mesh].weights;
            document.reserve::<f32>(weights.len(), &place)?;
            rig.nodes[node].morph_weights.clone_from(weights);
        }

        for &Part { mesh, material, joints_needed } in parts.iter() {
            let joints = skin.clone().filter(|_| joints_needed > 0);
            let joint_count = joints.as_ref().map_or(0, |joints| joints.len());
            if joints.is_some() && joints_needed > joint_count {
                let problem =
                    format!("its mesh uses {joints_needed} joints, but its skin has {joint_count}");
                return Err(document.invalid(place, problem));
            }
            let target_count = scene.meshes[mesh].morph_targets.len();
            document.reserve::<f32>(16 * joint_count + target_count, &place)?;
            let is_posed = joint_count + target_count > 0;
            if is_posed {
                // Whoever draws it keeps posed vertices for each copy, and visits every target.
                let vertices = scene.meshes[mesh].positions.len().saturating_mul(copies.len());
                let vertex_bytes = size_of::<[[f32; 3]; 2]>() + target_count;
                document.reserve::<u8>(vertices.saturating_mul(vertex_bytes), &place)?;
            }
            let pose = is_posed.then(|| {
                let pose = Pose { morph_weights: vec![0.0; target_count], ..Pose::default() };
                append(&mut scene.poses, pose)
            });
            // Joints alone place a skinned mesh, so its copies would all coincide.
            for &node_from_local in
                copies.iter().take(if joints.is_some() { 1 } else { usize::MAX })
            {
                let instance = scene.add_instance(Instance {
                    pose,
                    casts: flags.casts(),
                    appearance: flags.appearance(),
                    ..Instance::new(mesh, material, DAffine3::IDENTITY)
                });
                rig.attachments.push(match joints.clone() {
                    Some(joints) => Attachment::Skin { instance, joints },
                    None => Attachment::Instance { instance, node, node_from_local },
                });
                if target_count > 0 {
                    rig.attachments.push(Attachment::Morph { instance, node });
                }
            }
        }
        Ok(())
    }

    /// Counts `copies` of each part against the limits.
    fn admit(
        &mut self,
        parts: &[Part],
        copies: usize,
        scene: &Scene,
        place: &str,
    ) -> Result<(), Error> {
        let (document, limits) = (self.document, self.document.limits);
        let added = parts.len().saturating_mul(copies);
        let instances = added.saturating_add(scene.instances.len()) as u64;
        document.check(instances, limits.instances, "instances", place)?;
        let each: u64 = parts.iter().map(|it| scene.meshes[it.mesh].triangle_count() as u64).sum();
        let placed = self.placed_triangles.saturating_add(each.saturating_mul(copies as u64));
        self.placed_triangles = placed;
        document.check(placed, limits.placed_triangles, "triangles in instances", place)?;
        document.reserve::<(Instance, Attachment)>(added, place)
    }

    fn mesh(
        &mut self,
        mesh: usize,
        place: &str,
        scene: &mut Scene,
    ) -> Result<(Arc<[Part]>, MeshFlags), Error> {
        if let Some(known) = self.meshes.get(&mesh) {
            return Ok(known.clone());
        }
        let document = self.document;
        let stored = document.get(&document.root.meshes, mesh, format_args!("{place}.mesh"))?;
        let mut parts = Vec::new();
        for (index, primitive) in stored.primitives.iter().enumerate() {
            match self.part(primitive, &format!("meshes[{mesh}].primitives[{index}]"), scene)? {
                Some(part) => parts.push(part),
                None => self.primitives_without_triangles += 1,
            }
        }
        let flags =
            Extras { document, value: &stored.extras, place: ("meshes", mesh) }.mesh_flags();
        Ok(self.meshes.entry(mesh).or_insert((parts.into(), flags)).clone())
    }

    fn part(
        &mut self,
        primitive: &'a schema::Primitive,
        place: &str,
        scene: &mut Scene,
    ) -> Result<Option<Part>, Error> {
        let document = self.document;
        let (material, uv_source) = self.materials.resolve(document, primitive.material, place)?;
        let key = ShapeKey {
            attributes: &primitive.attributes,
            targets: &primitive.targets,
            indices: primitive.indices,
            mode: primitive.mode,
            draco_view: primitive.extensions.draco.as_ref().map(|draco| draco.buffer_view),
            uv_set: uv_source.set,
            uv_transform_bits: uv_source.texture_from_stored.to_cols_array().map(f32::to_bits),
        };
        if let Some(&known) = self.shapes.get(&key) {
            return Ok(Some(Part { material, ..known }));
        }
        let mesh =
            primitive::read(document, primitive, uv_source, &mut self.stored_triangles, place)?;
        Ok(mesh.map(|mesh| {
            let last_joint = mesh.influences.iter().flat_map(|influences| influences.joints).max();
            let joints_needed = last_joint.map_or(0, |joint| usize::from(joint) + 1);
            let part = Part { mesh: scene.add_mesh(mesh), material, joints_needed };
            *self.shapes.entry(key).or_insert(part)
        }))
    }

    fn skin(&mut self, index: usize, place: &str) -> Result<Arc<[Joint]>, Error> {
        if let Some(joints) = self.skins.get(&index) {
            return Ok(joints.clone());
        }
        let document = self.document;
        let skin = document.get(&document.root.skins, index, format_args!("{place}.skin"))?;
        let place = format!("skins[{index}].inverseBindMatrices");
        let matrices = (skin.inverse_bind_matrices)
            .map(|accessor| document.numbers(accessor, 16, &place))
            .transpose()?;
        let mut joints = Vec::new();
        for (joint, &node) in skin.joints.iter().enumerate() {
            let matrix = match &matrices {
                Some(numbers) => {
                    DMat4::from_cols_array(document.get(numbers.as_chunks().0, joint, &place)?)
                }
                None => DMat4::IDENTITY,
            };
            joints.push(Joint {
                node: *document.get(
                    &self.hierarchy.rig_nodes,
                    node,
                    format_args!("skins[{index}].joints"),
                )?,
                joint_from_bind: DAffine3::from_mat4(matrix),
            });
        }
        Ok(self.skins.entry(index).or_insert(joints.into()).clone())
    }
}

/// `node_from_local` for each copy of a node's mesh: one, unless `EXT_mesh_gpu_instancing` says.
fn copies(document: &Document, node: &schema::Node, place: &str) -> Result<Vec<DAffine3>, Error> {
    let Some(instancing) = &node.extensions.instancing else { return Ok(vec![DAffine3::IDENTITY]) };
    let place = format!("{place}.extensions.EXT_mesh_gpu_instancing");
    let read = |name: &str, width| match instancing.attributes.get(name) {
        Some(&accessor) => {
            let place = format!("{place}.{name}");
            let count = document.count(accessor, &place)? as u64;
            document.check(count, document.limits.instances, "instances", &place)?;
            document.numbers(accessor, width, place)
        }
        None => Ok(Vec::new()),
    };
    let (translations, rotations, scales) =
        (read("TRANSLATION", 3)?, read("ROTATION", 4)?, read("SCALE", 3)?);
    let (translations, rotations, scales) =
        (translations.as_chunks().0, rotations.as_chunks::<4>().0, scales.as_chunks().0);
    let counts = [translations.len(), rotations.len(), scales.len()];
    let count = counts.into_iter().fold(1, usize::max);
    if counts.iter().any(|&other| other != 0 && other != count) {
        return Err(document.invalid(place, "its attributes differ in length"));
    }
    document.reserve::<DAffine3>(count, place)?;
    let copy = |index: usize| {
        DAffine3::from_scale_rotation_translation(
            scales.get(index).copied().map_or(DVec3::ONE, DVec3::from_array),
            rotations.get(index).map(|xyzw| unit_rotation(xyzw)).unwrap_or_default(),
            translations.get(index).copied().map_or(DVec3::ZERO, DVec3::from_array),
        )
    };
    Ok((0..count).map(copy).collect())
}
