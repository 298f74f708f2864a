//! Which of the settings' rules a light answers to.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use umbrage::{LightRules, LightSettings};

use crate::LightShadows;

/// Each light's place among all, which for one glTF scene is the tool's number.
#[derive(Default)]
pub struct Addresses(EntityHashMap<u32>);

impl Addresses {
    pub fn has(&self, light: Entity) -> bool {
        self.0.contains_key(&light)
    }

    /// Returns the lights whose number has changed.
    pub fn renumber(&mut self, world: &World, lights: impl Iterator<Item = Entity>) -> Vec<Entity> {
        let mut lights: Vec<_> = lights.collect();
        lights.sort_by_cached_key(|light| place_of(world, *light));
        let old = std::mem::replace(&mut self.0, lights.iter().copied().zip(0..).collect());
        lights.retain(|light| old.get(light) != self.0.get(light));
        lights
    }

    pub fn settings_of(
        &self,
        world: &World,
        light: EntityRef,
        rules: &LightRules,
    ) -> LightSettings {
        // Bevy puts a glTF file's light under the node that has its name.
        let parent = light.get::<ChildOf>().and_then(|child| world.get::<Name>(child.parent()));
        let mut names = light.get::<Name>().into_iter().chain(parent).map(Name::as_str);
        let name = names.find(|name| rules.key_of(name).is_some());
        let ruled = rules.of(self.0.get(&light.id()).copied(), name);
        light.get::<LightShadows>().map_or(ruled, |own| own.or(&ruled))
    }
}

/// When its root was spawned, and the way down from there.
fn place_of(world: &World, mut entity: Entity) -> (u32, u32, Vec<usize>) {
    let mut way = vec![];
    while let Some(parent) = world.get::<ChildOf>(entity).map(ChildOf::parent) {
        let siblings = world.get::<Children>(parent);
        way.extend(siblings.and_then(|all| all.iter().position(|child| child == entity)));
        entity = parent;
    }
    way.reverse();
    let spawned = world.get_entity(entity).map_or(0, |root| root.spawn_tick().get());
    (spawned, entity.index_u32(), way)
}
