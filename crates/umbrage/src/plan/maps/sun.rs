//! Plans one sun's cascades or tile, and its far shadow.

use glam::{DMat3, DVec3};

use super::cache::{Cache, Casters, Map, MapPart, Place, SlotId};
use super::options::{FarShadow, MAX_CASCADES, MapOptions, Splits};
use super::splits::{Slices, Span};
use super::window::{Fading, SUN_MAPS, SunMap, Viewpoint, Window, steady};
use super::{MapLight, stagger};
use crate::plan::camera::Camera;
use crate::plan::lens::Shape;

/// The far shadow may trail the sun by this much: 0.1°.
const FAR_LAG_RAD: f64 = 0.1 * std::f64::consts::PI / 180.0;

/// A sun in one frame.
pub struct Sun<'a, C> {
    pub light: MapLight<'a>,
    pub light_from_world: DMat3,
    pub casters: &'a C,
    pub frame: u64,
    pub distance_limit: f64,
}

/// What a cascade needs to cover its slice, wherever the camera is.
#[derive(Clone, Copy, Default)]
struct Fit {
    /// The view depth of its middle.
    depth: f64,
    reach: f64,
    /// The share of its reach in which it fades out.
    side_share: f64,
    fade_depths: Option<[f64; 2]>,
    /// It holds the whole scene instead, and ends the list, if that reaches no farther than this.
    whole_reach: f64,
}

/// One sun's maps for one view.
pub struct Cascades {
    /// What the fits follow from.
    fitted_to: Option<(Span, Shape, u32)>,
    fits: [Fit; MAX_CASCADES],
    /// What all the maps were last aimed with: the sun's direction, number and layers.
    aimed_with: (DVec3, u32, u32),
    options: MapOptions,
    reaches: [f64; MAX_CASCADES],
    slots: [SlotId; MAX_CASCADES],
    /// For the lookup.
    pub records: [SunMap; SUN_MAPS as usize],
}

impl<C: Casters> Sun<'_, C> {
    pub fn viewpoint(&self, camera: &Camera) -> Viewpoint {
        Viewpoint {
            light_from_world: self.light_from_world,
            world_eye: camera.eye,
            eye: self.light_from_world * camera.eye,
            forward: (self.light_from_world * camera.lens.forward).as_vec3(),
        }
    }

    #[inline]
    fn around_scene(&self, light_from_world: DMat3) -> Window {
        Window::around_scene(&self.casters.bounds(), light_from_world, self.light.penumbra_rad)
    }

    #[inline(always)]
    fn map(
        &self,
        window: &Window,
        margin: f64,
        place: Place,
        part: MapPart,
        is_coarse: bool,
    ) -> Map {
        let MapLight { index, layers, options, .. } = self.light;
        let volume = window.volume(self.light_from_world, place.side, margin, options.snaps);
        let depth = options
            .depth_range
            .filter(|_| !window.is_bottomless)
            .map(|range| range + 2.0 * volume.half_width);
        Map { volume, place, light: index, part, layers, is_coarse, depth }
    }
}

impl Cascades {
    pub fn new(cache: &mut Cache) -> Self {
        Self {
            fitted_to: None,
            fits: Default::default(),
            aimed_with: Default::default(),
            options: MapOptions::default(),
            reaches: [0.0; _],
            slots: std::array::from_fn(|_| cache.add_slot()),
            records: [SunMap::NONE; _],
        }
    }

    #[cold]
    fn fit(&mut self, span: &Span, shape: &Shape, count: u32) {
        let options = &self.options;
        let slices = Slices::new(span, options, count);
        // Under a depth range, a cascade lacks the casters of what lies farther towards the sun.
        let is_by_depth = options.splits != Splits::Auto || options.depth_range.is_some();
        // A column runs on past the distance, so the others hand over before the last begins to fade.
        let hand_over = options.distance.filter(|_| span.fades_out && count > 1).map(|_| {
            let [before, end] = [2, 1].map(|back| slices.ends[(count - back) as usize]);
            [2.0, 1.0].map(|bands| end - bands * options.blend * (end - before))
        });
        let (mut start, mut last_end) = (slices.start, slices.start);
        for ((fit, end), index) in self.fits.iter_mut().zip(slices.ends).zip(0..count) {
            let is_last = index + 1 == count;
            let (depth, radius) = shape.sphere(start, end);
            (start, last_end) = (end - options.blend * (end - last_end), end);
            let ends_at_depth = if is_last { span.fades_out } else { is_by_depth };
            let side_share = if ends_at_depth { 0.0 } else { options.blend };
            let reach = radius / (1.0 - side_share);
            let whole_reach = match is_by_depth {
                _ if is_last && slices.is_whole => f64::INFINITY,
                true => 0.0,
                false => reach,
            };
            *fit = Fit {
                depth,
                reach,
                side_share,
                fade_depths: ends_at_depth.then_some([start, end]).or(hand_over),
                whole_reach,
            };
        }
        self.fitted_to = Some((*span, *shape, count));
    }

