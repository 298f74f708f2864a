//! Fits a sun's map around the part of the world that it serves.

use glam::{DMat3, DVec3, UVec2, Vec2, Vec3, Vec4};

use super::cache::{ATLAS_LAYER, MapPart, Pass};
use super::splits::round_up;
use super::volume::Volume;
use crate::gpu::layout::{Rows, shared_with_wgsl};
use crate::plan::bounds::Bounds;

shared_with_wgsl! {
    prefix "Umbrage", "UMBRAGE_";
    constants {
        /// Four cascades and the far shadow.
        SUN_MAPS: u32 = super::options::MAX_CASCADES as u32 + 1;
        IN_ATLAS: u32 = ATLAS_LAYER;
    }

    /// A cascade, a further sun's tile or a far shadow, for one view. Positions are in the sun's axes,
    /// from the eye.
    struct SunMap {
        /// To texels, and to depth from 0 at the far plane to 1 at the near one.
        map_from_light: Rows,
        /// It serves what lies within `reach` of here across the light, and at most that far below.
        middle: Vec3,
        reach: f32,
        /// It serves what lies no farther than `end` along this.
        forward: Vec3,
        end: f32,
        corner: UVec2,
        layer: u32,
        side: u32,
        /// One over the width in which it fades out, towards `reach` and towards `end`.
        fades: Vec2,
        world_per_texel: f32,
        depth_per_texel: f32,
    }
}

/// A map moves in steps of its side over this, which are whole texels. That costs as large a share of its
/// resolution, and lets it stay as it is for most frames of a walk.
const STEPS_PER_SIDE: u32 = 32;
/// Between a window and the edge of its map, for the filter.
const BORDER_TEXELS: u32 = 5;
/// A map of the whole scene has room for penumbrae on receivers that do not cast, down to this many of its
/// half widths behind the last caster.
const PENUMBRA_DEPTH_REACHES: f64 = 8.0;
/// Stands for no limit in an `f32`.
const ENDLESS: f64 = 1e30;

/// Rows x and y span the map, and z points at the sun. Seen from the sun it is no mirror image.
pub fn light_from_world(travel_direction: DVec3) -> DMat3 {
    let (x, y) = travel_direction.any_orthonormal_pair();
    DMat3::from_cols(x, y, -travel_direction).transpose()
}

/// A square column in light space, open towards the sun.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    /// The middle of its floor.
    pub base: DVec3,
    pub reach: f64,
    /// Whether no caster lies under its floor, so that it serves what does too.
    pub is_bottomless: bool,
}

/// A size that changes seldom: `held` stays while it is enough and not much more.
#[inline]
pub fn steady(held: &mut f64, needed: f64) -> f64 {
    // More than a step of the scene's end (5/4) times a step of the size itself (17/16), so that a scene
    // which wavers across a step resizes nothing.
    if !(needed..needed * 1.35).contains(held) {
        *held = round_up(needed, 4);
    }
    *held
}

impl Window {
    pub fn around_sphere(centre: DVec3, reach: f64) -> Self {
        Self { base: centre - DVec3::Z * reach, reach, is_bottomless: false }
    }

    #[inline]
    pub fn around_scene(scene: &Bounds, light_from_world: DMat3, penumbra_rad: f64) -> Self {
        let (centre, half) =
            (light_from_world * scene.centre(), light_from_world.abs() * scene.half());
        // Slightly larger, so that no caster lies on a side.
        let reach = 1.01 * half.x.max(half.y).max(1e-3 * half.z).max(1e-20);
        // The soft filter takes a receiver under the floor to lie on it.
        let below = reach * if penumbra_rad > 0.0 { PENUMBRA_DEPTH_REACHES } else { 1.0 / 64.0 };
        let reach = reach + (penumbra_rad * below).min(reach);
        Self { base: centre - DVec3::Z * (half.z + below), reach, is_bottomless: true }
    }

