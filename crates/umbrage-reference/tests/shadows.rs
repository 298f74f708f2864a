//! The tracer against shadows whose shape is known in closed form.

use std::f64::consts::{FRAC_PI_4, PI};

use glam::{DAffine3, DVec2, DVec3, Mat4, Vec3, dvec2, dvec3};
use umbrage_reference::{Error, LIT, NOT_JUDGED, SHADOW, Tracer};
use umbrage_scene::{
    AlphaMode, Camera, Image, Influences, Instance, Light, LightKind, Material, Mesh, Pose,
    Projection, Scene, Texture,
};

const SIZE: u32 = 40;
const GROUND: usize = 0;
const CARD: usize = 1;

/// Wide ground under a 1 × 1 card at a height of 2, and a sun straight above. The camera looks
/// down from between the two and sees the ground from −2 to 2.
fn stage() -> Scene {
    let mut scene = Scene::default();
    for world_from_local in
        [DAffine3::from_scale(DVec3::splat(3000.0)), DAffine3::from_translation(DVec3::Y * 2.0)]
    {
        let mesh = scene.add_mesh(Mesh::unit_square());
        let material = scene.add_material(Material::default());
        scene.add_instance(Instance::new(mesh, material, world_from_local));
    }
    scene.lights.push(Light::sun(DVec3::NEG_Y));
    let projection = Projection::Orthographic { half_height: 2.0, near: 0.0, far: 10.0 };
    scene.camera =
        Camera { projection, ..Camera::default() }.looking_at(DVec3::Y, DVec3::ZERO).unwrap();
    scene
}

/// Checks every pixel against a function of the ground's X and Z.
#[track_caller]
fn assert_truth(scene: &Scene, expected: impl Fn(DVec2) -> u8) {
    let truth = Tracer::new(scene).truth(0, SIZE, SIZE).unwrap();
    for (x, y, found) in truth.enumerate_pixels() {
        let at = (dvec2(x.into(), y.into()) + 0.5) / f64::from(SIZE) * 4.0 - 2.0;
        assert_eq!(found[0], expected(at), "at {at}");
    }
}

fn shadow_between(min: [f64; 2], max: [f64; 2]) -> impl Fn(DVec2) -> u8 {
    move |at| if at.cmpgt(min.into()).all() && at.cmplt(max.into()).all() { SHADOW } else { LIT }
}

#[test]
fn a_slanted_sun_shifts_the_shadow_at_any_scale_and_distance() {
    for (scale, offset) in [(1.0, 0.0), (1e-6, 0.0), (1e6, 0.0), (1.0, 1e9)] {
        let mut scene = stage();
        let moved = DAffine3::from_translation(DVec3::splat(offset))
            * DAffine3::from_scale(DVec3::splat(scale));
        for instance in &mut scene.instances {
            instance.world_from_local = moved * instance.world_from_local;
        }
        scene.camera.position = moved.transform_point3(scene.camera.position);
        scene.camera.projection =
            Projection::Orthographic { half_height: 2.0 * scale, near: 0.0, far: 10.0 * scale };
        scene.lights[0] = Light::sun(dvec3(1.0, -2.0, 0.5));
        assert_truth(&scene, shadow_between([0.5, 0.0], [1.5, 1.0]));
    }
}

#[test]
fn tilted_ground_does_not_shadow_itself() {
    let mut scene = stage();
    scene.instances.truncate(1);
    let tilt = DAffine3::from_axis_angle(dvec3(0.6, 0.0, 0.8), 0.2);
    scene.instances[GROUND].world_from_local = tilt * scene.instances[GROUND].world_from_local;
    assert_truth(&scene, |_| LIT);
}

#[test]
fn a_lamp_doubles_the_shadow_within_its_cone_and_range() {
    let shadow = shadow_between([-1.0; 2], [1.0; 2]);
    let outer_half_angle_rad = (1.5_f64 / 4.0).atan() / 0.97;
    let spot = LightKind::Spot { radius: 0.1, inner_half_angle_rad: 0.0, outer_half_angle_rad };
    for (kind, direction, range, judged_radius) in [
        (LightKind::Point { radius: 0.1 }, DVec3::Y, None, 9.0),
        (LightKind::Point { radius: 0.1 }, DVec3::Y, Some(1.5_f64.hypot(4.0)), 1.5),
        (spot, DVec3::NEG_Y, None, 1.5),
        (LightKind::Disc { radius: 1.0 }, DVec3::NEG_Y, None, 9.0),
        (LightKind::Rectangle { size: DVec2::ONE }, DVec3::Y, None, 0.0),
    ] {
        let mut scene = stage();
        scene.lights[0] = Light { range, ..Light::new(kind, DVec3::Y * 4.0, direction) };
        // The lamp is set into a ceiling, which must not hide it.
        scene.add_instance(Instance::new(0, 0, DAffine3::from_translation(DVec3::Y * 4.0)));
        assert_truth(
            &scene,
            |at| if at.length() < judged_radius { shadow(at) } else { NOT_JUDGED },
        );
    }
}

#[test]
fn grazing_light_is_not_judged() {
    for (cosine, expected) in [(0.099_f64, NOT_JUDGED), (0.101, LIT), (-0.5, NOT_JUDGED)] {
        let mut scene = stage();
        scene.lights[0] = Light::sun(dvec3((1.0 - cosine * cosine).sqrt(), -cosine, 0.0));
        assert_truth(&scene, |_| expected);
    }
}

