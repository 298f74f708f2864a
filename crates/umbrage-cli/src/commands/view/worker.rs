//! The thread that a studio works on.

use std::{
    path::PathBuf,
    sync::{
        Arc, OnceLock,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use anyhow::{Context, Error};
use umbrage::Settings;
use umbrage_reference::Hit;
use umbrage_scene::{LoadOptions, Ray};

use super::{
    edits::Edits,
    lighting::NewLamp,
    studio::{Request, Shot, Stage, Studio},
};
use crate::options::scene::load_scene;

/// A gap between two requests that is shorter than this is taken for part of one drag.
const REST: Duration = Duration::from_millis(120);

/// What a click on the scene is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pick {
    Pivot,
    Hero,
    Lamp(NewLamp),
}

pub enum Job {
    /// Numbered, and for the stage that the window knew of.
    Draw(u64, Arc<Stage>, Box<Request>),
    Pick(Pick, Ray),
    Open(PathBuf, Box<Settings>),
    AddGround,
}

pub enum Event {
    Drawn(u64, Box<Shot>),
    /// With the edits that stay in force.
    Refused(u64, Error, Box<Edits>),
    Picked(Pick, Option<Hit>),
    Opened(Result<Arc<Stage>, Error>),
    Grounded(Result<Arc<Stage>, Error>),
}

type Waker = Arc<OnceLock<Box<dyn Fn() + Send + Sync>>>;

/// The thread ends when this is dropped.
pub struct Worker {
    pub first_stage: Arc<Stage>,
    pub first_edits: Edits,
    pub events: Receiver<Event>,
    jobs: Sender<Job>,
    waker: Waker,
}

impl Worker {
    pub fn spawn(studio: Studio) -> (Self, JoinHandle<()>) {
        let ((jobs, inbox), (outbox, events)) = (mpsc::channel(), mpsc::channel());
        let (first_stage, first_edits) = (studio.stage.clone(), studio.edits.clone());
        let waker = Waker::default();
        let worker = Self { first_stage, first_edits, events, jobs, waker: waker.clone() };
        let tell = move |event| {
            _ = outbox.send(event);
            waker.get().inspect(|wake| wake());
        };
        (worker, thread::spawn(move || serve(studio, &inbox, tell)))
    }

    /// Calls `wake` after each event.
    pub fn wake_with(&self, wake: impl Fn() + Send + Sync + 'static) {
        _ = self.waker.set(Box::new(wake));
    }

    pub fn send(&self, job: Job) {
        // If the thread has ended, `events` says so.
        _ = self.jobs.send(job);
    }
}

fn replace(studio: &mut Studio, by: Studio) -> Arc<Stage> {
    *studio = by;
    studio.stage.clone()
}

fn serve(mut studio: Studio, inbox: &Receiver<Job>, tell: impl Fn(Event)) {
    let (mut serial, mut patience) = (0, REST);
    loop {
        let first =
            match inbox.recv_timeout(if studio.is_unfinished() { patience } else { Duration::MAX })
            {
                Err(RecvTimeoutError::Disconnected) => return,
                job => job.ok(),
            };
        patience = if first.is_some() { REST } else { Duration::ZERO };
        let mut drawn = if first.is_none() { studio.refine() } else { Ok(None) };
        let mut latest = None;
        for job in first.into_iter().flat_map(|first| [first].into_iter().chain(inbox.try_iter())) {
            match job {
                Job::Draw(serial, stage, request) => latest = Some((serial, stage, request)),
                Job::Pick(pick, ray) => tell(Event::Picked(pick, studio.pick(ray))),
                Job::Open(path, settings) => {
                    let opened = load_scene(&path, &LoadOptions::default()).and_then(|scene| {
                        let opened = studio.open(&path, scene, *settings);
                        opened.with_context(|| format!("cannot show {}", path.display()))
                    });
                    tell(Event::Opened(opened.map(|opened| replace(&mut studio, opened))));
                }
                Job::AddGround => {
                    tell(Event::Grounded(
                        studio.with_ground().map(|opened| replace(&mut studio, opened)),
                    ));
                }
            }
        }
        if let Some((number, _, request)) =
            latest.filter(|(_, stage, _)| Arc::ptr_eq(stage, &studio.stage))
        {
            (serial, drawn) = (number, studio.draw(*request).map(Some));
        }
        match drawn {
            Ok(Some(shot)) => tell(Event::Drawn(serial, Box::new(shot))),
            Ok(None) => {}
            Err(error) => tell(Event::Refused(serial, error, Box::new(studio.edits.clone()))),
        }
    }
}
