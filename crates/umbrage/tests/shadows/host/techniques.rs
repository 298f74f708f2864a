//! Settings for tests that hold under both kinds of map.

use umbrage::{Config, Filter, Technique};

use super::config;

pub const MAP_TECHNIQUES: [Technique; 2] = [Technique::Virtual, Technique::Classic];

/// With the Poisson filter.
pub fn filtered(technique: Technique) -> Config {
    let budget_mib = config().budget_mib.filter(|_| technique == Technique::Virtual);
    Config { technique, budget_mib, filter: Some(Filter::Poisson), ..config() }
}
