//! A node hierarchy, the clips that drive it, and what in the scene hangs from it.

use std::{collections::HashSet, sync::Arc};

use glam::{DAffine3, DMat4, DQuat, DVec3};

use super::Track;
use crate::{Scene, camera::facing, scene::append};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    /// Parents come before their children.
    pub parent: Option<usize>,
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
    /// Stands in for the three above until one of them is animated, since it may shear.
    pub parent_from_node: Option<DAffine3>,
    pub morph_weights: Vec<f32>,
}

impl Node {
    pub fn new(parent: Option<usize>, translation: DVec3) -> Self {
        Self {
            parent,
            translation,
            rotation: DQuat::IDENTITY,
            scale: DVec3::ONE,
            parent_from_node: None,
            morph_weights: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
    MorphWeights,
}

/// One looping track applied to one property of one node.
#[derive(Clone, Debug)]
pub(crate) struct Channel {
    pub node: usize,
    pub property: Property,
    pub track: Arc<Track>,
    /// The length of the whole clip, which the track may not fill.
    pub period_s: f64,
    pub phase_s: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Joint {
    pub node: usize,
    pub joint_from_bind: DAffine3,
}

/// Something in the scene that follows nodes.
#[derive(Clone, Debug)]
pub(crate) enum Attachment {
    Instance {
        instance: usize,
        node: usize,
        node_from_local: DAffine3,
    },
    /// A skinned instance, placed by its joints alone. It has at least one.
    Skin {
        instance: usize,
        joints: Arc<[Joint]>,
    },
    Morph {
        instance: usize,
        node: usize,
    },
    Light {
        light: usize,
        node: usize,
    },
    Camera {
        node: usize,
    },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Rig {
    pub nodes: Vec<Node>,
    pub channels: Vec<Channel>,
    pub attachments: Vec<Attachment>,
    world_from_node: Vec<DAffine3>,
    nodes_to_update: Vec<usize>,
}

impl Rig {
    pub fn add_node(&mut self, node: Node) -> usize {
        append(&mut self.nodes, node)
    }

    /// Poses everything at time zero, then forgets what no channel can reach, so that later
    /// updates cost only what moves.
    pub fn settle(&mut self, scene: &mut Scene) {
        self.world_from_node = vec![DAffine3::IDENTITY; self.nodes.len()];
        self.nodes_to_update = (0..self.nodes.len()).collect();
        self.update(0.0, scene);

        let mut moves = vec![false; self.nodes.len()];
        let mut morphs = HashSet::new();
        for channel in &self.channels {
            if channel.property == Property::MorphWeights {
                morphs.insert(channel.node);
            } else {
                moves[channel.node] = true;
            }
        }
        for (index, node) in self.nodes.iter().enumerate() {
            moves[index] |= node.parent.is_some_and(|parent| moves[parent]);
        }
        self.nodes_to_update.retain(|&node| moves[node]);
        self.attachments.retain(|attachment| match attachment {
            Attachment::Skin { joints, .. } => joints.iter().any(|joint| moves[joint.node]),
            Attachment::Morph { node, .. } => morphs.contains(node),
            Attachment::Instance { node, .. }
            | Attachment::Light { node, .. }
            | Attachment::Camera { node } => moves[*node],
        });
    }

    pub fn update(&mut self, time_s: f64, scene: &mut Scene) {
        for channel in &self.channels {
            channel.apply(time_s, &mut self.nodes[channel.node]);
        }
        for &index in &self.nodes_to_update {
            let node = &self.nodes[index];
            let parent_from_node = node.parent_from_node.unwrap_or_else(|| {
                DAffine3::from_scale_rotation_translation(
                    node.scale,
                    node.rotation,
                    node.translation,
                )
            });
            self.world_from_node[index] = match node.parent {
                Some(parent) => self.world_from_node[parent] * parent_from_node,
                None => parent_from_node,
            };
        }
        for attachment in &self.attachments {
            self.place(attachment, scene);
        }
    }

    fn place(&self, attachment: &Attachment, scene: &mut Scene) {
        match *attachment {
            Attachment::Instance { instance, node, node_from_local } => {
                scene.instances[instance].world_from_local =
                    self.world_from_node[node] * node_from_local;
            }
            Attachment::Skin { instance, ref joints } => self.skin(instance, joints, scene),
            Attachment::Morph { instance, node } => {
                if let Some(pose) = scene.instances[instance].pose {
                    let weights = &mut scene.poses[pose].morph_weights;
                    for (weight, &current) in
                        weights.iter_mut().zip(&self.nodes[node].morph_weights)
                    {
                        *weight = current;
                    }
                }
            }
            Attachment::Light { light, node } => {
                let light = &mut scene.lights[light];
                (light.position, light.orientation) = self.without_scale(node);
            }
            Attachment::Camera { node } => {
                (scene.camera.position, scene.camera.orientation) = self.without_scale(node);
            }
        }
    }

    fn skin(&self, instance: usize, joints: &[Joint], scene: &mut Scene) {
        let world_from_bind =
            |joint: &Joint| self.world_from_node[joint.node] * joint.joint_from_bind;
        // Local space sits on the first joint and takes over its mirroring, so that the instance
        // tells the winding. It takes no scale, which could be zero.
        let handedness = world_from_bind(&joints[0]).matrix3.determinant().signum();
        let instance = &mut scene.instances[instance];
        instance.world_from_local = DAffine3 {
            translation: self.world_from_node[joints[0].node].translation,
            ..DAffine3::from_scale(DVec3::new(handedness, 1.0, 1.0))
        };
        let local_from_world = instance.world_from_local.inverse();
        if let Some(pose) = instance.pose {
            let matrices = &mut scene.poses[pose].local_from_bind;
            matrices.clear();
            matrices.extend(
                (joints.iter())
                    .map(|joint| DMat4::from(local_from_world * world_from_bind(joint)).as_mat4()),
            );
        }
    }

    /// Lights and cameras take a node's place and heading, but not its size.
    fn without_scale(&self, node: usize) -> (DVec3, DQuat) {
        let DAffine3 { matrix3, translation } = self.world_from_node[node];
        (translation, facing((-matrix3.z_axis).normalize_or(DVec3::NEG_Z), matrix3.y_axis))
    }
}

impl Channel {
    fn apply(&self, time_s: f64, node: &mut Node) {
        let time_s = if self.period_s > 0.0 {
            (time_s + self.phase_s).rem_euclid(self.period_s)
        } else {
            0.0
        };
        match self.property {
            Property::Translation => node.translation = self.track.sample_array(time_s).into(),
            Property::Rotation => node.rotation = self.track.sample_rotation(time_s),
            Property::Scale => node.scale = self.track.sample_array(time_s).into(),
            Property::MorphWeights => {
                node.morph_weights.clear();
                node.morph_weights.extend(self.track.sample(time_s).map(|weight| weight as f32));
                return;
            }
        }
        node.parent_from_node = None;
    }
}
