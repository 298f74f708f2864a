//! The panel for single lights.

use eframe::egui::{Button, ComboBox, DragValue, RichText, Ui};
use umbrage::{ContactShadows, LightSettings, MapOptions, Splits, Technique};
use umbrage_scene::{Light, LightKind};

use super::{Window, rows::*, theme};
use crate::commands::view::{
    lighting::{self, NewLamp},
    worker::Pick,
};

impl Window {
    pub fn lights_panel(&mut self, ui: &mut Ui) {
        section(ui, "Lights", true, |ui| {
            self.light_list(ui);
            let (index, stage) = (self.viewer.selected_light, self.viewer.stage.clone());
            let (before, radius) = (self.viewer.light(index), stage.bounds.sphere().1);
            let mut light = before;
            ui.push_id(index, |ui| {
                table(ui, "light", |ui| light_rows(ui, &mut light, radius, stage.exposure))
            });
            if light != before {
                self.viewer.place_light(index, light);
            }

            ui.add_space(4.0);
            ui.horizontal(|ui| {
                ui.label(RichText::new("Shadow of").strong());
                ui.selectable_value(&mut self.edits_all_lights, false, "this light");
                ui.selectable_value(&mut self.edits_all_lights, true, "all lights");
            });
            let edits = &mut self.viewer.edits;
            let [before, general] = match self.edits_all_lights {
                true => [edits.look.settings.lights.all, LightSettings::default()],
                false => edits.settings_of(&stage.outline, index),
            };
            let mut own = before;
            let inherited = general.applied_to(umbrage_renderer::describe_light(&light));
            let is_sun = (!self.edits_all_lights).then_some(light.is_sun());
            table(ui, "shadow", |ui| {
                shadow_rows(ui, &mut own, &inherited, is_sun, radius);
                if edits.look.settings.config.technique == Technique::Classic {
                    let mut maps = own.maps.unwrap_or(inherited.maps);
                    map_rows(ui, &mut maps, &inherited.maps, is_sun != Some(false), radius);
                    own.maps = Some(maps)
                        .filter(|maps| *maps != inherited.maps || own.maps == Some(*maps));
                }
            });
            match self.edits_all_lights {
                _ if own == before => {}
                true => edits.look.settings.lights.all = own,
                false => edits.set_settings_of(&stage.outline, index, own),
            }
        });
    }

    fn light_list(&mut self, ui: &mut Ui) {
        let viewer = &mut self.viewer;
        ui.horizontal(|ui| {
            let list = ComboBox::from_id_salt("lights").width(116.0).truncate().height(400.0);
            ui.allocate_ui([116.0, ui.available_height()].into(), |ui| {
                list.selected_text(viewer.light_name(viewer.selected_light)).show_ui(ui, |ui| {
                    for index in 0..viewer.light_count() {
                        let name = viewer.light_name(index);
                        ui.selectable_value(&mut viewer.selected_light, index, name);
                    }
                });
            });
            for (label, lamp) in [("+ Point", NewLamp::Point), ("+ Spot", NewLamp::Spot)] {
                if ui
                    .add(Button::new(label).selected(self.tool == Some(Pick::Lamp(lamp))))
                    .clicked()
                {
                    self.tool = Some(Pick::Lamp(lamp));
                }
            }
            if ui.button("+ Sun").clicked() {
                viewer.add_light(lighting::new_sun(viewer.stage.exposure));
            }
            let remove = ui.add_enabled(viewer.can_remove_light(), Button::new("🗑"));
            let remove = remove.on_hover_text("Remove this light (Delete)");
            if remove.on_disabled_hover_text("Only added lights can be removed").clicked() {
                viewer.remove_light();
            }
        });
    }
}

fn light_rows(ui: &mut Ui, light: &mut Light, scene_radius: f64, exposure: f32) {
    let is_sun = light.is_sun();
    row(
        ui,
        ["Colour", "Not saved with the settings, as nothing above the shadow is"],
        &mut light.color,
        None,
        |ui, color| {
            let mut rgb = color.to_array();
            if ui.color_edit_button_rgb(&mut rgb).changed() {
                *color = rgb.into();
            }
        },
    );
    let brightest = if is_sun { 100.0 } else { 10.0 * scene_radius.powi(2) as f32 } / exposure;
    let dimmest = brightest / if is_sun { 1e4 } else { 1e7 };
    let words = ["Intensity", "Lux for a sun, and candela for a lamp"];
    row(ui, words, &mut light.intensity, None, logarithmic(dimmest..=brightest, ""));
    if !is_sun {
        row(ui, ["Position", "In world units"], &mut light.position, None, |ui, position| {
            for (axis, color) in theme::AXES.into_iter().enumerate() {
                ui.visuals_mut().override_text_color = Some(color);
                let reach = umbrage::MAX_WORLD_DISTANCE;
                ui.add(
                    DragValue::new(&mut position[axis])
                        .range(-reach..=reach)
                        .speed(scene_radius / 500.0),
                );
            }
        });
        let words = ["Range", "Pixels beyond it cost nothing"];
        limit(
            ui,
            words,
            &mut light.range,
            rounded(scene_radius),
            scene_radius / 1000.0..=scene_radius * 10.0,
        );
    }
    if !matches!(light.kind, LightKind::Point { .. }) {
        let before_deg = lighting::angles_rad(light.direction()).map(f64::to_degrees);
        let mut angles_deg = before_deg;
        row(
            ui,
            ["Bearing", "Where the light comes from: 0° is −Z, and 90° is +X"],
            &mut angles_deg.x,
            None,
            degrees(-180.0, 180.0),
        );
        row(
            ui,
            ["Height", "Of where the light comes from, above the horizon"],
            &mut angles_deg.y,
            None,
            degrees(-89.9, 89.9),
        );
        if angles_deg != before_deg {
            *light =
                lighting::aimed(*light, lighting::direction_of(angles_deg.map(f64::to_radians)));
        }
    }
    if let LightKind::Spot { inner_half_angle_rad, outer_half_angle_rad, .. } = &mut light.kind {
        let before_deg = 2.0 * outer_half_angle_rad.to_degrees();
        let mut cone_deg = before_deg;
        row(ui, ["Cone", "From edge to edge"], &mut cone_deg, None, degrees(1.0, 179.0));
        *inner_half_angle_rad *= cone_deg / before_deg;
        *outer_half_angle_rad *= cone_deg / before_deg;
    }
}

