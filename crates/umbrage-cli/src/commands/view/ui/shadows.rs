//! The panel for all shadows.

use eframe::egui::Ui;
use umbrage::{Config, FaceCulling, Filter, Quality, Technique};
use umbrage_renderer::HeroChoice;

use super::{Window, rows::*};
use crate::{commands::view::worker::Pick, options::shadows::MAX_POOL_MIB};

const TECHNIQUES: [Technique; 3] = [Technique::Virtual, Technique::Classic, Technique::Traced];
const QUALITIES: [Quality; 5] =
    [Quality::Off, Quality::Low, Quality::Medium, Quality::High, Quality::Ultra];
const FILTERS: [Filter; 6] = [
    Filter::Hard,
    Filter::Pcf,
    Filter::Poisson,
    Filter::Soft,
    Filter::Variance,
    Filter::Exponential,
];

impl Window {
    pub fn shadows_panel(&mut self, ui: &mut Ui) {
        let (_, radius) = self.viewer.stage.bounds.sphere();
        let in_force = self.viewer.edits.look.settings_in_force().config;
        let config = &mut self.viewer.edits.look.settings.config;
        ui.add_space(4.0);
        section(ui, "Shadows", true, |ui| {
            table(ui, "shadows", |ui| main_rows(ui, config, &in_force))
        });
        section(ui, "Cutoffs", true, |ui| {
            table(ui, "cutoffs", |ui| cutoff_rows(ui, config, radius))
        });
        section(ui, "Caching and culling", false, |ui| {
            table(ui, "caching", |ui| caching_rows(ui, config))
        });
        if in_force.technique == Technique::Virtual {
            section(ui, "Hero", true, |ui| table(ui, "hero", |ui| self.hero_rows(ui)));
        }
    }

    fn hero_rows(&mut self, ui: &mut Ui) {
        let hero = &mut self.viewer.edits.look.hero;
        row(
            ui,
            ["Object", "Shadows are finer in a box around it. It is not saved with the settings."],
            hero,
            Some(None),
            |ui, hero| {
                let label =
                    hero.map_or("Pick one…".into(), |hero| format!("Instance {}", hero.instance));
                if ui
                    .add(eframe::egui::Button::new(label).selected(self.tool == Some(Pick::Hero)))
                    .clicked()
                {
                    self.tool = Some(Pick::Hero);
                }
            },
        );
        let (Some(hero), usual) = (hero, HeroChoice::default()) else { return };
        row(
            ui,
            ["Levels finer", "Each halves the texel"],
            &mut hero.level_bias,
            Some(usual.level_bias),
            linear(0..=8, ""),
        );
        let words = ["Padding", "Added on every side, as a share of the object's longest"];
        row(ui, words, &mut hero.padding, Some(usual.padding), logarithmic(0.0..=16.0, ""));
    }
}

fn main_rows(ui: &mut Ui, config: &mut Config, in_force: &Config) {
    let (usual, technique) = (Config::default(), in_force.technique);
    let words = ["Technique", "Cached pages; cascades and an atlas; or rays"];
    row(ui, words, &mut config.technique, Some(usual.technique), segments(&TECHNIQUES));
    let words = ["Quality", "The preset for all that is not set below"];
    row(ui, words, &mut config.quality, Some(usual.quality), segments(&QUALITIES));
    let filters: Vec<_> =
        FILTERS.into_iter().filter(|&filter| technique.has_filter(filter)).collect();
    let mut filter = in_force.filter;
    let words = ["Filter", "Only soft follows the size of the light"];
    optional(ui, words, &mut filter, in_force.effective_filter(), dropdown(&filters, name_of));
    if filter != in_force.filter {
        config.filter = filter;
    }
    if !matches!(in_force.effective_filter(), Filter::Hard | Filter::Soft) {
        let words = ["Filter radius", "In texels"];
        row(
            ui,
            words,
            &mut config.filter_radius_texels,
            Some(usual.filter_radius_texels),
            linear(0.5..=8.0, ""),
        );
    }
    match technique {
        Technique::Classic => {
            let words = ["Atlas", "The side that the lamps' atlas may grow to"];
            row(
                ui,
                words,
                &mut config.classic.atlas_texels,
                Some(None),
                dropdown(&sides(256), side_name),
            );
        }
        Technique::Traced => {
            let words = ["Rays a frame", "From each pixel to each light"];
            optional(
                ui,
                words,
                &mut config.rays_per_frame,
                in_force.effective_rays_per_frame(),
                logarithmic(1..=256, ""),
            );
            let words = ["Rays a still", "Gathered while nothing changes"];
            optional(
                ui,
                words,
                &mut config.rays_per_still,
                in_force.effective_rays_per_still(),
                logarithmic(1..=256, ""),
            );
        }
        _ => {
            let words =
                ["Budget", "The most memory for pages. When they do not fit, resolution falls."];
            let control = logarithmic(1..=MAX_POOL_MIB as u32, " MiB");
            optional(ui, words, &mut config.budget_mib, in_force.effective_budget_mib(), control);
            let words = [
                "Detail bias",
                "Levels coarser than a texel for each pixel. Each needs a quarter of the pages.",
            ];
            optional(
                ui,
                words,
                &mut config.detail_bias,
                in_force.effective_detail_bias(),
                linear(-8.0..=8.0, ""),
            );
        }
    }
}

fn cutoff_rows(ui: &mut Ui, config: &mut Config, scene_radius: f64) {
    let words = ["Small casters", "Those with a smaller radius on screen cast nothing"];
    row(ui, words, &mut config.cutoff_radius_px, Some(0.0), logarithmic(0.0..=1000.0, " px"));
    let distances = scene_radius / 1000.0..=scene_radius * 10.0;
    let first = rounded(scene_radius);
    let words = ["Far casters", "Those beyond this distance from the eye cast nothing"];
    limit(ui, words, &mut config.cutoff_distance, first, distances.clone());
    let words = ["Sun distance", "Sun shadows have faded out this far from the eye"];
    limit(ui, words, &mut config.sun_distance, first, distances);
}

fn caching_rows(ui: &mut Ui, config: &mut Config) {
    let usual = Config::default();
    row(
        ui,
        ["Caching", "Off draws every shadow in every frame"],
        &mut config.caching,
        Some(usual.caching),
        switch,
    );
    if config.technique == Technique::Virtual {
        let words = ["Pages a frame", "The most that one frame draws. The others wait."];
        limit(ui, words, &mut config.max_pages_per_frame, 64, 1..=4096);
    }
    let words = ["Sun lag", "How far shadows may trail a turning sun, in its diameters"];
    row(
        ui,
        words,
        &mut config.sun_lag_diameters,
        Some(usual.sun_lag_diameters),
        linear(0.0..=1.0, ""),
    );
    let words = ["Face culling", "The side of triangles that casts no shadow"];
    let choices = [FaceCulling::None, FaceCulling::Front, FaceCulling::Back];
    row(ui, words, &mut config.face_culling, Some(usual.face_culling), segments(&choices));
}
