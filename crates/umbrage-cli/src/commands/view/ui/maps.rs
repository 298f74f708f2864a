//! The window that shows the page pool, or the cascades beside the atlas.

use eframe::egui::{self, Align, Context, Image, Layout, Rect, pos2, vec2};
use umbrage::Technique;

use super::Window;
use crate::commands::view::budget;

impl Window {
    pub fn maps_window(&mut self, context: &Context, viewport: Rect) {
        let (Some(shot), Some(texture)) = (&self.viewer.shot, &self.textures[2]) else { return };
        let is_classic = shot.technique == Technique::Classic;
        let window = egui::Window::new(if is_classic { "Cascades and atlas" } else { "Page pool" })
            .id("maps".into())
            .open(&mut self.viewer.shows_maps)
            .collapsible(false)
            .default_pos(viewport.left_top() + vec2(10.0, 42.0))
            .default_size([400.0, 230.0]);
        window.show(context, |ui| {
            // The library centres two squares in the picture.
            let size = texture.size_vec2();
            let side = (size.x / 2.0).min(size.y);
            let used = Rect::from_center_size(pos2(0.5, 0.5), vec2(2.0 * side, side) / size);
            let width = ui.available_width();
            ui.add(Image::new((texture.id(), vec2(width, width / 2.0))).uv(used));
            ui.horizontal(|ui| {
                let maps = shot.report.maps;
                let [across, down] = maps.atlas_texels;
                if is_classic {
                    ui.weak(format!("{} layers of {}²", maps.cascade_layers, maps.cascade_texels));
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        ui.weak(if across == 0 {
                            "No atlas".into()
                        } else {
                            format!("Atlas of {across}×{down}")
                        })
                    });
                } else {
                    ui.weak(budget::summary(&shot.report, shot.technique));
                }
            });
        });
    }
}
