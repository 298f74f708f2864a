//! Triangle meshes, and their deformation on the CPU.

use std::borrow::Cow;

use glam::{Mat3, Mat4, Vec3};

use crate::Bounds;

/// An indexed triangle list. Each optional array is either empty or as long as `positions`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// Vertex positions in the instance's local space, before any deformation.
    pub positions: Vec<[f32; 3]>,
    /// Optional vertex normals. Without them the mesh is shaded flat.
    pub normals: Vec<[f32; 3]>,
    /// Optional coordinates for the base colour texture, with its UV set and transform applied.
    /// Without them a texture is read at (0, 0).
    pub uvs: Vec<[f32; 2]>,
    /// Optional linear RGBA vertex colours.
    pub colors: Vec<[f32; 4]>,
    /// Three vertex indices per triangle, counter-clockwise from the front.
    pub indices: Vec<u32>,
    /// Optional skinning data.
    pub influences: Vec<Influences>,
    /// Shapes that [`Pose::morph_weights`] blends in, before skinning.
    pub morph_targets: Vec<MorphTarget>,
}

/// The joints that move one vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influences {
    /// Indices into [`Pose::local_from_bind`], all in range even where the weight is zero.
    pub joints: [u16; 4],
    /// The share of each joint. They sum to one.
    pub weights: [f32; 4],
}

/// Per-vertex offsets from a mesh's base shape.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MorphTarget {
    /// One offset for each position.
    pub position_offsets: Vec<[f32; 3]>,
    /// One offset for each normal, or none.
    pub normal_offsets: Vec<[f32; 3]>,
}

/// The current deformation of an instance's mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    /// One matrix per joint, from the mesh as stored to the instance's local space. The instance's
    /// own transform follows the skeleton, so these stay small far from the origin. Empty if the
    /// instance is not skinned.
    pub local_from_bind: Vec<Mat4>,
    /// One weight for each of the mesh's morph targets.
    pub morph_weights: Vec<f32>,
}

impl Mesh {
    /// The number of triangles.
    pub fn triangle_count(&self) -> usize {
        self.indices.len() / 3
    }

    /// The local-space positions in a pose, or as stored for `None`.
    pub fn posed_positions(&self, pose: Option<&Pose>) -> Cow<'_, [[f32; 3]]> {
        let skin = |matrix: Mat4, position| matrix.transform_point3(position);
        self.deform(&self.positions, pose, |target| &target.position_offsets, skin)
    }

    /// The local-space normals in a pose, or as stored for `None`. They need normalizing.
    pub fn posed_normals(&self, pose: Option<&Pose>) -> Cow<'_, [[f32; 3]]> {
        let skin = |matrix: Mat4, normal: Vec3| {
            let inverse = Mat3::from_mat4(matrix).try_inverse();
            inverse.map_or(normal, |inverse| (inverse.transpose() * normal).normalize_or_zero())
        };
        self.deform(&self.normals, pose, |target| &target.normal_offsets, skin)
    }

    /// The local-space box around the vertices in a pose, or as stored for `None`.
    pub fn bounds(&self, pose: Option<&Pose>) -> Bounds {
        self.posed_positions(pose).iter().map(|&position| Vec3::from(position).as_dvec3()).collect()
    }

    fn deform<'a>(
        &self,
        base: &'a [[f32; 3]],
        pose: Option<&Pose>,
        offsets: impl Fn(&MorphTarget) -> &[[f32; 3]],
        skin: impl Fn(Mat4, Vec3) -> Vec3,
    ) -> Cow<'a, [[f32; 3]]> {
        let Some(pose) = pose else { return Cow::Borrowed(base) };
        let mut values = base.to_vec();
        let targets = self.morph_targets.iter().zip(&pose.morph_weights);
        for (target, &weight) in targets.filter(|&(_, &weight)| weight != 0.0) {
            for (value, &offset) in values.iter_mut().zip(offsets(target)) {
                *value = (Vec3::from(*value) + Vec3::from(offset) * weight).into();
            }
        }
        if !pose.local_from_bind.is_empty() {
            for (value, Influences { joints, weights }) in values.iter_mut().zip(&self.influences) {
                let matrix = (0..4).map(|i| pose.local_from_bind[joints[i] as usize] * weights[i]);
                // Weights sum to one only within rounding, and the matrix has to stay affine.
                let mut matrix: Mat4 = matrix.sum();
                matrix.w_axis.w = 1.0;
                *value = skin(matrix, Vec3::from(*value)).into();
            }
        }
        Cow::Owned(values)
    }
}
