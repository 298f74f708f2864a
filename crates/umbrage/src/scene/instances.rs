//! Casters that are repeated by transforms in a host's buffer.

use super::Scene;
use super::handle::{CasterId, Handle};
use super::host_buffer::{HostBuffer, HostSlice};
use crate::error::Error;
use crate::plan::bounds::Bounds;

pub struct Population {
    pub transforms: HostSlice,
    pub rows: Vec<u32>,
    pub bounds: Bounds,
}

impl Scene {
    pub fn set_instances(
        &mut self,
        id: CasterId,
        transforms: &HostBuffer,
        count: u32,
    ) -> Result<(), Error> {
        let entry = self.casters.get(id)?;
        let bounds = transforms.checked_bounds()?;
        entry.caster.validate_reach(bounds)?;
        let transforms = transforms.slice(&self.device, count, size_of::<glam::Mat4>())?;
        let count = count as usize;
        self.rows.check_room(
            count.saturating_sub(entry.population.as_ref().map_or(0, |old| old.rows.len())),
        )?;

        let population = self.casters[id].population.get_or_insert_with(|| {
            Box::new(Population { transforms: transforms.clone(), rows: vec![], bounds })
        });
        (population.transforms, population.bounds) = (transforms, bounds);
        let rows = &mut population.rows;
        for row in rows.drain(count.min(rows.len())..) {
            self.rows.retire(row, self.serial);
        }
        rows.resize_with(count, || self.rows.take());
        // The GPU compares rows, so instances that stay put dirty nothing.
        self.start_moving(id.parts().0);
        self.touch(id.parts().0);
        Ok(())
    }
}