    /// The volume of a map of that side, which holds the window wherever it goes within `margin`.
    #[inline(always)]
    pub fn volume(&self, light_from_world: DMat3, side: u32, margin: f64, snaps: bool) -> Volume {
        let step_texels = side.div_ceil(STEPS_PER_SIDE);
        let texel =
            2.0 * (self.reach + margin) / f64::from(side - step_texels - 2 * border_texels(side));
        let step = texel * f64::from(step_texels);
        let lowest = self.base - DVec3::Z * (margin + step / 2.0);
        // Adding and taking away 1.5 × 2^52 rounds, where `round` is a library call on plain x86-64.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        let origin =
            if snaps { (lowest * step.recip() + ROUNDER - ROUNDER) * step } else { lowest };
        Volume {
            local_from_world: light_from_world,
            origin: light_from_world.transpose_mul_vec3(origin),
            half_width: texel * f64::from(side / 2),
            spread: 0.0,
            range: f64::INFINITY,
        }
    }

    /// Whether a map in the same light space holds it.
    pub fn is_inside(&self, volume: &Volume, side: u32) -> bool {
        let offset = self.base - volume.local_from_world * volume.origin;
        let room =
            volume.half_width * (1.0 - 2.0 * f64::from(border_texels(side)) / f64::from(side));
        offset.z >= 0.0 && offset.x.abs().max(offset.y.abs()) + self.reach <= room
    }
}

fn border_texels(side: u32) -> u32 {
    BORDER_TEXELS.min(side / 8)
}

/// Where a map hands over to the next, or to full light.
#[derive(Clone, Copy)]
pub struct Fading {
    /// Width of the band inside the window's sides.
    pub at_sides: f64,
    /// The view depths between which it fades out.
    pub depths: Option<[f64; 2]>,
}

/// A view in a sun's light space.
pub struct Viewpoint {
    pub light_from_world: DMat3,
    pub world_eye: DVec3,
    pub eye: DVec3,
    pub forward: Vec3,
}

impl SunMap {
    /// Serves nothing.
    pub const NONE: Self = Self {
        map_from_light: Rows([Vec4::ZERO; 3]),
        middle: Vec3::ZERO,
        reach: 0.0,
        forward: Vec3::ZERO,
        end: 0.0,
        corner: UVec2::ZERO,
        layer: 0,
        side: 0,
        fades: Vec2::ZERO,
        world_per_texel: 0.0,
        depth_per_texel: 0.0,
    };

    #[inline(always)]
    pub fn new(pass: &Pass, window: &Window, fading: Fading, viewpoint: &Viewpoint) -> Self {
        let (volume, place) = (&pass.map.volume, pass.map.place);
        let middle_texels = f64::from(place.side / 2);
        let (texels_per_world, depth_per_world) =
            (middle_texels / volume.half_width, pass.depth.recip());
        let world_per_texel = volume.half_width / middle_texels;
        let scale = DVec3::new(texels_per_world, texels_per_world, depth_per_world);
        let eye = volume.local_from_world * (viewpoint.world_eye - volume.origin) * scale;
        let mut eye = (eye + DVec3::new(middle_texels, middle_texels, 0.0)).as_vec3();
        let mut axes = glam::Mat3::from_diagonal(scale.as_vec3());
        // A far shadow may be from a moment ago.
        if pass.map.part == MapPart::Far {
            axes =
                (viewpoint.light_from_world * volume.local_from_world.transpose()).as_mat3() * axes;
        }
        // Its texels were left as they were, and everything counts as above them.
        if pass.survey.is_empty() {
            (axes.z_axis, eye.z) = (Vec3::ZERO, 2.0);
        }
        let floor = if window.is_bottomless { -ENDLESS } else { window.base.z };
        let middle = window.base.with_z(floor + window.reach) - viewpoint.eye;
        let [start, end] = fading.depths.unwrap_or([0.0, ENDLESS]);
        let bands =
            Vec2::new(fading.at_sides as f32, fading.depths.map_or(0.0, |_| (end - start) as f32));
        Self {
            map_from_light: Rows([
                axes.x_axis.extend(eye.x),
                axes.y_axis.extend(eye.y),
                axes.z_axis.extend(eye.z),
            ]),
            middle: middle.as_vec3(),
            reach: window.reach as f32,
            forward: viewpoint.forward,
            end: end as f32,
            corner: place.corner.into(),
            layer: place.layer,
            side: place.side,
            fades: bands.max(Vec2::splat(1e-6 * window.reach as f32)).recip(),
            world_per_texel: world_per_texel as f32,
            depth_per_texel: (world_per_texel * depth_per_world) as f32,
        }
    }
}
