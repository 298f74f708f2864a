//! The window that shows the page pool, or the cascades beside the atlas.

use eframe::egui::{self, Align, Context, Image, Layout, Pos2, Rect, Sense, vec2};
use umbrage::Technique;

use super::{
    Window,
    viewport::{wide, zoom},
};
use crate::commands::view::{budget, maps_view::MapsView};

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
            let used = MapsView::used_pixels(texture.size().map(|side| side as u32)).as_vec2();
            let used = Rect::from_min_size(Pos2::ZERO, vec2(used.x, used.y) / texture.size_vec2());
            let size = vec2(1.0, 0.5) * ui.available_width();
            let response = ui.add(Image::new((texture.id(), size)).uv(used).sense(Sense::DRAG));
            if let Some(at) = response.hover_pos().or(response.interact_pointer_pos()) {
                let [about, drag] = [at - response.rect.min, response.drag_delta()]
                    .map(|points| wide(points / size).as_vec2());
                self.viewer.maps_view = self.viewer.maps_view.moved(zoom(ui) as f32, about, drag);
            }
            response.on_hover_text(
                "Depth as a relief; black is empty. The wheel zooms, and a drag pans.",
            );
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
