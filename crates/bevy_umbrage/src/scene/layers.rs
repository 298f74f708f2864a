//! `RenderLayers`, which have no upper bound, as the library's 32 bits.

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;

/// The layers in the order that they were first seen.
#[derive(Default)]
pub struct LayerBits(Vec<usize>);

impl LayerBits {
    pub fn of(&mut self, layers: Option<&RenderLayers>) -> u32 {
        layers.unwrap_or_default().iter().fold(0, |bits, layer| bits | (1 << self.bit(layer)))
    }

    fn bit(&mut self, layer: usize) -> usize {
        const LAST_BIT: usize = u32::BITS as usize - 1;
        match self.0.iter().position(|known| *known == layer) {
            Some(bit) => bit,
            None if self.0.len() <= LAST_BIT => {
                self.0.push(layer);
                self.0.len() - 1
            }
            None => {
                warn_once!("Umbrage tells 32 render layers apart, and takes the rest for the last");
                LAST_BIT
            }
        }
    }
}
