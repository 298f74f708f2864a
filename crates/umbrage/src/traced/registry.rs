//! Which triangles each caster's row has, and the structure that is kept over them while any row does.

use std::collections::HashMap;

use crate::gpu::Serial;
use crate::gpu::jobs::NONE;
use crate::scene::changes::Changes;
use crate::scene::outline::{Outline, Triangles};

struct Entry<Structure> {
    triangles: Triangles,
    rows: u32,
    structure: Option<Structure>,
}

pub struct Registry<Structure> {
    /// Places in `entries`, or `NONE`.
    by_row: Vec<u32>,
    by_triangles: HashMap<Triangles, u32>,
    entries: Vec<Option<Entry<Structure>>>,
    vacant: Vec<u32>,
    /// Entries that have had no row at some time since the last `settle`.
    abandoned: Vec<u32>,
    /// Entries whose structures the GPU has yet to build.
    stale: Changes,
}

impl<Structure> Registry<Structure> {
    pub fn new() -> Self {
        Self {
            by_row: vec![],
            by_triangles: HashMap::new(),
            entries: vec![],
            vacant: vec![],
            abandoned: vec![],
            stale: Changes::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.by_triangles.is_empty()
    }

    fn entry(&self, place: u32) -> Option<&Entry<Structure>> {
        self.entries.get(place as usize)?.as_ref()
    }

    fn count_rows(&mut self, place: u32, change: i32) {
        if let Some(Some(entry)) = self.entries.get_mut(place as usize) {
            entry.rows = entry.rows.wrapping_add_signed(change);
            if entry.rows == 0 {
                self.abandoned.push(place);
            }
        }
    }

    fn place_of(&mut self, triangles: Triangles, serial: Serial) -> u32 {
        *self.by_triangles.entry(triangles).or_insert_with(|| {
            let place = self.vacant.pop().unwrap_or_else(|| {
                self.entries.push(None);
                self.entries.len() as u32 - 1
            });
            self.entries[place as usize] = Some(Entry { triangles, rows: 0, structure: None });
            self.abandoned.push(place);
            self.stale.mark(place, serial);
            place
        })
    }

    pub fn assign(&mut self, caster: Outline, serial: Serial) {
        let place = caster.triangles.map_or(NONE, |triangles| self.place_of(triangles, serial));
        if caster.is_reshaped && place != NONE {
            self.stale.mark(place, serial);
        }
        for &row in caster.rows {
            self.by_row.resize(self.by_row.len().max(row as usize + 1), NONE);
            let old = std::mem::replace(&mut self.by_row[row as usize], place);
            self.count_rows(place, 1);
            self.count_rows(old, -1);
        }
    }

    /// Empties every row. Structures are kept for the rows that are assigned before the next `settle`.
    pub fn clear_rows(&mut self) {
        std::mem::take(&mut self.by_row).into_iter().for_each(|place| self.count_rows(place, -1));
    }

    /// Hands back the structures that no row needs, and forgets the builds that the GPU has done.
    pub fn settle(&mut self, acknowledged: Serial, mut free: impl FnMut(Structure)) {
        self.stale.acknowledge(acknowledged);
        for place in self.abandoned.drain(..) {
            if let Some(entry) = self.entries[place as usize].take_if(|entry| entry.rows == 0) {
                self.by_triangles.remove(&entry.triangles);
                self.vacant.push(place);
                entry.structure.map(&mut free);
            }
        }
    }

    /// Gives a structure to the entries that have none. After a failure it goes on where it stopped.
    pub fn create<Failure>(
        &mut self,
        mut create: impl FnMut(Triangles) -> Result<Structure, Failure>,
    ) -> Result<(), Failure> {
        for &place in self.stale.listed() {
            if let Some(entry @ Entry { structure: None, .. }) = &mut self.entries[place as usize] {
                entry.structure = Some(create(entry.triangles)?);
            }
        }
        Ok(())
    }

    pub fn stale(&self) -> impl Iterator<Item = (Triangles, &Structure)> {
        let entries = self.stale.listed().iter().filter_map(|&place| self.entry(place));
        entries.filter_map(|entry| Some((entry.triangles, entry.structure.as_ref()?)))
    }

    pub fn of_row(&self, row: u32) -> Option<&Structure> {
        self.entry(*self.by_row.get(row as usize)?)?.structure.as_ref()
    }
}
