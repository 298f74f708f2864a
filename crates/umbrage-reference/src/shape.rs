//! A mesh in one pose, ready to be traced.

use std::{borrow::Cow, sync::OnceLock};

use glam::{DMat3, DVec3, Vec3};
use umbrage_scene::{Bounds, Mesh, Pose, Ray};

use crate::{
    bvh::Bvh,
    triangle::{Crossing, RaySpace},
};

pub(crate) struct Shape<'scene> {
    mesh: &'scene Mesh,
    positions: Cow<'scene, [[f32; 3]]>,
    normals: Cow<'scene, [[f32; 3]]>,
    pub bounds: Bounds,
    /// Built by the first ray that comes near, since most of a large scene meets none.
    bvh: OnceLock<Bvh>,
}

impl<'scene> Shape<'scene> {
    pub fn new(mesh: &'scene Mesh, pose: Option<&Pose>) -> Self {
        Self::with_vertices(mesh, mesh.posed_positions(pose), mesh.posed_normals(pose))
    }

    /// This shape under a transform that has no inverse, and so cannot be applied to rays instead.
    pub fn flattened(&self, flat_from_local: DMat3) -> Self {
        let flatten = |&position| (flat_from_local * widen(position)).as_vec3().to_array();
        Self::with_vertices(self.mesh, self.positions.iter().map(flatten).collect(), Cow::default())
    }

    fn with_vertices(
        mesh: &'scene Mesh,
        positions: Cow<'scene, [[f32; 3]]>,
        normals: Cow<'scene, [[f32; 3]]>,
    ) -> Self {
        let bounds = positions.iter().copied().map(widen).collect();
        Self { mesh, positions, normals, bounds, bvh: OnceLock::new() }
    }

    /// Visits each triangle that a local-space ray crosses, as [`Bvh::traverse`] does boxes.
    pub fn traverse(&self, ray: &mut Ray, mut visit: impl FnMut(usize, Crossing, &mut Ray)) {
        let bvh = self.bvh.get_or_init(|| {
            let triangles = 0..self.mesh.triangle_count();
            Bvh::new(triangles.map(|triangle| self.corners(triangle).into_iter().collect()))
        });
        let space = RaySpace::new(ray);
        bvh.traverse(ray, |triangle, ray| {
            if let Some(crossing) = space.cross(&self.corners(triangle))
                && crossing.t > ray.t_min
                && crossing.t < ray.t_max
            {
                visit(triangle, crossing, ray);
            }
        });
    }

    #[inline]
    pub fn corners(&self, triangle: usize) -> [DVec3; 3] {
        let corner = |i: usize| widen(self.positions[self.mesh.indices[3 * triangle + i] as usize]);
        [corner(0), corner(1), corner(2)]
    }

    /// The interpolated local-space normal, if the mesh has normals.
    pub fn normal(&self, triangle: usize, barycentric: DVec3) -> Option<DVec3> {
        self.interpolate(&self.normals, triangle, barycentric).map(widen)
    }

    /// Blends one of the mesh's optional vertex arrays across a triangle.
    pub fn interpolate<const N: usize>(
        &self,
        values: &[[f32; N]],
        triangle: usize,
        barycentric: DVec3,
    ) -> Option<[f32; N]> {
        let value = |i: usize| values.get(self.mesh.indices[3 * triangle + i] as usize);
        let (a, b, c) = (value(0)?, value(1)?, value(2)?);
        Some(std::array::from_fn(|i| barycentric.dot(widen([a[i], b[i], c[i]])) as f32))
    }
}

#[inline(always)]
fn widen(vector: [f32; 3]) -> DVec3 {
    Vec3::from(vector).as_dvec3()
}
