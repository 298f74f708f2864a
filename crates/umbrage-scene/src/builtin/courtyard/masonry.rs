//! The cloister. Each model is one bay wide, runs along X and faces +Z.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec3, vec3};

use super::{model::Model, palette::Palette};
use crate::builtin::{
    random::Random,
    shapes::{around_y, ellipsoid, lathe, surface, tube},
};

pub(super) const BAY_WIDTH: f32 = 2.4;
const HALF_BAY: f32 = BAY_WIDTH / 2.0;
/// The height at which the arches start.
const SPRING: f32 = 2.5;
const ARCH_RADIUS: f32 = 0.98;
const HALF_WALL: f32 = 0.19;
pub(super) const EAVES: f32 = 4.0;
const WALK_DEPTH: f32 = 2.4;
const UPPER_EAVES: f32 = 7.4;

pub(super) fn column(palette: Palette) -> Model {
    const FLUTES: u32 = 16;
    let mut model = Model::default();
    let stone = model.of(palette.stone);
    stone.add_block([-0.26, 0.0, -0.26], [0.26, 0.16, 0.26]);
    let base = [
        [0.21, 0.16],
        [0.24, 0.18],
        [0.245, 0.21],
        [0.23, 0.24],
        [0.19, 0.26],
        [0.2, 0.3],
        [0.12, 0.34],
    ];
    stone.add(&lathe(&base, 24));
    stone.add(&surface(FLUTES * 4, 4, |uv| {
        let (slope, ridge) = (uv.x.fract() * FLUTES as f32 * TAU).sin_cos();
        let radius = (0.165 - 0.03 * (1.0 - uv.y).powi(2)) * (1.0 + 0.055 * ridge);
        let normal = around_y(uv.x) + around_y(uv.x + 0.25) * slope * 0.8;
        (around_y(uv.x) * radius + Vec3::Y * (2.16 - 1.86 * uv.y), normal)
    }));
    let capital = [
        [0.12, 2.12],
        [0.17, 2.14],
        [0.17, 2.17],
        [0.145, 2.19],
        [0.16, 2.27],
        [0.2, 2.34],
        [0.245, 2.39],
    ];
    stone.add(&lathe(&capital, 24));
    stone.add_block([-0.27, 2.39, -0.27], [0.27, SPRING, 0.27]);
    model
}

/// An arch of two-coloured stones in a wall with a cornice.
pub(super) fn arch(palette: Palette) -> Model {
    const STONES: u32 = 15;
    const RING_WIDTH: f32 = 0.22;
    let mut model = Model::default();
    let on_arch = |share: f32| vec3(-(share * PI).cos(), (share * PI).sin(), 0.0);
    for side in [1.0, -1.0] {
        // Seen from either side, the wall runs from the left down to the ring of stones.
        model.of(palette.stucco).add(&surface(2 * STONES, 1, |uv| {
            let foot = on_arch(uv.x) * HALF_BAY * vec3(side, 0.9, 0.0);
            let y = if uv.y == 0.0 { EAVES } else { SPRING + foot.y };
            (vec3(foot.x, y, side * HALF_WALL), Vec3::Z * side)
        }));
    }
    for stone in 0..STONES {
        let mesh = model.of(if stone % 2 == 0 { palette.stone } else { palette.terracotta });
        let (outer, depth) = (ARCH_RADIUS + RING_WIDTH, HALF_WALL + 0.03);
        let section =
            [(outer, -depth), (outer, depth), (ARCH_RADIUS, depth), (ARCH_RADIUS, -depth)];
        for (face, &(from_radius, from_z)) in section.iter().enumerate() {
            let (to_radius, to_z) = section[(face + 1) % 4];
            mesh.add(&surface(2, 1, |uv| {
                let outward = on_arch((stone as f32 + uv.x) / STONES as f32);
                let (radius, z) =
                    if uv.y == 0.0 { (from_radius, from_z) } else { (to_radius, to_z) };
                let normal = outward * (to_z - from_z) + Vec3::Z * (from_radius - to_radius);
                (outward * radius + vec3(0.0, SPRING, z), normal)
            }));
        }
    }
    let stone = model.of(palette.stone);
    stone.add_block([-HALF_BAY, EAVES - 0.04, -0.3], [HALF_BAY, EAVES + 0.08, 0.3]);
    for x in spaced(10) {
        stone.add_block([x - 0.05, EAVES - 0.15, -0.26], [x + 0.05, EAVES - 0.04, 0.26]);
    }
    model
}

/// Turned balusters and a rail, for the top of an arch that has no roof.
pub(super) fn balustrade(palette: Palette) -> Model {
    let mut model = Model::default();
    let (stone, foot) = (model.of(palette.stone), EAVES + 0.08);
    let vase =
        [[0.07, 0.0], [0.04, 0.07], [0.085, 0.17], [0.075, 0.27], [0.035, 0.48], [0.07, 0.62]];
    for x in spaced(8) {
        stone.append(&lathe(&vase, 10), Affine3A::from_translation(vec3(x, foot, 0.0)));
    }
    stone.add_block([-HALF_BAY, foot + 0.62, -0.09], [HALF_BAY, foot + 0.7, 0.09]);
    stone.add_block([-HALF_BAY - 0.13, foot, -0.13], [-HALF_BAY + 0.13, foot + 0.78, 0.13]);
    stone.add(&ellipsoid(0.14, 0.14, vec3(-HALF_BAY, foot + 0.91, 0.0), 16));
    model
}

