//! Adding, changing and removing casters.

use super::Scene;
use super::caster::{Caster, CasterEntry, Detail};
use super::handle::{CasterId, Handle};
use crate::error::Error;
use crate::gpu::Serial;
use crate::plan::bounds::Bounds;

/// A caster that has rested this long goes back to the still layer.
const SETTLING_FRAMES: Serial = 128;

impl Scene {
    fn check_caster(&self, caster: &Caster) -> Result<(), Error> {
        caster.validate()?;
        caster.validate_reach(self.meshes.get(caster.mesh)?.shape.bounds)?;
        caster.cutout.map_or(Ok(()), |cutout| self.cutouts.get(cutout).map(drop))
    }

    fn count_uses(&mut self, caster: &Caster, change: i32) {
        if caster.detail != Detail::All {
            self.handing_off = self.handing_off.wrapping_add_signed(change);
        }
        let cutout_users = caster.cutout.map(|cutout| &mut self.cutouts[cutout].users);
        for users in cutout_users.into_iter().chain([&mut self.meshes[caster.mesh].users]) {
            *users = users.wrapping_add_signed(change);
        }
    }

    pub fn add_caster(&mut self, caster: Caster) -> Result<CasterId, Error> {
        self.check_caster(&caster)?;
        self.rows.check_room(1)?;
        self.count_uses(&caster, 1);
        let id = self.casters.insert(CasterEntry {
            caster,
            row: self.rows.take(),
            version: 0,
            added_in: self.serial,
            moved_in: None,
            deformed: None,
            population: None,
            world_bounds: Bounds::EMPTY,
            clusters: 0,
        });
        self.touch(id.parts().0);
        Ok(id)
    }

    pub fn set_caster(&mut self, id: CasterId, caster: Caster) -> Result<(), Error> {
        let old = self.casters.get(id)?.caster;
        if caster == old {
            return Ok(());
        }
        self.check_caster(&caster)?;
        self.count_uses(&caster, 1);
        self.count_uses(&old, -1);
        self.casters[id].caster = caster;
        let (index, _) = id.parts();
        if caster.mesh != old.mesh {
            self.return_to_rest(index);
        }
        if caster.world_from_local != old.world_from_local {
            self.start_moving(index);
        }
        self.touch(index);
        Ok(())
    }

    /// What `set_caster` would do, without the parts that a transform cannot change.
    pub fn set_transform(
        &mut self,
        id: CasterId,
        world_from_local: [[f64; 4]; 4],
    ) -> Result<(), Error> {
        let old = &self.casters.get(id)?.caster;
        if world_from_local != old.world_from_local {
            self.check_caster(&Caster { world_from_local, ..*old })?;
            self.casters[id].caster.world_from_local = world_from_local;
            self.start_moving(id.parts().0);
            self.touch(id.parts().0);
        }
        Ok(())
    }

    pub fn remove_caster(&mut self, id: CasterId) -> Result<(), Error> {
        self.casters.get(id)?;
        self.return_to_rest(id.parts().0);
        let entry = self.casters.remove(id)?;
        self.count_uses(&entry.caster, -1);
        self.clusters -= entry.clusters;
        self.extent.replace(entry.world_bounds, Bounds::EMPTY);
        for row in
            entry.population.into_iter().flat_map(|population| population.rows).chain([entry.row])
        {
            self.rows.retire(row, self.serial);
        }
        self.changed_in = self.serial;
        Ok(())
    }

    pub(super) fn casters_where(&self, wanted: impl Fn(&Caster) -> bool) -> Vec<u32> {
        self.casters
            .iter()
            .filter(|(_, entry)| wanted(&entry.caster))
            .map(|(index, _)| index)
            .collect()
    }

    /// Sends a caster's row again. The GPU dirties pages only if it differs.
    pub(super) fn touch(&mut self, index: u32) {
        self.changed_casters.mark(index, self.serial);
        self.changed_in = self.serial;
    }

    /// Puts a caster in the moving layer, unless it has never been drawn.
    pub(super) fn start_moving(&mut self, index: u32) {
        if let Some(entry) = self.casters.at_mut(index).filter(|entry| entry.added_in < self.serial)
            && entry.moved_in.replace(self.serial).is_none()
        {
            self.movers.push(index);
        }
    }

    /// Runs only in frames that changed a caster anyway, so that a scene at rest draws nothing.
    pub(super) fn settle_movers(&mut self) {
        if self.changed_in != self.serial || self.serial < self.settled_in + SETTLING_FRAMES / 2 {
            return;
        }
        self.settled_in = self.serial;
        self.movers.sort_unstable();
        self.movers.dedup();
        self.movers.retain(|&index| {
            let Some(entry) = self.casters.at_mut(index) else { return false };
            if entry
                .moved_in
                .take_if(|moved_in| *moved_in + SETTLING_FRAMES < self.serial)
                .is_some()
            {
                self.changed_casters.mark(index, self.serial);
            }
            entry.moved_in.is_some()
        });
    }
}
