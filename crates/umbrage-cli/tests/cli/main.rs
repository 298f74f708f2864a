//! Runs the `umbrage` binary as a user would.

mod bench;
mod compare;
mod light_style;
mod materials;
mod mistakes;
mod render;
mod sandbox;
mod settings;
mod stage;
mod traced;
