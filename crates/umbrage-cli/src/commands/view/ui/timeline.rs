//! Playing and scrubbing.

use eframe::egui::{Button, DragValue, Slider, SliderClamping, Ui};

use super::Window;

impl Window {
    pub fn timeline(&mut self, ui: &mut Ui) {
        let viewer = &mut self.viewer;
        ui.add_space(3.0);
        ui.horizontal(|ui| {
            let play =
                Button::new(if viewer.is_playing { "⏸" } else { "▶" }).min_size([32.0, 0.0].into());
            if ui.add(play).on_hover_text("Play or pause (Space)").clicked() {
                viewer.toggle_playing();
            }
            let speed = DragValue::new(&mut self.speed)
                .range(0.01..=16.0)
                .speed(0.01)
                .prefix("×")
                .fixed_decimals(2);
            ui.add(speed).on_hover_text("Speed");
            ui.spacing_mut().slider_width = (ui.available_width() - 72.0).max(0.0);
            let time = Slider::new(&mut viewer.time_s, 0.0..=viewer.stage.period_s)
                .clamping(SliderClamping::Edits)
                .smart_aim(false)
                .custom_formatter(|time_s, _| format!("{time_s:.2}"))
                .suffix(" s");
            if ui.add(time).changed() {
                viewer.is_playing = false;
            }
        });
    }
}
