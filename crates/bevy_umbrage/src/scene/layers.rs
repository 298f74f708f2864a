//! `RenderLayers`, which have no upper bound, as the library's 32 bits.

use bevy::camera::visibility::RenderLayers;

/// The layers in the order that they were first seen.
#[derive(Default)]
pub struct LayerBits(Vec<usize>);

impl LayerBits {
    pub fn of(&mut self, layers: Option<&RenderLayers>) -> u32 {
        layers.unwrap_or_default().iter().fold(0, |bits, layer| bits | (1 << self.bit(layer)))
    }

    /// Whether some layers share the last bit.
    pub fn has_overflowed(&self) -> bool {
        self.0.len() > u32::BITS as usize
    }

    fn bit(&mut self, layer: usize) -> usize {
        let bit = self.0.iter().position(|known| *known == layer).unwrap_or_else(|| {
            self.0.push(layer);
            self.0.len() - 1
        });
        bit.min(u32::BITS as usize - 1)
    }
}
