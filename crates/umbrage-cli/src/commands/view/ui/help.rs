//! The list of controls.

use eframe::egui::{self, Align2, Context, Grid};

use super::Window;

const CONTROLS: [[&str; 2]; 14] = [
    ["Drag", "Orbit"],
    ["Middle drag, or Shift and drag", "Pan"],
    ["Wheel", "Zoom"],
    ["Right drag", "Look around"],
    ["W A S D, Q E", "Fly, down and up; faster with Shift"],
    ["Double click", "Orbit about that point"],
    ["F, Home", "Frame the scene; return to its camera"],
    ["Ctrl and drag, or the dial", "Move the sun"],
    ["Drag a lamp or its axes", "Move it"],
    ["Space, comma, full stop", "Play; one frame back or on"],
    ["1 2 3 4, M", "Lit, shadow, levels, redrawn; the maps"],
    ["P, T, X", "Wipe against pinned settings or rays; swap"],
    ["G, H", "Add a floor; hide the panels and handles"],
    ["Drop a file", "Open a .gltf, a .glb or a .toml"],
];

impl Window {
    pub fn help_window(&mut self, context: &Context) {
        let window = egui::Window::new("Controls")
            .open(&mut self.shows_help)
            .collapsible(false)
            .resizable(false);
        window.anchor(Align2::CENTER_CENTER, [0.0, 0.0]).show(context, |ui| {
            Grid::new("controls").striped(true).spacing([24.0, 5.0]).show(ui, |ui| {
                for [input, effect] in CONTROLS {
                    ui.strong(input);
                    ui.label(effect);
                    ui.end_row();
                }
            });
            ui.separator();
            let stage = &self.viewer.stage;
            ui.weak(format!("{} triangles, drawn by {}", stage.triangles, stage.adapter.name));
        });
    }
}
