//! A wind that moves only the shadows, to measure what swaying foliage costs them.

use anyhow::Result;
use glam::{DMat3, DMat4};

use super::SceneShadows;

const GUSTS_WGSL: &str = "
fn umbrage_displace(vertex: UmbrageVertex) -> vec3f {
    let angle_rad = 2.0 * vertex.parameters[0].x + dot(vertex.world_position, vec3f(0.7, 0.4, 0.5));
    // The phase holds the caster's sway.
    return vertex.phase * vec3f(0.8 * sin(angle_rad), 0.0, 0.6 * sin(1.3 * angle_rad));
}";

impl SceneShadows {
    pub fn start_wind(&mut self, distance: f64) -> Result<()> {
        self.library.set_sway_shader(Some(GUSTS_WGSL))?;
        self.has_wind = true;
        for &id in self.casters.iter().flatten() {
            let mut caster = self.library.caster(id)?;
            let axes = DMat3::from_mat4(DMat4::from_cols_array_2d(&caster.world_from_local));
            let scale = (0..3).map(|axis| axes.col(axis).length()).fold(0.0, f64::max);
            if caster.cutout.is_some() && scale > 0.0 {
                caster.sway = (distance / scale) as f32;
                caster.sway_phase = caster.sway;
                self.library.set_caster(id, caster)?;
            }
        }
        Ok(())
    }

    pub fn blow_wind(&mut self, time_s: f64) -> Result<()> {
        if self.has_wind {
            self.library.set_sway_parameters([[time_s as f32; 4]; 4])?;
        }
        Ok(())
    }
}
