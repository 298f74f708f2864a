//! Packs square tiles, whose sides are powers of two, into a quadtree.
//!
//! Laid end to end along the Z-order curve, largest first, each tile starts on a node of its own size, so
//! they fit exactly when their areas do.

use std::collections::BinaryHeap;

/// Tiles shrink to 2 to this power at the least.
pub const LEAST_EXPONENT: u32 = 3;
const EXPONENTS: usize = 16;
/// An importance counts as changed once it is this many times larger or smaller.
const HYSTERESIS: f32 = 1.5;

/// Some tiles of one size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Request {
    /// Their side is 2 to this power.
    pub exponent: u32,
    pub tiles: u32,
    /// Above 0. When room runs out, sides fall towards being in proportion to it.
    pub importance: f32,
}

impl Request {
    pub fn texels(&self) -> u64 {
        u64::from(self.tiles) << (2 * self.exponent)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Grant {
    exponent: u32,
    /// Along the curve.
    first_texel: u32,
}

#[derive(Default)]
pub struct Atlas {
    size: [u32; 2],
    requests: Vec<Request>,
    grants: Vec<Grant>,
    /// The bits of side over importance, and a request.
    shrinking: BinaryHeap<(u32, usize)>,
    pub packs: u32,
    /// The most times that any tile was halved.
    pub halvings: u32,
}

/// The smallest atlas that holds that many texels, up to a square of `most_side`. It may be half a square.
pub fn size_for(texels: u64, most_side: u32) -> [u32; 2] {
    let exponent = texels.next_power_of_two().ilog2().min(2 * most_side.ilog2());
    [1 << exponent.div_ceil(2), 1 << (exponent / 2)]
}

pub fn has_room([width, height]: [u32; 2], requests: &[Request]) -> bool {
    requests.iter().map(Request::texels).sum::<u64>() <= u64::from(width) * u64::from(height)
}

fn even_bits(mut bits: u32) -> u32 {
    bits &= 0x5555_5555;
    for (shift, mask) in [(1, 0x3333_3333), (2, 0x0f0f_0f0f), (4, 0x00ff_00ff), (8, 0xffff)] {
        bits = (bits | bits >> shift) & mask;
    }
    bits
}

impl Atlas {
    /// Packs again only if the requests changed. At their least size, all must fit.
    pub fn update(&mut self, size: [u32; 2], requests: &[Request]) {
        let is_alike = |(old, new): (&Request, &Request)| {
            (old.exponent, old.tiles) == (new.exponent, new.tiles)
        };
        let is_same = size == self.size
            && requests.len() == self.requests.len()
            && self.requests.iter().zip(requests).all(is_alike);
        let mut must_pack = !is_same;
        if !is_same {
            self.size = size;
            self.requests.clear();
            self.requests.extend_from_slice(requests);
        } else if self.halvings > 0 {
            for (old, new) in self.requests.iter_mut().zip(requests) {
                if !(1.0 / HYSTERESIS..=HYSTERESIS).contains(&(new.importance / old.importance)) {
                    (old.importance, must_pack) = (new.importance, true);
                }
            }
        }
        if must_pack {
            self.pack();
        }
    }

    fn pack(&mut self) {
        self.packs += 1;
        self.grants.clear();
        self.grants.extend(
            self.requests
                .iter()
                .map(|request| Grant { exponent: request.exponent, first_texel: 0 }),
        );
        self.shrink_to_fit();
        let mut starts = [0; EXPONENTS];
        for (grant, request) in self.grants.iter_mut().zip(&self.requests) {
            let start = &mut starts[grant.exponent as usize];
            grant.first_texel = *start;
            *start += request.tiles << (2 * grant.exponent);
        }
        let mut end = 0;
        for start in starts.iter_mut().rev() {
            end += std::mem::replace(start, end);
        }
        self.grants
            .iter_mut()
            .for_each(|grant| grant.first_texel += starts[grant.exponent as usize]);
    }

    fn shrink_to_fit(&mut self) {
        self.halvings = 0;
        let room = u64::from(self.size[0]) * u64::from(self.size[1]);
        let mut texels: u64 = self.requests.iter().map(Request::texels).sum();
        if texels <= room {
            return;
        }
        let entry = |index: usize, exponent: u32| {
            let side = (1u32 << exponent) as f32;
            (exponent > LEAST_EXPONENT && self.requests[index].tiles > 0)
                .then(|| ((side / self.requests[index].importance).to_bits(), index))
        };
        self.shrinking.clear();
        self.shrinking.extend(
            self.grants
                .iter()
                .enumerate()
                .filter_map(|(index, grant)| entry(index, grant.exponent)),
        );
        while texels > room
            && let Some((_, index)) = self.shrinking.pop()
        {
            let (grant, request) = (&mut self.grants[index], &self.requests[index]);
            grant.exponent -= 1;
            texels -= 3 * (u64::from(request.tiles) << (2 * grant.exponent));
            self.halvings = self.halvings.max(request.exponent - grant.exponent);
            self.shrinking.extend(entry(index, grant.exponent));
        }
    }

    /// The corner and side of one of a request's tiles.
    pub fn tile(&self, request: usize, tile: u32) -> ([u32; 2], u32) {
        let Grant { exponent, first_texel } = self.grants[request];
        let texel = first_texel + (tile << (2 * exponent));
        ([even_bits(texel), even_bits(texel >> 1)], 1 << exponent)
    }
}
