//! The virtual technique: mark, invalidate, allocate, cull and rasterize pages.

mod draw;
pub mod feedback;
pub mod layout;
mod lights;
mod lists;
mod record;
mod requests;
mod send;

use wgpu::BufferUsages;

pub use self::draw::RASTER_KERNELS;
use self::layout::{Draw, LightCounts, Plan, STATE_BYTES, Slot, Totals};
use self::lists::Lists;
use self::requests::Requests;
pub use self::send::FrameInput;
use crate::error::Error;
use crate::gpu::Serial;
use crate::gpu::buffer::{self, Storage};
use crate::gpu::kernel::{Binding, Resource};
use crate::plan::pool::{Demand, PoolLayout};
use crate::sample::layout::{ENTRY_WORDS, Frame, TablesHeader};
use crate::scene::lights::MAX_LIGHTS;

/// How the lookup's storage buffer is divided, after its header.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    table_bytes: u64,
    pub pool_bytes: u64,
}

impl Budget {
    pub fn new(device: &wgpu::Device, budget_mib: u32) -> Self {
        let room = buffer::max_bytes(device).saturating_sub(TablesHeader::BYTES);
        let asked = (u64::from(budget_mib) << 20).min(room);
        let table_bytes = u64::from(PoolLayout::most_table_entries(asked) * ENTRY_WORDS * 4)
            .next_multiple_of(256);
        Self { table_bytes, pool_bytes: asked.min(room.saturating_sub(table_bytes)) }
    }

    pub fn layout(self, demand: Demand) -> Result<PoolLayout, Error> {
        PoolLayout::choose(self.pool_bytes, demand)
    }

    /// Where the pool starts among the words.
    pub fn pool_address(self) -> u32 {
        (self.table_bytes / 4) as u32
    }

    fn total_bytes(self) -> u64 {
        TablesHeader::BYTES + self.table_bytes + self.pool_bytes
    }
}

/// The pool, its tables, and the lists with which it is drawn.
pub struct Pages {
    device: wgpu::Device,
    pub budget: Budget,
    /// What the slots were last set up for.
    layout: Option<PoolLayout>,
    laid_out_in: Serial,
    run: u32,
    epoch: u32,

    frame_uniform: wgpu::Buffer,
    plan_uniform: wgpu::Buffer,
    tables: Storage,
    slots: Storage,
    handover: Storage,
    draws: Storage,
    tally: Storage,
    bins: Storage,
    /// A dispatch cannot write the buffer that sizes it, so they take turns.
    dispatches: [Storage; 2],
    lists: Lists,
    requests: Requests,
}

impl Pages {
    pub fn new(device: &wgpu::Device, budget: Budget) -> Self {
        let uniform = |name, bytes: usize| {
            buffer::create(
                device,
                name,
                bytes as u64,
                BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            )
        };
        let indirect = BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_DST;
        Self {
            device: device.clone(),
            budget,
            layout: None,
            laid_out_in: 0,
            run: 0,
            epoch: 0,
            frame_uniform: uniform("frame", size_of::<Frame>()),
            plan_uniform: uniform("plan", size_of::<Plan>()),
            tables: Storage::new(device, "umbrage_tables", "UmbrageTables", budget.total_bytes()),
            slots: Storage::new(device, "slots", "array<SlotState>", 0),
            handover: Storage::new(device, "handover", "array<u32>", 0),
            draws: Storage::new(device, "draws", "array<DrawState>", 0),
            tally: Storage::new(device, "tally", "Tally", Self::tally_bytes(MAX_LIGHTS as u32)),
            bins: Storage::new(device, "bins", "array<u32>", 0),
            dispatches: [(); 2].map(|()| {
                Storage::with_usage(device, "dispatches", "array<Dispatch>", 0, indirect)
            }),
            lists: Lists::new(device),
            requests: Requests::default(),
        }
    }

    fn tally_bytes(lights: u32) -> u64 {
        (size_of::<Totals>() + lights as usize * size_of::<LightCounts>()) as u64
    }

    /// Replaces the buffer that hosts bind, which empties the cache.
    pub fn set_budget(&mut self, budget: Budget) {
        self.budget = budget;
        self.tables.replace(&self.device, budget.total_bytes());
        self.layout = None;
    }

    fn lay_out(&mut self, layout: PoolLayout, serial: Serial) {
        if self.layout.replace(layout) != Some(layout) {
            let slots = u64::from(layout.slots);
            self.slots.replace(&self.device, slots * (size_of::<Slot>() + STATE_BYTES) as u64);
            self.draws.replace(&self.device, slots * (size_of::<Draw>() + STATE_BYTES) as u64);
            self.handover.replace(&self.device, slots * 4);
            self.laid_out_in = serial;
        }
    }

    pub fn invalidate_all(&mut self) {
        self.epoch = self.epoch.wrapping_add(1);
    }

    pub fn frame_buffer(&self) -> &wgpu::Buffer {
        &self.frame_uniform
    }

    pub fn frame_binding(&self) -> Binding<'_> {
        Binding::new("umbrage_frame", "UmbrageFrame", Resource::Uniform(&self.frame_uniform))
    }

    fn plan_binding(&self) -> Binding<'_> {
        Binding::new("plan", "Plan", Resource::Uniform(&self.plan_uniform))
    }

    fn atomic_tables(&self) -> Binding<'_> {
        self.tables.write_as("AtomicTables")
    }

    /// What the lookup needs.
    pub fn lookup_bindings(&self) -> [Binding<'_>; 2] {
        [self.frame_binding(), self.tables.read()]
    }

    pub fn table_bytes(&self) -> u64 {
        let records = [&self.tables, &self.slots, &self.handover, &self.draws, &self.tally]
            .map(Storage::bytes);
        records.iter().sum::<u64>() + self.frame_uniform.size() + self.plan_uniform.size()
            - self.budget.pool_bytes
    }

    pub fn list_bytes(&self) -> u64 {
        self.lists.bytes()
            + self.bins.bytes()
            + self.dispatches.iter().map(Storage::bytes).sum::<u64>()
    }
}
