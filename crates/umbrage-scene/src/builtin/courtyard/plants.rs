//! Trees, shrubs and climbers: tubes for wood, and cards with a cutout sprig for leaves.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3, vec3};

use super::{furniture::PERGOLA_SIZE, model::Model, palette::Palette};
use crate::{
    Mesh,
    builtin::{
        random::Random,
        shapes::{around_y, ellipsoid, lathe, tube},
    },
};

/// Grows one model.
struct Gardener {
    model: Model,
    palette: Palette,
    random: Random,
    foliage: usize,
    sprig_size: f32,
    tint: Vec3,
}

impl Gardener {
    fn new(palette: Palette, seed: u32, foliage: usize, sprig_size: f32) -> Self {
        let (model, random) = (Model::default(), Random::new(seed));
        Self { model, palette, random, foliage, sprig_size, tint: Vec3::ONE }
    }

    /// Sprigs that fill an ellipsoid, face roughly outwards, and darken towards its heart.
    fn clump(&mut self, center: Vec3, radii: Vec3, sprigs: u32) {
        let (card, random) = (Mesh::unit_square(), &mut self.random);
        let mesh = self.model.of(self.foliage);
        for _ in 0..sprigs {
            let (outward, depth) = (random.direction(), random.between(0.15, 1.0).sqrt());
            let normal = (outward + random.direction() * 0.9 + Vec3::Y * 0.3).normalize_or(Vec3::Y);
            let rotation = Quat::from_rotation_arc(Vec3::Y, normal)
                * Quat::from_rotation_y(random.between(0.0, TAU));
            let scale = Vec3::splat(self.sprig_size * random.between(0.75, 1.2));
            let position = center + outward * radii * depth;
            mesh.append(
                &card,
                Affine3A::from_scale_rotation_translation(scale, rotation, position),
            );
            mesh.tint_new(
                self.tint * vec3(random.between(0.7, 1.0), 1.0, 0.9) * (0.3 + 0.7 * depth),
            );
        }
    }

    /// A limb that forks `forks` more times and ends in leaves.
    fn branch(&mut self, from: Vec3, reach: Vec3, radius: f32, forks: u32) {
        let bow = self.random.direction() * reach.length() * 0.3;
        let limb = tube(4, 7, [radius, radius * 0.68], |t| from + reach * t + bow * t * (1.0 - t));
        self.model.of(self.palette.wood).add(&limb);
        if forks == 0 {
            return self.clump(from + reach, vec3(0.8, 0.55, 0.8) * reach.length(), 26);
        }
        let (heading, turn) = (reach.normalize(), self.random.between(0.0, 1.0));
        for fork in 0..3 {
            let aside =
                Quat::from_rotation_arc(Vec3::Y, heading) * around_y(turn + fork as f32 / 3.0);
            let next =
                (heading + aside * self.random.between(0.55, 1.0) + Vec3::Y * 0.1).normalize();
            let length = reach.length() * self.random.between(0.58, 0.78);
            self.branch(from + reach * 0.97, next * length, radius * 0.6, forks - 1);
        }
    }

    /// A pot with earth in it.
    fn pot(&mut self, material: usize, height: f32) {
        let wall = [
            [0.36, 0.0],
            [0.5, 0.3],
            [0.58, 0.6],
            [0.58, 0.86],
            [0.64, 0.88],
            [0.64, 1.0],
            [0.54, 1.0],
            [0.52, 0.85],
        ];
        let scale = Affine3A::from_scale(Vec3::splat(height));
        self.model.of(material).append(&lathe(&wall, 24), scale);
        self.model.of(self.palette.dark).append(&lathe(&[[0.53, 0.9], [0.0, 0.9]], 24), scale);
    }
}

/// A spreading tree about six metres tall, open enough to dapple the ground.
pub(super) fn shade_tree(palette: Palette) -> Model {
    let mut gardener = Gardener::new(palette, 11, palette.leaves, 0.42);
    gardener.branch(Vec3::ZERO, vec3(0.1, 2.3, 0.0), 0.17, 4);
    gardener.model
}

pub(super) fn cypress(palette: Palette) -> Model {
    let mut gardener = Gardener::new(palette, 2, palette.leaves, 0.55);
    gardener.tint = vec3(0.4, 0.5, 0.5);
    let trunk = tube(1, 7, [0.16, 0.03], |t| Vec3::Y * 8.0 * t);
    gardener.model.of(palette.wood).add(&trunk);
    for tier in 0..16 {
        let share = tier as f32 / 16.0;
        let radius = 0.85 * (1.0 - share * share);
        let sprigs = (radius * 190.0) as u32;
        gardener.clump(Vec3::Y * (1.6 + 7.6 * share), vec3(radius, 0.7, radius), sprigs);
    }
    gardener.model
}

/// A clipped orange tree in a pot.
pub(super) fn orange_tree(palette: Palette) -> Model {
    let mut gardener = Gardener::new(palette, 3, palette.leaves, 0.27);
    gardener.pot(palette.terracotta, 0.62);
    let (crown, radii) = (Vec3::Y * 1.8, vec3(0.62, 0.55, 0.62));
    let trunk = tube(6, 7, [0.04, 0.025], |t| vec3(0.03 * (t * 6.0).sin(), 0.5 + 1.3 * t, 0.0));
    gardener.model.of(palette.wood).add(&trunk);
    gardener.clump(crown, radii, 480);
    for _ in 0..30 {
        let center = crown + gardener.random.direction() * radii;
        gardener.model.of(palette.orange).add(&ellipsoid(0.042, 0.04, center, 8));
    }
    gardener.model
}

pub(super) fn potted_shrub(palette: Palette, pot: usize, foliage: usize) -> Model {
    let mut gardener = Gardener::new(palette, 4, foliage, 0.2);
    gardener.pot(pot, 0.4);
    gardener.clump(Vec3::Y * 0.6, vec3(0.32, 0.26, 0.32), 220);
    gardener.model
}

/// One bay of loose hedge.
pub(super) fn hedge(palette: Palette) -> Model {
    let mut gardener = Gardener::new(palette, 5, palette.leaves, 0.5);
    for x in [-0.8, 0.0, 0.8] {
        let height = gardener.random.between(0.7, 1.1);
        gardener.clump(vec3(x, height, 0.0), vec3(0.8, height, 0.7), 260);
    }
    gardener.model
}

/// A flowering climber that winds up a post or column and spreads from the top along +X.
pub(super) fn climber(palette: Palette, height: f32) -> Model {
    let mut gardener = Gardener::new(palette, 6, palette.blossom, 0.28);
    let stem = |t: f32| around_y(t * 3.0) * 0.13 + Vec3::Y * height * t;
    gardener.model.of(palette.wood).add(&tube(36, 5, [0.03, 0.015], stem));
    for step in 0..5 {
        let share = step as f32 / 4.0;
        gardener.clump(stem(0.5 + 0.5 * share), Vec3::splat(0.18 + 0.25 * share), 18 + 14 * step);
    }
    for step in 0..9 {
        let stray = gardener.random.direction() * vec3(0.2, 0.15, 0.45);
        let center = vec3(PERGOLA_SIZE.x * step as f32 / 10.0, height, 0.0) + stray;
        gardener.clump(center, vec3(0.4, 0.22, 0.4), 70 - 5 * step);
    }
    gardener.model
}
