//! Sizes the work lists: from the scene at first, and then from what frames turn out to need.

use glam::{UVec2, UVec4};

use super::layout::{BANDS, CHUNKS, CLUSTERS, PAIRS_QUOTA, Pair, Totals, VISITS};
use crate::gpu::buffer::{self, Storage};

/// A band's item has 24 bits for its pair.
const MAX_PAIRS: u64 = 1 << 24;

/// The most of a list that is kept for the coarsest pages. On those, small casters cover no texel.
const MAX_RESERVE: u64 = 1 << 16;

/// Lengths of the lists.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    pub visits: u64,
    pub chunks: u64,
    pub clusters: u64,
    pub bands: u64,
    pub pairs: u64,
    /// What to keep for the coarsest pages, in the order of the quotas.
    pub reserves: [u64; 4],
}

pub struct Lists {
    pub items: Storage,
    pub pairs: Storage,
    pub sizes: UVec4,
    /// The most that any frame has asked for.
    needed: [u64; 4],
    needed_pairs: u64,
    /// Kept for the coarsest pages, in the order of the quotas.
    reserves: [u64; 4],
    max_items: u64,
    max_pairs: u64,
    /// A limit on pages or maps per frame, while all at once would not fit lists of any size.
    pub throttle: Option<u32>,
}

impl Lists {
    pub fn new(device: &wgpu::Device) -> Self {
        let max_bytes = buffer::max_bytes(device);
        Self {
            items: Storage::new(device, "lists", "array<vec2u>", 0),
            pairs: Storage::new(device, "pairs", "array<Pair>", 0),
            sizes: UVec4::ZERO,
            needed: [0; 4],
            needed_pairs: 0,
            reserves: [0; 4],
            max_items: max_bytes / size_of::<UVec2>() as u64 / 4,
            max_pairs: (max_bytes / size_of::<Pair>() as u64).min(MAX_PAIRS),
            throttle: None,
        }
    }

    pub fn fit(&mut self, device: &wgpu::Device, needs: Needs) {
        let Needs { visits, chunks, clusters, bands, pairs, reserves } = needs;
        self.reserves = reserves.map(|reserve| reserve.min(MAX_RESERVE));
        for (list, length) in
            [(VISITS, visits), (CHUNKS, chunks), (CLUSTERS, clusters), (BANDS, bands)]
        {
            let list = list as usize;
            let size =
                length.max(self.needed[list] * 3 / 2).next_power_of_two().min(self.max_items);
            self.sizes[list] = self.sizes[list].max(size as u32);
        }
        let bytes = u64::from(self.sizes.element_sum()) * size_of::<UVec2>() as u64;
        if bytes > self.items.bytes() {
            self.items.replace(device, bytes);
        }
        let pairs = pairs.max(self.needed_pairs * 5 / 4).next_power_of_two().min(self.max_pairs);
        if pairs * size_of::<Pair>() as u64 > self.pairs.bytes() {
            self.pairs.replace(device, pairs * size_of::<Pair>() as u64);
        }
    }

    pub fn quotas(&self) -> UVec4 {
        let mut sizes = self.sizes;
        sizes[PAIRS_QUOTA as usize] = (self.pairs.bytes() / size_of::<Pair>() as u64) as u32;
        sizes - UVec4::from(self.reserves.map(|reserve| reserve as u32)).min(sizes / 2)
    }

    pub fn starts(&self) -> UVec4 {
        let UVec4 { x, y, z, .. } = self.sizes;
        UVec4::new(0, x, x + y, x + y + z)
    }

    pub fn learn(&mut self, totals: &Totals) {
        let with_reserve = |quota: u32| {
            u64::from(totals.quota_tickets[quota as usize].0) + self.reserves[quota as usize]
        };
        let mut lengths = totals.list_lengths.map(|length| u64::from(length.0));
        for list in [VISITS, CHUNKS, CLUSTERS] {
            lengths[list as usize] = lengths[list as usize].max(with_reserve(list));
        }
        let pairs = u64::from(totals.pairs.0).max(with_reserve(PAIRS_QUOTA));
        self.needed = std::array::from_fn(|list| self.needed[list].max(lengths[list]));
        self.needed_pairs = self.needed_pairs.max(pairs);
        // Bands that do not fit are drawn by the thread that found them.
        let never_fits = pairs > self.max_pairs
            || lengths[..BANDS as usize].iter().any(|length| *length > self.max_items);
        if never_fits {
            self.throttle = Some((totals.draws.0 / 4).max(1));
        } else if totals.unfinished.0 == 0 {
            self.throttle = self
                .throttle
                .and_then(|pages| pages.checked_mul(2))
                .filter(|pages| *pages < 1 << 16);
        }
    }

    pub fn bytes(&self) -> u64 {
        self.items.bytes() + self.pairs.bytes()
    }
}
