//! Changing the settings, the lights and the hero together, while frames are being drawn.

use anyhow::{Context, Result};
use umbrage::{Hero, HeroBox, MapOptions, Settings, Technique};
use umbrage_scene::Scene;

use super::{SceneShadows, lights};

/// A hero, by its place among the scene's instances.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeroChoice {
    pub instance: usize,
    pub padding: f64,
    pub level_bias: u32,
}

impl Default for HeroChoice {
    fn default() -> Self {
        Self { instance: 0, padding: Hero::PADDING, level_bias: Hero::LEVEL_BIAS }
    }
}

impl SceneShadows {
    /// Takes the scene's lights as they now are. After an error, call it again with what last worked.
    pub fn edit(
        &mut self,
        scene: &Scene,
        settings: &Settings,
        hero: Option<HeroChoice>,
    ) -> Result<()> {
        self.rules = settings.lights.clone();
        // The library checks each call, so all that the new settings have no room for goes first.
        while self.lights.len() > scene.lights.len() {
            self.lights.pop().map(|id| self.library.remove_light(id)).transpose()?;
        }
        for (index, &id) in self.lights.iter().enumerate() {
            let mut light = self.library.light(id)?;
            light.casts &= lights::light(&self.rules, scene, index).casts;
            if settings.config.technique != Technique::Classic {
                light.maps = MapOptions::default();
            }
            self.library.set_light(id, light)?;
        }
        self.library.set_hero(None)?;
        self.library.set_config(settings.config.clone())?;

        (0..self.lights.len()).try_for_each(|index| self.follow_light(scene, index))?;
        for index in self.lights.len()..scene.lights.len() {
            let added = self.library.add_light(lights::light(&self.rules, scene, index));
            self.lights.push(added.with_context(|| format!("light {index}"))?);
        }
        let Some(HeroChoice { instance, padding, level_bias }) = hero else { return Ok(()) };
        let caster = self.casters.get(instance).copied().flatten();
        let mut hero =
            Hero::new(caster.context("that object casts no shadow, so it cannot be the hero")?);
        (hero.padding, hero.level_bias) = (padding, level_bias);
        Ok(self.library.set_hero(Some(hero))?)
    }

    pub fn hero_box(&self) -> Option<HeroBox> {
        self.library.hero_box()?.ok()
    }

    pub fn resize(&mut self, size: [u32; 2]) {
        self.mask_size = self.mask_size.map(|_| size);
    }
}
