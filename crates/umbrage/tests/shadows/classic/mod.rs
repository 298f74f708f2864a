//! What only the classic technique has. The other modules run what it shares with pages.

mod atlas;
mod batches;
mod cascades;
mod fitting;
mod prefiltered;
mod settings;
mod sifting;

use umbrage::{Config, Quality};

/// Four cascades.
fn high() -> Config {
    Config { quality: Quality::High, filter: Some(umbrage::Filter::Hard), ..crate::host::classic() }
}
