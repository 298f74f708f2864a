//! Dragging the picture orbits the camera, and dragging on the disc of sky moves the sun.

use std::cell::Cell;
use std::f64::consts::FRAC_PI_2;
use std::rc::Rc;

use anyhow::Result;
use glam::{DQuat, DVec2, DVec3, dvec2, dvec3};
use umbrage_scene::Camera;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, PointerEvent};

use crate::page;

const ORBIT_RAD_PER_PIXEL: f64 = 0.005;
/// The camera circles the point this far ahead of where it starts.
const ORBIT_DISTANCE: f64 = 8.0;
/// From the zenith, as a share of the way to the horizon.
const LOWEST_SUN: f64 = 0.95;

pub struct Controls {
    start: Camera,
    /// Around the vertical, and upwards.
    orbit_rad: Rc<Cell<DVec2>>,
    /// On the unit disc, whose middle is the zenith.
    sun: Rc<Cell<DVec2>>,
}

fn on_drag(id: &str, mut drag: impl FnMut(&Element, &PointerEvent) + 'static) -> Result<()> {
    let element: Element = page::element(id);
    let own = element.clone();
    let listener = Closure::<dyn FnMut(PointerEvent)>::new(move |event: PointerEvent| {
        if event.buttons() != 0 {
            _ = own.set_pointer_capture(event.pointer_id());
            drag(&own, &event);
        }
    });
    let listener = listener.into_js_value();
    ["pointerdown", "pointermove"]
        .into_iter()
        .try_for_each(|kind| {
            element.add_event_listener_with_callback(kind, listener.unchecked_ref())
        })
        .map_err(page::failure)
}

fn show_sun(place: DVec2) {
    let [left, top] = (50.0 + 50.0 * place).to_array();
    _ = page::element::<Element>("sun")
        .set_attribute("style", &format!("left: {left}%; top: {top}%"));
}

impl Controls {
    pub fn new(start: Camera, sunlight: DVec3) -> Result<Self> {
        let place =
            -dvec2(sunlight.x, sunlight.z).normalize_or_zero() * (-sunlight.y).acos() / FRAC_PI_2;
        show_sun(place);
        let controls = Self { start, orbit_rad: Rc::default(), sun: Rc::new(Cell::new(place)) };

        let (orbit_rad, mut last) = (controls.orbit_rad.clone(), DVec2::ZERO);
        on_drag("picture", move |_, event| {
            let pointer = dvec2(event.client_x().into(), event.client_y().into());
            let moved = if event.type_() == "pointermove" { pointer - last } else { DVec2::ZERO };
            last = pointer;
            let turned = orbit_rad.get() + ORBIT_RAD_PER_PIXEL * moved;
            orbit_rad.set(turned.with_y(turned.y.clamp(-0.2, 1.3)));
        })?;
        let sun = controls.sun.clone();
        on_drag("sky", move |sky, event| {
            let disc = sky.get_bounding_client_rect();
            let pointer = dvec2(event.client_x().into(), event.client_y().into());
            let place = 2.0 * (pointer - dvec2(disc.left(), disc.top())) / disc.width() - 1.0;
            sun.set(place.clamp_length_max(LOWEST_SUN));
            show_sun(sun.get());
        })?;
        Ok(controls)
    }

    pub fn camera(&self) -> Camera {
        let (start, DVec2 { x: around, y: up }) = (self.start, self.orbit_rad.get());
        let centre = start.position + ORBIT_DISTANCE * start.forward();
        let orientation =
            DQuat::from_rotation_y(-around) * start.orientation * DQuat::from_rotation_x(-up);
        Camera { position: centre + orientation * DVec3::Z * ORBIT_DISTANCE, orientation, ..start }
    }

    /// The way that its light travels.
    pub fn sunlight(&self) -> DVec3 {
        let place = self.sun.get();
        let (aside, up) = (place.length() * FRAC_PI_2).sin_cos();
        let across = place.normalize_or_zero() * aside;
        -dvec3(across.x, up, across.y)
    }
}
