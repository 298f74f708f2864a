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
use crate::plan::position;
use crate::report::Rays;
use crate::scene::Scene;
use crate::scene::outline::Outline;
use crate::view::View;

/// The origin of the casters' boxes follows an eye that goes farther than this, so that `f32` keeps them
/// tight. Every group is then fitted again.
const ORIGIN_LEASH: f64 = 4096.0;

pub struct Traced {
    trees: Trees,
    hardware: Option<Hardware>,
    /// `None` until every caster has been assigned relative to it.
    origin: Option<IVec3>,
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
            origin: None,
            uniform: buffer::create(device, "rays", size_of::<RayPlan>() as u64, usage),
            wanted: 0,
        }
    }

    /// Follows the casters that changed. It records nothing, and can be called again after a failure.
    pub fn follow(&mut self, scene: &Scene, eye: DVec3, acknowledged: Serial) -> Result<(), Error> {
        let serial = scene.serial;
        self.origin.take_if(|origin| origin.as_dvec3().distance(eye) > ORIGIN_LEASH);
        let was_emptied = self.hardware.as_mut().is_some_and(|hardware| hardware.fit(scene));
        let wants_all = was_emptied || self.origin.is_none() || scene.has_lost_rows();
        // Scenes smaller than a unit keep their precision only around zero.
        let near_eye =
            if eye.length() > ORIGIN_LEASH { position::split(eye).0 } else { IVec3::ZERO };
        let origin = *self.origin.get_or_insert(near_eye);
        if wants_all {
            self.trees.meshes.clear_rows();
            self.trees.refit_all_groups(serial);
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
            origin: self.origin.unwrap_or_default(),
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
