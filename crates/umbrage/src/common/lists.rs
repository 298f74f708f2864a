//! Sizes the work lists: from the scene at first, and then from what frames turn out to need.

use glam::{UVec2, UVec4};

use super::layout::{BANDS, CHUNKS, CLUSTERS, PAIRS_QUOTA, Pair, Totals, VISITS};
use crate::gpu::Serial;
use crate::gpu::buffer::{self, Storage};

/// A band's item has 24 bits for its pair.
const MAX_PAIRS: u64 = 1 << 24;

/// The most of a list that is kept for the coarsest pages. On those, small casters cover no texel.
const MAX_RESERVE: u64 = 1 << 16;

/// A frame that draws less of the pool than this says little about one that draws all of it.
const LEAST_TELLING_SHARE: f64 = 1.0 / 64.0;
/// Another view may have this many times the work on each page. Bands that do not fit only cost time, and
/// pairs are large.
const HEADROOMS: [f64; 5] = [4.0, 4.0, 4.0, 1.0, 2.0];
/// The views so far may have been empty ones, so a guess never shrinks below these, which take 5 MiB.
const LEAST_LENGTHS: Lengths = [1 << 15, 1 << 16, 1 << 18, 1 << 16, 1 << 14];

/// The four parts of the items, and then the pairs.
type Lengths = [u64; 5];
const PAIRS: usize = 4;
/// The list that each quota limits.
const QUOTA_LISTS: [usize; 4] = [VISITS as usize, CHUNKS as usize, CLUSTERS as usize, PAIRS];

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

/// Holds a guess against the frames that were drawn with it.
struct Trial {
    since: Serial,
    guess: Lengths,
    slots: u32,
    most_draws: u32,
    /// The most of each guess that drawing the whole pool would have taken, going by those frames.
    shares: Option<[f64; 5]>,
}

impl Trial {
    fn learn(&mut self, serial: Serial, lengths: Lengths, draws: u32) {
        let drawn_share = f64::from(draws) / f64::from(self.slots.max(1));
        // The fewer pages a frame draws, the more the coarsest count, which hold every caster.
        let is_telling = drawn_share >= LEAST_TELLING_SHARE && 2 * draws >= self.most_draws;
        if serial >= self.since && is_telling {
            self.shares.take_if(|_| draws > 2 * self.most_draws);
            self.most_draws = self.most_draws.max(draws);
            let shares = self.shares.get_or_insert_default();
            for (list, share) in shares.iter_mut().enumerate() {
                let whole_pool = lengths[list] as f64 / drawn_share;
                *share = share.max(whole_pool / self.guess[list] as f64);
            }
        }
    }

    fn kept_share(&self, list: usize) -> f64 {
        let least = LEAST_LENGTHS[list] as f64 / self.guess[list] as f64;
        self.shares.map_or(1.0, |shares| (HEADROOMS[list] * shares[list]).max(least).min(1.0))
    }
}

pub struct Lists {
    pub items: Storage,
    pub pairs: Storage,
    /// What the stages after drawing need of `items`, which are free by then.
    pub lent_bytes: u64,
    pub sizes: UVec4,
    /// The most that any frame was expected to need.
    expected: Lengths,
    /// `None` while that is no guess.
    trial: Option<Trial>,
    /// The most that any frame has asked for.
    needed: Lengths,
    /// Kept for the coarsest pages.
    reserves: Lengths,
    limits: Lengths,
    /// A limit on pages or maps per frame, while all at once would not fit lists of any size.
    pub throttle: Option<u32>,
}

impl Lists {
    pub fn new(device: &wgpu::Device) -> Self {
        let max_bytes = buffer::max_bytes(device);
        let mut limits = [max_bytes / size_of::<UVec2>() as u64 / 4; _];
        limits[PAIRS] = (max_bytes / size_of::<Pair>() as u64).min(MAX_PAIRS);
        Self {
            items: Storage::new(device, "lists", "array<vec2u>", 0),
            pairs: Storage::new(device, "pairs", "array<Pair>", 0),
            lent_bytes: 0,
            sizes: UVec4::ZERO,
            expected: [0; _],
            trial: None,
            needed: [0; _],
            reserves: [0; _],
            limits,
            throttle: None,
        }
    }

