//! Five hundred skinned figures that walk in small circles, under a sun and eight spots.

use std::{
    f64::consts::{FRAC_PI_2, TAU},
    sync::Arc,
};

use glam::{DAffine3, DQuat, DVec3, Vec3, dvec3, vec3};

use super::{
    LAMP_RADIUS,
    grid::{centered, stage},
    paint,
    random::Random,
    shapes::ellipsoid,
};
use crate::{
    Influences, Instance, Light, LightKind, Mesh, Pose, Scene,
    animation::{Attachment, Channel, Interpolation, Joint, Node, Property, Rig, Track},
    scene::append,
};

const COLUMNS: u32 = 25;
const ROWS: u32 = 20;
const SPACING: f64 = 1.8;
const CIRCLE_RADIUS: f64 = 0.55;
const STRIDES_PER_CIRCLE: f64 = 4.0;
const KEYS: u32 = 16;

/// A joint of a figure that faces +Z, and how it swings about X over one stride.
struct Bone {
    parent: Option<usize>,
    pivot: DVec3,
    rest_rad: f64,
    swing_rad: f64,
    lag_turns: f64,
}

pub(super) fn build() -> Scene {
    let mut scene = stage(400.0);
    let (figure, bones) = figure();
    let mesh = scene.add_mesh(figure);
    let clothes =
        [[0.85, 0.55, 0.3], [0.3, 0.5, 0.7], [0.75, 0.3, 0.3], [0.4, 0.6, 0.4], [0.9, 0.8, 0.5]]
            .map(|srgb| scene.add_material(paint(srgb)));
    let circle = rotation_track(STRIDES_PER_CIRCLE, |turns| DQuat::from_rotation_y(-turns * TAU));
    let swings: Vec<_> = (bones.iter())
        .map(|bone| {
            rotation_track(1.0, |turns| {
                let swing = ((turns - bone.lag_turns) * TAU).sin();
                DQuat::from_rotation_x(bone.rest_rad + bone.swing_rad * swing)
            })
        })
        .collect();

    let (mut rig, mut random) = (Rig::default(), Random::new(1));
    for index in 0..COLUMNS * ROWS {
        let phase_s = random.between(0.0, STRIDES_PER_CIRCLE as f32).into();
        let add_turning = |rig: &mut Rig, node, track: &Arc<Track>| {
            let (node, period_s) = (rig.add_node(node), track.end_s());
            let (property, track) = (Property::Rotation, track.clone());
            rig.channels.push(Channel { node, property, track, period_s, phase_s });
            node
        };
        let (x, z) = (centered(index % COLUMNS, COLUMNS), centered(index / COLUMNS, ROWS));
        let hub = Node::new(None, dvec3(x * SPACING, 0.0, z * SPACING - 6.0));
        let hub = add_turning(&mut rig, hub, &circle);
        let mut joints: Vec<Joint> = Vec::new();
        for (bone, swing) in bones.iter().zip(&swings) {
            let node = match bone.parent {
                Some(parent) => {
                    Node::new(Some(joints[parent].node), bone.pivot - bones[parent].pivot)
                }
                None => Node::new(Some(hub), bone.pivot + DVec3::X * CIRCLE_RADIUS),
            };
            let joint_from_bind = DAffine3::from_translation(-bone.pivot);
            joints.push(Joint { node: add_turning(&mut rig, node, swing), joint_from_bind });
        }
        let material = clothes[random.between(0.0, clothes.len() as f32) as usize % clothes.len()];
        let pose = Some(append(&mut scene.poses, Pose::default()));
        let instance = Instance { pose, ..Instance::new(mesh, material, DAffine3::IDENTITY) };
        let instance = scene.add_instance(instance);
        rig.attachments.push(Attachment::Skin { instance, joints: joints.into() });
    }
    scene.lights[0].intensity = 1.2;
    scene.lights.extend((0..8).map(spot));
    scene.animate(rig, Vec::new());
    scene
}

/// One of two rows of spots that lean in over the crowd.
fn spot(index: u32) -> Light {
    let (x, z) = (centered(index % 4, 4) * 9.0, 6.0 - f64::from(index / 4) * 14.0);
    let kind = LightKind::Spot {
        radius: LAMP_RADIUS,
        inner_half_angle_rad: FRAC_PI_2 * 0.3,
        outer_half_angle_rad: FRAC_PI_2 * 0.45,
    };
    let spot = Light::new(kind, dvec3(x, 8.0, z), dvec3(-x * 0.2, -8.0, -2.0));
    Light { color: vec3(1.0, 0.88, 0.7), intensity: 70.0, range: Some(25.0), ..spot }
}

fn rotation_track(period_s: f64, rotation_at_turns: impl Fn(f64) -> DQuat) -> Arc<Track> {
    let turns = || (0..=KEYS).map(|key| f64::from(key) / f64::from(KEYS));
    Arc::new(Track {
        interpolation: Interpolation::Linear,
        times_s: turns().map(|turns| turns * period_s).collect(),
        values: turns().flat_map(|turns| rotation_at_turns(turns).to_array()).collect(),
    })
}

/// A figure 1.8 tall of about 2,000 triangles: a trunk and four limbs that each bend in the middle,
/// and a head.
fn figure() -> (Mesh, Vec<Bone>) {
    let (mut mesh, mut bones) = (Mesh::default(), Vec::new());
    let mut bone = |parent, pivot: Vec3, [rest_rad, swing_rad, lag_turns]: [f64; 3]| {
        append(&mut bones, Bone { parent, pivot: pivot.as_dvec3(), rest_rad, swing_rad, lag_turns })
    };
    let mut flesh = |radius, half_height, center: Vec3, segments, [lower, upper]: [usize; 2]| {
        let mut part = ellipsoid(radius, half_height, center, segments);
        let influences = part.positions.iter().map(|&[_, y, _]| {
            let share = ((y - center.y) / 0.16 + 0.5).clamp(0.0, 1.0);
            let joints = [lower as u16, upper as u16, 0, 0];
            Influences { joints, weights: [1.0 - share, share, 0.0, 0.0] }
        });
        part.influences = influences.collect();
        mesh.add(&part);
    };
    let hips = bone(None, vec3(0.0, 0.95, 0.0), [0.0, 0.03, 0.0]);
    let chest = bone(Some(hips), vec3(0.0, 1.2, 0.0), [0.06, 0.04, 0.25]);
    let head = bone(Some(chest), vec3(0.0, 1.53, 0.0), [0.0, 0.06, 0.5]);
    flesh(0.19, 0.38, vec3(0.0, 1.2, 0.0), 20, [hips, chest]);
    flesh(0.11, 0.13, vec3(0.0, 1.67, 0.0), 18, [head, head]);
    for (side, lag) in [(-1.0, 0.0), (1.0, 0.5)] {
        let (knee, elbow) = (vec3(side * 0.09, 0.53, 0.0), vec3(side * 0.21, 1.12, 0.0));
        let thigh = bone(Some(hips), knee.with_y(0.95), [-0.1, 0.42, lag]);
        let shin = bone(Some(thigh), knee, [0.4, 0.38, lag + 0.25]);
        flesh(0.08, 0.54, knee, 18, [shin, thigh]);
        let arm = bone(Some(chest), elbow.with_y(1.43), [0.0, 0.45, lag + 0.5]);
        let forearm = bone(Some(arm), elbow, [-0.45, 0.3, lag + 0.55]);
        flesh(0.055, 0.36, elbow, 18, [forearm, arm]);
    }
    (mesh, bones)
}
