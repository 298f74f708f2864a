//! Mesh assets. They are read as Bevy extracts them, since the main world may not keep their vertices.

use bevy::mesh::{PrimitiveTopology, VertexAttributeValues as Values};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::mesh::RenderMesh;
use bevy::render::render_asset::ExtractedAssets;
use umbrage::{Error, MeshId, Shadows, Skin};

use super::Mirror;
use super::refusals::{Refusals, Subject};

/// What casts, of a mesh's data.
#[derive(Default)]
struct Geometry {
    positions: Vec<[f32; 3]>,
    indices: Vec<u32>,
    uvs: Option<Vec<[f32; 2]>>,
    alphas: Option<Vec<f32>>,
    skin: Option<(Vec<[u16; 4]>, Vec<[f32; 4]>)>,
    morph_offsets: Vec<[f32; 3]>,
}

impl Geometry {
    /// Points and lines have no area, and give no triangles.
    fn new(mesh: &Mesh) -> Self {
        let Ok(Values::Float32x3(positions)) = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION) else {
            return default();
        };
        let mut corners: Vec<u32> = match mesh.try_indices() {
            Ok(indices) => indices.iter().map(|index| index as u32).collect(),
            Err(_) => (0..positions.len() as u32).collect(),
        };
        let indices = match mesh.primitive_topology() {
            PrimitiveTopology::TriangleList => {
                corners.truncate(corners.len() / 3 * 3);
                corners
            }
            // An index past the last vertex restarts the strip.
            PrimitiveTopology::TriangleStrip => (corners.windows(3))
                .filter(|triangle| triangle.iter().all(|index| (*index as usize) < positions.len()))
                .flatten()
                .copied()
                .collect(),
            _ => return default(),
        };
        let joints = mesh.try_attribute(Mesh::ATTRIBUTE_JOINT_INDEX);
        Self {
            positions: positions.clone(),
            indices,
            uvs: match mesh.try_attribute(Mesh::ATTRIBUTE_UV_0) {
                Ok(Values::Float32x2(uvs)) => Some(uvs.clone()),
                _ => None,
            },
            alphas: match mesh.try_attribute(Mesh::ATTRIBUTE_COLOR) {
                Ok(Values::Float32x4(colours)) => {
                    Some(colours.iter().map(|[.., alpha]| *alpha).collect())
                }
                _ => None,
            },
            skin: match (joints, mesh.try_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT)) {
                (Ok(Values::Uint16x4(joints)), Ok(Values::Float32x4(weights))) => {
                    Some((joints.clone(), weights.clone()))
                }
                _ => None,
            },
            morph_offsets: (mesh.try_morph_targets().into_iter().flatten())
                .map(|morph| morph.position.to_array())
                .collect(),
        }
    }

    /// Adds it to the library, or replaces the mesh `old` there.
    fn send(&self, shadows: &mut Shadows, old: Option<MeshId>) -> Result<SentMesh, Error> {
        let targets: Vec<_> = self.morph_offsets.chunks(self.positions.len().max(1)).collect();
        let mut mesh = umbrage::Mesh::new(&self.positions, &self.indices);
        mesh.uvs = self.uvs.as_deref();
        mesh.alphas = self.alphas.as_deref();
        mesh.skin = self.skin.as_ref().map(|(joints, weights)| Skin { joints, weights });
        mesh.morph_targets = &targets;
        let id = match old {
            Some(id) => shadows.set_mesh(id, mesh).map(|()| id),
            None => shadows.add_mesh(mesh),
        }?;
        Ok(SentMesh { id, has_skin: self.skin.is_some(), morph_targets: targets.len() })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct SentMesh {
    pub id: MeshId,
    pub has_skin: bool,
    pub morph_targets: usize,
}

#[derive(Default)]
pub struct Meshes {
    /// Clusters are built only for the meshes that something casts with.
    unused: HashMap<AssetId<Mesh>, Geometry>,
    sent: HashMap<AssetId<Mesh>, SentMesh>,
    /// Gone from Bevy, and freed once their last caster has let go.
    retired: Vec<MeshId>,
}

impl Meshes {
    pub fn get(
        &mut self,
        asset: AssetId<Mesh>,
        shadows: &mut Shadows,
        refusals: &mut Refusals,
    ) -> Option<SentMesh> {
        if let Some(mesh) = self.sent.get(&asset) {
            return Some(*mesh);
        }
        let result = self.unused.remove(&asset)?.send(shadows, None);
        let mesh = refusals.check(Subject::Asset(asset.untyped()), result)?;
        self.sent.insert(asset, mesh);
        Some(mesh)
    }

    pub fn free_retired(&mut self, shadows: &mut Shadows) {
        self.retired.retain(|id| shadows.remove_mesh(*id).is_err());
    }
}

pub fn receive(mirror: ResMut<Mirror>, assets: Res<ExtractedAssets<RenderMesh>>) {
    let Mirror { shadows, meshes, casters, refusals, .. } = mirror.into_inner();
    let mut stale = vec![];
    for asset in &assets.removed {
        refusals.forget(Subject::Asset(asset.untyped()));
        meshes.unused.remove(asset);
        if let Some(old) = meshes.sent.remove(asset) {
            meshes.retired.push(old.id);
            stale.push(*asset);
        }
    }
    for (asset, mesh) in &assets.extracted {
        let geometry = Geometry::new(mesh);
        let Some(old) = meshes.sent.remove(asset) else {
            meshes.unused.insert(*asset, geometry);
            continue;
        };
        let result = geometry.send(shadows, Some(old.id));
        let new = refusals.check(Subject::Asset(asset.untyped()), result);
        match new {
            Some(new) => meshes.sent.extend([(*asset, new)]),
            None => meshes.retired.push(old.id),
        }
        // Rigid casters follow their mesh unasked, but poses are lost.
        if new != Some(old) || old.has_skin || old.morph_targets > 0 {
            stale.push(*asset);
        }
    }
    casters.mark_users(&stale);
}
