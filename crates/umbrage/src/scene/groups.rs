//! Groups of nearby casters, which culling tests before their members.

use glam::Vec3;

use super::changes::Changes;
use super::layout::RUN;
use crate::gpu::Serial;
use crate::gpu::jobs::NONE;
use crate::plan::bounds::Bounds;
use crate::plan::partition::sort_into_runs;

#[derive(Clone, Copy)]
struct Member {
    /// In `order`.
    place: u32,
    centre: Vec3,
    /// Where it was when the groups were formed, unless it has strayed since.
    home: Option<Vec3>,
}

#[derive(Default)]
pub struct Groups {
    /// By row.
    members: Vec<Member>,
    /// Rows, a group after another.
    order: Vec<u32>,
    /// How far a member of each group may go before it counts as a stray.
    leashes: Vec<f32>,
    strays: usize,
    /// Room for regrouping, kept so that a frame allocates nothing.
    items: Vec<([f32; 3], u32)>,
    pub changed: Changes,
}

impl Groups {
    pub fn count(&self) -> u32 {
        (self.order.len() as u32).div_ceil(RUN)
    }

    /// Notes that a row changed. A row that is being emptied has no centre.
    pub fn place(&mut self, row: u32, centre: Option<Vec3>, serial: Serial) {
        for new in self.members.len() as u32..=row {
            self.members.push(Member { place: new, centre: Vec3::ZERO, home: None });
            self.order.push(new);
            self.changed.mark(new / RUN, serial);
            self.strays += 1;
        }
        let member = &mut self.members[row as usize];
        let group = member.place / RUN;
        member.centre = centre.filter(|centre| centre.is_finite()).unwrap_or(member.centre);
        if member
            .home
            .take_if(|home| home.distance(member.centre) > self.leashes[group as usize])
            .is_some()
        {
            self.strays += 1;
        }
        self.changed.mark(group, serial);
    }

    /// Forms the groups anew once an eighth of the rows have strayed, which keeps the cost per edit flat.
    pub fn regroup(&mut self, serial: Serial) {
        if self.strays <= (self.order.len() / 8).max(RUN as usize) {
            return;
        }
        self.strays = 0;
        let items = &mut self.items;
        items.extend(self.members.iter().zip(0..).map(|(member, row)| (member.centre.into(), row)));
        sort_into_runs(items, RUN as usize);
        for (place, &(centre, row)) in items.iter().enumerate() {
            self.order[place] = row;
            self.members[row as usize] =
                Member { place: place as u32, centre: centre.into(), home: Some(centre.into()) };
        }
        let leash = |run: &[([f32; 3], u32)]| {
            Bounds::of_points(run.iter().map(|item| item.0)).half().length() as f32
        };
        self.leashes.clear();
        self.leashes.extend(items.chunks(RUN as usize).map(leash));
        items.clear();
        (0..self.count()).for_each(|group| self.changed.mark(group, serial));
    }

    pub fn rows_of(&self, group: u32) -> [u32; RUN as usize] {
        std::array::from_fn(|lane| {
            self.order.get((group * RUN) as usize + lane).copied().unwrap_or(NONE)
        })
    }
}
