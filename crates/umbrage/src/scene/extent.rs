//! A box around every caster, kept up to date at a cost that follows the edits.

use crate::plan::bounds::Bounds;

/// Casters that one frame or one edit may pay to look at again.
const VISITS_PER_FRAME: usize = 1024;
const VISITS_PER_EDIT: usize = 4;

pub struct SceneExtent {
    pub bounds: Bounds,
    /// Visits earned since it may have become too large.
    credit: Option<usize>,
}

impl SceneExtent {
    pub const EMPTY: Self = Self { bounds: Bounds::EMPTY, credit: None };

    pub fn replace(&mut self, old: Bounds, new: Bounds) {
        let held_a_side =
            old.min.cmple(self.bounds.min).any() || old.max.cmpge(self.bounds.max).any();
        if old != new && !old.is_empty() && (held_a_side || self.credit.is_some()) {
            *self.credit.get_or_insert(0) += VISITS_PER_EDIT;
        }
        self.bounds = self.bounds.union(new);
    }

    pub fn tighten(&mut self, count: usize, all: impl Iterator<Item = Bounds>) {
        self.credit = self.credit.map(|credit| credit + VISITS_PER_FRAME);
        if self.credit.take_if(|credit| *credit >= count).is_some() {
            self.bounds = all.fold(Bounds::EMPTY, Bounds::union);
        }
    }
}
