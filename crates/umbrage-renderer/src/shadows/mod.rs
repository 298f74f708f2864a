//! The scene as the shadow library knows it, kept in step from frame to frame.

mod casters;
mod edit;
mod lights;
mod wind;

use anyhow::{Context, Result};
use umbrage::{
    CasterId, Config, LightId, LightRules, Quality, Report, Reporting, ScreenMask, Shadows, Slots,
    View,
};
use umbrage_scene::{Bounds, Scene};

pub use self::edit::HeroChoice;
pub use self::lights::{describe as describe_light, resize_lights, unmatched_lights};

/// The most bindings that the lookup takes. The screen mask's one comes after them.
const LOOKUP_BINDINGS: u32 = 5;
/// More blended surfaces than this share boxes, so that asking for their pages stays cheap.
const MAX_BOXES: usize = 32;

/// One scene's casters and lights, and the screen mask of its one view.
pub struct SceneShadows {
    library: Shadows,
    mask: ScreenMask,
    /// `None` for a host that never reads the mask, and binds a tiny one.
    mask_size: Option<[u32; 2]>,
    masks_replaced: u64,
    reporting: Reporting,
    /// For each instance; `None` if it casts nothing.
    casters: Vec<Option<CasterId>>,
    lights: Vec<LightId>,
    rules: LightRules,
    has_wind: bool,
}

impl SceneShadows {
    pub fn new(
        device: &wgpu::Device,
        scene: &Scene,
        config: Config,
        rules: LightRules,
        mask_size: Option<[u32; 2]>,
    ) -> Result<Self> {
        let mut library = Shadows::new(device, config)?;
        let casters = casters::add(&mut library, scene)?;
        let add_light = |index| {
            library
                .add_light(lights::light(&rules, scene, index))
                .with_context(|| format!("light {index}"))
        };
        let lights = (0..scene.lights.len()).map(add_light).collect::<Result<_>>()?;
        let mask = library.create_mask(mask_size.unwrap_or([1, 1]))?;
        let reporting = Reporting::Off;
        Ok(Self {
            library,
            mask,
            mask_size,
            masks_replaced: 0,
            reporting,
            casters,
            lights,
            rules,
            has_wind: false,
        })
    }

    /// For each of the scene's lights, its number in WGSL.
    pub fn light_indices(&self) -> Vec<u32> {
        self.lights.iter().map(|light| light.index()).collect()
    }

    /// For each of the scene's lights, whether it has a shadow.
    pub fn casting(&self) -> Vec<bool> {
        let is_on = self.library.config().quality != Quality::Off;
        let casts = |&id: &LightId| is_on && self.library.light(id).is_ok_and(|light| light.casts);
        self.lights.iter().map(casts).collect()
    }

    pub fn wgsl(&self, slots: Slots) -> String {
        self.library.wgsl(slots)
            + self.library.picture_wgsl()
            + &ScreenMask::wgsl(mask_slots(slots))
    }

    pub fn layout_entries(&self, slots: Slots) -> Vec<wgpu::BindGroupLayoutEntry> {
        let stages = wgpu::ShaderStages::FRAGMENT;
        let mut entries = self.library.layout_entries(slots, stages);
        entries.push(ScreenMask::layout_entry(mask_slots(slots), stages));
        entries
    }

    pub fn bind_entries(&self, slots: Slots) -> Vec<wgpu::BindGroupEntry<'_>> {
        let mut entries = self.library.bind_entries(slots);
        entries.push(self.mask.bind_entry(mask_slots(slots)));
        entries
    }

    /// Grows whenever anything in [`bind_entries`](Self::bind_entries) is replaced.
    pub fn generation(&self) -> u64 {
        self.library.generation() + self.masks_replaced
    }

    pub fn mask_bytes(&self) -> u64 {
        self.mask.bytes()
    }

    /// Passes on whatever the scene's animation moves.
    pub fn follow(&mut self, scene: &Scene) -> Result<()> {
        let casting = |&index: &usize| Some((index, self.casters[index]?));
        for (index, caster) in scene.moving_instances().iter().filter_map(casting) {
            let world_from_local = glam::DMat4::from(scene.instances[index].world_from_local);
            let moved = self.library.set_transform(caster, world_from_local);
            moved.with_context(|| format!("instance {index}"))?;
        }
        for (index, caster) in scene.deforming_instances().iter().filter_map(casting) {
            let posed = casters::pose(&mut self.library, caster, scene, &scene.instances[index]);
            posed.with_context(|| format!("instance {index}"))?;
        }
        scene.moving_lights().iter().try_for_each(|&index| self.follow_light(scene, index))
    }

    pub fn follow_light(&mut self, scene: &Scene, index: usize) -> Result<()> {
        let light = lights::light(&self.rules, scene, index);
        self.library.set_light(self.lights[index], light).with_context(|| format!("light {index}"))
    }

    pub fn set_config(&mut self, config: Config) -> Result<()> {
        Ok(self.library.set_config(config)?)
    }

    /// Records the shadows of a view, and of boxes around receivers that its depth buffer lacks.
    pub fn encode(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: View,
        boxes: &[Bounds],
    ) -> Result<()> {
        for neighbours in boxes.chunks(boxes.len().div_ceil(MAX_BOXES).max(1)) {
            let Bounds { min, max } = neighbours.iter().copied().collect();
            self.library.request_box(min, max)?;
        }
        let mut view = view;
        if let Some(size) = self.mask_size {
            self.masks_replaced += u64::from(self.library.fit_mask(&mut self.mask, size)?);
            view.mask = Some(&self.mask);
        }
        Ok(self.library.encode(encoder, &[view])?)
    }

    pub fn set_reporting(&mut self, reporting: Reporting) -> Result<()> {
        if reporting != self.reporting {
            self.library.set_reporting(reporting)?;
            self.reporting = reporting;
        }
        Ok(())
    }

    /// The report of the last frame, once the device has finished it.
    pub fn last_report(&mut self) -> Result<Report> {
        let frame = self.library.frame();
        let report = self.library.report().filter(|report| report.frame == frame);
        report.cloned().with_context(|| format!("the report of frame {frame} did not arrive"))
    }
}

fn mask_slots(lookup: Slots) -> Slots {
    Slots { first_binding: lookup.first_binding + LOOKUP_BINDINGS, ..lookup }
}
