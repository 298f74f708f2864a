//! The node graph, checked to be a forest and put in the order that a rig needs.

use glam::{DAffine3, DMat4, DVec3};

use super::{
    document::Document,
    extras::{Extras, MeshFlags},
};
use crate::{
    Choice, Error,
    animation::{Node, Rig, unit_rotation},
    options::choose,
};

pub(super) struct Hierarchy {
    /// The rig's index for each node of the file. Joints need not be in the scene that is shown.
    pub rig_nodes: Vec<usize>,
    /// The file's nodes that are in the scene, depth first.
    pub shown: Vec<usize>,
    /// For each node of the file.
    pub inherited: Vec<Inherited>,
    pub scenes: Vec<Choice>,
}

/// What a node's ancestors mean for it.
#[derive(Clone, Copy)]
pub(super) struct Inherited {
    /// The node's own visibility counts too.
    pub is_visible: bool,
    pub flags: MeshFlags,
}

impl Hierarchy {
    /// Adds every node of the file to the rig.
    pub fn read(document: &Document, scene: &Option<String>, rig: &mut Rig) -> Result<Self, Error> {
        let nodes = &document.root.nodes;
        let parents = parents(document)?;
        let roots: Vec<_> = (0..nodes.len()).filter(|&node| parents[node].is_none()).collect();

        let mut rig_nodes = vec![None; nodes.len()];
        let mut depths = vec![1; nodes.len()];
        let mut inherited =
            vec![Inherited { is_visible: true, flags: MeshFlags::default() }; nodes.len()];
        for index in depth_first(document, &roots) {
            let node = &nodes[index];
            let place = format_args!("nodes[{index}]");
            document.check(depths[index], document.limits.node_depth, "nested nodes", place)?;
            inherited[index].is_visible &= node.extensions.visibility.visible != Some(false);
            let flags = Extras::of_node(document, index).mesh_flags().or(inherited[index].flags);
            for &child in &node.children {
                inherited[child] = Inherited { flags, ..inherited[index] };
                depths[child] = depths[index] + 1;
            }
            let affine = |matrix| DAffine3::from_mat4(DMat4::from_cols_array(&matrix));
            let parent_from_node = node.matrix.map(affine);
            rig_nodes[index] = Some(rig.add_node(Node {
                parent: parents[index].and_then(|parent| rig_nodes[parent]),
                translation: parent_from_node.map_or(node.translation.into(), |it| it.translation),
                rotation: unit_rotation(&node.rotation),
                scale: node.scale.map_or(DVec3::ONE, DVec3::from),
                parent_from_node,
                morph_weights: node.weights.clone().unwrap_or_default(),
            }));
        }
        // With one parent at most, a node that no root leads to hangs from a cycle.
        if let Some(node) = rig_nodes.iter().position(Option::is_none) {
            let problem = "its ancestors form a cycle, but nodes must form a tree";
            return Err(document.invalid(format_args!("nodes[{node}]"), problem));
        }

        let scenes = &document.root.scenes;
        let chosen = choose("scene", scene, scenes.iter().map(|scene| &scene.name))?
            .or(document.root.scene)
            .or(Some(0))
            // Some exporters name scene 0 and write none.
            .filter(|_| !scenes.is_empty());
        let mut shown_roots = &roots;
        if let Some(scene) = chosen {
            shown_roots = &document.get(scenes, scene, "scene")?.nodes;
            for &node in shown_roots {
                document.get(nodes, node, format_args!("scenes[{scene}].nodes"))?;
            }
        }
        let rig_nodes = rig_nodes.into_iter().flatten().collect();
        let scenes = (scenes.iter().enumerate())
            .map(|(index, scene)| Choice {
                name: scene.name.clone(),
                is_used: chosen == Some(index),
            })
            .collect();
        Ok(Self { rig_nodes, shown: depth_first(document, shown_roots), inherited, scenes })
    }
}

fn parents(document: &Document) -> Result<Vec<Option<usize>>, Error> {
    let nodes = &document.root.nodes;
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            document.get(nodes, child, format_args!("nodes[{parent}].children"))?;
            if let Some(other) = parents[child].replace(parent).filter(|&other| other != parent) {
                let problem = format!(
                    "it is a child of both {other} and {parent}, but nodes must form a tree"
                );
                return Err(document.invalid(format_args!("nodes[{child}]"), problem));
            }
        }
    }
    Ok(parents)
}

/// Each node under the roots once, with a stack of its own since a file may nest to any depth.
fn depth_first(document: &Document, roots: &[usize]) -> Vec<usize> {
    let nodes = &document.root.nodes;
    let (mut order, mut seen) = (Vec::new(), vec![false; nodes.len()]);
    let mut pending: Vec<_> = roots.iter().rev().collect();
    while let Some(&node) = pending.pop() {
        if !std::mem::replace(&mut seen[node], true) {
            order.push(node);
            pending.extend(nodes[node].children.iter().rev());
        }
    }
    order
}
