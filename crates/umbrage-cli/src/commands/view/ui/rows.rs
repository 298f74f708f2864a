//! The rows that the panels are made of: a name, a control, and a way back to the default.

use std::ops::RangeInclusive;

use eframe::egui::{
    Button, CollapsingHeader, ComboBox, Grid, RichText, Slider, SliderClamping, Ui, emath::Numeric,
};
use serde::Serialize;

/// A row's name, and what hovering over it explains.
pub type Words<'a> = [&'a str; 2];

const NAME_WIDTH: f32 = 92.0;
const CONTROL_WIDTH: f32 = 176.0;

/// A choice as a settings file spells it.
pub fn name_of(choice: &impl Serialize) -> String {
    serde_json::to_value(choice)
        .ok()
        .and_then(|name| name.as_str().map(str::to_owned))
        .unwrap_or_default()
}

pub fn section(ui: &mut Ui, title: &str, is_open: bool, body: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(RichText::new(title).strong())
        .default_open(is_open)
        .show_unindented(ui, body);
    ui.separator();
}

pub fn table(ui: &mut Ui, name: &str, body: impl FnOnce(&mut Ui)) {
    Grid::new(name).num_columns(3).min_col_width(0.0).show(ui, body);
}

/// With no `default` there is no way back.
pub fn row<T: PartialEq>(
    ui: &mut Ui,
    [name, tip]: Words,
    value: &mut T,
    default: Option<T>,
    control: impl FnOnce(&mut Ui, &mut T),
) {
    ui.horizontal(|ui| {
        ui.set_min_width(NAME_WIDTH);
        ui.label(name).on_hover_text(tip);
    });
    ui.horizontal(|ui| {
        ui.set_min_width(CONTROL_WIDTH);
        control(ui, value);
    });
    let default = default.filter(|default| default != value);
    let reset = ui.add_visible(default.is_some(), Button::new("⟲").frame(false));
    if let Some(default) = default.filter(|_| reset.on_hover_text("Back to the default").clicked())
    {
        *value = default;
    }
    ui.end_row();
}

/// A row for a setting that shows `fallback` until it is set.
pub fn optional<T: Copy + PartialEq>(
    ui: &mut Ui,
    words: Words,
    value: &mut Option<T>,
    fallback: T,
    control: impl FnOnce(&mut Ui, &mut T),
) {
    row(ui, words, value, Some(None), |ui, value| {
        let mut shown = value.unwrap_or(fallback);
        control(ui, &mut shown);
        if shown != value.unwrap_or(fallback) {
            *value = Some(shown);
        }
    });
}

/// A row for a limit that may be absent, and is `first` when it is switched on.
pub fn limit<T: Numeric>(
    ui: &mut Ui,
    words: Words,
    value: &mut Option<T>,
    first: T,
    range: RangeInclusive<T>,
) {
    row(ui, words, value, Some(None), |ui, value| match value {
        Some(value) => logarithmic(range, "")(ui, value),
        None => {
            *value =
                ui.button("no limit").on_hover_text("Click to set one").clicked().then_some(first)
        }
    });
}

pub fn linear<T: Numeric>(range: RangeInclusive<T>, unit: &str) -> impl FnOnce(&mut Ui, &mut T) {
    move |ui, value| {
        _ = ui.add(Slider::new(value, range).clamping(SliderClamping::Edits).suffix(unit))
    }
}

/// A range from 0 spreads its last four powers of ten.
pub fn logarithmic<T: Numeric>(
    range: RangeInclusive<T>,
    unit: &str,
) -> impl FnOnce(&mut Ui, &mut T) {
    move |ui, value| {
        let least = if T::INTEGRAL { 1.0 } else { range.end().to_f64() / 1e4 };
        let slider = Slider::new(value, range).logarithmic(true).smallest_positive(least);
        ui.add(
            slider
                .clamping(SliderClamping::Edits)
                .custom_formatter(|value, _| short(value))
                .suffix(unit),
        );
    }
}

/// To three digits.
pub fn rounded(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

/// Few enough characters for the box beside a slider.
fn short(value: f64) -> String {
    match value {
        100.0..1e6 => value.round().to_string(),
        0.0 | 1e-3..100.0 => rounded(value).to_string(),
        _ => format!("{:e}", rounded(value)),
    }
}

pub fn switch(ui: &mut Ui, is_on: &mut bool) {
    ui.checkbox(is_on, ());
}

/// All choices side by side.
pub fn segments<T: Copy + PartialEq + Serialize>(choices: &[T]) -> impl FnOnce(&mut Ui, &mut T) {
    move |ui, value| {
        ui.spacing_mut().item_spacing.x = 1.0;
        choices.iter().for_each(|&choice| _ = ui.selectable_value(value, choice, name_of(&choice)));
    }
}

pub fn dropdown<T: Copy + PartialEq>(
    choices: &[T],
    name: impl Fn(&T) -> String,
) -> impl FnOnce(&mut Ui, &mut T) {
    move |ui, value| {
        ComboBox::from_id_salt(ui.next_auto_id())
            .width(CONTROL_WIDTH)
            .selected_text(name(value))
            .show_ui(ui, |ui| {
                choices
                    .iter()
                    .for_each(|&choice| _ = ui.selectable_value(value, choice, name(&choice)));
            });
    }
}

/// Sides of a map, as powers of two.
pub fn sides(least: u32) -> Vec<Option<u32>> {
    [None].into_iter().chain((least.ilog2()..=13).map(|exponent| Some(1 << exponent))).collect()
}

pub fn side_name(side: &Option<u32>) -> String {
    side.map_or("the quality level's".into(), |side| format!("{side}²"))
}

pub fn degrees(least: f64, most: f64) -> impl FnOnce(&mut Ui, &mut f64) {
    move |ui, value| {
        let slider = Slider::new(value, least..=most).clamping(SliderClamping::Edits).suffix("°");
        ui.add(slider.custom_formatter(|degrees, _| format!("{:.1}", degrees + 0.0)));
    }
}
