//! Runs the `umbrage` binary as a user would.

mod bench;
mod compare;
mod mistakes;
mod render;
mod sandbox;
mod stage;
