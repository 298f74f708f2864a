//! Where the casters are, for a planner that runs on the CPU: boxes around rows, around their groups and
//! around runs of groups, and the boxes that changed.

use super::groups::Groups;
use super::layout::RUN;
use crate::gpu::Serial;
use crate::gpu::jobs::NONE;
use crate::gpu::upload::clear_and_trim;
use crate::plan::bounds::Bounds;
use crate::plan::maps::cache::{Map, Survey};
use crate::plan::partition::sort_into_runs;

/// A survey looks at single rows until it has found this many, and then takes whole groups.
const EXACT_CASTERS: u64 = 64;
/// More changed boxes than this are merged with their neighbours.
const MOST_CHANGES: usize = 128;

/// Some casters.
#[derive(Clone, Copy, PartialEq)]
pub struct Entry {
    pub bounds: Bounds,
    pub casters: u32,
    pub clusters: u64,
    /// The largest, in world units.
    pub sway: f32,
    pub layers: u32,
    pub hands_off: bool,
    /// Whether coarse passes have none of them.
    pub is_fine: bool,
}

impl Entry {
    pub const EMPTY: Self = Self {
        bounds: Bounds::EMPTY,
        casters: 0,
        clusters: 0,
        sway: 0.0,
        layers: 0,
        hands_off: false,
        is_fine: true,
    };

    /// Stands for whatever may be in a box.
    pub fn anything_in(bounds: Bounds, layers: u32) -> Self {
        Self { bounds, layers, is_fine: false, ..Self::EMPTY }
    }

    fn and(self, other: &Self) -> Self {
        Self {
            bounds: self.bounds.union(other.bounds),
            casters: self.casters + other.casters,
            clusters: self.clusters + other.clusters,
            sway: self.sway.max(other.sway),
            layers: self.layers | other.layers,
            hands_off: self.hands_off || other.hands_off,
            is_fine: self.is_fine && other.is_fine,
        }
    }

    pub fn reach(&self, map: &Map) -> Option<f64> {
        let takes_part = self.layers & map.layers != 0 && !(self.is_fine && map.is_coarse);
        takes_part.then(|| map.volume.reach(&self.bounds)).flatten()
    }

    fn add_to(&self, survey: &mut Survey, top: f64) {
        survey.top = survey.top.max(top);
        survey.casters += u64::from(self.casters);
        survey.clusters += self.clusters;
        survey.sway = survey.sway.max(self.sway);
        survey.hands_off |= self.hands_off;
    }
}

#[derive(Default)]
pub struct Census {
    rows: Vec<Entry>,
    groups: Vec<Entry>,
    runs: Vec<Entry>,
    stale_runs: Vec<u32>,
    changes: Vec<Entry>,
    /// Room for merging them, kept so that a frame allocates nothing.
    order: Vec<([f32; 3], u32)>,
    merged: Vec<Entry>,
    /// The last frame whose edits it has.
    pub taken_in: Serial,
}

impl Census {
    pub fn note_change(&mut self, entry: Entry) {
        if entry.layers != 0 && !entry.bounds.is_empty() {
            self.changes.push(entry);
        }
    }

    /// Notes a row that was edited, even if its entry is the same.
    pub fn set(&mut self, row: u32, entry: Entry) {
        let entry = if entry.bounds.is_empty() { Entry::EMPTY } else { entry };
        if self.rows.len() <= row as usize {
            self.rows.resize(row as usize + 1, Entry::EMPTY);
        }
        let old = std::mem::replace(&mut self.rows[row as usize], entry);
        self.note_change(entry);
        if old != entry {
            self.note_change(old);
        }
    }

    /// Completes a frame's edits.
    pub fn refit(&mut self, groups: &Groups, serial: Serial) {
        self.groups.resize(groups.count() as usize, Entry::EMPTY);
        self.runs.resize(groups.count().div_ceil(RUN) as usize, Entry::EMPTY);
        for &group in groups
            .changed
            .listed()
            .iter()
            .filter(|group| groups.changed.is_after(**group, self.taken_in))
        {
            self.groups[group as usize] =
                self.members(groups, group).fold(Entry::EMPTY, Entry::and);
            self.stale_runs.push(group / RUN);
        }
        self.stale_runs.sort_unstable();
        self.stale_runs.dedup();
        for run in self.stale_runs.drain(..) {
            let members = self.groups.iter().skip((run * RUN) as usize).take(RUN as usize);
            self.runs[run as usize] = members.fold(Entry::EMPTY, Entry::and);
        }
        self.merge_changes();
        self.taken_in = serial;
    }

    fn merge_changes(&mut self) {
        if self.changes.len() <= MOST_CHANGES {
            return;
        }
        let centre = |change: &Entry| change.bounds.centre().as_vec3().into();
        self.order.extend(self.changes.iter().map(centre).zip(0..));
        let run = self.order.len().div_ceil(MOST_CHANGES);
        sort_into_runs(&mut self.order, run);
        let merged = |run: &[([f32; 3], u32)]| {
            run.iter().map(|item| &self.changes[item.1 as usize]).fold(Entry::EMPTY, Entry::and)
        };
        self.merged.extend(self.order.chunks(run).map(merged));
        self.changes.clear();
        self.changes.append(&mut self.merged);
        clear_and_trim(&mut self.order);
    }

    /// Once a plan has seen them.
    pub fn forget_changes(&mut self) {
        clear_and_trim(&mut self.changes);
    }

    pub fn changed(&self, map: &Map) -> bool {
        self.changes.iter().any(|change| change.reach(map).is_some())
    }

    fn members(&self, groups: &Groups, group: u32) -> impl Iterator<Item = &Entry> {
        groups
            .rows_of(group)
            .into_iter()
            .filter(|row| *row != NONE)
            .filter_map(|row| self.rows.get(row as usize))
    }

    pub fn survey(&self, groups: &Groups, map: &Map) -> Survey {
        let mut survey = Survey::default();
        let runs =
            self.runs.iter().zip(self.groups.chunks(RUN as usize)).zip((0..).step_by(RUN as usize));
        for ((_, members), first) in runs.filter(|((run, _), _)| run.reach(map).is_some()) {
            for (entry, group) in members.iter().zip(first..) {
                let Some(top) = entry.reach(map) else { continue };
                survey.groups += 1;
                if survey.casters >= EXACT_CASTERS {
                    entry.add_to(&mut survey, top);
                    continue;
                }
                for row in self.members(groups, group) {
                    if let Some(top) = row.reach(map) {
                        row.add_to(&mut survey, top);
                    }
                }
            }
        }
        survey
    }
}
