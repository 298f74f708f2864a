//! What `umbrage bench` and the benchmark beside Bevy share. It needs no GPU.

mod error;
mod statistics;
pub mod table;

pub use error::{visibility_error, visibility_error_of_mosaic};
pub use statistics::{Spread, median};
