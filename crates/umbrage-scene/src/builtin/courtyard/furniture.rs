//! Ironwork, woodwork, the fountain and the lines overhead.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec3, vec3};

use super::{
    masonry::{BAY_WIDTH, spaced},
    model::Model,
    palette::Palette,
};
use crate::{
    builtin::shapes::{around_y, ellipsoid, lathe, surface, tube},
    material::linear_from_srgb,
};

/// One bay of spear-headed railings with scrolls, and a fan for the arch above.
pub(super) fn fence(palette: Palette) -> Model {
    const BARS: u32 = 12;
    let mut model = Model::default();
    let iron = model.of(palette.iron);
    let gap = BAY_WIDTH / BARS as f32;
    for y in [0.14, 1.2, 1.42, 2.48] {
        iron.add_block([-BAY_WIDTH / 2.0, y - 0.016, -0.012], [BAY_WIDTH / 2.0, y + 0.016, 0.012]);
    }
    let spear = [[0.016, 0.0], [0.016, 1.6], [0.038, 1.65], [0.0, 1.8]];
    let curl = |center: Vec3, radii: [f32; 2], from_rad: f32, sweep_rad: f32| {
        tube((sweep_rad.abs() * 3.0) as u32, 5, [0.016; 2], move |t| {
            let (sin, cos) = (from_rad + sweep_rad * t).sin_cos();
            center + vec3(cos, sin, 0.0) * (radii[0] + (radii[1] - radii[0]) * t)
        })
    };
    for x in spaced(BARS) {
        iron.append(&lathe(&spear, 6), Affine3A::from_translation(Vec3::X * x));
        iron.add(&curl(vec3(x + gap / 2.0, 1.31, 0.0), [0.088; 2], 0.0, TAU));
    }
    let hub = vec3(0.0, 2.48, 0.0);
    for radius in [0.25, 0.62] {
        iron.add(&curl(hub, [radius; 2], 0.0, PI));
    }
    for ray in 0..8 {
        let spoke = |share: f32| Quat::from_rotation_z(share / 8.0 * PI) * Vec3::X;
        let (middle, sweep_rad) = (ray as f32 + 0.5, if ray < 4 { 11.0 } else { -11.0 });
        iron.add(&tube(1, 5, [0.017; 2], |t| hub + spoke(ray as f32) * (0.25 + 0.75 * t)));
        iron.add(&curl(hub + spoke(middle) * 0.8, [0.17, 0.025], middle / 8.0 * PI, sweep_rad));
    }
    model
}

/// A round pool with two bowls on a stem.
pub(super) fn fountain(palette: Palette) -> Model {
    let mut model = Model::default();
    let pool = [
        [1.85, 0.0],
        [1.85, 0.09],
        [1.55, 0.09],
        [1.55, 0.4],
        [1.63, 0.43],
        [1.64, 0.48],
        [1.6, 0.52],
        [1.36, 0.52],
        [1.36, 0.3],
    ];
    let stem = [
        [0.36, 0.3],
        [0.36, 0.5],
        [0.2, 0.58],
        [0.15, 0.68],
        [0.2, 0.8],
        [0.21, 0.9],
        [0.13, 1.08],
        [0.2, 1.16],
        [0.5, 1.24],
        [0.72, 1.36],
        [0.8, 1.48],
        [0.73, 1.48],
        [0.7, 1.4],
        [0.14, 1.4],
        [0.09, 1.58],
        [0.13, 1.7],
        [0.07, 1.88],
        [0.26, 1.96],
        [0.38, 2.05],
        [0.41, 2.12],
        [0.08, 2.1],
        [0.05, 2.2],
        [0.1, 2.29],
        [0.09, 2.37],
        [0.0, 2.5],
    ];
    model.of(palette.stone).add(&lathe(&pool, 64));
    model.of(palette.stone).add(&lathe(&stem, 40));
    model.of(palette.glaze).add(&lathe(&[[1.56, 0.2], [1.56, 0.33], [1.5, 0.33]], 64));
    let water = model.of(palette.water);
    for (radius, y) in [(1.36, 0.42), (0.73, 1.45)] {
        water.add(&lathe(&[[radius, y], [0.0, y]], 64));
    }
    for jet in 0..12 {
        let outward = around_y(jet as f32 / 12.0);
        let fall = |t: f32| outward * (0.78 + 0.3 * t) + Vec3::Y * (1.47 - 1.06 * t * t);
        water.add(&tube(8, 4, [0.009, 0.005], fall));
    }
    model
}

