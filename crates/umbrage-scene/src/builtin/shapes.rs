//! Simple solids, and the means to combine them into larger meshes.

use std::f32::consts::TAU;

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3, vec2, vec3};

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

    /// Adds a mesh with normals and the same optional arrays, where it stands.
    pub(crate) fn add(&mut self, part: &Mesh) {
        self.append(part, Affine3A::IDENTITY);
    }

    /// Adds the box between two opposite corners.
    pub(crate) fn add_block(&mut self, from: [f32; 3], to: [f32; 3]) {
        let (from, to) = (Vec3::from(from), Vec3::from(to));
        self.add_turned_block((to - from).abs(), Quat::IDENTITY, from.midpoint(to));
    }

    pub(crate) fn add_turned_block(&mut self, size: Vec3, rotation: Quat, center: Vec3) {
        let mesh_from_cube = Affine3A::from_scale_rotation_translation(size, rotation, center);
        self.append(&Self::unit_cube(), mesh_from_cube);
    }

    /// Gives a linear colour to the vertices that have none yet: those added since the last call.
    pub(crate) fn tint_new(&mut self, color: Vec3) {
        self.colors.resize(self.positions.len(), color.extend(1.0).into());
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

/// A solid of revolution about +Y, from `[radius, height]` points with the outside on their right.
/// Gentle bends are shaded smooth and sharp ones stay sharp.
pub(super) fn lathe(profile: &[[f32; 2]], segments: u32) -> Mesh {
    const SMOOTH_COSINE: f32 = 0.72;
    let points: Vec<Vec2> = profile.iter().map(|&point| point.into()).collect();
    let normals: Vec<Vec2> =
        points.windows(2).map(|ends| (ends[0] - ends[1]).perp().normalize()).collect();
    let mut mesh = Mesh::default();
    for (band, &own) in normals.iter().enumerate() {
        mesh.add(&surface(segments, 1, |uv| {
            let (point, neighbour) =
                if uv.y == 0.0 { (band + 1, band + 1) } else { (band, band.saturating_sub(1)) };
            let smooth = normals.get(neighbour).filter(|other| other.dot(own) > SMOOTH_COSINE);
            let revolve = |flat: Vec2| around_y(uv.x) * flat.x + Vec3::Y * flat.y;
            (revolve(points[point]), revolve(own + *smooth.unwrap_or(&own)))
        }));
    }
    mesh
}

/// A ball on the Y axis, stretched to `half_height`.
pub(super) fn ellipsoid(radius: f32, half_height: f32, center: Vec3, segments: u32) -> Mesh {
    let radii = vec3(radius, half_height, radius);
    surface(segments, segments / 2, |uv| {
        let meridian = around_y(uv.y / 2.0);
        let unit = around_y(uv.x) * meridian.z.abs() + Vec3::Y * meridian.x;
        (center + unit * radii, (unit / radii).normalize())
    })
}

/// An open pipe along a curve from 0 to 1, whose radius goes evenly from the one to the other.
pub(super) fn tube(steps: u32, sides: u32, radii: [f32; 2], curve: impl Fn(f32) -> Vec3) -> Mesh {
    // Each ring's frame is carried over from the one before, so that the pipe does not twist.
    let mut frame = Quat::IDENTITY;
    let rings: Vec<(Vec3, Quat)> = (0..=steps)
        .map(|step| {
            let at = |step: u32| curve(step.min(steps) as f32 / steps as f32);
            let heading = (at(step + 1) - at(step.saturating_sub(1))).normalize();
            frame = (Quat::from_rotation_arc(frame * Vec3::NEG_Y, heading) * frame).normalize();
            (at(step), frame)
        })
        .collect();
    surface(sides, steps, |uv| {
        let (center, frame) = rings[(uv.y * steps as f32).round() as usize];
        let normal = frame * around_y(uv.x);
        (center + normal * (radii[0] + (radii[1] - radii[0]) * uv.y), normal)
    })
}
