//! The set of lights, and when each one's shadow must be drawn anew.

use std::collections::BTreeSet;

use glam::DVec3;

use super::changes::Changes;
use super::handle::{Arena, LightId};
use super::light::{Light, Projection};
use crate::error::Error;
use crate::gpu::Serial;
use crate::plan::pool::Demand;

/// The most lights, casting or not.
pub const MAX_LIGHTS: usize = 4096;
/// The most directional lights that cast.
pub const MAX_SUNS: usize = 4;

pub struct LightEntry {
    pub light: Light,
    wanted: Projection,
    /// What its pages are drawn with. It trails `wanted` while a sun turns.
    pub projection: Projection,
    /// Grows whenever its pages go out of date, from one light to the next in the same place too.
    pub version: u32,
    turned_in: Option<Serial>,
    turns_steadily: bool,
}

#[derive(Default)]
pub struct Lights {
    pub entries: Arena<LightId, LightEntry>,
    pub demand: Demand,
    pub changed: Changes,
    pub changed_in: Serial,
    /// The casting suns, in order.
    pub suns: Vec<u32>,
    /// The casting lights that ask for contact shadows.
    pub with_contact: BTreeSet<u32>,
    version: u32,
}

fn demand_of(light: &Light, projection: &Projection) -> Demand {
    match projection {
        _ if !light.casts => Demand::default(),
        Projection::Sun(_) => Demand { suns: 1, ..Demand::default() },
        Projection::Lamp(lamp) => {
            Demand { suns: 0, lamps: 1, lamp_faces: lamp.faces().count() as u32 }
        }
    }
}

impl Lights {
    fn demand_without(&self, entry: Option<&LightEntry>) -> Demand {
        let own = entry.map_or(Demand::default(), |entry| demand_of(&entry.light, &entry.wanted));
        self.demand.combined(own, u32::saturating_sub)
    }

    /// Adds a light or replaces one, if `fits` accepts what all of them would then need.
    pub fn put(
        &mut self,
        id: Option<LightId>,
        light: Light,
        serial: Serial,
        fits: impl FnOnce(Demand) -> Result<(), Error>,
    ) -> Result<LightId, Error> {
        let old = id.map(|id| self.entries.get(id)).transpose()?;
        let wanted = light.projection()?;
        let demand =
            self.demand_without(old).combined(demand_of(&light, &wanted), u32::saturating_add);
        if old.is_none() && self.entries.len() == MAX_LIGHTS {
            return Err(Error::TooMany { what: "lights", limit: MAX_LIGHTS });
        }
        if demand.suns as usize > MAX_SUNS {
            return Err(Error::TooMany { what: "directional lights that cast", limit: MAX_SUNS });
        }
        fits(demand)?;
        self.demand = demand;

        let fresh = LightEntry {
            light,
            wanted,
            projection: wanted,
            version: 0,
            turned_in: None,
            turns_steadily: false,
        };
        let Some(id) = id else {
            let id = self.entries.insert(fresh);
            self.renew(id.index(), serial);
            self.note_contact(id.index(), &light);
            return Ok(id);
        };
        self.note_contact(id.index(), &light);
        let entry = &mut self.entries[id];
        let same_casters = (entry.light.casts, entry.light.layers) == (light.casts, light.layers);
        let stays_a_sun =
            matches!((entry.wanted, wanted), (Projection::Sun(_), Projection::Sun(_)));
        if same_casters && (wanted == entry.wanted || stays_a_sun) {
            if wanted != entry.wanted && entry.turned_in != Some(serial) {
                entry.turns_steadily = entry.turned_in.replace(serial) == Some(serial - 1);
            }
            // The lookup reads the rest, and what is drawn stays right.
            let kind = if stays_a_sun { light.kind } else { entry.light.kind };
            if (Light { kind, ..entry.light }) != light {
                self.changed.mark(id.index(), serial);
                self.changed_in = serial;
            }
            (entry.light, entry.wanted) = (light, wanted);
        } else {
            *entry = fresh;
            self.renew(id.index(), serial);
        }
        Ok(id)
    }

    pub fn remove(&mut self, id: LightId, serial: Serial) -> Result<(), Error> {
        let entry = self.entries.remove(id)?;
        self.demand = self.demand_without(Some(&entry));
        self.with_contact.remove(&id.index());
        self.renew(id.index(), serial);
        Ok(())
    }

    fn note_contact(&mut self, index: u32, light: &Light) {
        if light.casts && light.contact.is_some() {
            self.with_contact.insert(index);
        } else {
            self.with_contact.remove(&index);
        }
    }

    fn renew(&mut self, index: u32, serial: Serial) {
        self.version = self.version.wrapping_add(1);
        self.suns.retain(|sun| *sun != index);
        if let Some(entry) = self.entries.at_mut(index) {
            (entry.version, entry.projection) = (self.version, entry.wanted);
            if demand_of(&entry.light, &entry.wanted).suns > 0 {
                self.suns.insert(self.suns.partition_point(|sun| *sun < index), index);
            }
        }
        self.changed.mark(index, serial);
        self.changed_in = serial;
    }

    /// Turns each sun's pages after it, unless it is still turning and they trail by less than allowed.
    pub fn follow_suns(&mut self, lag_diameters: f32, serial: Serial) {
        for sun in 0..self.suns.len() {
            let index = self.suns[sun];
            let Some(entry) = self.entries.at(index) else { continue };
            let (Projection::Sun(held), Projection::Sun(wanted)) = (entry.projection, entry.wanted)
            else {
                continue;
            };
            let may_trail = entry.turns_steadily && entry.turned_in == Some(serial);
            let lag_rad = if may_trail {
                f64::from(lag_diameters) * entry.light.angular_diameter_rad
            } else {
                0.0
            };
            if held.distance(wanted) > lag_rad {
                self.renew(index, serial);
            }
        }
    }

    /// Words of a set that has a bit for each light number, or 0 if no lamp casts.
    pub fn lamp_words(&self) -> u32 {
        if self.demand.lamps == 0 { 0 } else { self.entries.end().div_ceil(32) }
    }

    /// Each with its place among the suns, its number, and the way that its light travels.
    pub fn casting_suns(&self) -> impl Iterator<Item = (usize, u32, &LightEntry, DVec3)> {
        self.suns.iter().enumerate().filter_map(|(sun, &index)| {
            let entry = self.entries.at(index)?;
            let Projection::Sun(direction) = entry.projection else { return None };
            Some((sun, index, entry, direction))
        })
    }

    pub fn casting(&self) -> impl Iterator<Item = (u32, &LightEntry)> + Clone {
        self.entries.iter().filter(|(_, entry)| entry.light.casts)
    }
}
