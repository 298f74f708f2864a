//! Plans one sun's cascades or tile, and its far shadow.

use glam::{DMat3, DVec3};

use super::cache::{Cache, Casters, Map, MapPart, Place, SlotId};
use super::options::{FarShadow, MAX_CASCADES, MapOptions, Splits};
use super::splits::{Slices, Span};
use super::window::{Fading, SUN_MAPS, SunMap, Viewpoint, Window, steady};
use super::{MapLight, stagger};
use crate::plan::camera::Camera;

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

/// One sun's maps for one view.
pub struct Cascades {
    /// With all that they follow from.
    slices: Option<((Span, Splits, u32, bool), Slices)>,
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
            slices: None,
            reaches: [0.0; _],
            slots: std::array::from_fn(|_| cache.add_slot()),
            records: [SunMap::NONE; _],
        }
    }

    fn slices(&mut self, span: Span, options: &MapOptions, count: u32) -> Slices {
        let key = (span, options.splits, count, options.distance.is_some());
        self.slices.take_if(|(held, _)| *held != key);
        self.slices.get_or_insert_with(|| (key, Slices::new(&span, options, count))).1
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
        let slices = self.slices(span, options, count);
        let scene = span.is_whole.then(|| sun.around_scene(sun.light_from_world));
        let viewpoint = sun.viewpoint(camera);
        // Under a depth range, a cascade lacks the casters of what lies farther towards the sun.
        let is_by_depth = options.splits != Splits::Auto || options.depth_range.is_some();
        // A column runs on past the distance, so the others hand over before the last begins to fade.
        let hand_over = options.distance.filter(|_| span.fades_out && count > 1).map(|_| {
            let [before, end] = [2, 1].map(|back| slices.ends[(count - back) as usize]);
            [2.0, 1.0].map(|bands| end - bands * options.blend * (end - before))
        });
        let (mut start, mut last_end) = (slices.start, slices.start);
        self.records[count as usize] = SunMap::NONE;

        for index in 0..count {
            let (is_last, end) = (index + 1 == count, slices.ends[index as usize]);
            let (centre, radius) = camera.lens.sphere(start, end);
            (start, last_end) = (end - options.blend * (end - last_end), end);
            let ends_at_depth = if is_last { span.fades_out } else { is_by_depth };
            let side_share = if ends_at_depth { 0.0 } else { options.blend };
            let needed = radius / (1.0 - side_share);
            let held_reach = &mut self.reaches[index as usize];
            // A cascade that would be as large as the scene holds that instead, and ends the list.
            let whole = scene.filter(|scene| {
                (is_last && slices.is_whole) || (!is_by_depth && needed >= scene.reach)
            });
            let (window, fading, margin) = match whole {
                Some(scene) => {
                    let window = Window { reach: steady(held_reach, scene.reach), ..scene };
                    (window, Fading { at_sides: 0.0, depths: None }, 0.0)
                }
                None => {
                    let reach = steady(held_reach, needed);
                    let window =
                        Window::around_sphere(viewpoint.eye + sun.light_from_world * centre, reach);
                    let depths = ends_at_depth.then_some([start, end]).or(hand_over);
                    let ahead = || super::splits::round_up(centre.length(), 0);
                    let margin = options.stagger.map_or(0.0, |stagger| {
                        stagger.margin(index, count, ahead(), self.reaches[0])
                    });
                    (window, Fading { at_sides: side_share * reach, depths }, margin)
                }
            };
            let (place, part) = locate(index);
            let is_coarse = index > 0 && index + options.coarse_cascades >= count;
            let wanted = sun.map(&window, margin, place, part, is_coarse);
            let slot = self.slots[index as usize];
            cache.visit(slot, casters);
            let may_wait = cache.drawn(slot).is_some_and(|held| {
                options.stagger.is_some()
                    && !stagger::is_due(index, count, sun.frame)
                    && held.is_like(&wanted)
                    && held.volume.local_from_world == wanted.volume.local_from_world
                    && window.is_inside(&held.volume, place.side)
            });
            if !may_wait {
                cache.aim(slot, wanted);
            }
            let pass = cache.settle(slot, may_wait, casters);
            self.records[index as usize] =
                pass.map_or(SunMap::NONE, |pass| SunMap::new(pass, &window, fading, &viewpoint));
            if whole.is_some() {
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
                Fading { at_sides, depths: None },
                &sun.viewpoint(camera),
            );
        }
    }
}
