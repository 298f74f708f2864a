//! A CPU ray tracer that says where shadows truly fall, and the scores that judge a renderer's
//! shadow mask against it. It shares no code with the `umbrage` library.
//!
//! ```
//! use umbrage_reference::{Score, Tracer};
//!
//! let scene = umbrage_scene::load("cornell")?;
//! let truth = Tracer::new(&scene).truth(0, 96, 54)?;
//!
//! let no_shadows = image::GrayImage::from_pixel(96, 54, image::Luma([255]));
//! let score = Score::new(&truth, &no_shadows)?;
//! assert!(score.wrong_percent() > 5.0);
//! assert_eq!(score.kept_shadow_percent(), 0.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bvh;
mod emitter;
pub mod sampling;
mod score;
mod shape;
mod soft_score;
mod tracer;
mod triangle;
mod truth;

pub use score::{Score, difference};
pub use soft_score::{MeanError, SoftScore, soft_difference};
pub use tracer::{Hit, Tracer};
pub use truth::{LIT, NOT_JUDGED, Receivers, SHADOW, reaches};

/// Why a picture could not be traced or scored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The light index is out of range.
    #[error("there is no light {light}: the scene has {count}, counted from 0")]
    NoSuchLight {
        /// The index as given.
        light: usize,
        /// How many lights the scene has.
        count: usize,
    },
    /// The truth and the mask differ in size.
    #[error("the truth is {}x{} but the mask is {}x{}", truth.0, truth.1, mask.0, mask.1)]
    SizeMismatch {
        /// The truth's width and height.
        truth: (u32, u32),
        /// The mask's width and height.
        mask: (u32, u32),
    },
    /// The truth holds a value other than [`SHADOW`], [`NOT_JUDGED`] and [`LIT`].
    #[error("not a truth image: pixel ({x}, {y}) is {value}, but must be 0, 128 or 255")]
    NotTruth {
        /// The pixel's column.
        x: u32,
        /// The pixel's row.
        y: u32,
        /// Its value.
        value: u8,
    },
}

fn check_sizes(truth: (u32, u32), mask: (u32, u32)) -> Result<(), Error> {
    if truth == mask { Ok(()) } else { Err(Error::SizeMismatch { truth, mask }) }
}
