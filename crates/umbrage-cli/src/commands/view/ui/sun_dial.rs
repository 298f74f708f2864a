//! The sky in a corner of the picture, on which the sun is dragged.

use eframe::egui::{Color32, CursorIcon, Rect, Sense, Stroke, Ui, Vec2, vec2};
use glam::DVec2;
use umbrage_scene::Camera;

use super::{
    Window, theme,
    viewport::{narrow, wide},
};
use crate::commands::view::lighting::{Dial, aimed};

const RADIUS: f32 = 46.0;
/// A drag on the picture moves the sun as on a dial this large.
const NUDGE_RADIUS_POINTS: f64 = 300.0;

impl Window {
    pub fn sun_dial(&mut self, ui: &Ui, rect: Rect, camera: &Camera) {
        let Some(sun) = self.viewer.sun().filter(|_| self.shows_panels) else { return };
        let (dial, middle) = (Dial::new(camera), rect.right_bottom() - Vec2::splat(RADIUS + 14.0));
        let area = Rect::from_center_size(middle, Vec2::splat(2.0 * RADIUS + 12.0));
        let response =
            ui.interact(area, ui.id().with("sun"), Sense::DRAG).on_hover_cursor(CursorIcon::Grab);
        let response =
            response.on_hover_text("Drag the sun. The middle is overhead, and the top is ahead.");
        if let Some(at) = response
            .interact_pointer_pos()
            .filter(|_| response.drag_started() || response.drag_delta() != Vec2::ZERO)
        {
            let direction = dial.direction_at(wide((at - middle) / RADIUS));
            self.viewer.place_light(sun, aimed(self.viewer.light(sun), direction));
        }

        let (painter, faint) = (ui.painter(), Stroke::new(1.0, Color32::from_white_alpha(40)));
        painter.circle(
            middle,
            RADIUS,
            theme::SCRIM,
            Stroke::new(1.0, Color32::from_white_alpha(110)),
        );
        for third in [1.0, 2.0] {
            painter.circle_stroke(middle, RADIUS * third / 3.0, faint);
        }
        for arm in [vec2(RADIUS, 0.0), vec2(0.0, RADIUS)] {
            painter.line_segment([middle - arm, middle + arm], faint);
        }
        let at = middle + RADIUS * narrow(dial.point_of(self.viewer.light(sun).direction()));
        painter.line_segment([middle, at], Stroke::new(1.0, theme::ACCENT.gamma_multiply(0.6)));
        painter.circle_filled(at, 10.0, theme::ACCENT.gamma_multiply(0.25));
        painter.circle_filled(at, 6.0, theme::ACCENT);
    }

    pub fn nudge_sun(&mut self, camera: &Camera, drag_points: DVec2) {
        let Some(sun) = self.viewer.sun() else { return };
        let (dial, light) = (Dial::new(camera), self.viewer.light(sun));
        let point = dial.point_of(light.direction()) + drag_points / NUDGE_RADIUS_POINTS;
        self.viewer.place_light(sun, aimed(light, dial.direction_at(point)));
    }
}
