//! The figures of a run, as text and for JSON.

use std::collections::BTreeMap;
use std::fmt::{Display, Formatter};
use std::path::Path;

use serde::Serialize;
use umbrage_bench::Spread;
use umbrage_bench::table::{count, joined, ms};

use crate::clock::FrameTime;
use crate::contestant::Setup;
use crate::work::Work;

const NAME_WIDTH: usize = 16;

#[derive(Default, Serialize)]
pub struct Results {
    pub adapter: String,
    /// Whether times are those of all the process's threads, and not the clock's.
    pub counts_threads: bool,
    pub size: [u32; 2],
    pub frames: u32,
    pub tables: Vec<Table>,
}

impl Results {
    pub fn heading(&self) -> String {
        let Self { adapter, size: [width, height], frames, .. } = self;
        let threads = if self.counts_threads { " of all threads" } else { "" };
        format!("{adapter}; {width}x{height}, {frames} frames, times in ms{threads}")
    }
}

/// Each time that shadows add is a frame with them minus the same frame without.
#[derive(Serialize)]
pub struct Row {
    #[serde(flatten)]
    pub setup: Setup,
    frame_off_ms: Spread,
    frame_on_ms: Spread,
    pub added_frame_ms: Spread,
    added_gpu_ms: Spread,
    added_cpu_ms: Spread,
    memory_on_mib: Option<f64>,
    added_memory_mib: Option<f64>,
    mean_work: Option<Work>,
    visibility_error: Option<f64>,
}

impl Row {
    /// Pairs are with shadows, and then without.
    pub fn new(
        setup: Setup,
        times: &[[FrameTime; 2]],
        [memory_on_mib, memory_off_mib]: [Option<f64>; 2],
        mean_work: Option<Work>,
        visibility_error: Option<f64>,
    ) -> Self {
        let spread = |time_ms: fn(&[FrameTime; 2]) -> f64| {
            Spread::of(times.iter().map(time_ms)).expect("at least one frame is timed")
        };
        Self {
            setup,
            frame_off_ms: spread(|[_, off]| off.frame_ms),
            frame_on_ms: spread(|[on, _]| on.frame_ms),
            added_frame_ms: spread(|[on, off]| on.frame_ms - off.frame_ms),
            added_gpu_ms: spread(|[on, off]| on.gpu_ms - off.gpu_ms),
            added_cpu_ms: spread(|[on, off]| on.cpu_ms - off.cpu_ms),
            memory_on_mib,
            added_memory_mib: memory_on_mib.zip(memory_off_mib).map(|(on, off)| on - off),
            mean_work,
            visibility_error,
        }
    }
}

/// Its title, its figure, and how to write that.
type Column = (&'static str, fn(&Row) -> Option<f64>, fn(f64) -> String);

const COLUMNS: [Column; 14] = [
    ("off", |row| Some(row.frame_off_ms.median), ms),
    ("on", |row| Some(row.frame_on_ms.median), ms),
    ("+frame", |row| Some(row.added_frame_ms.median), ms),
    ("+frame95", |row| Some(row.added_frame_ms.p95), ms),
    ("+gpu", |row| Some(row.added_gpu_ms.median), ms),
    ("+gpu95", |row| Some(row.added_gpu_ms.p95), ms),
    ("+cpu", |row| Some(row.added_cpu_ms.median), ms),
    ("+cpu95", |row| Some(row.added_cpu_ms.p95), ms),
    ("MiB", |row| row.memory_on_mib, |mib| format!("{mib:.0}")),
    ("+MiB", |row| row.added_memory_mib, |mib| format!("{mib:.0}")),
    ("drawn", |row| Some(row.mean_work?.drawn), count),
    ("tris", |row| Some(row.mean_work?.triangles), count),
    ("texels", |row| Some(row.mean_work?.texels), count),
    ("error", |row| row.visibility_error, |error| format!("{error:.4}")),
];

#[derive(Serialize)]
pub struct Table {
    pub scene: String,
    pub rows: Vec<Row>,
    /// By column: Umbrage's figure over the least of Bevy's with a prepass, if that is above zero.
    pub ratios: BTreeMap<&'static str, f64>,
}

impl Table {
    pub fn new(scene: &str, rows: Vec<Row>) -> Self {
        let ratio = |(title, figure, _): Column| {
            let ours = rows.iter().find(|row| row.setup.has_plugin).and_then(figure)?;
            let stock = rivals(&rows).filter_map(figure).reduce(f64::min)?;
            (stock > 0.0).then(|| (title, ours / stock))
        };
        let ratios = COLUMNS.into_iter().filter_map(ratio).collect();
        Self { scene: short_name(scene), rows, ratios }
    }
}

/// Stock Bevy with the prepass that the plugin needs, in either culling mode.
pub fn rivals(rows: &[Row]) -> impl Iterator<Item = &Row> {
    rows.iter().filter(|row| !row.setup.has_plugin && row.setup.has_prepass)
}

pub fn short_name(scene: &str) -> String {
    Path::new(scene).file_stem().unwrap_or_default().display().to_string()
}

impl Display for Table {
    fn fmt(&self, out: &mut Formatter) -> std::fmt::Result {
        let line = |name: &str, cell: &dyn Fn(&Column) -> Option<String>| {
            let cells = COLUMNS.iter().map(|column| (column.0, cell(column).unwrap_or("-".into())));
            joined(NAME_WIDTH, name, cells)
        };
        write!(out, "{}", line(&self.scene, &|(title, ..)| Some(title.to_string())))?;
        for row in &self.rows {
            write!(out, "\n{}", line(row.setup.name, &|(_, figure, text)| figure(row).map(text)))?;
        }
        let ratio =
            |(title, ..): &Column| self.ratios.get(title).map(|ratio| format!("{ratio:.3}"));
        write!(out, "\n{}", line("ratio", &ratio))
    }
}
