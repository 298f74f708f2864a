//! Everything that the window shows and edits, without the window.

use std::{
    sync::{Arc, mpsc::TryRecvError},
    time::Instant,
};

use anyhow::{Error, Result, anyhow};
use eframe::egui::util::undoer::Undoer;
use umbrage::LightSettings;
use umbrage_reference::Hit;
use umbrage_renderer::HeroChoice;
use umbrage_scene::{Camera, Light, LightKind};

use super::{
    edits::{Comparison, Edits},
    files::Files,
    history::History,
    maps_view::MapsView,
    orbit::Orbit,
    studio::{Display, Request, Shot, Stage},
    worker::{Event, Job, Pick, Worker},
};

pub struct Message {
    pub text: String,
    pub is_error: bool,
    pub since: Instant,
}

pub struct Viewer {
    pub worker: Worker,
    pub stage: Arc<Stage>,
    pub edits: Edits,
    pub files: Files,
    /// `None` follows the scene's camera.
    pub orbit: Option<Orbit>,
    pub time_s: f64,
    pub is_playing: bool,
    pub display: Display,
    pub selected_light: usize,
    pub shows_maps: bool,
    pub maps_view: MapsView,
    /// Where the wipe is, as a share of the width.
    pub wipe_share: f32,
    pub shot: Option<Shot>,
    pub history: History,
    pub message: Option<Message>,
    undoer: Undoer<Edits>,
    sent: Option<Request>,
    sent_serial: u64,
    answered_serial: u64,
}

impl Viewer {
    pub fn new(worker: Worker, time_s: f64) -> Self {
        let (stage, edits) = (worker.first_stage.clone(), worker.first_edits.clone());
        let mut viewer = Self {
            files: Files::new(edits.look.settings_in_force()),
            worker,
            stage: stage.clone(),
            edits,
            orbit: None,
            time_s,
            is_playing: false,
            display: Display::Lit,
            selected_light: 0,
            shows_maps: false,
            maps_view: MapsView::WHOLE,
            wipe_share: 0.5,
            shot: None,
            history: History::default(),
            message: None,
            undoer: Undoer::default(),
            sent: None,
            sent_serial: 0,
            answered_serial: 0,
        };
        viewer.enter(stage);
        Self { time_s, ..viewer }
    }

    /// Starts on a scene, keeping the settings and nothing that refers to the scene before.
    fn enter(&mut self, stage: Arc<Stage>) {
        let mut edits = Edits::of(self.edits.look.settings.clone());
        edits.comparison = std::mem::take(&mut self.edits.comparison);
        if let Comparison::Pinned(look) = &mut edits.comparison {
            look.hero = None;
        }
        (self.stage, self.edits, self.undoer) = (stage, edits, Undoer::default());
        self.undoer.add_undo(&self.edits);
        (self.orbit, self.time_s, self.is_playing, self.selected_light) = (None, 0.0, false, 0);
        (self.shot, self.sent, self.history, self.message) = (None, None, History::default(), None);
        self.tell_notes(self.stage.outline.notes.clone());
    }

    /// Tells these, and of any settings that reach no light.
    pub fn tell_notes(&mut self, mut notes: Vec<String>) {
        notes.extend(umbrage_renderer::unmatched_lights(
            &self.edits.look.settings.lights,
            &self.stage.outline,
        ));
        if !notes.is_empty() {
            self.tell(notes.join("\n"));
        }
    }

    pub fn tell(&mut self, text: String) {
        self.message = Some(Message { text, is_error: false, since: Instant::now() });
    }

    /// Shows the error, if there is one.
    pub fn check(&mut self, result: Result<()>) {
        let Err(error) = result else { return };
        let text = format!("{error:#}");
        if self.message.as_ref().is_none_or(|shown| shown.text != text) {
            eprintln!("error: {text}");
        }
        self.message = Some(Message { text, is_error: true, since: Instant::now() });
    }

