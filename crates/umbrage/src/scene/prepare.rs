//! Cuts a mesh into clusters and levels of detail, and lays it out as shaders read it.

use bytemuck::Pod;
use glam::{Vec3, Vec3A, Vec4};
use meshopt::{SimplifyOptions, VertexDataAdapter};

use super::layout::{Level, MeshHeader, RUN};
use super::mesh::{Mesh, Skin};
use super::solid;
use crate::gpu::layout::words_of;
use crate::plan::bounds::Bounds;
use crate::plan::partition::sort_into_runs;

/// A cluster costs a workgroup however few triangles it has, so smaller levels gain little.
const FEWEST_TRIANGLES: usize = 24;

/// What the CPU remembers of a mesh.
pub struct Shape {
    pub header: MeshHeader,
    pub triangles: u32,
    /// Of the finest level, in words from the header.
    pub indices: u32,
    pub bounds: Bounds,
    /// Of the vertices that each joint moves.
    pub joint_bounds: Vec<Bounds>,
    /// Of each target's offsets.
    pub morph_bounds: Vec<Bounds>,
}

impl Shape {
    pub fn clusters(&self) -> u32 {
        self.triangles.div_ceil(RUN)
    }
}

/// Returns the shape, and the words for `geometry`.
pub fn prepare(mesh: &Mesh) -> (Shape, Vec<u32>) {
    let is_rigid = mesh.skin.is_none() && mesh.morph_targets.is_empty();
    let is_worth_it = is_rigid && mesh.indices.len() / 3 >= 2 * FEWEST_TRIANGLES;
    let (simplified, outward) = if is_worth_it { study(mesh) } else { (vec![], 0.0) };
    let chain = std::iter::once((mesh.indices, 0.0))
        .chain(simplified.iter().map(|(ids, error)| (&ids[..], *error)));

    let mut words =
        vec![0; words_of::<MeshHeader>() + (simplified.len() + 1) * words_of::<Level>()];
    let levels: Vec<_> =
        chain.map(|(ids, error)| append_level(&mut words, mesh.positions, ids, error)).collect();
    let mut joint_bounds = vec![];
    let header = MeshHeader {
        levels: levels.len() as u32,
        vertices: mesh.positions.len() as u32,
        positions: append(&mut words, mesh.positions),
        uvs: mesh.uvs.map_or(0, |uvs| append(&mut words, uvs)),
        alphas: mesh.alphas.map_or(0, |alphas| append(&mut words, alphas)),
        skin: mesh
            .skin
            .map_or(0, |skin| append_skin(&mut words, mesh.positions, skin, &mut joint_bounds)),
        morphs: words.len() as u32,
        outward,
    };
    for target in mesh.morph_targets {
        append(&mut words, target);
    }
    let (header_words, level_words) = words.split_at_mut(words_of::<MeshHeader>());
    header_words.copy_from_slice(bytemuck::cast_slice(&[header]));
    level_words[..levels.len() * words_of::<Level>()]
        .copy_from_slice(bytemuck::cast_slice(&levels));

    let shape = Shape {
        header,
        triangles: levels[0].triangles,
        indices: levels[0].indices,
        bounds: Bounds::of_points(mesh.indices.iter().map(|&index| mesh.positions[index as usize])),
        joint_bounds,
        morph_bounds: mesh
            .morph_targets
            .iter()
            .map(|target| Bounds::of_points(target.iter().copied()))
            .collect(),
    };
    (shape, words)
}

fn append<T: Pod>(words: &mut Vec<u32>, data: &[T]) -> u32 {
    let offset = words.len() as u32;
    words.extend_from_slice(bytemuck::cast_slice(data));
    offset
}

/// Indices, and how far they stray from the mesh.
type Simplified = (Vec<u32>, f32);

