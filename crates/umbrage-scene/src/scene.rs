//! The scene and its instances.

use std::collections::BTreeMap;

use glam::DAffine3;

use crate::{Bounds, Camera, Contents, Image, Light, Material, Mesh, Pose, animation::Animation};

/// One placed copy of a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    /// An index into [`Scene::meshes`].
    pub mesh: usize,
    /// An index into [`Scene::materials`].
    pub material: usize,
    /// Where it stands. The transform may mirror, shear, or have a scale of zero.
    pub world_from_local: DAffine3,
    /// An index into [`Scene::poses`], if the mesh is skinned or morphed.
    pub pose: Option<usize>,
    /// Whether it casts shadows.
    pub casts: bool,
    /// What the camera sees of it.
    pub appearance: Appearance,
}

/// What the camera sees of an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Appearance {
    /// Its material.
    Shown,
    /// Nothing, though it may cast.
    Hidden,
    /// Its material, or in a picture for compositing only the shadows on it.
    Catcher,
}

impl Instance {
    /// An instance that is shown, casts and is not deformed.
    pub fn new(mesh: usize, material: usize, world_from_local: DAffine3) -> Self {
        Self {
            mesh,
            material,
            world_from_local,
            pose: None,
            casts: true,
            appearance: Appearance::Shown,
        }
    }

    /// Whether the transform mirrors, so that front faces wind clockwise in world space.
    pub fn is_mirrored(&self) -> bool {
        self.world_from_local.matrix3.determinant() < 0.0
    }
}

/// Everything that a picture is made from, as it stands at one moment.
///
/// The fields may be edited and appended to. Animation refers to instances, poses and lights by
/// index, so do not remove or reorder those in a scene that has any.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The geometry; one mesh for each glTF primitive in use. A loaded mesh is never empty.
    pub meshes: Vec<Mesh>,
    /// The materials.
    pub materials: Vec<Material>,
    /// The images that materials refer to.
    pub images: Vec<Image>,
    /// What is drawn, and what casts shadows.
    pub instances: Vec<Instance>,
    /// The current deformations of skinned and morphed instances.
    pub poses: Vec<Pose>,
    /// The lights, depth first in the file's node order.
    pub lights: Vec<Light>,
    /// The names of the lights that have one, by their index.
    pub light_names: BTreeMap<usize, String>,
    /// The camera. Change it with [`Scene::set_camera`], or animation may move it back.
    pub camera: Camera,
    /// What the loader passed over, one sentence each, for the user to read.
    pub notes: Vec<String>,
    /// What else its file holds.
    pub contents: Contents,
    pub(crate) animation: Animation,
    /// The instance that [`Scene::add_ground`] added.
    pub(crate) ground: Option<usize>,
    pub(crate) is_framed: bool,
}

impl Scene {
    /// Adds a mesh and returns its index.
    pub fn add_mesh(&mut self, mesh: Mesh) -> usize {
        append(&mut self.meshes, mesh)
    }

    /// Adds a material and returns its index.
    pub fn add_material(&mut self, material: Material) -> usize {
        append(&mut self.materials, material)
    }

    /// Adds an image and returns its index.
    pub fn add_image(&mut self, image: Image) -> usize {
        append(&mut self.images, image)
    }

    /// Adds an instance and returns its index.
    pub fn add_instance(&mut self, instance: Instance) -> usize {
        append(&mut self.instances, instance)
    }

    /// The current deformation of an instance, if it has one.
    pub fn pose_of(&self, instance: &Instance) -> Option<&Pose> {
        instance.pose.map(|pose| &self.poses[pose])
    }

    /// The index of the first directional light.
    pub fn first_sun(&self) -> Option<usize> {
        self.lights.iter().position(Light::is_sun)
    }

    /// The number of triangles over all instances.
    pub fn triangle_count(&self) -> usize {
        self.instances.iter().map(|instance| self.meshes[instance.mesh].triangle_count()).sum()
    }

    /// A world-space box around every instance as now posed, but for an added ground. This visits
    /// the whole scene.
    pub fn bounds(&self) -> Bounds {
        let stored = self.stored_bounds();
        self.without_ground().map(|index| self.instance_bounds(index, &stored)).collect()
    }

    /// The box around each mesh as stored.
    pub(crate) fn stored_bounds(&self) -> Vec<Bounds> {
        self.meshes.iter().map(|mesh| mesh.bounds(None)).collect()
    }

    pub(crate) fn instance_bounds(&self, index: usize, stored: &[Bounds]) -> Bounds {
        let instance = &self.instances[index];
        let local = match self.pose_of(instance) {
            None => stored[instance.mesh],
            pose => self.meshes[instance.mesh].bounds(pose),
        };
        local.transformed(&instance.world_from_local)
    }

    pub(crate) fn without_ground(&self) -> impl Iterator<Item = usize> {
        (0..self.instances.len()).filter(|&index| Some(index) != self.ground)
    }
}

/// Pushes an item and returns its index.
pub(crate) fn append<T>(items: &mut Vec<T>, item: T) -> usize {
    items.push(item);
    items.len() - 1
}
