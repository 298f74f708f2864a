//! The renderer behind the `umbrage` tool and the web demo. It uses only the library's public API.

mod gpu;
mod renderer;
mod shadows;

pub use gpu::{Gpu, Mark, Room, Timer, texture_descriptor};
pub use renderer::{Frame, FrameTimes, Lookup, Renderer, Settings, Show, Terminator};
pub use renderer::{Mean, Overlay};
pub use shadows::{HeroChoice, describe_light, unmatched_lights};
