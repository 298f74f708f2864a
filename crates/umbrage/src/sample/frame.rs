//! Fills the uniform that every lookup reads.

use glam::{DVec3, UVec4, Vec2, Vec3};

use super::layout::{self, Frame, LEAST_REACH_SQUARED, MAX_RADIUS_TEXELS};
use super::softness::widest_in_pages;
use super::{Storing, taps};
use crate::config::{Config, Filter};
use crate::plan::camera::Camera;
use crate::plan::pool::PoolLayout;
use crate::plan::position;
use crate::scene::Scene;
use crate::scene::hero::HeroBox;
use crate::scene::light::LightKind;
use crate::scene::lights::LightEntry;
use crate::view::View;

/// Where the first sample lies in a pixel, in the standard patterns that WebGPU prescribes.
fn first_sample(samples: u32) -> [f32; 2] {
    match samples {
        2 => [0.75, 0.75],
        4 => [0.375, 0.125],
        8 => [0.5625, 0.3125],
        16 => [0.5625, 0.5625],
        _ => [0.5, 0.5],
    }
}

pub fn distance(limit: Option<f64>) -> f32 {
    limit.unwrap_or(f64::MAX).min(1e30) as f32
}

/// Two numbers from 0 to 1 that change whenever the camera does, as a jittered one does in every frame.
/// A count of frames would keep a still view from ever being up to date.
fn noise_of(camera: &layout::Camera) -> Vec2 {
    let words = bytemuck::cast_slice::<u8, u32>(bytemuck::bytes_of(camera));
    let mix = |hash: u32, word: &u32| (hash ^ word).wrapping_mul(0x9e37_79b1).rotate_left(15);
    let hash = words.iter().fold(0, mix);
    Vec2::new((hash >> 16) as f32, (hash & 0xffff) as f32) / 65536.0
}

/// The greatest radius whose kernel a page's border holds; see `umbrage_reach_squared`.
fn band_texels(border_texels: u32) -> f32 {
    (border_texels.pow(2) as f32 - LEAST_REACH_SQUARED + 0.25).sqrt() - 0.5
}

impl Frame {
    pub fn new(config: &Config, layout: PoolLayout, pool_address: u32, light_count: u32) -> Self {
        let (radius_texels, (taps, tap_count)) = match config.effective_filter() {
            Filter::Hard | Filter::Soft | Filter::Variance | Filter::Exponential => {
                (0.0, Default::default())
            }
            Filter::Pcf => (config.filter_radius_texels / 1.5, taps::grid()),
            Filter::Poisson => (config.filter_radius_texels, taps::disc()),
        };
        let widening = (radius_texels / MAX_RADIUS_TEXELS).log2().ceil().max(0.0);
        Self {
            taps,
            tap_count,
            band_texels: if config.is_soft() { band_texels(layout.border_texels) } else { 0.0 },
            noise_shift: Vec2::splat(f32::from(config.is_soft() && config.temporal_noise)),
            slot_words: layout.slot_words(),
            storing: Storing::of(config) as u32,
            blur_texels: config.filter_radius_texels,
            widening: widening as i32,
            light_count,
            page_texels: layout.page_texels,
            border_texels: layout.border_texels,
            table_mask: layout.table_entries() - 1,
            pool: pool_address,
            radius_texels: (radius_texels / widening.exp2()).min(layout.border_texels as f32 - 1.0),
            // Levels round down, so a half makes that the nearest.
            level_bias: config.effective_detail_bias() + widening + 0.5,
            air_bias: config.effective_air_bias(),
            sun_distance: distance(config.sun_distance),
            cutoff_radius_px: config.cutoff_radius_px,
            cutoff_distance: distance(config.cutoff_distance),
            ..Default::default()
        }
    }

    pub fn add_view(&mut self, view: &View, camera: &Camera, hero: Option<HeroBox>) {
        let (eye_cell, eye_fraction) = position::split(camera.eye);
        let (nearness_per_depth, nearness_at_zero) =
            if view.depth.is_reversed() { (1.0, 0.0) } else { (-1.0, 1.0) };
        let samples = view.samples();
        let [sample_x, sample_y] = first_sample(samples);
        let from_eye = |point: [f64; 3]| (DVec3::from(point) - camera.eye).as_vec3();
        self.hero_bias = hero.map_or(0.0, |hero| hero.level_bias as f32);
        self.views[self.view_count as usize] = layout::Camera {
            from_eye_from_pixel: camera.from_eye_from_pixel.as_mat4(),
            pixel_from_eye: camera.from_eye_from_pixel.inverse().as_mat4(),
            footprint: camera.footprint.as_vec4(),
            viewport: UVec4::from(view.viewport),
            eye_cell,
            nearness_per_depth,
            eye_fraction,
            nearness_at_zero,
            host_eye: -from_eye(view.origin),
            samples,
            hero_min: hero.map_or(Vec3::ZERO, |hero| from_eye(hero.min)),
            sample_x,
            hero_max: hero.map_or(Vec3::ZERO, |hero| from_eye(hero.max)),
            sample_y,
            ..Default::default()
        };
        if self.view_count == 0 && self.noise_shift != Vec2::ZERO {
            self.noise_shift += noise_of(&self.views[0]);
        }
        self.view_count += 1;
    }

    /// Adds what is known only once the scene has been sent.
    pub fn with_casters(mut self, scene: &Scene, cameras: &[Camera]) -> Self {
        let casters = scene.bounds();
        let has_pages = self.storing == Storing::Pages as u32;
        // A map has no coarser level, and a tile's border is next to nothing.
        let room =
            f64::from(u32::from(has_pages) * self.border_texels) / f64::from(self.page_texels);
        let any = |is_so: &dyn Fn(&LightEntry) -> bool| {
            u32::from(
                self.band_texels > 0.0 && scene.lights.casting().any(|(_, entry)| is_so(entry)),
            )
        };
        let outgrows_pages = any(&|entry| widest_in_pages(entry, casters) > room);
        let has_flat_lamps = any(&|entry| {
            matches!(entry.light.kind, LightKind::Disc { .. } | LightKind::Rectangle { .. })
        });
        (self.outgrows_pages, self.has_flat_lamps) = (outgrows_pages, has_flat_lamps);
        self.has_dither = (self.band_texels > 0.0 && scene.has_blended_casters()).into();
        for (view, camera) in self.views.iter_mut().zip(cameras).filter(|_| !casters.is_empty()) {
            view.casters_min = (casters.min - camera.eye).as_vec3();
            view.casters_max = (casters.max - camera.eye).as_vec3();
        }
        self
    }
}
