//! Simple solids, and the means to combine them into larger meshes.

use std::f32::consts::TAU;

use glam::{Affine3A, Mat3, Vec2, Vec3, vec2, vec3};

use crate::Mesh;

impl Mesh {
    /// A 1 × 1 square around the origin in the XZ plane, facing +Y. U runs along X and V along Z.
    pub fn unit_square() -> Self {
        surface(1, 1, |uv| (vec3(uv.x - 0.5, 0.0, uv.y - 0.5), Vec3::Y))
    }

    /// A 1 × 1 × 1 cube around the origin, with flat faces.
    pub fn unit_cube() -> Self {
        let mut cube = Self::default();
        for normal in [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z] {
            let across = vec3(normal.y, normal.z, normal.x);
            let cube_from_face = Mat3::from_cols(across, normal, across.cross(normal));
            let cube_from_face = Affine3A::from_mat3_translation(cube_from_face, normal / 2.0);
            cube.append(&Self::unit_square(), cube_from_face);
        }
        cube
    }

    /// Adds a moved copy of a mesh with normals and the same optional arrays. Must not mirror.
    pub(crate) fn append(&mut self, part: &Mesh, mesh_from_part: Affine3A) {
        let first = self.positions.len() as u32;
        let normal_matrix = Mat3::from(mesh_from_part.matrix3).inverse().transpose();
        for (&position, &normal) in part.positions.iter().zip(&part.normals) {
            self.positions.push(mesh_from_part.transform_point3(position.into()).into());
            self.normals.push((normal_matrix * Vec3::from(normal)).normalize().into());
        }
        self.uvs.extend(&part.uvs);
        self.colors.extend(&part.colors);
        self.influences.extend(&part.influences);
        self.indices.extend(part.indices.iter().map(|index| first + index));
    }
}

/// A sheet of quads over the unit square of UVs, from a function that gives position and normal.
/// The front is the side from which U runs right and V runs down.
pub(super) fn surface(columns: u32, rows: u32, at: impl Fn(Vec2) -> (Vec3, Vec3)) -> Mesh {
    let mut mesh = Mesh::default();
    for row in 0..=rows {
        for column in 0..=columns {
            let uv = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
            let (position, normal) = at(uv);
            mesh.positions.push(position.into());
            mesh.normals.push(normal.into());
            mesh.uvs.push(uv.into());
            if row < rows && column < columns {
                let above = row * (columns + 1) + column;
                let below = above + columns + 1;
                mesh.indices.extend([above, below, above + 1, above + 1, below, below + 1]);
            }
        }
    }
    mesh
}

/// The level unit vector a share of a turn round +Y. Whole turns agree exactly, to close seams.
pub(super) fn around_y(turns: f32) -> Vec3 {
    let (sin, cos) = (turns.fract() * TAU).sin_cos();
    vec3(cos, 0.0, -sin)
}

/// A ring around the Y axis.
pub(super) fn torus(major_radius: f32, minor_radius: f32, segments: u32, sides: u32) -> Mesh {
    surface(segments, sides, |uv| {
        let (outward, section) = (around_y(uv.x), around_y(uv.y));
        let normal = outward * section.x + Vec3::Y * section.z;
        (outward * major_radius + normal * minor_radius, normal)
    })
}
