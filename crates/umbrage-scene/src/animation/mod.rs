//! Advancing a scene in time, at a cost that follows what moves.

mod rig;
mod track;

use std::str::FromStr;

use glam::{DQuat, DVec3};

pub(crate) use rig::{Attachment, Channel, Joint, Node, Property, Rig};
pub(crate) use track::{Interpolation, Track, unit_rotation};

use crate::{Camera, Error, Light, Scene};

const WALK_UNITS_PER_S: f64 = 1.4;
const WALK_YAW_RAD: f64 = 0.2;
const WALK_YAW_RAD_PER_S: f64 = 0.5;
const SUN_RAD_PER_S: f64 = 10_f64.to_radians();

/// Movement laid over a scene's own animation, for benchmarks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Motion {
    /// Nothing is added.
    #[default]
    Still,
    /// The camera walks ahead, level, at 1.4 units a second, slowly looking 0.2 rad to each side.
    Walk,
    /// The first sun turns about +Y at 10° a second.
    Sun,
}

impl FromStr for Motion {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.to_ascii_lowercase().as_str() {
            "still" => Ok(Self::Still),
            "walk" => Ok(Self::Walk),
            "sun" => Ok(Self::Sun),
            _ => Err(Error::Setting("the motion must be one of still, walk, sun")),
        }
    }
}

/// A [`Motion`] with the state that it has at time zero.
#[derive(Clone, Copy, Debug)]
enum Drive {
    Walk { start: Camera },
    Sun { light: usize, start: DQuat },
}

/// An instance that circles in a level plane without turning.
#[derive(Clone, Debug)]
pub(crate) struct Orbit {
    pub instance: usize,
    pub center: DVec3,
    pub radius: f64,
    pub rad_per_s: f64,
    pub phase_rad: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Animation {
    rig: Rig,
    orbits: Vec<Orbit>,
    drive: Option<Drive>,
    moving_instances: Vec<usize>,
    deforming_instances: Vec<usize>,
    moving_lights: Vec<usize>,
}

impl Animation {
    fn list_what_moves(&mut self) {
        let mut moving: Vec<_> = self.orbits.iter().map(|orbit| orbit.instance).collect();
        let (mut deforming, mut lights) = (Vec::new(), Vec::new());
        for attachment in &self.rig.attachments {
            match *attachment {
                Attachment::Instance { instance, .. } => moving.push(instance),
                Attachment::Skin { instance, .. } => {
                    moving.push(instance);
                    deforming.push(instance);
                }
                Attachment::Morph { instance, .. } => deforming.push(instance),
                Attachment::Light { light, .. } => lights.push(light),
                Attachment::Camera { .. } => {}
            }
        }
        if let Some(Drive::Sun { light, .. }) = self.drive {
            lights.push(light);
        }
        for list in [&mut moving, &mut deforming, &mut lights] {
            list.sort_unstable();
            list.dedup();
        }
        (self.moving_instances, self.deforming_instances) = (moving, deforming);
        self.moving_lights = lights;
    }
}

impl Scene {
    /// Poses the scene at a finite time, in place and without allocating. Clips loop, and the
    /// result does not depend on earlier calls.
    ///
    /// Only the camera, [`moving_instances`](Self::moving_instances),
    /// [`deforming_instances`](Self::deforming_instances) and
    /// [`moving_lights`](Self::moving_lights) can change.
    pub fn set_time(&mut self, time_s: f64) {
        let mut animation = std::mem::take(&mut self.animation);
        animation.rig.update(time_s, self);
        for orbit in &animation.orbits {
            let (sin, cos) = (orbit.rad_per_s * time_s + orbit.phase_rad).sin_cos();
            self.instances[orbit.instance].world_from_local.translation =
                orbit.center + DVec3::new(cos, 0.0, sin) * orbit.radius;
        }
        match animation.drive {
            Some(Drive::Walk { start }) => {
                let ahead = start.forward().with_y(0.0).normalize_or_zero();
                let yaw_rad = WALK_YAW_RAD * (WALK_YAW_RAD_PER_S * time_s).sin();
                self.camera.position = start.position + ahead * WALK_UNITS_PER_S * time_s;
                self.camera.orientation = DQuat::from_rotation_y(yaw_rad) * start.orientation;
            }
            Some(Drive::Sun { light, start }) => {
                self.lights[light].orientation =
                    DQuat::from_rotation_y(SUN_RAD_PER_S * time_s) * start;
            }
            None => {}
        }
        self.animation = animation;
    }

