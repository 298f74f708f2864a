//! Remembers what each map holds, and lists the passes for those that are out of date.

use super::volume::Volume;
use crate::plan::bounds::Bounds;

/// In place of a layer of the cascades.
pub const ATLAS_LAYER: u32 = 63;

/// Which of a light's maps a pass draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapPart {
    /// A cascade of the first sun.
    Cascade {
        /// From 0, the nearest.
        index: u32,
        /// The view that it was fitted to.
        view: u32,
    },
    /// A further sun's tile of the atlas.
    SunTile {
        /// The view that it was fitted to.
        view: u32,
    },
    /// A sun's far shadow.
    Far,
    /// A narrow spot's tile of the atlas.
    Spot,
    /// A cube face of any other lamp: 0 to 5 for +z, -z, +x, -x, +y and -y, where z is the cone's axis.
    Face(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub layer: u32,
    pub corner: [u32; 2],
    pub side: u32,
}

/// All that decides a map's content, besides the casters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Map {
    pub volume: Volume,
    pub place: Place,
    pub light: u32,
    pub part: MapPart,
    pub layers: u32,
    pub is_coarse: bool,
    /// A lamp's near plane, or the length of a sun's column if that is not fitted to its casters.
    pub depth: Option<f64>,
}

/// What may lie in a volume. It errs on the high side.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Survey {
    /// How far along the volume it ends.
    pub top: f64,
    pub casters: u64,
    pub clusters: u64,
    pub batches: u32,
    /// The largest, in world units.
    pub sway: f32,
    pub hands_off: bool,
}

/// The scene, as far as planning needs it.
pub trait Casters {
    /// Around all that has bounds.
    fn bounds(&self) -> Bounds;
    fn has_unbounded(&self) -> bool;
    fn survey(&self, map: &Map) -> Survey;
    /// Whether anything that casts into the map has changed since the last plan.
    fn changed(&self, map: &Map) -> bool;
}

#[derive(Clone, Copy, Debug)]
pub struct Pass {
    pub map: Map,
    pub survey: Survey,
    /// As in [`Volume::clip_from_world`].
    pub depth: f64,
}

impl Pass {
    pub fn is_empty(&self) -> bool {
        self.survey.casters == 0 && self.survey.batches == 0
    }
}

/// What a map was last drawn with.
#[derive(Clone, Copy, Default)]
pub struct Slot {
    pass: Option<Pass>,
    is_dirty: bool,
    /// A slot that a plan passes over may have lost its place to another.
    visited_in: u64,
}

/// What makes maps go out of date in one frame, besides edits.
#[derive(Clone, Copy, Default)]
pub struct Causes {
    pub sway_moved: bool,
    pub least_sway_texels: f32,
    pub eyes_moved: bool,
    pub has_cutoff: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    pub cached: u32,
    pub empty: u32,
    /// Out of date, and left for a later frame.
    pub pending: u32,
}

#[derive(Default)]
pub struct Cache {
    frame: u64,
    pub causes: Causes,
    most_passes: usize,
    pub passes: Vec<Pass>,
    pub counts: Counts,
    /// A bit for each layer on which some map stays as it is.
    pub kept_layers: u64,
}

impl Cache {
    pub fn forget(&mut self) {
        self.frame += 1;
    }

    pub fn begin(&mut self, causes: Causes, most_passes: usize) {
        self.frame += 1;
        (self.causes, self.most_passes) = (causes, most_passes);
        self.passes.clear();
        (self.counts, self.kept_layers) = (Counts::default(), 0);
    }

    /// Brings a slot's knowledge up to this frame, and returns what it holds. Do so once in each plan.
    pub fn visit<'a>(&self, slot: &'a mut Slot, casters: &impl Casters) -> Option<&'a Map> {
        if std::mem::replace(&mut slot.visited_in, self.frame) + 1 != self.frame {
            slot.pass = None;
        }
        let Pass { map, survey, .. } = slot.pass.as_ref()?;
        let Causes { sway_moved, least_sway_texels, eyes_moved, has_cutoff } = self.causes;
        // A lamp's texels shrink to nothing beside it.
        let texel = 2.0 * map.volume.half_width / f64::from(map.place.side);
        let sways = || f64::from(survey.sway) > f64::from(least_sway_texels) * texel;
        let follows_eyes =
            || (has_cutoff && map.part != MapPart::Far) || (survey.hands_off && !map.is_coarse);
        slot.is_dirty = slot.is_dirty
            || (sway_moved && sways())
            || (eyes_moved && follows_eyes())
            || casters.changed(map);
        Some(map)
    }

    /// Leaves a visited slot as it is, for a map that nobody reads in this frame.
    pub fn rest(&mut self, slot: &mut Slot, place: Place) {
        slot.pass.take_if(|pass| pass.map.place != place);
        self.kept_layers |= u64::from(slot.pass.is_some()) << place.layer;
    }

    /// Makes a visited slot hold `wanted`, unless it `may_wait` with what it has. Returns what it then holds.
    pub fn settle<'a>(
        &mut self,
        slot: &'a mut Slot,
        wanted: &Map,
        may_wait: bool,
        casters: &impl Casters,
    ) -> Option<&'a Pass> {
        let is_current =
            !slot.is_dirty && slot.pass.as_ref().is_some_and(|pass| pass.map == *wanted);
        let is_over_limit = self.passes.len() >= self.most_passes;
        if is_current || may_wait || is_over_limit {
            self.rest(slot, wanted.place);
            slot.pass.take_if(|pass| !is_current && !may_wait && pass.map != *wanted);
            match &slot.pass {
                _ if !is_current => self.counts.pending += 1,
                Some(pass) if pass.is_empty() => self.counts.empty += 1,
                _ => self.counts.cached += 1,
            }
            return slot.pass.as_ref();
        }
        let survey = casters.survey(wanted);
        // A power of two times the width, so that a different survey only shifts the exponents of what is stored.
        let width = 2.0 * wanted.volume.half_width;
        let depth = wanted.depth.unwrap_or_else(|| {
            width * super::splits::round_up((1.001 * survey.top / width).max(1.0), 0)
        });
        let pass = slot.pass.insert(Pass { map: *wanted, survey, depth });
        slot.is_dirty = false;
        if pass.is_empty() {
            self.counts.empty += 1;
        } else {
            self.passes.push(*pass);
        }
        Some(pass)
    }
}
