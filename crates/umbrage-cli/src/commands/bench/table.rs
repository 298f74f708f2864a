//! The tables that `bench` prints.

use umbrage_bench::table::{count, joined, ms};

use super::measure::{Measurement, distinct};

type Cell = fn(&Measurement) -> String;

const COLUMNS: &[(&str, Cell)] = &[
    ("gpu", |row| ms(row.shadow_gpu_ms.median)),
    ("p95", |row| ms(row.shadow_gpu_ms.p95)),
    ("worst", |row| ms(row.shadow_gpu_ms.max)),
    ("cpu", |row| ms(row.shadow_cpu_ms.median)),
    ("p95", |row| ms(row.shadow_cpu_ms.p95)),
    ("prepass", |row| ms(row.prepass_gpu_ms.median)),
    ("on-off", |row| row.on_minus_off_gpu_ms.map_or("-".into(), ms)),
    ("error", |row| row.visibility_error.map_or("-".into(), |error| format!("{error:.4}"))),
    ("pages", |row| count(row.mean_work.pages_requested)),
    ("drawn", |row| count(row.mean_work.pages_drawn)),
    ("tris", |row| count(row.mean_work.triangles)),
    ("texels", |row| count(row.mean_work.texels)),
    ("MiB", |row| format!("{:.0}", row.report.sizing.depth_mib)),
    ("overflow", |row| format!("{:.2}", row.report.sizing.overflow_bias)),
];

pub fn heading(name_width: usize) -> String {
    joined(name_width, "", COLUMNS.iter().map(|&(title, _)| (title, title.to_owned())))
}

pub fn line(name_width: usize, row: &Measurement) -> String {
    joined(name_width, &row.name, COLUMNS.iter().map(|&(title, cell)| (title, cell(row))))
}

/// The GPU time of every stage in every row.
pub fn stages(name_width: usize, rows: &[Measurement]) -> String {
    let titles = distinct(rows.iter().flat_map(|row| &row.stages).map(|stage| stage.name.as_str()));
    let mut table = joined(name_width, "", titles.iter().map(|&title| (title, title.to_owned())));
    for row in rows {
        let cell = |title| {
            let stage = row.stages.iter().find(|stage| stage.name == title);
            (title, stage.map_or("-".into(), |stage| ms(stage.gpu_ms)))
        };
        table = table + "\n" + &joined(name_width, &row.name, titles.iter().copied().map(cell));
    }
    table
}
