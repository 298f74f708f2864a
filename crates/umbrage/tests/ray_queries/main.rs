//! The traced technique on a device with ray queries. `scripts/test-ray-queries` provides one.

#[path = "../shadows/edits/mod.rs"]
#[allow(dead_code, unused_imports, reason = "the other tests use the rest")]
mod edits;
#[path = "../shadows/host/mod.rs"]
#[allow(dead_code, unused_imports, unused_macros, reason = "the other tests use the rest")]
mod host;
#[path = "../shadows/traced/mod.rs"]
mod traced;

use umbrage::Config;

use self::edits::World;

/// An adapter without ray queries refuses it, and so fails every test.
#[allow(unsafe_code, reason = "wgpu gives its experimental features in no other way")]
fn device_descriptor() -> wgpu::DeviceDescriptor<'static> {
    wgpu::DeviceDescriptor {
        label: Some("tests"),
        required_features: wgpu::Features::EXPERIMENTAL_RAY_QUERY,
        required_limits: wgpu::Limits::default()
            .using_minimum_supported_acceleration_structure_values(),
        // SAFETY: it accepts that wgpu may not catch a misuse of ray queries. Only the library makes any.
        experimental_features: unsafe { wgpu::ExperimentalFeatures::enabled() },
        ..Default::default()
    }
}

#[test]
fn hardware_rays_match_the_compute_walk_after_every_kind_of_edit() {
    /// The two round differently on the very edge of a triangle.
    const MOST_UNLIKE_PIXELS: usize = 2;
    let mut worlds = [true, false].map(|hardware_rays| {
        let mut world = World::new(11, Config { hardware_rays, ..traced::soft(2) });
        world.stage.edit_light(world.lamps[0], |lamp| lamp.radius = 0.2);
        world
    });
    let (mut last, mut unlike, mut changed) = (None, 0, 0);
    for edit in traced::edits() {
        let [hardware, walked] = worlds.each_mut().map(|world| {
            world.reveal();
            (edit.apply)(world);
            let uses_hardware = world.stage.frame().rays.uses_hardware;
            assert_eq!(uses_hardware, world.stage.shadows.config().hardware_rays);
            world.lights().into_iter().map(|light| world.stage.mask(0, light)).collect::<Vec<_>>()
        });
        for (hardware, walked) in hardware.iter().zip(&walked) {
            let pixels = hardware.pixels_unlike(walked);
            assert!(pixels <= MOST_UNLIKE_PIXELS, "after {}, {pixels} pixels differ", edit.name);
            unlike += pixels;
        }
        let last = last.replace(walked[0].clone());
        let has_changed = |last| hardware[0].pixels_unlike(&last) > MOST_UNLIKE_PIXELS;
        changed += usize::from(last.is_some_and(has_changed));
    }
    println!("{unlike} pixels differed in all");
    assert!(
        changed >= 10,
        "the walk's last picture would have passed after all but {changed} edits"
    );
}
