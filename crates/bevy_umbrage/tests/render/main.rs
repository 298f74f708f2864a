//! Renders small scenes through Bevy and the plugin, and looks at points of them.

mod assets;
mod cameras;
mod deformation;
mod fallback;
#[path = "../../examples/support/headless.rs"]
mod headless;
mod lights;
mod options;
mod paths;
mod shaders;
mod stage;
mod switches;
