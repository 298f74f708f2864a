//! A bar chart of what shadows add to a frame.

use umbrage_bench::table::ms;

use crate::results::{Results, Row, rivals};

const WIDTH: u32 = 720;
const TOP: u32 = 64;
const SCENE_HEIGHT: u32 = 56;
const BAR_LEFT: f64 = 120.0;
const LONGEST_BAR: f64 = 440.0;

/// Each scene has its own scale, since their costs differ a hundredfold.
pub fn svg(results: &Results) -> String {
    let height = TOP + SCENE_HEIGHT * results.tables.len() as u32;
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13">"#
        ),
        r#"<rect width="100%" height="100%" fill="white"/>"#.into(),
        text(16.0, 24, "What shadows add to a frame: medians, each scene on its own scale"),
        text(16.0, 44, &results.heading()),
    ];
    let cost_ms = |row: &Row| row.added_frame_ms.median;
    for (table, top) in results.tables.iter().zip((TOP..).step_by(SCENE_HEIGHT as usize)) {
        let ours = table.rows.iter().find(|row| row.setup.has_plugin).map(cost_ms);
        let stock = rivals(&table.rows).map(cost_ms).reduce(f64::min);
        let longest_ms = ours.into_iter().chain(stock).fold(f64::MIN_POSITIVE, f64::max);
        lines.push(text(16.0, top + 24, &table.scene));
        for (name, colour, cost_ms, y) in
            [("Umbrage", "#2b6cb0", ours, top), ("Bevy", "#a0aec0", stock, top + 21)]
        {
            let Some(cost_ms) = cost_ms else { continue };
            let width = LONGEST_BAR * cost_ms.max(0.0) / longest_ms;
            lines.push(format!(
                r#"<rect x="{BAR_LEFT}" y="{y}" width="{width:.1}" height="18" fill="{colour}"/>"#
            ));
            lines.push(text(
                BAR_LEFT + width + 6.0,
                y + 14,
                &format!("{name}, {} ms", ms(cost_ms)),
            ));
        }
    }
    lines.join("\n") + "\n</svg>\n"
}

fn text(x: f64, y: u32, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;");
    format!(r#"<text x="{x:.1}" y="{y}">{words}</text>"#)
}
