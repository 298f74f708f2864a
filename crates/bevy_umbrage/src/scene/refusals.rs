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
}

#[derive(Default)]
pub struct Refusals(BTreeMap<Subject, String>);

impl Refusals {
    pub fn add(&mut self, subject: Subject, why: impl Display) {
        self.0.insert(subject, format!("of {subject:?}: {why}"));
    }

    pub fn forget(&mut self, subject: Subject) {
        self.0.remove(&subject);
    }

    /// Running out of room is a refusal. Bad input, such as a NaN, has no shadow in Bevy either.
    pub fn check<T>(&mut self, subject: Subject, result: Result<T, Error>) -> Option<T> {
        self.forget(subject);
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
        self.0.keys().copied()
    }

    pub fn reason(&self) -> Option<String> {
        self.0.values().next().cloned()
    }
}
