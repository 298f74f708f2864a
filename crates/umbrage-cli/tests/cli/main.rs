//! Runs the `umbrage` binary as a user would.

mod bench;
mod compare;
mod light_style;
mod materials;
mod mistakes;
mod mutation;
mod pictures;
mod render;
mod sandbox;
mod scenes;
mod settings;
mod stage;
mod traced;
