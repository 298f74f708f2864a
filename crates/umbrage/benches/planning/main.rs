//! The classic technique's planner, while the camera walks. It is private, so its source is compiled in.

#![allow(
    dead_code,
    unused_imports,
    missing_docs,
    reason = "only a part of the library is used here"
)]

#[path = "../../src/error.rs"]
mod error;

#[path = "../../src/gpu"]
mod gpu {
    pub mod layout;
}
#[path = "../../src/plan/mod.rs"]
mod plan;

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use glam::dvec3;

use self::plan::maps::atlas::{Atlas, Request};
use self::plan::maps::fixture::{Fixture, camera};

fn planning(criterion: &mut Criterion) {
    // There and back, at 1.4 units a second.
    let cameras: Vec<_> = (-128..128i32)
        .map(|frame| f64::from(frame.abs()) / 60.0)
        .map(|time_s| camera(dvec3(0.0, 1.7, -1.4 * time_s), dvec3(0.2 * time_s.sin(), -0.1, -1.0)))
        .collect();
    for (name, [suns, spots, points]) in
        [("a sun", [1, 0, 0]), ("two suns, three spots and two points", [2, 3, 2])]
    {
        for (case, changes) in [("cached", false), ("every map drawn", true)] {
            let mut fixture = Fixture::new(suns, spots, points);
            fixture.casters.changes = changes;
            let mut walk = cameras.iter().cycle();
            criterion.bench_function(&format!("{name}, {case}"), |bencher| {
                bencher.iter(|| walk.next().map(|camera| black_box(&mut fixture).plan(camera)));
            });
        }
    }
}

fn packing(criterion: &mut Criterion) {
    let request = |exponent| Request { exponent, tiles: 1, importance: 1.0 };
    // Two lists in turn, so that each call packs anew.
    let lists = [[10, 10, 10, 9, 10, 9, 8, 10, 9, 10, 8], [9, 10, 10, 9, 10, 8, 8, 10, 10, 10, 9]]
        .map(|list| list.map(request));
    let (mut atlas, mut turn) = (Atlas::default(), 0);
    criterion.bench_function("packing eleven tiles", |bencher| {
        bencher.iter(|| {
            turn = 1 - turn;
            atlas.update([4096; 2], black_box(&lists[turn]));
            std::array::from_fn::<_, 11, _>(|request| atlas.tile(request, 0))
        });
    });
}

criterion_group!(benches, planning, packing);
criterion_main!(benches);
