//! Casters that the host draws itself.

use glam::DVec3;

use super::Scene;
use super::census::Entry;
use super::handle::{Arena, BatchId};
use crate::error::Error;
use crate::plan::bounds::Bounds;
use crate::plan::maps::cache::Map;
use crate::plan::position::MAX_WORLD_DISTANCE;

/// Geometry that the host draws into the classic technique's maps, with a pipeline of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Batch {
    /// The least and greatest corner of a world box around it. Without one it is drawn into every map,
    /// and each change redraws them all.
    pub bounds: Option<[[f64; 3]; 2]>,
    /// It casts for the lights whose `layers` share a bit with these. Default: all.
    pub layers: u32,
}

impl Batch {
    /// A batch for every light.
    pub fn new(bounds: Option<[[f64; 3]; 2]>) -> Self {
        Self { bounds, layers: u32::MAX }
    }

    fn checked(&self) -> Result<BatchEntry, Error> {
        let bounds = self
            .bounds
            .map(|[min, max]| Bounds::checked("the batch's bounds", min, max))
            .transpose()?;
        let world = Bounds::around(DVec3::ZERO, DVec3::splat(MAX_WORLD_DISTANCE));
        Ok(BatchEntry { bounds, entry: Entry::anything_in(bounds.unwrap_or(world), self.layers) })
    }
}

pub struct BatchEntry {
    bounds: Option<Bounds>,
    pub(super) entry: Entry,
}

pub type Batches = Arena<BatchId, BatchEntry>;

impl Scene {
    fn note_batch(&mut self, entry: Entry) {
        self.changed_in = self.serial;
        if let Some(census) = &mut self.census {
            census.note_change(entry);
        }
    }

    pub fn add_batch(&mut self, batch: Batch) -> Result<BatchId, Error> {
        let batch = batch.checked()?;
        self.note_batch(batch.entry);
        Ok(self.batches.insert(batch))
    }

    pub fn update_batch(&mut self, id: BatchId, batch: Batch) -> Result<(), Error> {
        let new = batch.checked()?;
        let entries = [new.entry, std::mem::replace(self.batches.get_mut(id)?, new).entry];
        entries.into_iter().for_each(|entry| self.note_batch(entry));
        Ok(())
    }

    pub fn remove_batch(&mut self, id: BatchId) -> Result<(), Error> {
        let old = self.batches.remove(id)?;
        self.note_batch(old.entry);
        Ok(())
    }

    /// Like [`bounds`](Self::bounds), but leaves out the batches that have none.
    pub fn known_bounds(&self) -> Bounds {
        let batches = self.batches.iter().filter_map(|(_, batch)| batch.bounds);
        batches.fold(self.extent.bounds, Bounds::union)
    }

    pub fn has_unbounded(&self) -> bool {
        self.batches.iter().any(|(_, batch)| batch.bounds.is_none())
    }

    /// Those that may cast into a map, each with how far along it they end.
    pub fn batches_in(&self, map: &Map) -> impl Iterator<Item = (BatchId, f64)> {
        self.batches.iter().filter_map(|(index, batch)| {
            Some((self.batches.id_at(index)?, batch.entry.reach(map)?))
        })
    }
}
