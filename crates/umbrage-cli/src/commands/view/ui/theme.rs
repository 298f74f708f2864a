//! Colours and spacing. The greys are neutral, so that they do not tint the picture beside them.

use eframe::egui::{Color32, Context, CornerRadius, Frame, Stroke, Theme, ecolor::Hsva, vec2};

pub const PANEL_WIDTH: f32 = 332.0;
pub const BACKDROP: Color32 = Color32::from_gray(16);
pub const ACCENT: Color32 = Color32::from_rgb(255, 190, 80);
pub const HERO: Color32 = Color32::from_rgb(90, 220, 255);
pub const ERROR: Color32 = Color32::from_rgb(255, 130, 115);
pub const AXES: [Color32; 3] = [
    Color32::from_rgb(240, 90, 90),
    Color32::from_rgb(120, 215, 90),
    Color32::from_rgb(90, 150, 250),
];
/// Behind whatever lies over the picture.
pub const SCRIM: Color32 = Color32::from_black_alpha(175);

pub fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.global_style_mut(|style| {
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.slider_width = 104.0;
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) =
            (Color32::from_gray(32), Color32::from_gray(36));
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(190);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(215);
        visuals.selection.bg_fill = Color32::from_rgb(125, 85, 25);
        visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(255, 235, 200));
        visuals.slider_trailing_fill = true;
    });
}

/// Around text that lies over the picture.
pub fn badge() -> Frame {
    Frame::new().fill(SCRIM).corner_radius(CornerRadius::same(4)).inner_margin(vec2(8.0, 4.0))
}

/// A hue far round the wheel from its neighbours'.
pub fn series_color(place: usize) -> Color32 {
    Hsva::new((0.08 + place as f32 * 0.381_966).fract(), 0.8, 0.65, 1.0).into()
}
