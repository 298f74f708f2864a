//! What a viewer changes between frames.

use std::collections::BTreeMap;

use anyhow::Result;
use umbrage::HeroBox;
use umbrage_scene::{Light, Scene};
use wgpu::{BindingResource, BufferUsages};

use super::{Lighting, Renderer, Targets};
use crate::{
    gpu::numbered,
    shadows::{HeroChoice, resize_lights},
};

impl Renderer {
    /// Replaces the lights, the shadows' settings and the hero. The lights are those of the `original`
    /// scene, and over and after those `placed`, which no animation moves. After an error, call it again
    /// with what last worked.
    pub fn edit(
        &mut self,
        original: &Scene,
        placed: &BTreeMap<usize, Light>,
        settings: &umbrage::Settings,
        hero: Option<HeroChoice>,
    ) -> Result<()> {
        self.scene.restore_lights(original);
        for (&index, &light) in placed {
            match self.scene.lights.get_mut(index) {
                Some(old) => *old = light,
                None => self.scene.lights.push(light),
            }
            self.scene.free_light(index);
        }
        if let Some((time_s, camera, _)) = self.last {
            self.scene.set_time(time_s);
            self.scene.camera = camera;
        }
        resize_lights(&settings.lights, &mut self.scene);
        self.shadows.edit(&self.scene, settings, hero)?;
        (self.settings.config, self.settings.lights) =
            (settings.config.clone(), settings.lights.clone());

        // The exposure stays, so that one light's change does not dim the others.
        self.lighting = Lighting::exposed_at(self.lighting.exposure, &self.scene, &self.shadows);
        if self.light_buffer.size() < self.lighting.most_bytes() as u64 {
            self.light_buffer =
                self.gpu.buffer("lights", self.lighting.most_bytes(), BufferUsages::STORAGE);
            let entries =
                numbered([&self.frame_buffer, &self.light_buffer].map(|it| it.as_entire_binding()));
            self.frame_group = self.gpu.bind_group("frame", &self.pipelines.frame_layout, &entries);
        }
        Ok(())
    }

    pub fn resize(&mut self, size: [u32; 2]) {
        if size == self.settings.size {
            return;
        }
        self.settings.size = size;
        self.shadows.resize(size);
        self.targets = Targets::new(&self.gpu, size, self.targets.normals.is_some());
        let entries = numbered([BindingResource::TextureView(&self.targets.radiance)]);
        self.radiance_group =
            self.gpu.bind_group("radiance", &self.pipelines.radiance_layout, &entries);
        (self.shading_group, self.last) = (None, None);
    }

    /// For each of the scene's lights, its number in the library's reports.
    pub fn light_indices(&self) -> Vec<u32> {
        self.shadows.light_indices()
    }

    pub fn hero_box(&self) -> Option<HeroBox> {
        self.shadows.hero_box()
    }

    /// What every light's intensity is multiplied by.
    pub fn exposure(&self) -> f32 {
        self.lighting.exposure
    }
}
