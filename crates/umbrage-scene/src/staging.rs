//! What a bare model needs to make a picture: a camera, a sun and a floor.

use glam::{DAffine3, DQuat, DVec3, Vec3, Vec4, dvec3};

use crate::{Appearance, Bounds, Camera, Instance, Light, Material, Mesh, Scene};

/// Moments of an animation that are looked at to find the room that it takes.
const SWEEP_STEPS: u32 = 24;
/// The floor's width, in radii of the scene. A sun 2° high still casts onto it.
const GROUND_RADII: f64 = 128.0;
/// How far the floor is under the scene, in its radii, so that the two never share a plane.
const GROUND_GAP_RADII: f64 = 1e-4;

impl Scene {
    /// Adds a wide, grey floor under the lowest point that the scene reaches as it moves. The floor
    /// catches shadows, casts none, and is left out of [`bounds`](Self::bounds). The scene ends up
    /// posed at time zero.
    pub fn add_ground(&mut self) {
        let (center, radius) = self.swept_bounds().sphere();
        let (stored, gap, mut lowest) = (self.stored_bounds(), GROUND_GAP_RADII * radius, center.y);
        self.sweep(|scene, index| {
            // The box around a turned mesh reaches lower than the mesh, which would hover.
            if scene.instance_bounds(index, &stored).min.y < lowest - gap / 2.0 {
                lowest = lowest.min(scene.lowest_vertex(index));
            }
        });
        let world_from_local = DAffine3::from_scale_rotation_translation(
            DVec3::splat(GROUND_RADII * radius),
            DQuat::IDENTITY,
            center.with_y(lowest - gap),
        );
        let mesh = self.add_mesh(Mesh::unit_square());
        let base_color = Vec4::new(0.3, 0.3, 0.3, 1.0);
        let material = self.add_material(Material { base_color, ..Material::default() });
        self.ground = Some(self.add_instance(Instance {
            casts: false,
            appearance: Appearance::Catcher,
            ..Instance::new(mesh, material, world_from_local)
        }));
    }

    /// Whether [`add_ground`](Self::add_ground) has been called.
    pub fn has_ground(&self) -> bool {
        self.ground.is_some()
    }

    /// Makes the camera see the whole scene, wherever its animation takes it.
    pub(crate) fn frame(&mut self) {
        self.camera = Camera::framing(&self.swept_bounds());
        self.is_framed = true;
    }

    /// Whether the camera is one that was made up for a file without any.
    pub fn is_framed(&self) -> bool {
        self.is_framed
    }

    /// From behind the framing camera's left shoulder, so that shadows fall where it sees them.
    pub(crate) fn add_default_sun(&mut self) {
        self.lights.push(Light::sun(dvec3(0.55, -0.7, -0.45)));
    }

    fn swept_bounds(&mut self) -> Bounds {
        let (stored, mut bounds) = (self.stored_bounds(), Bounds::EMPTY);
        self.sweep(|scene, index| {
            let placed = scene.instance_bounds(index, &stored);
            // Only the pose at time zero is checked to be finite.
            if placed.radius().is_finite() {
                bounds = bounds.union(&placed);
            }
        });
        bounds
    }

    /// Visits every instance that moves at moments of the animation, then every instance at time zero.
    fn sweep(&mut self, mut visit: impl FnMut(&Self, usize)) {
        let mut movers = [self.moving_instances(), self.deforming_instances()].concat();
        movers.sort_unstable();
        movers.dedup();
        for step in (1..SWEEP_STEPS).filter(|_| !movers.is_empty()) {
            self.set_time(self.duration_s() * f64::from(step) / f64::from(SWEEP_STEPS));
            movers.iter().for_each(|&index| visit(self, index));
        }
        self.set_time(0.0);
        self.without_ground().for_each(|index| visit(self, index));
    }

    fn lowest_vertex(&self, index: usize) -> f64 {
        let instance = &self.instances[index];
        let positions = self.meshes[instance.mesh].posed_positions(self.pose_of(instance));
        let height = |&position: &[f32; 3]| {
            instance.world_from_local.transform_point3(Vec3::from(position).as_dvec3()).y
        };
        positions.iter().map(height).filter(|it| it.is_finite()).fold(f64::INFINITY, f64::min)
    }
}
