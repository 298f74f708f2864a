//! Which parts of the soft filter a shader carries.

use crate::config::{Config, Filter};

/// The library's own kernels know the settings, and leave out the filters that they do not need.
#[derive(Clone, Copy)]
pub enum Softness {
    None,
    Fixed,
    Turning,
    Any,
}

impl Softness {
    pub fn of(config: &Config) -> Self {
        match config.effective_filter() {
            Filter::Soft if config.temporal_noise => Self::Turning,
            Filter::Soft => Self::Fixed,
            _ => Self::None,
        }
    }

    /// Declares `umbrage_is_soft` and `umbrage_is_turning`.
    pub fn wgsl(self) -> [&'static str; 2] {
        const SOFT: &str = "fn umbrage_is_soft() -> bool { return true; }\n";
        const FIXED: &str = "fn umbrage_is_turning() -> bool { return false; }\n";
        match self {
            Self::None => ["fn umbrage_is_soft() -> bool { return false; }\n", FIXED],
            Self::Fixed => [SOFT, FIXED],
            Self::Turning => [SOFT, "fn umbrage_is_turning() -> bool { return true; }\n"],
            Self::Any => [
                "fn umbrage_is_soft() -> bool { return umbrage_frame.band_texels > 0.0; }\n",
                "fn umbrage_is_turning() -> bool { return umbrage_frame.noise_shift.x > 0.0; }\n",
            ],
        }
    }
}
