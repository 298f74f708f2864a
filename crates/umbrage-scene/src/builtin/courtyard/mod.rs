//! The showpiece: a cloister in late sun. Its west side is an open arcade with iron railings, and
//! the light comes through that and lies across the paving. Lengths are in metres.

mod furniture;
mod masonry;
mod model;
mod palette;
mod plants;

use glam::{DAffine3, dvec3, vec3};

use self::{
    furniture::PERGOLA_SIZE,
    masonry::{BAY_WIDTH, EAVES},
    model::{Model, at},
    palette::Palette,
};
use super::camera;
use crate::{Light, Scene};

const BAY: f64 = BAY_WIDTH as f64;
const BAYS_ACROSS: i32 = 6;
const BAYS_ALONG: i32 = 8;
/// The lines of columns, from the origin.
const HALF_ACROSS: f64 = BAY * BAYS_ACROSS as f64 / 2.0;
const HALF_ALONG: f64 = BAY * BAYS_ALONG as f64 / 2.0;

pub(super) fn build() -> Scene {
    let mut scene = Scene::default();
    let palette = Palette::new(&mut scene);
    ground(palette).place(&mut scene, [DAffine3::IDENTITY]);
    raise_cloister(&mut scene, palette);
    furnish(&mut scene, palette);
    plant(&mut scene, palette);
    let sun = Light::sun(dvec3(0.83, -0.49, -0.26));
    scene.lights.push(Light { color: vec3(1.0, 0.87, 0.7), intensity: 5.0, ..sun });
    scene.camera = camera(dvec3(-1.6, 2.7, 9.0), dvec3(-1.3, 1.35, -2.0), 54.0);
    scene
}

fn ground(palette: Palette) -> Model {
    let mut model = Model::default();
    let (x, z) = (HALF_ACROSS as f32, HALF_ALONG as f32);
    model.of(palette.paving).add_block([-x - 0.5, -0.2, -z - 3.0], [x + 3.0, 0.0, z + 3.0]);
    model.of(palette.grass).add_block([-150.0, -0.3, -150.0], [150.0, -0.06, 150.0]);
    model
}

/// Places along a side, `bays` from its left end as seen from the middle of the court.
fn along(side: DAffine3, bays: impl Iterator<Item = i32>) -> impl Iterator<Item = DAffine3> {
    bays.map(move |bay| side * at((f64::from(bay) + 0.5) * BAY, 0.0, 0.0, 1.0))
}

fn raise_cloister(scene: &mut Scene, palette: Palette) {
    let west = at(-HALF_ACROSS, HALF_ALONG, 90.0, 1.0);
    let north = at(-HALF_ACROSS, -HALF_ALONG, 0.0, 1.0);
    let east = at(HALF_ACROSS, -HALF_ALONG, -90.0, 1.0);
    let south = at(HALF_ACROSS, HALF_ALONG, 180.0, 1.0);
    let sides =
        [(west, BAYS_ALONG), (north, BAYS_ACROSS), (east, BAYS_ALONG), (south, BAYS_ACROSS)];
    let bays = || sides.into_iter().flat_map(|(side, count)| along(side, 0..count));
    masonry::arch(palette).place(scene, bays());
    masonry::column(palette).place(scene, bays().map(|bay| bay * at(-BAY / 2.0, 0.0, 0.0, 1.0)));
    // The two wings run on past their corner, so that their roofs meet in a valley.
    let wings = along(north, 0..BAYS_ACROSS + 2).chain(along(east, -1..BAYS_ALONG));
    masonry::wing(palette).place(scene, wings);
    masonry::tower(palette).place(scene, [at(-1.2, -HALF_ALONG - 12.0, 0.0, 1.02)]);
    let railed = || along(west, 0..BAYS_ALONG).chain(along(south, 0..BAYS_ACROSS));
    furniture::fence(palette).place(scene, railed());
    masonry::balustrade(palette).place(scene, railed());
    plants::hedge(palette).place(scene, along(west * at(0.0, -7.0, 0.0, 1.0), -2..BAYS_ALONG + 8));
}

fn furnish(scene: &mut Scene, palette: Palette) {
    furniture::fountain(palette).place(scene, [at(0.0, -1.5, 0.0, 1.0)]);
    let pergola = at(4.3, 0.8, 0.0, 1.0);
    furniture::pergola(palette).place(scene, [pergola]);
    let (x, z) = (f64::from(PERGOLA_SIZE.x) / 2.0, f64::from(PERGOLA_SIZE.z) / 2.0);
    let posts = [at(-x, z, 25.0, 1.0), at(-x, -z, -35.0, 1.0), at(x, 0.0, 190.0, 1.0)];
    plants::climber(palette, PERGOLA_SIZE.y).place(scene, posts.map(|post| pergola * post));
    let benches = [at(5.2, 0.8, -90.0, 1.0), at(-2.4, -8.4, 0.0, 1.0), at(-6.3, -1.6, 90.0, 1.0)];
    furniture::bench(palette).place(scene, benches);

    let x = HALF_ACROSS as f32 - 0.25;
    let span = |west_z, east_z| [vec3(-x, EAVES, west_z), vec3(x, EAVES, east_z)];
    let spans = [span(0.0, 4.8), span(0.0, 0.0), span(-4.8, 0.0), span(-2.4, -7.2)];
    furniture::lines(palette, &spans).place(scene, [DAffine3::IDENTITY]);
}

fn plant(scene: &mut Scene, palette: Palette) {
    let trees =
        [at(-4.9, -6.6, 40.0, 1.05), at(-17.0, -6.0, 150.0, 1.2), at(-12.0, -16.0, 260.0, 1.4)];
    plants::shade_tree(palette).place(scene, trees);
    let cypresses = [
        (-9.5, -12.5, 1.2),
        (-11.0, -9.0, 1.0),
        (-13.0, -4.0, 1.1),
        (5.0, -17.5, 1.45),
        (7.5, -17.0, 1.3),
    ];
    plants::cypress(palette).place(scene, cypresses.map(|(x, z, scale)| at(x, z, x * 50.0, scale)));

    let turned = |(x, z, scale): (f64, f64, f64)| at(x, z, z * 70.0, scale);
    let oranges = [(-3.15, -4.2, 1.0), (2.4, -8.4, 1.1), (5.9, -4.8, 1.1)];
    plants::orange_tree(palette).place(scene, oranges.map(turned));
    let flowers =
        [(-1.9, -0.3, 1.0), (1.7, 0.1, 1.0), (2.3, 3.4, 1.0), (-6.5, 2.4, 1.1), (-6.5, -4.8, 1.2)];
    plants::potted_shrub(palette, palette.terracotta, palette.blossom)
        .place(scene, flowers.map(turned));
    let shrubs = [
        (-6.2, 2.95, 0.75),
        (-1.45, 0.25, 0.7),
        (1.8, 3.3, 0.7),
        (4.8, -8.6, 1.4),
        (-6.3, 0.3, 1.1),
    ];
    plants::potted_shrub(palette, palette.glaze, palette.leaves).place(scene, shrubs.map(turned));
}
