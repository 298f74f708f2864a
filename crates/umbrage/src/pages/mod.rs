//! The virtual technique: mark, invalidate, allocate, cull and rasterize pages.

mod draw;
mod lights;
mod record;
mod requests;
mod send;

pub use self::draw::{RASTER_KERNELS, around_sway_shader};
use self::requests::Requests;
use crate::common::layout::{STATE_BYTES, Slot};
use crate::config::Config;
use crate::error::Error;
use crate::gpu::buffer::{self, Storage};
use crate::plan::pool::{Demand, PoolLayout, TABLE_BYTES};
use crate::sample::layout::{ENTRY_WORDS, TablesHeader};

/// How the lookup's storage buffer is divided, after its header.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    pub pool_bytes: u64,
}

impl Budget {
    pub fn new(device: &wgpu::Device, budget_mib: u32) -> Self {
        let room = buffer::max_bytes(device).saturating_sub(TablesHeader::BYTES + TABLE_BYTES);
        Self { pool_bytes: (u64::from(budget_mib) << 20).min(room) }
    }

    pub fn layout(self, demand: Demand, config: &Config) -> Result<PoolLayout, Error> {
        PoolLayout::choose(self.pool_bytes, demand, config.is_soft())
    }

    /// Without a pool, the table has one entry.
    pub fn word_bytes(self) -> u64 {
        if self.pool_bytes == 0 {
            4 * u64::from(ENTRY_WORDS)
        } else {
            TABLE_BYTES + self.pool_bytes
        }
    }
}

/// What the pool's slots hold.
pub struct Pages {
    pub budget: Budget,
    /// What the slots were last set up for.
    layout: Option<PoolLayout>,
    run: u32,
    epoch: u32,
    slots: Storage,
    handover: Storage,
    requests: Requests,
}

impl Pages {
    pub fn new(device: &wgpu::Device, budget: Budget) -> Self {
        Self {
            budget,
            layout: None,
            run: 0,
            epoch: 0,
            slots: Storage::new(device, "slots", "array<SlotState>", 0),
            handover: Storage::new(device, "handover", "array<u32>", 0),
            requests: Requests::default(),
        }
    }

    fn lay_out(&mut self, device: &wgpu::Device, layout: PoolLayout) {
        if self.layout.replace(layout) != Some(layout) {
            let slots = u64::from(layout.slots);
            self.slots.replace(device, slots * (size_of::<Slot>() + STATE_BYTES) as u64);
            self.handover.replace(device, slots * 4);
        }
    }

    pub fn invalidate_all(&mut self) {
        self.epoch = self.epoch.wrapping_add(1);
    }

    pub fn table_bytes(&self) -> u64 {
        self.slots.bytes() + self.handover.bytes()
    }
}