/// Returns the coarser levels, and [`MeshHeader::outward`].
fn study(mesh: &Mesh) -> (Vec<Simplified>, f32) {
    let vertices =
        VertexDataAdapter::new(bytemuck::cast_slice(mesh.positions), size_of::<Vec3>(), 0)
            .expect("the stride is that of the slice");
    // Seams of normals and texture coordinates mean nothing to a shadow.
    let first_at_position = meshopt::generate_position_remap(&vertices);
    let welded =
        (mesh.indices.iter().map(|&index| first_at_position[index as usize]).collect(), 0.0);
    let levels = simplify(&vertices, &welded);
    let is_solid = [&welded].into_iter().chain(&levels).all(|level| solid::is_closed(&level.0));
    (levels, if is_solid { solid::outward_sign(mesh.positions, &welded.0) } else { 0.0 })
}

/// Halves the triangles again and again. Open borders stay put, so that meshes which meet keep meeting.
fn simplify(vertices: &VertexDataAdapter, welded: &Simplified) -> Vec<Simplified> {
    let mut levels = vec![];
    loop {
        let (source, source_error) = levels.last().unwrap_or(welded);
        if source.len() / 3 < 2 * FEWEST_TRIANGLES {
            return levels;
        }
        let options =
            SimplifyOptions::LockBorder | SimplifyOptions::ErrorAbsolute | SimplifyOptions::Sparse;
        let mut error = 0.0;
        let indices = meshopt::simplify(
            source,
            vertices,
            source.len() / 6 * 3,
            f32::MAX,
            options,
            Some(&mut error),
        );
        if indices.is_empty() || indices.len() > source.len() / 4 * 3 {
            return levels;
        }
        levels.push((indices, source_error + error));
    }
}

fn append_level(
    words: &mut Vec<u32>,
    positions: &[[f32; 3]],
    indices: &[u32],
    error: f32,
) -> Level {
    let (triangles, _) = indices.as_chunks::<3>();
    let position = |index: u32| Vec3A::from(positions[index as usize]);
    let mut order: Vec<_> = triangles
        .iter()
        .zip(0..)
        .map(|(corners, i)| (corners.map(position).iter().sum::<Vec3A>().into(), i))
        .collect();
    sort_into_runs(&mut order, RUN as usize);
    let first = words.len();
    words.extend(order.iter().flat_map(|&(_, triangle)| triangles[triangle as usize]));

    let of_cluster =
        |corners: &[u32]| Bounds::of_points(corners.iter().map(|&index| positions[index as usize]));
    let clusters: Vec<_> = words[first..].chunks(3 * RUN as usize).map(of_cluster).collect();
    let chunks = clusters
        .chunks(RUN as usize)
        .map(|run| run.iter().copied().fold(Bounds::EMPTY, Bounds::union));
    let boxes = words.len() as u32;
    for bounds in clusters.iter().copied().chain(chunks) {
        append(words, &bounds.rounded_outwards());
    }
    Level { error, triangles: triangles.len() as u32, indices: first as u32, boxes }
}

fn append_skin(
    words: &mut Vec<u32>,
    positions: &[[f32; 3]],
    skin: Skin,
    joint_bounds: &mut Vec<Bounds>,
) -> u32 {
    let offset = words.len() as u32;
    for ((joints, weights), position) in skin.joints.iter().zip(skin.weights).zip(positions) {
        let weights =
            Some(Vec4::from(*weights) / weights.iter().sum::<f32>()).filter(|w| w.is_finite());
        let weights = weights.unwrap_or(Vec4::X).to_array();
        // Exporters leave any number in the joints of zero weights.
        let joints: [u32; 4] =
            std::array::from_fn(|i| if weights[i] > 0.0 { joints[i].into() } else { 0 });
        for (joint, _) in joints.into_iter().zip(weights).filter(|(_, weight)| *weight > 0.0) {
            joint_bounds.resize(joint_bounds.len().max(joint as usize + 1), Bounds::EMPTY);
            let bounds = &mut joint_bounds[joint as usize];
            *bounds = bounds.union(Bounds::of_points([*position]));
        }
        words.extend([joints[0] | joints[1] << 16, joints[2] | joints[3] << 16]);
        append(words, &weights);
    }
    offset
}