    /// Asks for a picture of that size, if anything has changed. Edits become a step to undo once they have
    /// been drawn and the user `is_resting`.
    pub fn ask(&mut self, size: [u32; 2], is_resting: bool) {
        self.keep_selection();
        let request = Request {
            edits: self.edits.clone(),
            camera: self.orbit.as_ref().map(Orbit::camera),
            time_s: self.time_s,
            size,
            display: self.display,
            light: self.selected_light,
            maps: self.shows_maps.then_some(self.maps_view),
            is_playing: self.is_playing,
        };
        if self.sent.as_ref() != Some(&request) {
            self.sent_serial += 1;
            self.worker.send(Job::Draw(
                self.sent_serial,
                self.stage.clone(),
                Box::new(request.clone()),
            ));
            self.sent = Some(request);
        }
        if is_resting && self.requests_in_flight() == 0 {
            self.undoer.add_undo(&self.edits);
        }
        let saved = self.save_waiting_picture();
        self.check(saved);
    }

    pub fn requests_in_flight(&self) -> u64 {
        self.sent_serial - self.answered_serial
    }

    /// Whether the picture is all that it will be.
    pub fn is_finished(&self) -> bool {
        self.requests_in_flight() == 0 && self.shot.as_ref().is_some_and(|shot| shot.is_final)
    }

