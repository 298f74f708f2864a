//! Triangles that are left out of a map because they cannot show in it.

use glam::{DMat4, DVec3, dvec3};
use umbrage::{Light, MapOptions};

use crate::host::{SUN, Shape, Stage, classic, ground};

/// Its poles are exact, so that it is closed.
fn ball(centre: DVec3, radius: f64) -> Shape {
    let on_a_grid = |point: DVec3| (point * 4096.0).round() / 4096.0 + 0.0;
    Shape::sphere(DVec3::ZERO, radius, 12).mapped(on_a_grid).moved(centre)
}

#[test]
fn a_solid_keeps_only_its_near_side_however_it_is_wound_or_mirrored() {
    let outwards = ball(DVec3::ZERO, 1.5);
    let (mut inwards, mut open) = (outwards.clone(), outwards.clone());
    inwards.indices.reverse();
    open.indices.drain(..3);
    for light in [Light::directional(SUN), Light::point([1.0, 9.0, 0.5])] {
        let draw = |shape: &Shape, mirror: f64| {
            let mut stage = Stage::empty(classic());
            stage.receivers = ground();
            let light = stage.shadows.add_light(light).unwrap();
            let place = DMat4::from_translation(2.0 * DVec3::Y)
                * DMat4::from_scale(dvec3(mirror, 1.0, 1.0));
            let mesh = stage.add_mesh(shape);
            stage.place(mesh, place);
            let kept = stage.frame().work.kept_triangles;
            // Only the near side shades its centre.
            (kept, stage.probe(light, &[2.0 * DVec3::Y], DVec3::Y)[0].in_air)
        };
        let (both_sides, _) = draw(&open, 1.0);
        for (shape, mirror) in [(&outwards, 1.0), (&outwards, -1.0), (&inwards, 1.0)] {
            let (kept, visibility) = draw(shape, mirror);
            assert!(3 * kept < 2 * both_sides, "{kept} of {both_sides}");
            assert_eq!(visibility, 0.0);
        }
    }
}

#[test]
fn a_solid_casts_with_its_far_side_around_a_lamp_or_through_a_near_plane() {
    for (height, near) in [(3.2, None), (6.0, Some(2.9))] {
        let mut stage = Stage::empty(classic());
        stage.receivers = ground();
        let mut lamp = Light::point([0.0, height, 0.0]);
        lamp.maps = MapOptions { near, ..MapOptions::default() };
        let lamp = stage.shadows.add_light(lamp).unwrap();
        stage.cast(&ball(3.0 * DVec3::Y, 1.0));
        stage.frame();
        assert_eq!(stage.probe(lamp, &[DVec3::ZERO], DVec3::Y)[0].in_air, 0.0, "{near:?}");
    }
}

#[test]
fn maps_are_the_same_before_and_after_the_indices_have_grown_to_hold_them() {
    let (mut stage, sun) = Stage::sunlit(classic());
    // Slats that each cover texels, and more of them than the indices hold at first.
    let slat = Shape::card(DVec3::ZERO, 1.0).transformed(DMat4::from_scale(dvec3(0.3, 1.0, 0.02)));
    let slats = (0..500).map(|number| slat.moved([0.0, 0.001 * f64::from(number), 0.0]));
    let mesh = stage.add_mesh(&slats.fold(Shape::default(), |all, slat| all.with(&slat)));
    for number in 0..200 {
        let [x, z] = [number % 14, number / 14].map(|step| f64::from(step) * 0.4 - 3.0);
        stage.place(mesh, DMat4::from_translation(dvec3(x, 1.0, z)));
    }
    stage.cast(&ball(dvec3(4.0, 1.0, 0.0), 1.0));
    let [(first, before), (second, after)] = [(); 2].map(|()| {
        stage.shadows.invalidate_all();
        (stage.frame(), stage.mask(0, sun))
    });
    assert!(first.work.kept_triangles < first.work.triangles);
    assert!(second.memory.list_bytes > first.memory.list_bytes, "{:?}", first.work);
    assert!(before.shadowed_pixels() > 0 && after.pixels_unlike(&before) == 0);
}
