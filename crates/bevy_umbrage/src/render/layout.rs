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

/// Adds the group to a pipeline, unless its number is taken.
pub fn hook(pipeline: &mut RenderPipelineDescriptor, reading: Reading) {
    let Some(fragment) = &mut pipeline.fragment else { return };
    if pipeline.layout.len() > SLOTS.group as usize {
        return warn_once!("A material that uses bind group {} receives no shadows", SLOTS.group);
    }
    fragment.shader_defs.push(match reading {
        Reading::Mask => "UMBRAGE_READS_MASK".into(),
        Reading::Lookup => "UMBRAGE_READS_LOOKUP".into(),
    });
    let gap = BindGroupLayoutDescriptor::new("umbrage gap", &[]);
    pipeline.layout.resize(SLOTS.group as usize, gap);
    pipeline.layout.push(descriptor().clone());
}
