//! The picture, the wipe, and steering the camera.

use eframe::egui::{
    Color32, CursorIcon, Key, PointerButton, Pos2, Rect, Response, Sense, Stroke, Ui, Vec2, pos2,
    vec2,
};
use glam::{DVec2, DVec3};

use super::{Window, theme};
use crate::commands::view::{
    lens::Lens,
    worker::{Job, Pick},
};

const TURN_RAD_PER_POINT: f64 = 0.005;
const ZOOM_PER_POINT: f64 = 0.003;
/// In shares of the way to the pivot.
const FLIGHT_PER_S: f64 = 0.6;
const HURRY: f64 = 4.0;
/// The window rests while nothing moves, and that time must not count as flight.
const LONGEST_STEP_S: f64 = 0.1;

pub fn wide(vector: Vec2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

pub fn narrow(vector: DVec2) -> Vec2 {
    vec2(vector.x as f32, vector.y as f32)
}

/// How many times the wheel or a pinch magnifies in this frame.
pub fn zoom(ui: &Ui) -> f64 {
    let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta()));
    (f64::from(scroll) * ZOOM_PER_POINT).exp() * f64::from(pinch)
}

impl Window {
    /// Returns where the picture is.
    pub fn viewport(&mut self, ui: &mut Ui) -> Rect {
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        ui.set_clip_rect(rect);
        let Some(camera) = self.viewer.shot.as_ref().map(|shot| shot.camera) else { return rect };
        let lens = Lens { camera, size_points: wide(rect.size()) };
        for (texture, from) in self.textures.iter().zip([0.0, self.viewer.wipe_share]) {
            let Some(texture) = texture else { continue };
            let part = Rect::from_min_max(pos2(from, 0.0), pos2(1.0, 1.0));
            let shown = rect.with_min_x(rect.left() + from * rect.width());
            ui.painter().image(texture.id(), shown, part, Color32::WHITE);
        }
        self.click(ui, &response, &lens);
        self.steer(ui, &response, &lens);
        if self.textures[1].is_some() {
            self.wipe_handle(ui, rect);
        }
        self.gizmos(ui, rect, &lens);
        self.sun_dial(ui, rect, &camera);
        rect
    }

    fn click(&mut self, ui: &Ui, response: &Response, lens: &Lens) {
        if self.tool.is_some() && response.hovered() {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        }
        let pick = self
            .tool
            .take_if(|_| response.clicked())
            .or(response.double_clicked().then_some(Pick::Pivot));
        if let Some((pick, at)) = pick.zip(response.interact_pointer_pos()) {
            self.viewer.worker.send(Job::Pick(pick, lens.ray(wide(at - response.rect.min))));
        }
    }

    fn steer(&mut self, ui: &Ui, response: &Response, lens: &Lens) {
        let (modifiers, drag) = (ui.input(|input| input.modifiers), wide(response.drag_delta()));
        let is_primary = response.dragged_by(PointerButton::Primary);
        if drag != DVec2::ZERO {
            if is_primary && modifiers.command {
                self.nudge_sun(&lens.camera, drag);
            } else if response.dragged_by(PointerButton::Middle) || (is_primary && modifiers.shift)
            {
                self.viewer.steer(|orbit| {
                    let lens = Lens { camera: orbit.camera(), ..*lens };
                    orbit.shift(-lens.slide(orbit.pivot(), drag));
                });
            } else if is_primary {
                self.viewer.steer(|orbit| orbit.circle(drag * TURN_RAD_PER_POINT));
            } else {
                self.viewer.steer(|orbit| orbit.look(drag * TURN_RAD_PER_POINT / 2.0));
            }
        }
        let zoom = zoom(ui);
        if response.contains_pointer() && zoom != 1.0 {
            self.viewer.steer(|orbit| orbit.zoom(zoom));
        }

        let along = |more, less| {
            ui.input(|input| f64::from(input.key_down(more)) - f64::from(input.key_down(less)))
        };
        let heading =
            DVec3::new(along(Key::D, Key::A), along(Key::E, Key::Q), along(Key::W, Key::S));
        let is_typing = ui.ctx().text_edit_focused() || self.dialogs.is_open() || modifiers.command;
        self.is_key_taken = heading != DVec3::ZERO && (self.is_key_taken || is_typing);
        if heading != DVec3::ZERO && !self.is_key_taken {
            let pace = FLIGHT_PER_S * if modifiers.shift { HURRY } else { 1.0 };
            self.viewer.steer(|orbit| orbit.fly(heading * pace * self.step_s.min(LONGEST_STEP_S)));
            self.keep_moving(ui.ctx());
        }
    }

    fn wipe_handle(&mut self, ui: &Ui, rect: Rect) {
        let middle = rect.lerp_inside([self.viewer.wipe_share, 0.5]);
        let strip = Rect::from_center_size(middle, vec2(18.0, rect.height()));
        let response = ui
            .interact(strip, ui.id().with("wipe"), Sense::DRAG)
            .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        if let Some(Pos2 { x, .. }) = response.interact_pointer_pos() {
            self.viewer.wipe_share = ((x - rect.left()) / rect.width()).clamp(0.0, 1.0);
        }
        let (painter, stroke) = (ui.painter(), Stroke::new(1.5, Color32::WHITE));
        painter.vline(middle.x, rect.y_range(), stroke);
        painter.circle(middle, 12.0, theme::BACKDROP, stroke);
        for side in [-1.0, 1.0] {
            let arrow = [vec2(3.0, -4.0), vec2(7.0, 0.0), vec2(3.0, 4.0)];
            painter.line(arrow.map(|corner| middle + corner * side).into(), stroke);
        }
    }
}
