//! Settings for tests that hold under both kinds of map.

use umbrage::{Config, Filter, Technique};

use super::{classic, config};

pub const MAP_TECHNIQUES: [Technique; 2] = [Technique::Virtual, Technique::Classic];

/// With the Poisson filter.
pub fn filtered(technique: Technique) -> Config {
    let base = if technique == Technique::Classic { classic() } else { config() };
    Config { filter: Some(Filter::Poisson), ..base }
}