#[test]
fn mirrored_turned_and_flattened_casters_cast_the_same_shadow() {
    for local_from_mesh in [
        DAffine3::from_scale(dvec3(-1.0, 1.0, 1.0)),
        DAffine3::from_rotation_x(PI),
        DAffine3::from_scale(dvec3(1.0, 0.0, 1.0)),
    ] {
        let mut scene = stage();
        scene.meshes[CARD] = Mesh::unit_cube();
        scene.instances[CARD].world_from_local *= local_from_mesh;
        scene.add_instance(Instance::new(CARD, CARD, DAffine3::ZERO));
        assert_truth(&scene, shadow_between([-0.5; 2], [0.5; 2]));
    }
}

#[test]
fn the_camera_culls_backs_but_not_mirrored_fronts() {
    for (scale, double_sided, is_seen) in [
        (dvec3(-1.0, 1.0, 1.0), false, true),
        (dvec3(1.0, -1.0, 1.0), false, false),
        (dvec3(1.0, -1.0, -1.0), false, false),
        (dvec3(1.0, -1.0, -1.0), true, true),
    ] {
        let mut scene = stage();
        scene.instances[GROUND].world_from_local *= DAffine3::from_scale(scale);
        scene.materials[GROUND].double_sided = double_sided;
        let shadow = shadow_between([-0.5; 2], [0.5; 2]);
        assert_truth(&scene, |at| if is_seen { shadow(at) } else { NOT_JUDGED });
    }
}

#[test]
fn a_cutout_ends_where_filtered_alpha_meets_the_cutoff() {
    let mut scene = stage();
    let image = scene.add_image(Image::from_fn(2, 1, |x, _| [255 * x as u8; 4].into()));
    scene.meshes[CARD].colors = vec![[1.0, 1.0, 1.0, 0.5]; 4];
    let card = &mut scene.materials[CARD];
    card.base_color.w = 0.5;
    card.base_color_texture = Some(Texture { image, ..Texture::default() });
    // The texture's alpha peaks at u = 0.75 and is over 0.7 from u = 0.6 to 0.9.
    card.alpha_mode = AlphaMode::Mask { cutoff: 0.7 * 0.25 };
    assert_truth(&scene, shadow_between([0.1, -0.5], [0.4, 0.5]));

    scene.camera.position.y = 3.0;
    scene.lights[0] = Light::sun(dvec3(0.5, -1.0, 0.0));
    scene.instances.remove(GROUND);
    let seen = shadow_between([0.1, -0.5], [0.4, 0.5]);
    assert_truth(&scene, |at| if seen(at) == SHADOW { LIT } else { NOT_JUDGED });
}

#[test]
fn blended_panes_each_take_their_share() {
    let mut scene = stage();
    scene.materials[CARD].alpha_mode = AlphaMode::Blend;
    scene.materials[CARD].base_color.w = 0.25;
    scene.add_instance(Instance::new(CARD, CARD, DAffine3::from_translation(DVec3::Y * 3.0)));
    let tracer = Tracer::new(&scene);
    let at_height = |y| tracer.visibility(&scene.lights[0], dvec3(0.1, y, 0.2));
    assert_eq!([-1.0, 1.0, 2.5, 4.0].map(at_height), [0.0, 0.5625, 0.75, 1.0]);
}

#[test]
fn a_skinned_caster_casts_from_its_pose() {
    let mut scene = stage();
    scene.meshes[CARD].influences = vec![Influences { joints: [0; 4], weights: [0.25; 4] }; 4];
    let local_from_bind = vec![Mat4::from_translation(Vec3::X)];
    scene.poses.push(Pose { local_from_bind, ..Pose::default() });
    scene.instances[CARD].pose = Some(0);
    assert_truth(&scene, shadow_between([0.5, -0.5], [1.5, 0.5]));
}

#[test]
fn no_light_leaves_a_sealed_box_even_through_its_edges() {
    let mut scene = stage();
    scene.meshes[CARD] = Mesh::unit_cube();
    scene.instances[CARD].world_from_local *= DAffine3::from_rotation_y(FRAC_PI_4);
    let (tracer, center) = (Tracer::new(&scene), DVec3::Y * 2.0);
    let bulb = Light::new(LightKind::Point { radius: 0.0 }, center, DVec3::Y);
    for step in 0..125 {
        let on_lattice = DVec3::from([step % 5, step / 5 % 5, step / 25].map(f64::from)) - 2.0;
        let point = scene.instances[CARD].world_from_local.transform_point3(on_lattice * 0.7);
        let is_inside = on_lattice == DVec3::ZERO;
        assert_eq!(tracer.visibility(&bulb, point), f32::from(is_inside), "{on_lattice}");
    }
}

#[test]
fn an_empty_scene_is_all_sky_and_a_missing_light_is_an_error() {
    let mut scene = stage();
    scene.instances.clear();
    assert_truth(&scene, |_| NOT_JUDGED);
    assert_eq!(Tracer::new(&scene).truth(1, 4, 4), Err(Error::NoSuchLight { light: 1, count: 1 }));
}
