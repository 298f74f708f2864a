//! What a host puts in its own shaders and bind groups.

use super::Shadows;
use crate::error::Error;
use crate::sample::mask::MaskLoad;
use crate::sample::{LOOKUP_WGSL, PICTURE_WGSL, ScreenMask, Slots, Softness, Storing};

impl Shadows {
    /// Declares the lookup's bindings and its functions:
    ///
    /// ```wgsl
    /// fn umbrage_visibility(light: u32, position: vec3f, normal: vec3f, view: u32) -> f32
    /// fn umbrage_visibility_smooth(light: u32, position: vec3f, normal: vec3f, curve: UmbrageCurve, view: u32) -> f32
    /// fn umbrage_curve(shading_normal: vec3f, position_steps: mat2x3f, normal_steps: mat2x3f) -> UmbrageCurve
    /// fn umbrage_visibility_in_air(light: u32, position: vec3f, view: u32) -> f32
    /// fn umbrage_level(light: u32, position: vec3f, view: u32) -> i32
    /// ```
    ///
    /// The text is the same for every setting, and uses no derivatives.
    pub fn wgsl(&self, slots: Slots) -> String {
        let bindings = self.common.lookup_bindings().into_iter().zip(slots.first_binding..);
        let bindings: String =
            bindings.map(|(binding, number)| binding.declaration(slots.group, number)).collect();
        let settings = Softness::any_wgsl() + Storing::Any.wgsl();
        crate::shaders::lookup_declarations() + &bindings + &settings + LOOKUP_WGSL
    }

    /// To go beside [`wgsl`](Self::wgsl) in a debug view of the page pool, or of the cascades and the atlas:
    ///
    /// ```wgsl
    /// fn umbrage_maps_picture(pixel: vec2f, size: vec2f) -> f32
    /// fn umbrage_inspect(light: u32, position: vec3f, view: u32, parts_drawn: u32) -> UmbrageInspected
    /// ```
    ///
    /// The second gives the `level` and an `id` of the page or map that a point reads, and whether it
    /// `is_drawn` in the last frame that ran. It takes [`LightReport::parts_drawn`](crate::LightReport::parts_drawn).
    pub fn picture_wgsl(&self) -> &'static str {
        PICTURE_WGSL
    }

    /// The lookup's entries for the host's bind group layout. They never change.
    pub fn layout_entries(
        &self,
        slots: Slots,
        visibility: wgpu::ShaderStages,
    ) -> Vec<wgpu::BindGroupLayoutEntry> {
        let bindings = self.common.lookup_bindings().into_iter().zip(slots.first_binding..);
        bindings.map(|(binding, number)| binding.layout_entry(number, visibility)).collect()
    }

    /// The lookup's entries for the host's bind group, which hold while `generation` stays the same.
    pub fn bind_entries(&self, slots: Slots) -> Vec<wgpu::BindGroupEntry<'_>> {
        let bindings = self.common.lookup_bindings().into_iter().zip(slots.first_binding..);
        bindings.map(|(binding, number)| binding.entry(number)).collect()
    }

    /// Changes when the host must rebuild its bind group. Check it after a frame's edits and before its `encode`.
    /// `set_config` changes it, and under the classic technique so do edits of lights and the release of idle maps.
    pub fn generation(&self) -> u64 {
        self.common.generation
    }

    pub(super) fn mask_load(&self) -> MaskLoad {
        let lights = &self.scene.lights;
        if !self.has_shadows() {
            return MaskLoad::default();
        }
        MaskLoad {
            has_suns: !lights.suns.is_empty(),
            lamps: lights.demand.lamps,
            lamp_words: lights.lamp_words(),
            groups_per_tile: self.mask_groups_per_tile,
        }
    }

    /// A mask for a viewport of `size` pixels and the present lights.
    pub fn create_mask(&self, size: [u32; 2]) -> Result<ScreenMask, Error> {
        let mut mask = ScreenMask::new(&self.device);
        self.fit_mask(&mut mask, size)?;
        Ok(mask)
    }

    /// Sizes a mask for the viewport and the lights. Returns whether its buffer was replaced,
    /// in which case the host must rebuild the bind group that holds it.
    pub fn fit_mask(&self, mask: &mut ScreenMask, size: [u32; 2]) -> Result<bool, Error> {
        mask.fit(&self.device, size, self.mask_load())
    }
}
