//! Lamps and the hero's box, drawn over the picture.

use eframe::egui::{Color32, CursorIcon, Rect, Sense, Stroke, Ui, Vec2};
use glam::{BVec3, DVec2, DVec3};
use umbrage_scene::{Light, LightKind};

use super::{
    Window, theme,
    viewport::{narrow, wide},
};
use crate::commands::view::lens::Lens;

const AXIS_POINTS: f64 = 52.0;
const GRIP: Vec2 = Vec2::splat(18.0);
/// An axis that points this nearly at the eye would move the lamp wildly.
const LEAST_AXIS_POINTS: f64 = 14.0;
/// With more lights than this, lamps are dots.
const CROWD: usize = 32;

impl Window {
    pub fn gizmos(&mut self, ui: &Ui, rect: Rect, lens: &Lens) {
        if !self.shows_panels {
            return;
        }
        let line = |ends, color| {
            if let Some(ends) = lens.project_line(ends) {
                ui.painter()
                    .line_segment(ends.map(|end| rect.min + narrow(end)), Stroke::new(1.5, color));
            }
        };
        if let Some(hero) = self.viewer.shot.as_ref().and_then(|shot| shot.hero_box) {
            let corner = |bits: u32| {
                let is_high = BVec3::from_array([1, 2, 4].map(|bit| bits & bit != 0));
                DVec3::select(is_high, hero.max.into(), hero.min.into())
            };
            for (bits, bit) in (0..8)
                .flat_map(|bits| [1, 2, 4].map(|bit| (bits, bit)))
                .filter(|(bits, bit)| bits & bit == 0)
            {
                line([corner(bits), corner(bits | bit)], theme::HERO);
            }
        }
        for index in 0..self.viewer.light_count() {
            let lamp = self.viewer.light(index);
            let Some(point) = lens.project(lamp.position).filter(|_| !lamp.is_sun()) else {
                continue;
            };
            let mut offset = DVec3::ZERO;
            if index == self.viewer.selected_light {
                let length = lens.slide(lamp.position, DVec2::X * AXIS_POINTS).length();
                beam(&lamp, 1.5 * length)
                    .into_iter()
                    .for_each(|ends| line(ends, theme::ACCENT.gamma_multiply(0.6)));
                offset += axes(ui, rect, lens, lamp.position, length);
            }
            offset += lens.slide(lamp.position, self.lamp_icon(ui, rect, point, index));
            if offset != DVec3::ZERO {
                self.viewer.place_light(index, Light { position: lamp.position + offset, ..lamp });
            }
        }
    }

    /// Returns how far it was dragged.
    fn lamp_icon(&mut self, ui: &Ui, rect: Rect, point: DVec2, index: usize) -> DVec2 {
        let (middle, is_selected) = (rect.min + narrow(point), index == self.viewer.selected_light);
        let radius = if is_selected || self.viewer.light_count() <= CROWD { 6.0 } else { 2.5 };
        let grip = Rect::from_center_size(middle, Vec2::splat(3.0 * radius));
        let response = ui.interact(grip, ui.id().with(("lamp", index)), Sense::CLICK | Sense::DRAG);
        let response =
            response.on_hover_cursor(CursorIcon::Grab).on_hover_text(self.viewer.light_name(index));
        if response.is_pointer_button_down_on() || response.clicked() {
            self.viewer.selected_light = index;
        }
        let fill = if is_selected { theme::ACCENT } else { Color32::WHITE };
        ui.painter().circle(middle, radius, fill, Stroke::new(1.5, theme::SCRIM));
        wide(response.drag_delta())
    }
}

/// Handles that move a lamp along the world's axes. Returns how far they did.
fn axes(ui: &Ui, rect: Rect, lens: &Lens, position: DVec3, length: f64) -> DVec3 {
    let handle = |(axis, color): (DVec3, Color32)| {
        let [from, to] = lens.project_line([position, position + axis * length])?;
        let on_screen = Some(to - from).filter(|line| line.length() >= LEAST_AXIS_POINTS)?;
        let [from, to] = [from, to].map(|end| rect.min + narrow(end));
        let response =
            ui.interact(Rect::from_center_size(to, GRIP), ui.id().with(color), Sense::DRAG);
        ui.painter().line_segment([from, to], Stroke::new(2.0, color));
        ui.painter().circle_filled(
            to,
            if response.hovered() || response.dragged() { 6.5 } else { 4.5 },
            color,
        );
        Some(
            axis * length * wide(response.drag_delta()).dot(on_screen) / on_screen.length_squared(),
        )
    };
    DVec3::AXES.into_iter().zip(theme::AXES).filter_map(handle).sum()
}

/// Lines that show where a lamp shines.
fn beam(lamp: &Light, length: f64) -> Vec<[DVec3; 2]> {
    const SIDES: u32 = 24;
    let half_angle_rad = match lamp.kind {
        LightKind::Spot { outer_half_angle_rad, .. } => outer_half_angle_rad,
        LightKind::Rectangle { .. } | LightKind::Disc { .. } => 0.0,
        LightKind::Point { .. } | LightKind::Directional { .. } => return Vec::new(),
    };
    let (across, along) = half_angle_rad.sin_cos();
    let rim = |side: u32| {
        let around = DVec2::from_angle(std::f64::consts::TAU * f64::from(side) / f64::from(SIDES));
        lamp.position + lamp.orientation * (around * across).extend(-along) * length
    };
    let spokes = (0..4).map(|quarter| [lamp.position, rim(quarter * SIDES / 4)]);
    (0..SIDES).map(|side| [rim(side), rim(side + 1)]).chain(spokes).collect()
}
