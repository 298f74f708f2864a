//! The traced technique: rays from the depth buffer to each light, gathered in the screen mask.

mod hardware;
pub mod layout;
mod record;
mod registry;
mod settings;
mod shape;
mod trees;

use glam::{DVec3, IVec3};
use wgpu::{BufferUsages, TextureFormat};

use self::hardware::Hardware;
use self::layout::RayPlan;
pub use self::record::{TRACE_KERNELS, around_sway_shader};
pub use self::settings::{PAGE_BIAS, POOL_MIB};
use self::trees::Trees;
use crate::common::FrameInput;
use crate::config::{Config, Technique};
use crate::error::Error;
use crate::gpu::jobs::Jobs;
use crate::gpu::upload::Uploads;
use crate::gpu::{Serial, buffer};
use crate::plan::camera::Camera;
use crate::plan::position;
use crate::report::Rays;
use crate::scene::Scene;
use crate::scene::outline::Outline;
use crate::view::View;

/// Casters are placed in `f32` around an origin, which follows an eye that strays by this many pixels of the
/// near plane. That keeps hardware's rounding under a quarter of any pixel. The walk rounds only its boxes,
/// and so can wait much longer.
const HARDWARE_LEASH_PIXELS: f64 = (1 << 21) as f64;
const WALK_LEASH_PIXELS: f64 = (1 << 26) as f64;
/// In world units, of which the origin is a whole number.
const LEAST_LEASH: f64 = 16.0;

pub struct Traced {
    trees: Trees,
    hardware: Option<Hardware>,
    origin: IVec3,
    /// Whether it has yet to hear of the casters that were there before it.
    is_new: bool,
    uniform: wgpu::Buffer,
    /// Rays to each light at which the present frame's masks are done.
    wanted: u32,
}

/// The step of a depth format whose precision is not a float's.
fn depth_step(view: &View) -> f32 {
    match view.depth.texture_view().map(|view| view.texture().format()) {
        Some(TextureFormat::Depth16Unorm) => 1.0 / 65535.0,
        Some(TextureFormat::Depth24Plus | TextureFormat::Depth24PlusStencil8) => f32::EPSILON / 2.0,
        _ => 0.0,
    }
}

impl Traced {
    /// `None` under any other technique.
    pub fn new(device: &wgpu::Device, config: &Config, serial: Serial) -> Option<Self> {
        (config.technique == Technique::Traced).then(|| Self::create(device, config, serial))
    }

    fn create(device: &wgpu::Device, config: &Config, serial: Serial) -> Self {
        let usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        Self {
            trees: Trees::new(device),
            hardware: config.hardware_rays.then(|| Hardware::new(device, serial)).flatten(),
            origin: IVec3::ZERO,
            is_new: true,
            uniform: buffer::create(device, "rays", size_of::<RayPlan>() as u64, usage),
            wanted: 0,
        }
    }

    /// Returns whether the origin had to move.
    fn keep_origin_near(&mut self, camera: &Camera) -> bool {
        let on_near_plane = camera.from_eye_from_pixel.project_point3(DVec3::Z);
        let least_pixel = camera.footprint.dot(on_near_plane.extend(1.0));
        let pixels =
            if self.hardware.is_some() { HARDWARE_LEASH_PIXELS } else { WALK_LEASH_PIXELS };
        let leash = (pixels * least_pixel).max(LEAST_LEASH);
        let strays = self.origin.as_dvec3().distance(camera.eye) > leash;
        if strays {
            // Scenes smaller than a unit keep their precision only around zero.
            let is_near_zero = camera.eye.length() < leash / 2.0;
            self.origin = if is_near_zero { IVec3::ZERO } else { position::split(camera.eye).0 };
        }
        strays
    }

    /// Follows the casters that changed. It records nothing, and can be called again after a failure.
    pub fn follow(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        acknowledged: Serial,
    ) -> Result<(), Error> {
        let (serial, has_moved) = (scene.serial, self.keep_origin_near(camera));
        let origin = self.origin;
        let needs_instances = self.hardware.as_mut().is_some_and(|it| it.fit(scene) || has_moved);
        let wants_all =
            std::mem::take(&mut self.is_new) || needs_instances || scene.has_lost_rows();
        if wants_all || has_moved {
            self.trees.refit_all_groups(serial);
        }
        if wants_all {
            self.trees.meshes.clear_rows();
            self.hardware.iter_mut().for_each(|hardware| hardware.clear_rows(serial));
        }
        scene.visit_casters(wants_all, |caster| {
            let is_taken = self.hardware.as_mut().is_some_and(|it| it.assign(caster, serial));
            let triangles = caster.triangles.filter(|_| !is_taken);
            self.trees.meshes.assign(Outline { triangles, ..caster }, serial);
        });
        self.hardware.iter_mut().for_each(|hardware| hardware.place(origin, serial, acknowledged));
        self.trees.allocate(scene, acknowledged)
    }

    /// Goes after the scene's own `send`.
    pub fn send(&mut self, uploads: &mut Uploads, jobs: &mut Jobs, input: &FrameInput) {
        let FrameInput { scene, config, views, .. } = *input;
        self.trees.send(uploads, jobs, scene, input.acknowledged);
        let is_soft =
            config.is_soft() && scene.lights.casting().any(|(_, entry)| entry.light.has_size());
        self.wanted = match views.iter().any(|view| view.mask.is_some()) {
            true if is_soft => config.effective_rays_per_still(),
            has_masks => has_masks.into(),
        };
        let depth_steps: [f32; crate::MAX_VIEWS] =
            std::array::from_fn(|number| views.get(number).map_or(0.0, depth_step));
        let plan = RayPlan {
            depth_steps: bytemuck::cast(depth_steps),
            origin: self.origin,
            top: self.trees.top(),
            wanted: self.wanted,
            spread: is_soft.into(),
            ..Default::default()
        };
        uploads.write(&self.uniform, 0, &[plan]);
    }

    /// As if the masks were done. The GPU tells how many rays they lack.
    pub fn begin_report(&self) -> Rays {
        let uses_hardware = self.hardware.is_some();
        Rays { gathered: self.wanted, wanted: self.wanted, cut_short: 0, uses_hardware }
    }

    /// wgpu does not tell the size of an acceleration structure.
    pub fn bytes(&self) -> u64 {
        self.trees.bytes() + self.uniform.size()
    }
}