    /// Plans `count` maps, which `locate` places and names.
    pub fn plan<C: Casters>(
        &mut self,
        cache: &mut Cache,
        sun: &Sun<C>,
        camera: &Camera,
        count: u32,
        locate: impl Fn(u32) -> (Place, MapPart),
    ) {
        let (options, casters) = (sun.light.options, sun.casters);
        let span = Span::new(
            camera,
            casters.bounds(),
            casters.has_unbounded(),
            options,
            sun.distance_limit,
        );
        let aimed_with = (sun.light_from_world.row(2), sun.light.index, sun.light.layers);
        let has_new_options = self.options != *options;
        let is_refitted =
            has_new_options || self.fitted_to != Some((span, camera.lens.shape, count));
        if is_refitted {
            self.options = *options;
            self.fit(&span, &camera.lens.shape, count);
        }
        let must_aim =
            std::mem::replace(&mut self.aimed_with, aimed_with) != aimed_with || is_refitted;
        let scene = span.is_whole.then(|| sun.around_scene(sun.light_from_world));
        let viewpoint = sun.viewpoint(camera);
        self.records[count as usize] = SunMap::NONE;

        for index in 0..count {
            let (fit, held_reach) = (&self.fits[index as usize], &mut self.reaches[index as usize]);
            let (window, fading, margin) = match &scene {
                Some(scene) if scene.reach <= fit.whole_reach => {
                    let window = Window { reach: steady(held_reach, scene.reach), ..*scene };
                    (window, Fading { at_sides: 0.0, depths: &None }, 0.0)
                }
                _ => {
                    let (centre, reach) =
                        (camera.lens.centre_at(fit.depth), steady(held_reach, fit.reach));
                    let window =
                        Window::around_sphere(viewpoint.eye + sun.light_from_world * centre, reach);
                    let margin = options.stagger.as_ref().map_or(0.0, |stagger| {
                        stagger.margin(
                            index,
                            count,
                            super::splits::round_up(centre.length(), 0),
                            self.reaches[0],
                        )
                    });
                    (
                        window,
                        Fading { at_sides: fit.side_share * reach, depths: &fit.fade_depths },
                        margin,
                    )
                }
            };
            let ((place, part), slot) = (locate(index), self.slots[index as usize]);
            let volume = window.volume(sun.light_from_world, place.side, margin, options.snaps);
            cache.visit(slot, casters);
            let held = cache.drawn(slot).filter(|held| held.place == place);
            // Most frames of a walk leave it where it is.
            let stays = !must_aim
                && held.is_some_and(|held| {
                    held.volume.origin == volume.origin
                        && held.volume.half_width == volume.half_width
                });
            let wanted = || {
                sun.map(
                    &window,
                    margin,
                    place,
                    part,
                    index > 0 && index + options.coarse_cascades >= count,
                )
            };
            let may_wait = options.stagger.is_some()
                && !stagger::is_due(index, count, sun.frame)
                && held.is_some_and(|held| {
                    held.is_like(&wanted())
                        && held.volume.local_from_world == sun.light_from_world
                        && window.is_inside(&held.volume, place.side)
                });
            if !stays && !may_wait {
                cache.aim(slot, wanted());
            }
            let record = &mut self.records[index as usize];
            match cache.settle(slot, may_wait, casters) {
                Some(pass) => *record = SunMap::new(pass, &window, fading, &viewpoint),
                None => *record = SunMap::NONE,
            }
            if window.is_bottomless {
                self.records[index as usize + 1..count as usize].fill(SunMap::NONE);
                break;
            }
        }
    }
}

impl Map {
    /// Whether the two differ at most in what they cover.
    fn is_like(&self, other: &Self) -> bool {
        *self == Self { volume: self.volume, ..*other }
    }
}

pub struct Far {
    pub slot: SlotId,
}

impl Far {
    /// Writes a record for each view.
    pub fn plan<'a, C: Casters>(
        &self,
        cache: &mut Cache,
        sun: &Sun<C>,
        far: FarShadow,
        place: Place,
        views: impl Iterator<Item = (&'a Camera, &'a mut SunMap)>,
    ) {
        let mut views = views.peekable();
        let Some((first, _)) = views.peek() else { return };
        let window_in = |light_from_world: DMat3| {
            let whole =
                (!sun.casters.bounds().is_empty()).then(|| sun.around_scene(light_from_world));
            let around_eye = far
                .distance
                .map(|reach| Window::around_sphere(light_from_world * first.eye, reach));
            around_eye.or(whole)
        };
        let Some(window) = window_in(sun.light_from_world) else { return };
        // Room to travel in, or for the scene to grow, and for the sun to turn.
        let margin = window.reach * if window.is_bottomless { 0.02 } else { 0.25 };
        let fresh = sun.map(&window, margin, place, MapPart::Far, true);
        let still_serves = |held: &&Map| {
            let axis = |map: &Map| -> DVec3 { map.volume.local_from_world.row(2) };
            held.is_like(&fresh)
                && axis(held).distance(axis(&fresh)) <= FAR_LAG_RAD
                && held.volume.half_width < 1.5 * fresh.volume.half_width
                && window_in(held.volume.local_from_world)
                    .is_some_and(|window| window.is_inside(&held.volume, place.side))
        };
        cache.visit(self.slot, sun.casters);
        if cache.drawn(self.slot).filter(still_serves).is_none() {
            cache.aim(self.slot, fresh);
        }
        let Some(pass) = cache.settle(self.slot, false, sun.casters) else { return };
        let at_sides =
            if window.is_bottomless { 0.0 } else { sun.light.options.blend * window.reach };
        for (camera, record) in views {
            *record = SunMap::new(
                pass,
                &window,
                Fading { at_sides, depths: &None },
                &sun.viewpoint(camera),
            );
        }
    }
}