/// `is_sun` is `None` for settings that reach both kinds.
fn shadow_rows(
    ui: &mut Ui,
    own: &mut LightSettings,
    inherited: &umbrage::Light,
    is_sun: Option<bool>,
    scene_radius: f64,
) {
    optional(ui, ["Casts", "Whether it has a shadow"], &mut own.casts, inherited.casts, switch);
    let words = ["Strength", "The share of the light that a full shadow takes away"];
    optional(ui, words, &mut own.strength, inherited.strength, linear(0.0..=1.0, ""));
    if is_sun != Some(false) {
        let words = ["Sun's width", "A wider sun has softer shadows, under the soft filter"];
        let diameter_deg = inherited.angular_diameter_rad.to_degrees();
        optional(
            ui,
            words,
            &mut own.angular_diameter_deg,
            diameter_deg,
            logarithmic(0.0..=90.0, "°"),
        );
    }
    if is_sun != Some(true) {
        let words =
            ["Lamp's radius", "A larger bulb or disc has softer shadows, under the soft filter"];
        optional(
            ui,
            words,
            &mut own.radius,
            inherited.radius,
            logarithmic(0.0..=rounded(scene_radius), ""),
        );
    }
    let words = ["Contact", "Short shadows from the depth buffer, at high and ultra quality"];
    optional(ui, words, &mut own.contact, inherited.contact, |ui, contact| {
        let mut is_on = contact.is_some();
        switch(ui, &mut is_on);
        *contact = is_on.then(|| contact.unwrap_or(ContactShadows::default()));
        if let Some(contact) = contact {
            ui.spacing_mut().slider_width -= 24.0;
            linear(0.001..=0.25, "")(ui, &mut contact.length_heights);
        }
    });
    let words = ["Bias", "Texels towards the light, beyond the automatic bias"];
    optional(ui, words, &mut own.bias_texels, inherited.bias_texels, linear(0.0..=16.0, ""));
    let words = ["Normal bias", "Texels along the normal, beyond the automatic bias"];
    optional(
        ui,
        words,
        &mut own.normal_bias_texels,
        inherited.normal_bias_texels,
        linear(0.0..=16.0, ""),
    );
}

fn map_rows(
    ui: &mut Ui,
    maps: &mut MapOptions,
    inherited: &MapOptions,
    has_cascades: bool,
    scene_radius: f64,
) {
    let words = ["Resolution", "Of each map. The quality level caps it."];
    row(
        ui,
        words,
        &mut maps.resolution,
        Some(inherited.resolution),
        dropdown(&sides(32), side_name),
    );
    if !has_cascades {
        return;
    }
    row(
        ui,
        ["Cascades", "The quality level caps them"],
        &mut maps.cascades,
        Some(inherited.cascades),
        linear(1..=4, ""),
    );
    let words = ["Blend", "The share of a cascade over which it fades into the next"];
    row(ui, words, &mut maps.blend, Some(inherited.blend), linear(0.0..=0.5, ""));
    row(
        ui,
        ["Splits", "From 0, even, to 1, logarithmic"],
        &mut maps.splits,
        Some(inherited.splits),
        |ui, splits| match splits {
            Splits::Practical { lambda } => linear(0.0..=1.0, "")(ui, lambda),
            _ => {
                let label = if *splits == Splits::Auto { "automatic" } else { "from the file" };
                if ui.button(label).on_hover_text("Click to set them by a slider").clicked() {
                    *splits = Splits::Practical { lambda: 0.75 };
                }
            }
        },
    );
    let words = ["Distance", "The view depth at which the cascades have faded out"];
    limit(
        ui,
        words,
        &mut maps.distance,
        rounded(scene_radius),
        scene_radius / 1000.0..=scene_radius * 10.0,
    );
}
