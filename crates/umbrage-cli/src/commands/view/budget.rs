//! Each light's share of the shadows' memory.

use umbrage::{Report, Technique};

const TEXEL_BYTES: f64 = 4.0;

pub struct Share {
    /// In the scene's order.
    pub light: usize,
    /// Of what all lights use, from 0 to 1.
    pub share: f64,
    pub text: String,
}

/// A row for each casting light, the hungriest first. `indices` has each light's number in the report.
pub fn shares(report: &Report, technique: Technique, indices: &[u32]) -> Vec<Share> {
    let is_classic = technique == Technique::Classic;
    let mut rows: Vec<_> = (indices.iter().enumerate())
        .filter_map(|(light, index)| {
            let row =
                &report.lights[report.lights.binary_search_by_key(index, |row| row.light).ok()?];
            let (share, text) = if is_classic {
                let mib = row.map_texels as f64 * TEXEL_BYTES / f64::from(1 << 20);
                (mib, format!("{mib:.1} MiB, {} drawn", row.maps_drawn))
            } else {
                let pages = row.pages;
                (
                    pages.requested.into(),
                    format!("{} pages, {} drawn", pages.requested, pages.drawn),
                )
            };
            Some(Share { light, share, text })
        })
        .collect();
    let total = rows.iter().map(|row| row.share).sum::<f64>().max(f64::MIN_POSITIVE);
    rows.iter_mut().for_each(|row| row.share /= total);
    rows.sort_by(|a, b| b.share.total_cmp(&a.share));
    rows
}

/// What all of them use.
pub fn summary(report: &Report, technique: Technique) -> String {
    let (sizing, maps) = (report.sizing, report.maps);
    match technique {
        Technique::Classic => {
            format!(
                "{} maps in {:.0} MiB",
                maps.drawn + maps.cached + maps.pending,
                sizing.depth_mib
            )
        }
        _ => format!(
            "{} of {} pages, {:.0} MiB",
            report.pages.requested, sizing.slots, sizing.depth_mib
        ),
    }
}

/// What the shadows have given up for lack of room.
pub fn warning(report: &Report) -> Option<String> {
    match (report.sizing.overflow_bias, report.maps.atlas_halvings) {
        (0.0, 0) => None,
        (0.0, halvings) => {
            Some(format!("The atlas is full: tiles are up to {}× coarser", 1 << halvings))
        }
        (levels, _) => Some(format!("The pool is full: shadows are {:.1}× coarser", levels.exp2())),
    }
}
