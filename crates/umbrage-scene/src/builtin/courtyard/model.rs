//! Things made of several materials, and the placing of their copies.

use std::collections::BTreeMap;

use glam::{DAffine3, DQuat, DVec3, Vec3, Vec3Swizzles, dvec3};

use crate::{Instance, Mesh, Scene};

/// The width in metres at which a solid material's texture repeats.
const TEXTURE_WIDTH: f32 = 2.4;

/// One mesh for each material.
#[derive(Default)]
pub(super) struct Model(BTreeMap<usize, Mesh>);

impl Model {
    /// The mesh to which parts of a material are added.
    pub fn of(&mut self, material: usize) -> &mut Mesh {
        self.0.entry(material).or_default()
    }

    /// Adds the meshes to the scene once, and an instance of each at every place.
    pub fn place(self, scene: &mut Scene, places: impl IntoIterator<Item = DAffine3>) {
        let places: Vec<_> = places.into_iter().collect();
        for (material, mut mesh) in self.0 {
            if !mesh.colors.is_empty() {
                mesh.tint_new(Vec3::ONE);
            }
            if !scene.materials[material].double_sided {
                project_texture(&mut mesh);
            }
            let mesh = scene.add_mesh(mesh);
            scene
                .instances
                .extend(places.iter().map(|&place| Instance::new(mesh, material, place)));
        }
    }
}

/// Lays the texture on from the axis that each vertex faces most, at one scale for every part.
fn project_texture(mesh: &mut Mesh) {
    for ((uv, &position), &normal) in mesh.uvs.iter_mut().zip(&mesh.positions).zip(&mesh.normals) {
        let at = Vec3::from(position) / TEXTURE_WIDTH;
        *uv = [at.zy(), at.xz(), at.xy()][Vec3::from(normal).abs().max_position()].into();
    }
}

/// A place on the ground.
pub(super) fn at(x: f64, z: f64, yaw_deg: f64, scale: f64) -> DAffine3 {
    let rotation = DQuat::from_rotation_y(yaw_deg.to_radians());
    DAffine3::from_scale_rotation_translation(DVec3::splat(scale), rotation, dvec3(x, 0.0, z))
}
