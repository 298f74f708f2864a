//! `umbrage bench --scaling`: start-up and edits, with ten times as much in each row.

mod host;
mod sweep;

use anyhow::Result;
use serde::Serialize;
use umbrage_bench::table::{joined, ms};
use umbrage_renderer::{Gpu, Settings};

use self::{host::Host, sweep::Sweep};
use crate::output::Output;

const NAME_WIDTH: usize = 24;

#[derive(Serialize)]
struct Results {
    adapter: String,
    size: [u32; 2],
    rows: Vec<Row>,
}

/// Times are the CPU's, unless they are named otherwise.
#[derive(Serialize)]
struct Row {
    name: String,
    /// Making the meshes, casters and lamps known.
    add_ms: f64,
    /// Until the GPU has finished it. A sweep's first row compiles the shaders in it.
    first_frame_wall_ms: f64,
    cached_ms: f64,
    cached_gpu_ms: f64,
    redraw_gpu_ms: f64,
    /// A frame in which every caster moves, with the edits.
    move_ms: f64,
    /// With the frame that follows.
    remove_ms: f64,
    /// On the GPU, apart from depth.
    memory_mib: f64,
}

type Figure = fn(&Row) -> f64;

const COLUMNS: &[(&str, Figure)] = &[
    ("add", |row| row.add_ms),
    ("first frame", |row| row.first_frame_wall_ms),
    ("cached", |row| row.cached_ms),
    ("cached gpu", |row| row.cached_gpu_ms),
    ("redraw gpu", |row| row.redraw_gpu_ms),
    ("move all", |row| row.move_ms),
    ("remove", |row| row.remove_ms),
    ("MiB", |row| row.memory_mib),
];

pub fn run(gpu: &Gpu, settings: &Settings, most: u32, json: Option<&Output>) -> Result<()> {
    let [width, height] = settings.size;
    let mut results = Results { adapter: gpu.description(), size: settings.size, rows: vec![] };
    say!("{}; {width}x{height}, times in ms", results.adapter)?;
    let titles = COLUMNS.iter().map(|&(title, _)| (title, title.to_owned()));
    say!("{}", joined(NAME_WIDTH, "", titles))?;
    for sweep in Sweep::ALL {
        let mut host = None;
        for count in sweep.counts().filter(|count| *count <= most) {
            let host = match &mut host {
                Some(host) => host,
                None => host.insert(Host::new(gpu, settings)?),
            };
            let row = sweep.measure(host, count)?;
            let cells = COLUMNS.iter().map(|&(title, figure)| (title, ms(figure(&row))));
            say!("{}", joined(NAME_WIDTH, &row.name, cells))?;
            results.rows.push(row);
            json.map_or(Ok(()), |json| json.write_json(&results))?;
        }
    }
    Ok(())
}
