//! Choosing files, and the question before settings are lost.

use std::path::{Path, PathBuf};

use eframe::egui::{Align2, Context, Key, Modal, ViewportCommand};
use egui_file_dialog::{DialogState, FileDialog};

use super::{Window, actions::Action};
use crate::commands::view::viewer::Viewer;

#[derive(Clone, Copy)]
pub enum Purpose {
    Open,
    SaveSettings,
    SavePicture,
}

#[derive(Default)]
pub struct Dialogs {
    file: Option<(Purpose, FileDialog)>,
    last_folder: Option<PathBuf>,
    is_asking_to_quit: bool,
    /// The window closes as soon as the settings are saved.
    quits_when_saved: bool,
    may_discard: bool,
}

impl Dialogs {
    pub fn is_open(&self) -> bool {
        self.file.is_some() || self.is_asking_to_quit
    }

    pub fn ask(&mut self, purpose: Purpose, viewer: &Viewer) {
        let (title, suggestion) = match purpose {
            Purpose::Open => ("Open a scene or settings", None),
            Purpose::SaveSettings => (
                "Save settings",
                viewer.files.settings.path.clone().or(Some("shadows.toml".into())),
            ),
            Purpose::SavePicture => ("Save picture", Some(viewer.free_picture_path())),
        };
        let own_folder =
            suggestion.as_deref().and_then(Path::parent).filter(|folder| folder.is_dir());
        let folder = own_folder.or(self.last_folder.as_deref()).unwrap_or(Path::new("."));
        let mut dialog = FileDialog::new()
            .title(title)
            .initial_directory(folder.into())
            .anchor(Align2::CENTER_CENTER, [0.0, 0.0]);
        if let Some(name) = suggestion.as_deref().and_then(Path::file_name) {
            dialog = dialog.default_file_name(&name.to_string_lossy());
            dialog.save_file();
        } else {
            let filter = "Scenes and settings";
            dialog = dialog
                .add_file_filter_extensions(
                    filter,
                    vec!["glb", "gltf", "toml", "GLB", "GLTF", "TOML"],
                )
                .default_file_filter(filter);
            dialog.pick_file();
        }
        self.file = Some((purpose, dialog));
    }
}

impl Window {
    pub fn show_dialogs(&mut self, context: &Context) {
        self.ask_before_quitting(context);
        if let Some((purpose, mut dialog)) = self.dialogs.file.take() {
            // Left to itself, the dialog would only take the focus from its name field.
            let is_cancelled = context.input(|input| input.key_pressed(Key::Escape));
            dialog.update(context);
            if let Some(path) = dialog.take_picked() {
                self.dialogs.last_folder = path.parent().map(Path::to_owned);
                let done = match purpose {
                    Purpose::Open => self.viewer.open(&path),
                    Purpose::SaveSettings => self.viewer.save_settings(&path),
                    Purpose::SavePicture => self.viewer.save_picture(&path),
                };
                self.viewer.check(done);
            }
            self.dialogs.file = (*dialog.state() == DialogState::Open && !is_cancelled)
                .then_some((purpose, dialog));
            if self.dialogs.file.is_none() {
                context.request_repaint();
            }
        }
        if self.dialogs.file.is_none()
            && std::mem::take(&mut self.dialogs.quits_when_saved)
            && !self.viewer.has_unsaved_settings()
        {
            context.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    fn ask_before_quitting(&mut self, context: &Context) {
        let is_closing = context.input(|input| input.viewport().close_requested());
        if is_closing && self.viewer.has_unsaved_settings() && !self.dialogs.may_discard {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.dialogs.is_asking_to_quit = true;
        }
        if !self.dialogs.is_asking_to_quit {
            return;
        }
        let modal = Modal::new("quit".into()).show(context, |ui| {
            ui.heading("Save the changed settings?");
            ui.add_space(8.0);
            ui.horizontal(|ui| {
                ["Save", "Don't save", "Cancel"].map(|label| ui.button(label).clicked())
            })
            .inner
        });
        let [saves, discards, cancels] = modal.inner;
        self.dialogs.is_asking_to_quit = !(saves || discards || cancels || modal.should_close());
        (self.dialogs.quits_when_saved, self.dialogs.may_discard) = (saves, discards);
        if saves || discards {
            self.act(context, if saves { Action::SaveSettings } else { Action::Quit });
        }
    }
}
