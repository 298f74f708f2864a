//! Adds contact shadows to the screen masks, whichever technique filled them.

use super::screen::depth_binding;
use super::{Common, FrameInput};
use crate::config::Quality;
use crate::error::{Error, usable};
use crate::gpu::jobs::Jobs;
use crate::gpu::kernel::Kernel;
use crate::gpu::recorder::{Grid, Recorder};
use crate::sample::mask::{MASK_WGSL, tiles_of};
use crate::sample::{CONTACT_WGSL, PIXELS_WGSL, PLACE_WGSL};
use crate::scene::lights::Lights;
use crate::view::View;

/// Also at the levels that leave them out, so that raising the quality cannot make a frame fail.
pub fn check(lights: &Lights, views: &[View]) -> Result<(), Error> {
    let has_mask = views.is_empty() || views.iter().any(|view| view.mask.is_some());
    usable(
        lights.with_contact.is_empty() || has_mask,
        "contact shadows",
        "no view has a screen mask",
    )
}

impl Common {
    pub fn add_contact_shadows(&self, recorder: &mut Recorder, jobs: &Jobs, input: &FrameInput) {
        let Lights { with_contact, suns, .. } = &input.scene.lights;
        if with_contact.is_empty()
            || !matches!(input.config.quality, Quality::High | Quality::Ultra)
        {
            return;
        }
        recorder.stage("contact");
        let sun_count = suns.iter().filter(|sun| with_contact.contains(sun)).count();
        let (frame, plan, tables) = (self.frame_binding(), self.plan_binding(), self.tables.read());
        for (view, &job) in input.views.iter().zip(&self.view_jobs) {
            let Some(mask) = view.mask else { continue };
            let bindings =
                [frame, plan, jobs.job(job), depth_binding(view), tables, mask.storage.write()];
            let [across, down] = tiles_of(view.size());
            for (name, count) in
                [("contact_suns", sun_count), ("contact_lamps", with_contact.len() - sun_count)]
            {
                let kernel = Kernel::new(name, [PLACE_WGSL, PIXELS_WGSL, MASK_WGSL, CONTACT_WGSL]);
                recorder.dispatch(
                    kernel,
                    &bindings,
                    Grid::Cells(across, 2 * down, (count > 0).into()),
                );
            }
        }
    }
}