/// The covered walk behind an arch, and the two-storey house behind that.
pub(super) fn wing(palette: Palette) -> Model {
    let mut model = Model::default();
    let wall = -WALK_DEPTH;
    model.of(palette.ochre).add_block([-HALF_BAY, 0.0, wall - 3.0], [HALF_BAY, 4.8, wall]);
    model.of(palette.stucco).add_block([-HALF_BAY, 4.8, wall - 3.0], [HALF_BAY, UPPER_EAVES, wall]);
    model.of(palette.glaze).add_block([-HALF_BAY, 0.82, wall], [HALF_BAY, 0.92, wall + 0.03]);
    model.of(palette.stone).add_block([-HALF_BAY, 0.0, wall], [HALF_BAY, 0.82, wall + 0.02]);
    roof(&mut model, palette, vec3(0.0, EAVES + 0.12, 0.55), vec3(0.0, 5.0, wall));
    roof(
        &mut model,
        palette,
        vec3(0.0, UPPER_EAVES - 0.05, wall + 0.55),
        vec3(0.0, 8.5, wall - 3.0),
    );

    model.of(palette.dark).add_block([-0.34, 5.5, wall], [0.34, 6.7, wall + 0.02]);
    let stone = model.of(palette.stone);
    stone.add_block([-0.46, 5.42, wall], [0.46, 5.5, wall + 0.16]);
    stone.add_block([-0.42, 6.7, wall], [0.42, 6.82, wall + 0.08]);
    stone.add_block([-0.015, 5.5, wall], [0.015, 6.7, wall + 0.04]);
    stone.add_block([-0.34, 6.3, wall], [0.34, 6.33, wall + 0.035]);
    for side in [-1.0, 1.0] {
        let shutter = model.of(palette.shutter);
        for x in [0.36, 0.68] {
            shutter.add_block([side * x, 5.5, wall], [side * (x + 0.04), 6.7, wall + 0.07]);
        }
        for slat in 0..14 {
            let center = vec3(side * 0.54, 5.54 + 0.086 * slat as f32, wall + 0.035);
            shutter.add_turned_block(vec3(0.3, 0.085, 0.012), Quat::from_rotation_x(-0.5), center);
        }
    }
    model
}

/// Barrel tiles on boards and rafters.
fn roof(model: &mut Model, palette: Palette, eave: Vec3, ridge: Vec3) {
    const COURSES: u32 = 8;
    let (slope, middle) = (ridge - eave, eave.midpoint(ridge));
    let pitch = Quat::from_rotation_arc(Vec3::NEG_Z, slope.normalize());
    let wood = model.of(palette.wood);
    wood.add_turned_block(vec3(BAY_WIDTH, 0.04, slope.length()), pitch, middle);
    for x in spaced(5) {
        wood.add_turned_block(vec3(0.08, 0.1, slope.length()), pitch, middle + vec3(x, -0.07, 0.0));
    }
    let (tiles, mut random) = (model.of(palette.terracotta), Random::new(3));
    for x in spaced(11) {
        for course in 0..COURSES {
            let along = |t| eave + slope * (course as f32 + 1.1 * t - 0.1) / COURSES as f32;
            tiles.add(&tube(1, 8, [0.1, 0.075], |t| along(t) + vec3(x, 0.05, 0.0)));
            tiles.tint_new(vec3(1.0, random.between(0.85, 1.0), 0.9) * random.between(0.6, 1.0));
        }
    }
}

/// A square tower with an open belfry.
pub(super) fn tower(palette: Palette) -> Model {
    let mut model = Model::default();
    model.of(palette.stucco).add_block([-1.5, 0.0, -1.5], [1.5, 9.6, 1.5]);
    let stone = model.of(palette.stone);
    for y in [9.6, 11.7] {
        stone.add_block([-1.65, y, -1.65], [1.65, y + 0.25, 1.65]);
    }
    for (x, z) in (0..9).filter(|&at| at != 4).map(|at| ((at % 3 - 1) as f32, (at / 3 - 1) as f32))
    {
        let width = if x * z == 0.0 { 0.2 } else { 0.55 };
        let center = vec3(x * 1.22, 10.75, z * 1.22);
        stone.add_turned_block(vec3(width, 1.9, width), Quat::IDENTITY, center);
    }
    let spire = lathe(&[[0.0, 11.95], [2.7, 11.95], [0.0, 13.3]], 4);
    model.of(palette.terracotta).append(&spire, Affine3A::from_rotation_y(PI / 4.0));
    model
}

/// The middles of `count` equal parts of a bay.
pub(super) fn spaced(count: u32) -> impl Iterator<Item = f32> {
    (0..count).map(move |part| (part as f32 + 0.5) / count as f32 * BAY_WIDTH - HALF_BAY)
}
