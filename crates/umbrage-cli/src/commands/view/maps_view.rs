//! The part of the pool, or of the cascades and the atlas, that is looked at.

use glam::{UVec2, Vec2};
use umbrage_renderer::Show;

const LEAST_SHARE: f32 = 1.0 / 64.0;

/// In shares of the whole, which is twice as wide as it is high.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MapsView {
    corner: Vec2,
    share: f32,
}

impl MapsView {
    pub const WHOLE: Self = Self { corner: Vec2::ZERO, share: 1.0 };

    /// The top left of a picture that it fills.
    pub fn used_pixels([width, height]: [u32; 2]) -> UVec2 {
        UVec2::new(2, 1) * (width / 2).min(height).max(1)
    }

    pub fn show(self, size: [u32; 2]) -> Show {
        let whole_pixels = Self::used_pixels(size).as_vec2() / self.share;
        let [size_pixels, corner_pixels] =
            [whole_pixels, whole_pixels * self.corner].map(|pixels| pixels.as_uvec2().into());
        Show::MapsPart { size_pixels, corner_pixels }
    }

    /// Magnified about a point and then dragged, both in shares of what is seen.
    pub fn moved(self, zoom: f32, about: Vec2, drag: Vec2) -> Self {
        let share = (self.share / zoom).clamp(LEAST_SHARE, 1.0);
        let corner = self.corner + about * (self.share - share) - drag * share;
        Self { corner: corner.clamp(Vec2::ZERO, Vec2::splat(1.0 - share)), share }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zooming_keeps_the_point_under_the_pointer_and_never_leaves_the_whole() {
        let zoomed = MapsView::WHOLE.moved(4.0, Vec2::new(0.5, 1.0), Vec2::ZERO);
        let part = Show::MapsPart { size_pixels: [800, 400], corner_pixels: [300, 300] };
        assert_eq!(zoomed.show([200, 150]), part);
        assert_eq!(zoomed.moved(0.01, Vec2::ZERO, Vec2::splat(9.0)), MapsView::WHOLE);
    }
}
