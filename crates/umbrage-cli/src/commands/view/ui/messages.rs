//! Text over the picture: what is going on, what happened, and what each side of the wipe shows.

use std::time::Duration;

use eframe::egui::{Align2, Area, Color32, Context, Id, Label, Pos2, Rect, RichText, Sense, vec2};

use super::{Window, rows::name_of, theme};
use crate::commands::view::{edits::Comparison, studio::Display, worker::Pick};

/// How long good news stays. An error stays until it is dismissed.
const NEWS: Duration = Duration::from_secs(6);
const MARGIN: f32 = 10.0;

impl Window {
    pub fn messages(&mut self, context: &Context, rect: Rect) {
        let inside = rect.shrink(MARGIN);
        let badge = |name: &str, pivot: Align2, at: Pos2, text: RichText| {
            let area = Area::new(Id::new(name))
                .pivot(pivot)
                .fixed_pos(at)
                .constrain_to(rect)
                .fade_in(false);
            area.interactable(name == "message")
                .show(context, |ui| {
                    ui.set_max_width(0.6 * rect.width());
                    theme::badge()
                        .show(ui, |ui| ui.add(Label::new(text).sense(Sense::click())).clicked())
                        .inner
                })
                .inner
        };
        badge("status", Align2::LEFT_BOTTOM, inside.left_bottom(), self.status().into());
        if let Some(prompt) = self.prompt(context) {
            let at = inside.center_top() + vec2(0.0, 32.0);
            badge("prompt", Align2::CENTER_TOP, at, RichText::new(prompt).color(theme::ACCENT));
        }
        if let Some([left, right]) = self.side_names() {
            badge("left", Align2::LEFT_TOP, inside.left_top(), left.into());
            badge("right", Align2::RIGHT_TOP, inside.right_top(), right.into());
        }

        self.viewer.message.take_if(|message| !message.is_error && message.since.elapsed() >= NEWS);
        let Some(message) = &self.viewer.message else { return };
        let color = if message.is_error { theme::ERROR } else { Color32::WHITE };
        if !message.is_error {
            context.request_repaint_after(NEWS.saturating_sub(message.since.elapsed()));
        }
        let at = inside.left_bottom() - vec2(0.0, 30.0);
        if badge("message", Align2::LEFT_BOTTOM, at, RichText::new(&message.text).color(color)) {
            self.viewer.message = None;
        }
    }

    fn status(&self) -> String {
        let viewer = &self.viewer;
        let Some(shot) = &viewer.shot else { return "Preparing the first picture…".into() };
        let (width, height) = shot.pictures[0].dimensions();
        let mut parts = vec![format!("{width}×{height} in {:.0} ms", shot.frame_ms)];
        if viewer.display != Display::Lit {
            parts.push(format!("light {}", viewer.light_name(viewer.selected_light)));
        }
        if shot.samples < shot.samples_wanted {
            parts.push(format!("sample {} of {}", shot.samples, shot.samples_wanted));
        }
        if viewer.requests_in_flight() > 0 && !viewer.is_playing {
            parts.push("drawing…".into());
        }
        parts.join("  ·  ")
    }

    fn prompt(&self, context: &Context) -> Option<&'static str> {
        Some(match self.tool {
            _ if context.input(|input| !input.raw.hovered_files.is_empty()) => {
                "Drop a scene or settings to open"
            }
            _ if self.viewer.files.opening > 0 => "Opening…",
            _ if self.viewer.files.waiting_picture.is_some() => "Finishing the picture to save it…",
            Some(Pick::Hero) => "Click the object that should be the hero. Esc cancels.",
            Some(Pick::Lamp(_)) => "Click a surface to put the lamp over it. Esc cancels.",
            Some(Pick::Pivot) | None => return None,
        })
    }

    fn side_names(&self) -> Option<[String; 2]> {
        let edits = &self.viewer.edits;
        let right = match edits.comparison {
            Comparison::Off => return None,
            Comparison::Pinned(_) => "Pinned",
            Comparison::Traced => "Reference",
        };
        let sides = edits.sides(self.viewer.stage.outline.lights.len());
        Some([(0, "Live"), (1, right)].map(|(side, title)| {
            let config = &sides[side].settings.config;
            let [technique, quality, filter] = [
                name_of(&config.technique),
                name_of(&config.quality),
                name_of(&config.effective_filter()),
            ];
            format!("{title}: {technique}, {quality}, {filter}")
        }))
    }
}
