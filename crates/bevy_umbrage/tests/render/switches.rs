use bevy::camera::visibility::{RenderLayers, VisibilityRange};
use bevy::light::{NotShadowCaster, NotShadowReceiver};
use bevy::prelude::*;
use bevy_umbrage::UmbrageDiagnosticsPlugin as Figures;

use crate::stage::*;

#[test]
fn bevys_switches_take_effect_in_the_next_frame() {
    let mut stage = Stage::new();
    let Stage { slab, floor, sun, .. } = stage;
    fn toggle<C: Component>(stage: &mut Stage, entity: Entity, switch: C) {
        let name = std::any::type_name::<C>();
        stage.entity(entity).insert(switch);
        stage.expect(false, &format!("with {name}"));
        stage.entity(entity).remove::<C>();
        stage.expect(true, &format!("without {name}"));
    }
    toggle(&mut stage, slab, NotShadowCaster);
    toggle(&mut stage, floor, NotShadowReceiver);
    toggle(&mut stage, slab, RenderLayers::none().with(70));
    toggle(&mut stage, slab, VisibilityRange::abrupt(0.0, 5.0));

    stage.entity(slab).insert((RenderLayers::none().with(70), VisibilityRange::abrupt(5.0, 10.0)));
    stage.entity(sun).insert(RenderLayers::from_layers(&[0, 70]));
    stage.expect(true, "in range, on a layer that only the light sees");

    stage.entity(slab).remove::<VisibilityRange>();
    let parent = stage.world().spawn((Transform::default(), Visibility::Hidden)).id();
    stage.entity(slab).insert(ChildOf(parent));
    stage.expect(false, "under a hidden parent");
    stage.entity(parent).insert(Visibility::Visible);
    stage.expect(true, "under a visible parent");
    stage.entity(parent).insert(Transform::from_xyz(0.0, 0.0, -2.0));
    stage.expect(false, "moved by its parent");
    stage.entity(parent).insert(Transform::from_xyz(-20.0, 20.0, 0.0));
    stage.expect(true, "far out of view");
    stage.world().despawn(parent);
    stage.expect(false, "despawned");
}

#[test]
fn a_still_world_records_no_pass() {
    let mut stage = Stage::new();
    let Stage { slab, floor, .. } = stage;
    for _ in 0..8 {
        stage.expect(true, "still");
    }
    assert_eq!(stage.diagnostic(&Figures::RAN), 0.0);

    // Only the receivers change: the floor rises above the slab.
    stage.entity(floor).insert(NotShadowCaster);
    for _ in 0..8 {
        stage.expect(true, "still again");
    }
    stage.entity(floor).insert(Transform::from_xyz(0.0, 2.5, 0.0));
    stage.expect(false, "the floor has risen");
    stage.entity(floor).insert(Transform::default());

    for step in 0..5u8 {
        let position = SLAB + Vec3::Z * 0.02 * f32::from(step);
        stage.entity(slab).insert(Transform::from_translation(position));
        stage.expect(true, "moving");
    }
    assert_eq!(stage.diagnostic(&Figures::RAN), 1.0);
    assert!(stage.diagnostic(&Figures::PAGES_DRAWN) > 0.0);
}