    /// The length of the longest clip that plays; zero if none does.
    pub fn duration_s(&self) -> f64 {
        self.animation.rig.channels.iter().map(|channel| channel.period_s).fold(0.0, f64::max)
    }

    /// The instances whose `world_from_local` changes with time, in order.
    pub fn moving_instances(&self) -> &[usize] {
        &self.animation.moving_instances
    }

    /// The instances whose [`Pose`](crate::Pose) changes with time, in order. Other instances may
    /// have a pose that never changes.
    pub fn deforming_instances(&self) -> &[usize] {
        &self.animation.deforming_instances
    }

    /// The lights whose position or orientation changes with time, in order.
    pub fn moving_lights(&self) -> &[usize] {
        &self.animation.moving_lights
    }

    /// Makes [`set_time`](Self::set_time) add a motion, which has the present camera or sun at
    /// time zero. [`Motion::Sun`] does nothing in a scene with no sun.
    pub fn set_motion(&mut self, motion: Motion) {
        self.animation.drive = match motion {
            Motion::Still => None,
            Motion::Walk => Some(Drive::Walk { start: self.camera }),
            Motion::Sun => (self.first_sun())
                .map(|light| Drive::Sun { light, start: self.lights[light].orientation }),
        };
        self.animation.list_what_moves();
    }

    /// Replaces the camera and frees it from the file's animation. A walk starts from it.
    pub fn set_camera(&mut self, camera: Camera) {
        (self.camera, self.is_framed) = (camera, false);
        self.animation.rig.attachments.retain(|it| !matches!(it, Attachment::Camera { .. }));
        if let Some(Drive::Walk { start }) = &mut self.animation.drive {
            *start = camera;
        }
    }

    /// Makes the first sun's light travel along `direction` and frees it from the file's
    /// animation. A scene with no sun gains one, after its other lights. Returns the sun's index.
    pub fn set_sun_direction(&mut self, direction: DVec3) -> Result<usize, Error> {
        let direction = (direction.try_normalize())
            .ok_or(Error::Setting("the sun's direction must be finite and not zero"))?;
        let aimed = Light::sun(direction);
        let sun = self.first_sun().unwrap_or_else(|| crate::scene::append(&mut self.lights, aimed));
        self.lights[sun].orientation = aimed.orientation;
        self.free_light(sun);
        Ok(sun)
    }

    /// Frees a light from the file's animation. A turning sun starts from where it now points.
    pub fn free_light(&mut self, index: usize) {
        let animation = &mut self.animation;
        (animation.rig.attachments)
            .retain(|it| !matches!(*it, Attachment::Light { light, .. } if light == index));
        if let Some(Drive::Sun { light, start }) = &mut animation.drive
            && *light == index
        {
            *start = self.lights[index].orientation;
        }
        animation.list_what_moves();
    }

    /// Takes back the lights of the scene that this one is a copy of, and all that moves them.
    pub fn restore_lights(&mut self, original: &Self) {
        let is_light = |it: &Attachment| matches!(it, Attachment::Light { .. });
        let (own, first) = (&mut self.animation, &original.animation);
        own.rig.attachments.retain(|it| !is_light(it));
        own.rig.attachments.extend(first.rig.attachments.iter().filter(|it| is_light(it)).cloned());
        own.drive = first.drive;
        own.moving_lights.clone_from(&first.moving_lights);
        self.lights.clone_from(&original.lights);
    }

    /// The time after which the longest clip, orbit or motion repeats, or 0 if nothing moves.
    pub fn period_s(&self) -> f64 {
        let Animation { orbits, drive, .. } = &self.animation;
        let drive = drive.map(|drive| match drive {
            Drive::Walk { .. } => WALK_YAW_RAD_PER_S,
            Drive::Sun { .. } => SUN_RAD_PER_S,
        });
        let turns = orbits.iter().map(|orbit| orbit.rad_per_s.abs()).chain(drive);
        let turns = turns.map(|rad_per_s| std::f64::consts::TAU / rad_per_s);
        turns.fold(self.duration_s(), f64::max)
    }

    /// Hands the scene to a rig and to orbits, and poses it at time zero.
    pub(crate) fn animate(&mut self, mut rig: Rig, orbits: Vec<Orbit>) {
        rig.settle(self);
        self.animation = Animation { rig, orbits, ..Animation::default() };
        self.animation.list_what_moves();
        self.set_time(0.0);
    }
}