    /// Takes in what the worker has done, and returns whether there is a new picture.
    pub fn receive(&mut self) -> bool {
        let mut is_drawn = false;
        loop {
            match self.worker.events.try_recv() {
                Ok(event) => {
                    is_drawn |= matches!(event, Event::Drawn(..));
                    self.handle(event);
                }
                Err(TryRecvError::Empty) => return is_drawn,
                Err(TryRecvError::Disconnected) => {
                    self.check(Err(anyhow!(
                        "the renderer has stopped; settings can still be saved"
                    )));
                    return is_drawn;
                }
            }
        }
    }

    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Drawn(serial, shot) => {
                if serial != self.answered_serial && (shot.report.ran || self.is_playing) {
                    self.history.push(&shot.report.stages);
                }
                if self.shot.as_ref().is_some_and(|shown| shown.technique != shot.technique) {
                    self.maps_view = MapsView::WHOLE;
                }
                self.files.replaced_settings.take_if(|_| serial == self.sent_serial);
                (self.answered_serial, self.shot) = (serial, Some(*shot));
            }
            Event::Refused(serial, error, edits) => self.take_back(serial, error, *edits),
            Event::Picked(pick, Some(hit)) => self.use_pick(pick, &hit),
            Event::Picked(_, None) => self.tell("There is no surface there.".into()),
            Event::Opened(opened) => {
                self.files.opening -= 1;
                let entered = opened.map(|stage| self.enter(stage));
                self.check(entered);
            }
            Event::Grounded(grounded) => {
                self.files.opening -= 1;
                let entered = grounded.map(|stage| (self.stage, self.sent) = (stage, None));
                self.check(entered);
            }
        }
    }

    fn take_back(&mut self, serial: u64, error: Error, edits: Edits) {
        self.check(Err(error));
        (self.answered_serial, self.is_playing) = (serial, false);
        // A later request may have put things right, and is refused in its turn if not.
        if serial == self.sent_serial {
            self.edits = edits;
            self.files.waiting_picture = None;
            if let Some(replaced) = self.files.replaced_settings.take() {
                self.files.settings = replaced;
            }
            self.keep_selection();
        }
    }

    fn use_pick(&mut self, pick: Pick, hit: &Hit) {
        match pick {
            Pick::Pivot => self.steer(|orbit| orbit.focus(hit.position)),
            Pick::Hero => {
                let hero = self.edits.look.hero.get_or_insert(HeroChoice::default());
                hero.instance = hit.instance;
            }
            Pick::Lamp(lamp) => {
                let eye = self.shot.as_ref().map_or(hit.position, |shot| shot.camera.position);
                self.add_light(lamp.over(
                    hit.position,
                    hit.geometric_normal,
                    eye,
                    self.stage.exposure,
                ));
            }
        }
    }

    /// Moves the camera, starting from the scene's if it has followed that so far.
    pub fn steer(&mut self, steer: impl FnOnce(&mut Orbit)) {
        let shown = self.shot.as_ref().map(|shot| Orbit::new(shot.camera, &self.stage.bounds));
        self.orbit = self.orbit.or(shown);
        self.orbit.as_mut().map(steer);
    }

    pub fn frame_scene(&mut self) {
        self.orbit = Some(Orbit::new(Camera::framing(&self.stage.bounds), &self.stage.bounds));
    }

    pub fn toggle_playing(&mut self) {
        self.is_playing = !self.is_playing && self.stage.period_s > 0.0;
    }

    /// Moves the time on, or back, around the loop.
    pub fn step(&mut self, step_s: f64) {
        if self.stage.period_s > 0.0 {
            self.time_s = (self.time_s + step_s).rem_euclid(self.stage.period_s);
        }
    }

    pub fn undo(&mut self) {
        self.edits = self.undoer.undo(&self.edits).unwrap_or(&self.edits).clone();
        self.keep_selection();
    }

    pub fn redo(&mut self) {
        self.edits = self.undoer.redo(&self.edits).unwrap_or(&self.edits).clone();
        self.keep_selection();
    }

    /// Changes the settings that are pinned for the live ones, and those for them.
    pub fn swap_sides(&mut self) {
        if let Comparison::Pinned(pinned) = &mut self.edits.comparison {
            std::mem::swap(&mut **pinned, &mut self.edits.look);
        }
    }

    pub fn light_count(&self) -> usize {
        self.stage.outline.lights.len() + self.edits.added.len()
    }

    fn keep_selection(&mut self) {
        self.selected_light = self.selected_light.min(self.light_count() - 1);
    }

    /// A light with its edits, or else where its animation has put it.
    pub fn light(&self, index: usize) -> Light {
        let own = &self.stage.outline.lights;
        let Some(&stored) = own.get(index) else { return self.edits.added[index - own.len()].0 };
        let posed = self.shot.as_ref().map_or(stored, |shot| shot.lights[index]);
        let unedited = Light { position: posed.position, orientation: posed.orientation, ..stored };
        self.edits.changed.get(&index).copied().unwrap_or(unedited)
    }

    pub fn place_light(&mut self, index: usize, light: Light) {
        self.edits.place(&self.stage.outline, index, light);
    }

    pub fn light_name(&self, index: usize) -> String {
        let kind = match self.light(index).kind {
            LightKind::Directional { .. } => "Sun",
            LightKind::Point { .. } => "Point",
            LightKind::Spot { .. } => "Spot",
            LightKind::Rectangle { .. } => "Rectangle",
            LightKind::Disc { .. } => "Disc",
        };
        format!(
            "{index}  {}",
            self.stage.outline.light_names.get(&index).map_or(kind, String::as_str)
        )
    }

    /// The selected light if it is a sun, or else the first.
    pub fn sun(&self) -> Option<usize> {
        [self.selected_light]
            .into_iter()
            .chain(0..self.light_count())
            .find(|&index| self.light(index).is_sun())
    }

    pub fn add_light(&mut self, light: Light) {
        self.selected_light = self.light_count();
        self.edits.added.push((light, LightSettings::default()));
    }

    pub fn can_remove_light(&self) -> bool {
        self.selected_light >= self.stage.outline.lights.len()
    }

    /// The scene's own lights stay, since settings count on their numbers.
    pub fn remove_light(&mut self) {
        if self.can_remove_light() {
            self.edits.added.remove(self.selected_light - self.stage.outline.lights.len());
            self.keep_selection();
        }
    }
}
