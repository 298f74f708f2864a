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
    /// The most of each guess that drawing the whole pool would have taken, going by those frames.
    shares: Option<[f64; 5]>,
}

impl Trial {
    fn learn(&mut self, serial: Serial, lengths: Lengths, draws: u32) {
        let drawn_share = f64::from(draws) / f64::from(self.slots.max(1));
        if serial >= self.since && drawn_share >= LEAST_TELLING_SHARE {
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
    pub sizes: UVec4,
    /// The most that any frame was expected to need.
    expected: Lengths,
    /// `None` while that is no guess.
    trial: Option<Trial>,
    /// The most that any frame has asked for.
    needed: Lengths,
    /// Kept for the coarsest pages, in the order of the quotas.
    reserves: [u64; 4],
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
            sizes: UVec4::ZERO,
            expected: [0; _],
            trial: None,
            needed: [0; _],
            reserves: [0; 4],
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
        self.trial.get_or_insert(Trial { since: serial, guess, slots, shares: None });
        self.resize(device);
    }

    fn expect(&mut self, needs: Needs) {
        let Needs { visits, chunks, clusters, bands, pairs, reserves } = needs;
        self.reserves = reserves.map(|reserve| reserve.min(MAX_RESERVE));
        let lengths = [visits, chunks, clusters, bands, pairs].map(u64::next_power_of_two);
        self.expected = greater(self.expected, lengths);
    }

    /// What is left of a guess at a list, or at a part of one.
    fn kept(&self, list: usize, guess: u64) -> u64 {
        (guess as f64 * self.trial.as_ref().map_or(1.0, |trial| trial.kept_share(list))) as u64
    }

    fn reserve(&self, quota: u32) -> u64 {
        let list = if quota == PAIRS_QUOTA { PAIRS } else { quota as usize };
        self.kept(list, self.reserves[quota as usize])
    }

    /// Applies what has been learnt. The lists hold nothing from one frame to the next.
    pub fn resize(&mut self, device: &wgpu::Device) {
        let lengths: Lengths = std::array::from_fn(|list| {
            let length = self.kept(list, self.expected[list]).max(self.needed[list] * 5 / 4);
            // Four sizes to an octave, so that a slow rise seldom replaces a buffer.
            length.next_multiple_of(length.next_power_of_two().div_ceil(8)).min(self.limits[list])
        });
        self.sizes = UVec4::from(std::array::from_fn(|list| lengths[list] as u32));
        let items = u64::from(self.sizes.element_sum());
        self.items.resize(device, items * size_of::<UVec2>() as u64);
        self.pairs.resize(device, lengths[PAIRS] * size_of::<Pair>() as u64);
    }

    pub fn quotas(&self) -> UVec4 {
        let mut sizes = self.sizes;
        sizes[PAIRS_QUOTA as usize] = (self.pairs.bytes() / size_of::<Pair>() as u64) as u32;
        let reserves = std::array::from_fn(|quota| self.reserve(quota as u32) as u32);
        sizes - UVec4::from(reserves).min(sizes / 2)
    }

    pub fn starts(&self) -> UVec4 {
        let UVec4 { x, y, z, .. } = self.sizes;
        UVec4::new(0, x, x + y, x + y + z)
    }

    pub fn learn(&mut self, serial: Serial, totals: &Totals) {
        let lengths_with = |reserves: [u64; 4]| {
            let asked = |quota: u32| {
                u64::from(totals.quota_tickets[quota as usize].0) + reserves[quota as usize]
            };
            let listed = |list: u32| u64::from(totals.list_lengths[list as usize].0);
            let [visits, chunks, clusters] =
                [VISITS, CHUNKS, CLUSTERS].map(|list| listed(list).max(asked(list)));
            let pairs = u64::from(totals.pairs.0).max(asked(PAIRS_QUOTA));
            [visits, chunks, clusters, listed(BANDS), pairs]
        };
        if let Some(trial) = &mut self.trial {
            trial.learn(serial, lengths_with([0; 4]), totals.draws.0);
        }
        let lengths = lengths_with(std::array::from_fn(|quota| self.reserve(quota as u32)));
        self.needed = greater(self.needed, lengths);
        // Bands that do not fit are drawn by the thread that found them.
        let never_fits = |list| list != BANDS as usize && lengths[list] > self.limits[list];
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
