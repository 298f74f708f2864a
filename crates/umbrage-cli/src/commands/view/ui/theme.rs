//! Colours and spacing. The greys are neutral, so that they do not tint the picture beside them.

use eframe::egui::{
    Color32, Context, CornerRadius, FontId, Frame, Stroke, TextStyle, Theme, ecolor::Hsva, vec2,
};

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
        style.text_styles.insert(TextStyle::Heading, FontId::proportional(14.0));
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) =
            (Color32::from_gray(32), Color32::from_gray(36));
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(190);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(215);
        visuals.selection.bg_fill = Color32::from_rgb(125, 85, 25);
        visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(255, 235, 200));
        visuals.slider_trailing_fill = true;
        // So that the window rests while nothing happens.
        visuals.text_cursor.blink = false;
    });
}

/// Around text that lies over the picture.
pub fn badge() -> Frame {
    Frame::new().fill(SCRIM).corner_radius(CornerRadius::same(4)).inner_margin(vec2(8.0, 4.0))
}

/// Ten hues, then the same again lighter, and then darker.
pub fn series_color(place: usize) -> Color32 {
    const HUES_DEG: [f32; 10] = [190.0, 325.0, 75.0, 255.0, 2.0, 150.0, 222.0, 18.0, 285.0, 42.0];
    let (saturation, value) = [(0.88, 0.7), (0.55, 0.9), (0.85, 0.3)][place / HUES_DEG.len() % 3];
    Hsva::new(HUES_DEG[place % HUES_DEG.len()] / 360.0, saturation, value, 1.0).into()
}
