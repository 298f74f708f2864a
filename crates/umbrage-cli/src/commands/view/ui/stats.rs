//! The panel of time per stage, and of each light's share of the budget.

use eframe::egui::{Align, Align2, Layout, RichText, ScrollArea, Sense, TextStyle, Ui, vec2};
use egui_plot::{Bar, BarChart, Plot, uniform_grid_spacer};

use super::{Window, rows::rounded, theme};
use crate::commands::view::{
    budget::{self, Share},
    history::{self, Clock, FRAMES, Series},
};

const ROW_HEIGHT: f32 = 18.0;
const LEGEND_WIDTH: f32 = 160.0;
const LEAST_FRAMES: usize = 30;

impl Window {
    pub fn stats(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        let size = ui.available_size();
        let column = |ui: &mut Ui, width: f32, body: &mut dyn FnMut(&mut Ui)| {
            ui.allocate_ui_with_layout(vec2(width, size.y), Layout::top_down(Align::Min), |ui| {
                ui.set_min_size(vec2(width, size.y));
                body(ui);
            });
        };
        ui.horizontal_top(|ui| {
            column(ui, 0.62 * size.x, &mut |ui| self.stage_times(ui));
            ui.separator();
            column(ui, ui.available_width(), &mut |ui| self.light_shares(ui));
        });
    }

    fn stage_times(&mut self, ui: &mut Ui) {
        let series = self.viewer.history.series(self.clock);
        ui.horizontal(|ui| {
            ui.strong("Time per stage");
            ui.selectable_value(&mut self.clock, Clock::Gpu, "GPU");
            ui.selectable_value(&mut self.clock, Clock::Cpu, "CPU");
            let total_ms: f64 = series.iter().map(last_ms).sum();
            ui.weak(match series.is_empty() {
                true => "Nothing has been timed".into(),
                false => format!("{total_ms:.2} ms in the last frame"),
            });
        });
        ui.horizontal_top(|ui| {
            plot(ui, &series);
            ScrollArea::vertical()
                .id_salt("stages")
                .auto_shrink(false)
                .min_scrolled_height(0.0)
                .show(ui, |ui| ui.vertical(|ui| legend(ui, &series)));
        });
    }

    fn light_shares(&mut self, ui: &mut Ui) {
        let Some(shot) = &self.viewer.shot else { return };
        ui.horizontal(|ui| {
            ui.strong("Budget by light");
            ui.add(
                eframe::egui::Label::new(
                    RichText::new(budget::summary(&shot.report, shot.technique)).weak(),
                )
                .truncate(),
            );
        });
        if let Some(warning) = budget::warning(&shot.report) {
            ui.colored_label(theme::ERROR, warning);
        }
        let mut shares = budget::shares(&shot.report, shot.technique, &shot.light_indices);
        // The picture may still have a light that was just removed.
        shares.retain(|share| share.light < self.viewer.light_count());
        ui.spacing_mut().item_spacing.y = 2.0;
        let list =
            ScrollArea::vertical().id_salt("shares").auto_shrink(false).min_scrolled_height(0.0);
        list.show_rows(ui, ROW_HEIGHT, shares.len(), |ui, rows| {
            shares[rows].iter().for_each(|share| self.share_bar(ui, share));
        });
    }

    fn share_bar(&mut self, ui: &mut Ui, Share { light, share, text }: &Share) {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
        if response.on_hover_text("Click to select the light").clicked() {
            self.viewer.selected_light = *light;
        }
        let (painter, visuals) = (ui.painter(), ui.visuals());
        let is_selected = *light == self.viewer.selected_light;
        let fill =
            if is_selected { visuals.selection.bg_fill } else { visuals.widgets.hovered.bg_fill };
        painter.rect_filled(rect, 2.0, visuals.extreme_bg_color);
        painter.rect_filled(rect.with_max_x(rect.left() + *share as f32 * rect.width()), 2.0, fill);
        let (inside, font, color) = (
            rect.shrink2(vec2(5.0, 0.0)),
            TextStyle::Body.resolve(ui.style()),
            visuals.strong_text_color(),
        );
        let text = format!("{text}, {:.0} %", 100.0 * share);
        let figures =
            painter.text(inside.right_center(), Align2::RIGHT_CENTER, text, font.clone(), color);
        let room = painter.with_clip_rect(rect.with_max_x(figures.left() - 5.0));
        room.text(
            inside.left_center(),
            Align2::LEFT_CENTER,
            self.viewer.light_name(*light),
            font,
            color,
        );
    }
}

fn last_ms(series: &Series) -> f64 {
    series.times_ms.last().copied().unwrap_or(0.0)
}

/// A stack of stages for each frame, with the latest on the right.
fn plot(ui: &mut Ui, series: &[Series]) {
    let frames = series.first().map_or(0, |stage| stage.times_ms.len());
    let mut tops_ms = [0.0; FRAMES];
    let charts = series.iter().map(|stage| {
        let color = theme::series_color(stage.place);
        let bars =
            stage.times_ms.iter().rev().zip(&mut tops_ms).zip(0..).map(|((&ms, top_ms), age)| {
                *top_ms += ms;
                Bar::new(-f64::from(age), ms)
                    .base_offset(*top_ms - ms)
                    .width(1.0)
                    .fill(color)
                    .stroke((0.0, color))
            });
        let name = stage.name;
        BarChart::new(name, bars.collect())
            .element_formatter(Box::new(move |bar, _| format!("{name}: {:.3} ms", bar.value)))
    });
    let charts: Vec<_> = charts.collect();
    let ceiling_ms = history::ceiling_ms(&tops_ms[..frames]);
    let decade_ms = 10f64.powf((ceiling_ms / 2.0).log10().floor());
    let step_ms =
        [5.0, 2.0].map(|times| times * decade_ms).into_iter().find(|step| 2.0 * step <= ceiling_ms);
    Plot::new("times")
        .width((ui.available_width() - LEGEND_WIDTH).max(1.0))
        .height(ui.available_height() - 6.0)
        .min_size(vec2(1.0, 1.0))
        .show_axes([false, true])
        .show_grid([false, true])
        .y_grid_spacer(uniform_grid_spacer(move |_| [step_ms.unwrap_or(decade_ms); 3]))
        .y_axis_formatter(|mark, _| rounded(mark.value).to_string())
        .show_x(false)
        .y_axis_min_width(28.0)
        .allow_zoom(false)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .show(ui, |plot| {
            plot.set_plot_bounds_x(0.5 - frames.max(LEAST_FRAMES) as f64..=0.5);
            plot.set_plot_bounds_y(0.0..=ceiling_ms);
            charts.into_iter().for_each(|chart| plot.bar_chart(chart));
        });
}

/// The last frame's stages, the slowest first.
fn legend(ui: &mut Ui, series: &[Series]) {
    let mut slowest: Vec<_> = series.iter().collect();
    slowest.sort_by(|a, b| last_ms(b).total_cmp(&last_ms(a)));
    (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (0.0, 0.0);
    for stage in slowest {
        ui.horizontal(|ui| {
            let (swatch, _) = ui.allocate_exact_size(vec2(9.0, 15.0), Sense::hover());
            ui.painter().rect_filled(
                swatch.shrink2(vec2(0.0, 3.0)),
                2.0,
                theme::series_color(stage.place),
            );
            ui.label(stage.name);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add_space(8.0);
                ui.weak(format!("{:.2}", last_ms(stage)));
            });
        });
    }
}
