//! Makes the cascades and the atlas when lights first need them, and frees them when none has for a while.
//! Their sizes follow from the lights and the settings alone, so they are settled before `encode`.

use super::Maps;
use super::buckets::Buckets;
use crate::common::Common;
use crate::config::Config;
use crate::error::Error;
use crate::gpu::texture::{DEPTH_FORMAT, Layers};
use crate::plan::maps::atlas::{self, LEAST_EXPONENT, Request};
use crate::plan::maps::limits::Limits;
use crate::plan::pool::Demand;
use crate::sample::Storing;
use crate::scene::light::Projection;
use crate::scene::lights::{LightEntry, Lights};
use crate::view::MAX_VIEWS;

const IDLE_FRAMES: u32 = 120;
const NAMES: [&str; 2] = ["cascades", "atlas"];

/// Refuses lights whose tiles cannot all fit even at their least size.
pub fn check_room(limits: Limits, demand: Demand) -> Result<(), Error> {
    let limit = (limits.atlas_texels as usize >> LEAST_EXPONENT).pow(2);
    let tiles = demand.lamp_faces as usize + demand.suns as usize * (MAX_VIEWS + 1);
    if tiles <= limit {
        Ok(())
    } else {
        Err(Error::TooMany { what: "tiles in an atlas of this size", limit })
    }
}

impl Maps {
    /// What one light, if it is a lamp, asks of the atlas.
    pub fn lamp_texels_of(&self, entry: &LightEntry) -> u64 {
        match &entry.projection {
            Projection::Lamp(lamp) if entry.light.casts => {
                self.limits.lamp_tiles(lamp, &entry.light.maps).texels()
            }
            _ => 0,
        }
    }

    pub fn replace_lamp_texels(&mut self, old: u64, new: u64) {
        self.lamp_texels = self.lamp_texels + new - old;
    }

    /// Starts from nothing under new settings.
    pub fn start(&mut self, common: &mut Common, config: &Config, lights: &Lights) {
        (self.limits, self.storing) = (config.map_limits(&common.device), Storing::of(config));
        self.lamp_texels = lights.casting().map(|(_, entry)| self.lamp_texels_of(entry)).sum();
        self.planner = Default::default();
        self.buckets = Buckets::new(&common.device);
        (0..2).for_each(|texture| self.resize(common, texture, [0; 3]));
    }

    fn needed_sizes(&self, lights: &Lights) -> [Option<[u32; 3]>; 2] {
        let Limits { views, atlas_texels, .. } = self.limits;
        let suns = || lights.casting_suns().map(|(sun, _, entry, _)| (sun, &entry.light.maps));
        let cascades = suns().next().map(|(_, options)| self.limits.cascades(options));
        let sun_tiles =
            suns().flat_map(|(sun, options)| self.limits.sun_tiles(options, sun == 0, views));
        let texels = self.lamp_texels + sun_tiles.map(|tiles: Request| tiles.texels()).sum::<u64>();
        // Further views' tiles must fit at their least size.
        let least =
            u64::from(lights.demand.lamp_faces + lights.demand.suns * (MAX_VIEWS as u32 + 1))
                << (2 * LEAST_EXPONENT);
        let [width, height] = atlas::size_for(texels.max(least), atlas_texels);
        [
            cascades.map(|(side, count)| [side, side, count * views]),
            (texels > 0).then_some([width, height, 1]),
        ]
    }

    fn resize(&mut self, common: &mut Common, texture: usize, size: [u32; 3]) {
        if std::mem::replace(&mut self.sizes[texture], size) == size {
            return;
        }
        self.depths[texture] = match size {
            [0, ..] => Layers::placeholder(&common.device),
            _ => Layers::new(&common.device, NAMES[texture], size, DEPTH_FORMAT),
        };
        let read = match self.blurred_format().filter(|_| size[0] > 0) {
            Some(format) => Layers::new(&common.device, "blurred maps", size, format),
            None => self.depths[texture].clone(),
        };
        *[&mut common.cascades, &mut common.atlas][texture] = read;
        common.generation += 1;
        self.invalidate_all();
    }

    /// Makes what the lights need. The atlas does not shrink while it has tiles.
    pub fn fit_textures(&mut self, common: &mut Common, lights: &Lights) {
        let [cascades, atlas] = self.needed_sizes(lights);
        for (texture, size) in
            [cascades, atlas.map(|size| size.max(self.sizes[1]))].into_iter().enumerate()
        {
            if let Some(size) = size {
                self.idle_frames[texture] = 0;
                self.resize(common, texture, size);
            }
        }
    }

    /// Ends a frame. What it frees, no lookup reads.
    pub fn release_idle(&mut self, common: &mut Common, lights: &Lights) {
        for (texture, size) in self.needed_sizes(lights).into_iter().enumerate() {
            let idle_frames = &mut self.idle_frames[texture];
            *idle_frames = if size.is_some() { 0 } else { idle_frames.saturating_add(1) };
            if *idle_frames == IDLE_FRAMES {
                self.resize(common, texture, [0; 3]);
            }
        }
    }

    pub fn depth_bytes(&self) -> u64 {
        let texel_bytes =
            4 + self.blurred_format().and_then(|format| format.block_copy_size(None)).unwrap_or(0);
        self.sizes
            .iter()
            .map(|size| {
                u64::from(texel_bytes) * size.iter().copied().map(u64::from).product::<u64>()
            })
            .sum()
    }
}
