//! The two ways in which lights see the scene.

use glam::DVec3;

use super::lamp::Lamp;

/// A light reduced to geometry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// The unit direction of travel.
    Sun(DVec3),
    Lamp(Lamp),
}
