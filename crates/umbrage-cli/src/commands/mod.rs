//! The subcommands.

mod bench;
mod compare;
mod info;
mod playback;
mod render;
#[cfg(feature = "view")]
mod view;

use anyhow::Result;

#[derive(clap::Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is one in a run")]
pub enum Command {
    /// Render a scene to a picture
    Render(render::Render),
    /// Score a light's shadows against ray-traced ones
    Compare(compare::Compare),
    /// Time the shadows of scenes
    Bench(bench::Bench),
    /// Describe the adapter, and a scene if one is given
    Info(info::Info),
    /// Open a scene in a window, to explore and tune its shadows
    #[cfg(feature = "view")]
    View(view::View),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Render(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Bench(command) => command.run(),
            Self::Info(command) => command.run(),
            #[cfg(feature = "view")]
            Self::View(command) => command.run(),
        }
    }
}
