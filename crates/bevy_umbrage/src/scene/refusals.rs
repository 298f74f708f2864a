//! What the library could not take. While there is any, Bevy draws the shadows, so that none goes missing.

use std::collections::BTreeMap;
use std::fmt::Display;

use bevy::asset::UntypedAssetId;
use bevy::prelude::*;
use umbrage::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Light(Entity),
    Caster(Entity),
    Asset(UntypedAssetId),
    Pipeline(usize),
    RenderLayers,
}

#[derive(Default)]
pub struct Refusals {
    refused: BTreeMap<Subject, String>,
    /// What the library took, but a shader may make wrong.
    doubted: BTreeMap<Subject, String>,
}

impl Refusals {
    pub fn add(&mut self, subject: Subject, why: impl Display) {
        self.refused.insert(subject, format!("of {subject:?}: {why}"));
    }

    pub fn doubt(&mut self, subject: Subject, why: impl Display) {
        self.doubted.insert(subject, format!("of {subject:?}: {why}"));
    }

    pub fn forget(&mut self, subject: Subject) {
        self.refused.remove(&subject);
        self.doubted.remove(&subject);
    }

    /// Running out of room is a refusal. Bad input, such as a NaN, has no shadow in Bevy either.
    pub fn check<T>(&mut self, subject: Subject, result: Result<T, Error>) -> Option<T> {
        self.refused.remove(&subject);
        result
            .map_err(|error| match error {
                Error::TooMany { .. }
                | Error::DeviceLimit { .. }
                | Error::BudgetTooSmall { .. } => self.add(subject, error),
                _ => warn_once!("{subject:?} has no shadow: {error}"),
            })
            .ok()
    }

    pub fn subjects(&self) -> impl Iterator<Item = Subject> {
        self.refused.keys().copied()
    }

    pub fn reason(&self, counts_doubts: bool) -> Option<String> {
        let doubt = self.doubted.values().next().filter(|_| counts_doubts);
        self.refused.values().next().or(doubt).cloned()
    }
}
