//! Bevy's four kinds of light as the library's.

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::light::SunDisk;
use bevy::prelude::*;
use bevy::render::{Extract, MainWorld};
use umbrage::{Light, LightId, LightSettings, Shadows, Technique};

use super::Mirror;
use super::refusals::Subject;
use super::rules::Addresses;
use crate::LightShadows;

#[derive(Default)]
pub struct Lights {
    /// Those that cast, by their entity in the main world.
    sent: EntityHashMap<LightId>,
    addresses: Addresses,
    /// The settings are new.
    is_outdated: bool,
}

impl Lights {
    /// A light's number in WGSL.
    pub fn number(&self, entity: Entity) -> Option<u32> {
        self.sent.get(&entity).map(|id| id.index())
    }

    /// Takes the lights' options for maps away, until all of them are next extracted.
    pub fn outdate(&mut self, shadows: &mut Shadows) {
        self.is_outdated = true;
        for &id in self.sent.values() {
            let mut light = shadows.light(id).expect("only the mirror removes its lights");
            light.maps = default();
            shadows.set_light(id, light).expect("it had no fault before");
        }
    }
}

type IsLight = Or<(With<DirectionalLight>, With<PointLight>, With<SpotLight>, With<RectLight>)>;
type HasChanged = Or<(
    Changed<DirectionalLight>,
    Changed<PointLight>,
    Changed<SpotLight>,
    Changed<RectLight>,
    Changed<GlobalTransform>,
    Changed<InheritedVisibility>,
    Changed<RenderLayers>,
    Changed<LightShadows>,
    Changed<SunDisk>,
    Changed<Name>,
    Changed<ChildOf>,
)>;

pub fn extract(
    mirror: ResMut<Mirror>,
    world: Res<MainWorld>,
    all: Extract<Query<Entity, IsLight>>,
    changed: Extract<Query<Entity, (IsLight, HasChanged)>>,
    mut dirty: Local<EntityHashSet>,
) {
    let Mirror { shadows, lights, layers, refusals, settings, .. } = mirror.into_inner();
    match std::mem::take(&mut lights.is_outdated) {
        true => dirty.extend(all.iter()),
        false => dirty.extend(changed.iter()),
    }
    let lost_a_component = (world.removed::<DirectionalLight>())
        .chain(world.removed::<PointLight>())
        .chain(world.removed::<SpotLight>())
        .chain(world.removed::<RectLight>())
        .chain(world.removed::<RenderLayers>())
        .chain(world.removed::<LightShadows>())
        .chain(world.removed::<SunDisk>());
    dirty.extend(lost_a_component);
    // Another light may have made room.
    dirty.extend(refusals.subjects().filter_map(|subject| match subject {
        Subject::Light(entity) => Some(entity),
        _ => None,
    }));

    let rules = &settings.shadows.lights;
    if !rules.numbered.is_empty()
        && dirty.iter().any(|it| all.contains(*it) || lights.addresses.has(*it))
    {
        dirty.extend(lights.addresses.renumber(&world, all.iter()));
    }

    let has_maps = shadows.config().technique == Technique::Classic;
    let light_of = |entity: EntityRef| {
        let own = lights.addresses.settings_of(&world, entity, rules);
        let own = LightSettings { maps: own.maps.filter(|_| has_maps), ..own };
        Some(own.applied_to(describe(entity)?)).filter(|light| light.casts)
    };
    let edit = |entity| (entity, world.get_entity(entity).ok().and_then(light_of));
    let mut edits: Vec<_> = dirty.drain().map(edit).collect();
    // Removals go first, so that one light can replace another at a limit.
    edits.sort_unstable_by_key(|(entity, light)| (light.is_some(), entity.index_u32()));
    for (entity, light) in edits {
        let (subject, old) = (Subject::Light(entity), lights.sent.remove(&entity));
        refusals.forget(subject);
        let new = light.and_then(|mut light| {
            light.layers = layers.of(world.get(entity));
            let result = match old {
                Some(id) => shadows.set_light(id, light).map(|()| id),
                None => shadows.add_light(light),
            };
            refusals.check(subject, result)
        });
        if let Some(id) = new {
            lights.sent.insert(entity, id);
        } else if let Some(id) = old {
            shadows.remove_light(id).expect("only the mirror removes its lights");
        }
    }
}

/// `None` unless the entity is a visible light.
fn describe(entity: EntityRef) -> Option<Light> {
    entity.get::<InheritedVisibility>().filter(|visibility| visibility.get())?;
    let transform = entity.get::<GlobalTransform>()?;
    let wide = |vector: Vec3| vector.as_dvec3().to_array();
    let (position, forward) = (wide(transform.translation()), wide(*transform.forward()));
    let lamp = |mut light: Light, range: f32, radius: f32| {
        (light.range, light.radius) = (range.is_finite().then_some(range.into()), radius.into());
        (range > 0.0).then_some(light)
    };

    let (mut light, casts) = if let Some(spot) = entity.get::<SpotLight>() {
        let half_angle_rad = spot.outer_angle.min(std::f32::consts::FRAC_PI_2).into();
        let light = Light::spot(position, forward, half_angle_rad);
        (lamp(light, spot.range, spot.radius)?, spot.shadow_maps_enabled)
    } else if let Some(point) = entity.get::<PointLight>() {
        (lamp(Light::point(position), point.range, point.radius)?, point.shadow_maps_enabled)
    } else if let Some(rectangle) = entity.get::<RectLight>() {
        let size = [rectangle.width, rectangle.height].map(f64::from);
        // As Bevy's shader finds it, which matters under a mirroring transform.
        let normal = wide(transform.up().cross(*transform.right()));
        let light = Light::rectangle(position, normal, wide(*transform.right()), size);
        (lamp(light, rectangle.range, 0.0)?, true)
    } else {
        let mut light = Light::directional(forward);
        if let Some(disk) = entity.get::<SunDisk>() {
            light.angular_diameter_rad = disk.angular_size.into();
        }
        (light, entity.get::<DirectionalLight>()?.shadow_maps_enabled)
    };
    light.casts = casts;
    Some(light)
}