/// A slatted bench that faces +Z.
pub(super) fn bench(palette: Palette) -> Model {
    let mut model = Model::default();
    let wood = model.of(palette.wood);
    for slat in 0..5 {
        let step = slat as f32 * 0.095;
        wood.add_block([-0.85, 0.43, 0.18 - step], [0.85, 0.46, 0.245 - step]);
        let center = vec3(0.0, 0.54 + step, -0.23 - step * 0.2);
        wood.add_turned_block(vec3(1.7, 0.06, 0.025), Quat::from_rotation_x(-0.2), center);
    }
    for x in [-0.75, 0.75] {
        let iron = model.of(palette.iron);
        let back = |t: f32| vec3(x, t * 0.97, -0.25 - 0.4 * (t - 0.5).powi(2));
        let arm = |t: f32| {
            vec3(x, 0.66 * (t * PI / 2.0).sin(), 0.54 * (t * PI / 2.0).cos().abs().sqrt() - 0.27)
        };
        iron.add(&tube(8, 6, [0.018; 2], back));
        iron.add(&tube(12, 6, [0.018; 2], arm));
        iron.add_block([x - 0.015, 0.4, -0.26], [x + 0.015, 0.43, 0.24]);
    }
    model
}

pub(super) const PERGOLA_SIZE: Vec3 = vec3(3.0, 2.7, 4.4);

/// Posts, beams and open rafters.
pub(super) fn pergola(palette: Palette) -> Model {
    let mut model = Model::default();
    let (half, top) = (PERGOLA_SIZE / 2.0, PERGOLA_SIZE.y);
    for x in [-half.x, half.x] {
        for z in [-half.z, 0.0, half.z] {
            model.of(palette.stone).add_block([x - 0.13, 0.0, z - 0.13], [x + 0.13, 0.3, z + 0.13]);
            let wood = model.of(palette.wood);
            wood.add_block([x - 0.06, 0.3, z - 0.06], [x + 0.06, top - 0.2, z + 0.06]);
            for side in [-1.0, 1.0] {
                let (lean, center) =
                    (Quat::from_rotation_x(side * PI / 4.0), vec3(x, top - 0.42, z + side * 0.2));
                wood.add_turned_block(vec3(0.05, 0.6, 0.05), lean, center);
            }
        }
        let wood = model.of(palette.wood);
        wood.add_block(
            [x - 0.05, top - 0.26, -half.z - 0.55],
            [x + 0.05, top - 0.1, half.z + 0.55],
        );
    }
    let wood = model.of(palette.wood);
    for rafter in -7..=7 {
        let z = rafter as f32 * half.z / 6.5;
        wood.add_block([-half.x - 0.4, top - 0.12, z - 0.025], [half.x + 0.4, top, z + 0.025]);
    }
    for lath in -3..=3 {
        let x = lath as f32 * half.x / 3.0;
        wood.add_block([x - 0.02, top, -half.z - 0.4], [x + 0.02, top + 0.025, half.z + 0.4]);
    }
    model
}

/// Sagging wires between pairs of points, hung by turns with pennants and with bulbs.
pub(super) fn lines(palette: Palette, spans: &[[Vec3; 2]]) -> Model {
    const SAG: f32 = 0.55;
    const PENNANTS: [[f32; 3]; 4] =
        [[0.85, 0.33, 0.25], [0.97, 0.92, 0.8], [0.25, 0.52, 0.6], [0.95, 0.72, 0.28]];
    let mut model = Model::default();
    for (line, &[from, to]) in spans.iter().enumerate() {
        let wire = |t: f32| from.lerp(to, t) - Vec3::Y * 4.0 * SAG * t * (1.0 - t);
        model.of(palette.iron).add(&tube(40, 5, [0.006; 2], wire));
        let count = (from.distance(to) / 0.42) as usize;
        for ornament in 1..count {
            let hook = |offset: f32| wire((ornament as f32 + offset) / count as f32);
            if line % 2 == 0 {
                let flutter = vec3(0.0, -0.26, 0.08 * (ornament as f32 * 1.7).sin());
                let normal = flutter.cross(hook(0.5) - hook(0.0)).normalize();
                let cloth = model.of(palette.cloth);
                cloth.add(&surface(1, 1, |uv| {
                    (hook((uv.x - 0.5) * (0.55 - 0.53 * uv.y)) + flutter * uv.y, normal)
                }));
                cloth.tint_new(linear_from_srgb(PENNANTS[ornament % PENNANTS.len()].into()));
            } else if ornament % 2 == 0 {
                let socket = tube(1, 6, [0.006, 0.02], |t| hook(0.0) - Vec3::Y * 0.09 * t);
                model.of(palette.iron).add(&socket);
                model.of(palette.stone).add(&ellipsoid(
                    0.04,
                    0.048,
                    hook(0.0) - Vec3::Y * 0.125,
                    10,
                ));
            }
        }
    }
    model
}
