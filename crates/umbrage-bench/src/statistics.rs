//! Summaries of per-frame measurements.

use serde::Serialize;

/// The spread of one measurement over a run of frames.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spread {
    /// The middle value.
    pub median: f64,
    /// The 95th percentile, by rank.
    pub p95: f64,
    /// The greatest value.
    pub max: f64,
}

impl Spread {
    /// `None` if there are no values.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut sorted: Vec<f64> = values.into_iter().collect();
        sorted.sort_by(f64::total_cmp);
        let (max, count) = (*sorted.last()?, sorted.len());
        let median = sorted[(count - 1) / 2].midpoint(sorted[count / 2]);
        Some(Self { median, p95: sorted[(count * 95).div_ceil(100) - 1], max })
    }
}

/// `None` if there are no values.
pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    Spread::of(values).map(|spread| spread.median)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_go_by_rank() {
        let spread = Spread::of((1..=40).rev().map(f64::from));
        assert_eq!(spread, Some(Spread { median: 20.5, p95: 38.0, max: 40.0 }));
        assert_eq!(Spread::of([7.0]), Some(Spread { median: 7.0, p95: 7.0, max: 7.0 }));
        assert_eq!(Spread::of([]), None);
    }
}
