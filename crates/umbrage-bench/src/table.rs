//! Lines and cells of text tables.

const COLUMN_WIDTH: usize = 8;

/// A line of cells, each with its column's title and as wide as that needs.
pub fn joined<'a>(
    name_width: usize,
    name: &str,
    cells: impl Iterator<Item = (&'a str, String)>,
) -> String {
    cells.fold(format!("{name:name_width$}"), |line, (title, cell)| {
        format!("{line} {cell:>width$}", width = title.len().max(COLUMN_WIDTH - 1))
    })
}

/// A time, with fewer decimals from 10 ms up.
pub fn ms(time_ms: f64) -> String {
    format!("{time_ms:.*}", if time_ms.abs() < 10.0 { 3 } else { 1 })
}

/// A mean count, in thousands or millions where it has them.
pub fn count(mean: f64) -> String {
    match mean {
        1e6.. => format!("{:.1}M", mean / 1e6),
        1e3.. => format!("{:.1}k", mean / 1e3),
        _ => format!("{mean:.1}"),
    }
}
