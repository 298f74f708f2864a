//! The fifth bind group, which holds the lookup and the screen mask.

use std::sync::OnceLock;

use bevy::prelude::*;
use bevy::render::render_resource::{BindGroupLayoutDescriptor, RenderPipelineDescriptor};
use umbrage::{ScreenMask, Slots};
use wgpu::ShaderStages;

use crate::scene::Mirror;

/// Bevy's material pipelines take the groups before it.
pub const SLOTS: Slots = Slots { group: 4, first_binding: 0 };
pub const MASK_SLOTS: Slots = Slots { first_binding: Slots::BINDINGS, ..SLOTS };

/// A static, because Bevy specializes pipelines through bare functions. It is the same on every device.
static LAYOUT: OnceLock<BindGroupLayoutDescriptor> = OnceLock::new();

pub fn publish(mirror: Res<Mirror>) {
    LAYOUT.get_or_init(|| {
        let mut entries = mirror.shadows.layout_entries(SLOTS, ShaderStages::FRAGMENT);
        entries.push(ScreenMask::layout_entry(MASK_SLOTS, ShaderStages::FRAGMENT));
        BindGroupLayoutDescriptor::new("umbrage", &entries)
    });
}

pub fn descriptor() -> &'static BindGroupLayoutDescriptor {
    LAYOUT.get().expect("it is published with the first mirror")
}

/// Where a pipeline's fragments find their shadows.
#[derive(Clone, Copy)]
pub enum Reading {
    /// They are in the depth prepass.
    Mask,
    Lookup,
}

/// Whether it binds Bevy's lights, as prepass and shadow pipelines do not.
pub fn is_main_pass(pipeline: &RenderPipelineDescriptor) -> bool {
    pipeline.layout.first().is_some_and(|view| view.label.starts_with("mesh_view_layout"))
}

pub fn is_hooked(pipeline: &RenderPipelineDescriptor) -> bool {
    pipeline.layout.get(SLOTS.group as usize) == Some(descriptor())
}

/// Adds the group to a pipeline, unless its number is taken.
pub fn hook(pipeline: &mut RenderPipelineDescriptor, reading: Reading) {
    let has_room = pipeline.layout.len() <= SLOTS.group as usize;
    let Some(fragment) = pipeline.fragment.as_mut().filter(|_| has_room) else { return };
    fragment.shader_defs.push(match reading {
        Reading::Mask => "UMBRAGE_READS_MASK".into(),
        Reading::Lookup => "UMBRAGE_READS_LOOKUP".into(),
    });
    let gap = BindGroupLayoutDescriptor::new("umbrage gap", &[]);
    pipeline.layout.resize(SLOTS.group as usize, gap);
    pipeline.layout.push(descriptor().clone());
}