    /// Makes room for needs that are known.
    pub fn fit(&mut self, device: &wgpu::Device, needs: Needs) {
        self.expect(needs);
        self.resize(device);
    }

    /// Makes room for a generous guess at drawing all `slots`, until frames from `serial` on have shown how
    /// much of it they take. A scene that outgrows the guess is tried anew.
    pub fn fit_guess(&mut self, device: &wgpu::Device, guess: Needs, slots: u32, serial: Serial) {
        self.expect(guess);
        let guess = self.expected;
        self.trial.take_if(|trial| (trial.slots, trial.guess) != (slots, guess));
        self.trial.get_or_insert(Trial {
            since: serial,
            guess,
            slots,
            most_draws: 0,
            shares: None,
        });
        self.resize(device);
    }

    fn expect(&mut self, needs: Needs) {
        let Needs { visits, chunks, clusters, bands, pairs, reserves } = needs;
        for (list, reserve) in QUOTA_LISTS.into_iter().zip(reserves) {
            self.reserves[list] = reserve.min(MAX_RESERVE);
        }
        let lengths = [visits, chunks, clusters, bands, pairs].map(u64::next_power_of_two);
        self.expected = greater(self.expected, lengths);
    }

    /// What is left of a guess at a list, or at a part of one.
    fn kept(&self, list: usize, guess: u64) -> u64 {
        (guess as f64 * self.trial.as_ref().map_or(1.0, |trial| trial.kept_share(list))) as u64
    }

    fn reserve(&self, list: usize) -> u64 {
        self.kept(list, self.reserves[list])
    }

    /// Applies what has been learnt. The lists hold nothing from one frame to the next.
    pub fn resize(&mut self, device: &wgpu::Device) {
        let lengths: Lengths = std::array::from_fn(|list| {
            let needed = self.needed[list] * 5 / 4 + self.reserve(list);
            let length = self.kept(list, self.expected[list]).max(needed);
            // Four sizes to an octave, so that a slow rise seldom replaces a buffer.
            length.next_multiple_of(length.next_power_of_two().div_ceil(8)).min(self.limits[list])
        });
        self.sizes = UVec4::from(std::array::from_fn(|list| lengths[list] as u32));
        let items = u64::from(self.sizes.element_sum());
        self.items.resize(device, self.lent_bytes.max(items * size_of::<UVec2>() as u64));
        self.pairs.resize(device, lengths[PAIRS] * size_of::<Pair>() as u64);
    }

    pub fn quotas(&self) -> UVec4 {
        let mut sizes = self.sizes;
        sizes[PAIRS_QUOTA as usize] = (self.pairs.bytes() / size_of::<Pair>() as u64) as u32;
        let reserves = QUOTA_LISTS.map(|list| self.reserve(list) as u32);
        sizes - UVec4::from(reserves).min(sizes / 2)
    }

    pub fn starts(&self) -> UVec4 {
        let UVec4 { x, y, z, .. } = self.sizes;
        UVec4::new(0, x, x + y, x + y + z)
    }

    pub fn learn(&mut self, serial: Serial, totals: &Totals) {
        let [visits, chunks, clusters, bands] = totals.list_lengths;
        let mut lengths = [visits, chunks, clusters, bands, totals.pairs].map(|it| u64::from(it.0));
        for (list, tickets) in QUOTA_LISTS.into_iter().zip(totals.quota_tickets) {
            lengths[list] = lengths[list].max(tickets.0.into());
        }
        // A full list hides work from those after it.
        let quotas = self.quotas().to_array();
        let was_full =
            QUOTA_LISTS.iter().zip(quotas).any(|(list, quota)| lengths[*list] > quota.into());
        let doubt = if was_full && totals.unfinished.0 != 0 { 2 } else { 1 };
        self.needed = greater(self.needed, lengths.map(|length| doubt * length));
        if let Some(trial) = &mut self.trial {
            trial.learn(serial, lengths, totals.draws.0);
        }
        // Bands that do not fit are drawn by the thread that found them.
        let never_fits =
            |list| list != BANDS as usize && lengths[list] + self.reserve(list) > self.limits[list];
        if (0..lengths.len()).any(never_fits) {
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

fn greater(first: Lengths, second: Lengths) -> Lengths {
    std::array::from_fn(|list| first[list].max(second[list]))
}
