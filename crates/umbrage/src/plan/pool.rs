//! How a budget is cut into pages.

use crate::error::Error;

const PAGE_SIZES: [u32; 5] = [128, 64, 32, 16, 8];
/// A table entry has 16 bits for a slot, and a dispatch has a row for each.
const MAX_SLOTS: u32 = 32768;
pub const ENTRY_WORDS: u32 = 4;
/// Under pressure, receivers ask for four times the pages that fit, and the coarser alternatives add a third.
const ENTRIES_PER_SLOT: u32 = 8;
const LEAST_ENTRIES: u32 = 1 << 16;
/// The page table's own room. A longer one, which only small pages need, takes the rest from the pool.
pub const TABLE_BYTES: u64 = 4 * (LEAST_ENTRIES * ENTRY_WORDS) as u64;
/// The border in which the soft filter's window fits. Smaller pages cannot afford it.
pub const SOFT_BORDER_TEXELS: u32 = 6;
/// Side of the squares of a page whose depth is bounded for the soft filter.
pub const CELL_TEXELS: u32 = 8;
pub const MAX_SIDE_TEXELS: u32 = PAGE_SIZES[0] + 2 * SOFT_BORDER_TEXELS;

/// The lights that a pool must serve.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Demand {
    pub suns: u32,
    pub lamps: u32,
    pub lamp_faces: u32,
}

impl Demand {
    pub fn combined(self, other: Self, with: fn(u32, u32) -> u32) -> Self {
        Self {
            suns: with(self.suns, other.suns),
            lamps: with(self.lamps, other.lamps),
            lamp_faces: with(self.lamp_faces, other.lamp_faces),
        }
    }

    /// Each light's coarsest level: one page per face, and for a sun 2×2 in up to two depth blocks.
    fn least_slots(self) -> u32 {
        self.lamp_faces + 8 * self.suns
    }

    /// With less than this, smaller pages give finer shadows, as they hug the receivers.
    fn comfortable_slots(self) -> u32 {
        self.lamp_faces * 3 / 2 + 64 * self.suns
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PoolLayout {
    pub page_texels: u32,
    /// Texels around a page that repeat its neighbours, so that no filter crosses a page or a cube face.
    pub border_texels: u32,
    pub slots: u32,
    /// Whether each page is followed by the bounds of its cells.
    pub is_soft: bool,
}

impl PoolLayout {
    fn with_pages_of(page_texels: u32, pool_bytes: u64, is_soft: bool) -> Self {
        let border_texels = match (page_texels, is_soft) {
            (64.., true) => SOFT_BORDER_TEXELS,
            (64.., false) | (32, true) => 4,
            _ => 2,
        };
        let mut layout = Self { page_texels, border_texels, slots: 0, is_soft };
        let fitting = |most_slots: u32| {
            let room = pool_bytes.saturating_sub(Self::table_excess_bytes(most_slots));
            (room / layout.page_bytes()).min(most_slots.into()) as u32
        };
        // One for each length of table.
        layout.slots =
            [1, 2, 4].map(|part| fitting(MAX_SLOTS / part)).into_iter().fold(0, u32::max);
        layout
    }

    /// The largest pages of which every light can have enough. Zero bytes means that nothing needs pages.
    pub fn choose(pool_bytes: u64, demand: Demand, is_soft: bool) -> Result<Self, Error> {
        let layouts =
            PAGE_SIZES.map(|page_texels| Self::with_pages_of(page_texels, pool_bytes, is_soft));
        let comfortable = demand.comfortable_slots().min(MAX_SLOTS);
        let [.., smallest] = layouts;
        let layout = layouts
            .into_iter()
            .find(|layout| layout.slots >= comfortable || pool_bytes == 0)
            .unwrap_or(smallest);
        if pool_bytes > 0 && layout.slots < demand.least_slots() {
            let needed_bytes = u64::from(demand.least_slots()) * smallest.page_bytes()
                + Self::table_excess_bytes(demand.least_slots());
            let (budget_mib, needed_mib) =
                ((pool_bytes >> 20) as u32, needed_bytes.div_ceil(1 << 20) as u32);
            return Err(Error::BudgetTooSmall { budget_mib, needed_mib });
        }
        Ok(layout)
    }

    pub fn side_texels(&self) -> u32 {
        self.page_texels + 2 * self.border_texels
    }

    pub fn slot_words(&self) -> u32 {
        let cells = u32::from(self.is_soft) * self.side_texels().div_ceil(CELL_TEXELS).pow(2);
        self.side_texels().pow(2) + 2 * cells
    }

    pub fn page_bytes(&self) -> u64 {
        4 * u64::from(self.slot_words())
    }

    /// Entries of the page table.
    pub fn table_entries(&self) -> u32 {
        if self.slots == 0 { 1 } else { Self::entries_for(self.slots) }
    }

    fn entries_for(slots: u32) -> u32 {
        (slots * ENTRIES_PER_SLOT).next_power_of_two().max(LEAST_ENTRIES)
    }

    fn table_excess_bytes(slots: u32) -> u64 {
        4 * u64::from(Self::entries_for(slots) * ENTRY_WORDS) - TABLE_BYTES
    }

    /// Where the pool starts among the words, which is after the table.
    pub fn pool_address(&self) -> u32 {
        self.table_entries() * ENTRY_WORDS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_shrink_until_every_light_has_room_and_never_exceed_the_budget() {
        let lamps = |count: u32| Demand { suns: 1, lamps: count, lamp_faces: 6 * count };
        let cases = [
            (128, 0, 128),
            (128, 64, 128),
            (4, 64, 32),
            (1, 256, 8),
            (128, 2048, 32),
            (9, 2048, 8),
        ];
        for (mib, count, page_texels) in cases {
            let layout = PoolLayout::choose(mib << 20, lamps(count), false).unwrap();
            assert_eq!(layout.page_texels, page_texels, "{count} lamps in {mib} MiB");
            let pages_bytes = u64::from(layout.slots) * layout.page_bytes();
            assert!(
                4 * u64::from(layout.pool_address()) + pages_bytes <= TABLE_BYTES + (mib << 20)
            );
        }
        assert_eq!(
            PoolLayout::choose(1 << 20, lamps(1024), false),
            Err(Error::BudgetTooSmall { budget_mib: 1, needed_mib: 4 })
        );
    }
}
