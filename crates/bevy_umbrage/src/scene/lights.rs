//! Bevy's four kinds of light as the library's.

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::light::SunDisk;
use bevy::prelude::*;
use bevy::render::{Extract, MainWorld};
use umbrage::{Light, LightId};

use super::Mirror;
use super::refusals::Subject;
use crate::LightShadows;

/// The lights that cast, by their entity in the main world.
#[derive(Default)]
pub struct Lights(EntityHashMap<LightId>);

impl Lights {
    /// A light's number in WGSL.
    pub fn number(&self, entity: Entity) -> Option<u32> {
        self.0.get(&entity).map(|id| id.index())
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
)>;

pub fn extract(
    mirror: ResMut<Mirror>,
    world: Res<MainWorld>,
    all: Extract<Query<Entity, IsLight>>,
    changed: Extract<Query<Entity, (IsLight, HasChanged)>>,
    mut dirty: Local<EntityHashSet>,
) {
    let Mirror { shadows, lights, layers, refusals, is_fresh, .. } = mirror.into_inner();
    match is_fresh {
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

    let mut edits: Vec<_> = dirty
        .drain()
        .map(|entity| {
            let light = world.get_entity(entity).ok().and_then(describe);
            (entity, light)
        })
        .collect();
    // Removals go first, so that one light can replace another at a limit.
    edits.sort_unstable_by_key(|(entity, light)| (light.is_some(), entity.index_u32()));
    for (entity, light) in edits {
        let (subject, old) = (Subject::Light(entity), lights.0.remove(&entity));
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
            lights.0.insert(entity, id);
        } else if let Some(id) = old {
            shadows.remove_light(id).expect("only the mirror removes its lights");
        }
    }
}

/// `None` unless the entity is a light that casts.
fn describe(entity: EntityRef) -> Option<Light> {
    let options = entity.get::<LightShadows>().copied().unwrap_or_default();
    if !options.casts || !entity.get::<InheritedVisibility>()?.get() {
        return None;
    }
    let transform = entity.get::<GlobalTransform>()?;
    let wide = |vector: Vec3| vector.as_dvec3().to_array();
    let (position, forward) = (wide(transform.translation()), wide(*transform.forward()));
    let lamp = |mut light: Light, range: f32, radius: f32| {
        (light.range, light.radius) = (range.is_finite().then_some(range.into()), radius.into());
        (range > 0.0).then_some(light)
    };

    let mut light = if let Some(spot) = entity.get::<SpotLight>() {
        let half_angle_rad = spot.outer_angle.min(std::f32::consts::FRAC_PI_2).into();
        lamp(Light::spot(position, forward, half_angle_rad), spot.range, spot.radius)
            .filter(|_| spot.shadow_maps_enabled)?
    } else if let Some(point) = entity.get::<PointLight>() {
        lamp(Light::point(position), point.range, point.radius)
            .filter(|_| point.shadow_maps_enabled)?
    } else if let Some(rectangle) = entity.get::<RectLight>() {
        let size = [rectangle.width, rectangle.height].map(f64::from);
        // As Bevy's shader finds it, which matters under a mirroring transform.
        let normal = wide(transform.up().cross(*transform.right()));
        let light = Light::rectangle(position, normal, wide(*transform.right()), size);
        lamp(light, rectangle.range, 0.0)?
    } else {
        entity.get::<DirectionalLight>().filter(|sun| sun.shadow_maps_enabled)?;
        let mut light = Light::directional(forward);
        let disk_rad = entity.get::<SunDisk>().map(|disk| disk.angular_size);
        if let Some(diameter_rad) = options.angular_diameter_rad.or(disk_rad) {
            light.angular_diameter_rad = diameter_rad.into();
        }
        light
    };
    light.strength = options.strength;
    light.bias_texels = options.bias_texels;
    light.normal_bias_texels = options.normal_bias_texels;
    Some(light)
}
