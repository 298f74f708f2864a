//! The faces through which a point, spot or area light sees the scene.

use std::f64::consts::{FRAC_PI_4, PI};

use glam::{DMat3, DVec3};

use super::bounds::Bounds;
use super::camera::Camera;

/// Past this, one face would spend its texels on the rim, and the cone takes cube faces instead.
const WIDEST_SINGLE_FACE_RAD: f64 = FRAC_PI_4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    pub position: DVec3,
    /// Row z is the cone's axis.
    pub light_from_world: DMat3,
    pub half_angle_rad: f64,
    pub range: f64,
    /// One over the tangent of half a face's field of view.
    pub zoom: f64,
    /// Side of a face's finest mip.
    pub face_texels: u32,
}

impl Lamp {
    pub fn point(position: DVec3, range: Option<f64>) -> Self {
        let range = range.unwrap_or(f64::INFINITY);
        Self {
            position,
            light_from_world: DMat3::IDENTITY,
            half_angle_rad: PI,
            range,
            zoom: 1.0,
            face_texels: 2048,
        }
    }

    pub fn cone(position: DVec3, axis: DVec3, half_angle_rad: f64, range: Option<f64>) -> Self {
        let (x, y) = axis.any_orthonormal_pair();
        let light_from_world = DMat3::from_cols(x, y, axis).transpose();
        let zoom =
            if half_angle_rad > WIDEST_SINGLE_FACE_RAD { 1.0 } else { 1.0 / half_angle_rad.tan() };
        Self {
            light_from_world,
            half_angle_rad,
            zoom,
            face_texels: 4096,
            ..Self::point(position, range)
        }
    }

    /// Whether anything in its range may be looked up.
    pub fn is_seen(&self, cameras: &[Camera], boxes: &[Bounds]) -> bool {
        cameras.iter().any(|camera| camera.sees(self.position, self.range))
            || boxes.iter().any(|bounds| bounds.distance_to(self.position) < self.range)
    }

    pub fn is_cube(&self) -> bool {
        self.half_angle_rad > WIDEST_SINGLE_FACE_RAD
    }

    /// How many faces the cone reaches.
    pub fn face_count(&self) -> u32 {
        // The back face begins at its corners, where |x| = |y| = -z.
        let reaches_back = self.half_angle_rad > PI - 2f64.sqrt().atan();
        if self.is_cube() { 5 + u32::from(reaches_back) } else { 1 }
    }

    /// Those faces, of +z, -z, +x, -x, +y and -y.
    pub fn faces(&self) -> impl Iterator<Item = u32> + use<> {
        [0, 2, 3, 4, 5, 1].into_iter().take(self.face_count() as usize)
    }

    /// Rows x and y span a face, and z is its axis. The twin of `umbrage_to_face`.
    pub fn face_from_world(&self, face: u32) -> DMat3 {
        let [x, y, z] = [[0, 1, 2], [1, 2, 0], [2, 0, 1]][face as usize / 2]
            .map(|row| self.light_from_world.row(row));
        let sign = if face % 2 == 1 { -1.0 } else { 1.0 };
        DMat3::from_cols(x * sign, y, z * sign).transpose()
    }

    /// Those of them in whose direction there are casters.
    pub fn faces_towards(&self, casters: Bounds) -> impl Iterator<Item = u32> + use<> {
        let from_lamp =
            Bounds { min: casters.min - self.position, max: casters.max - self.position };
        let Bounds { min, max } = from_lamp.rotated(self.light_from_world);
        let reach = [max.z, -min.z, max.x, -min.x, max.y, -min.y];
        self.faces().filter(move |face| reach[*face as usize] > 0.0)
    }
}

#[test]
fn wider_cones_take_more_faces_and_empty_directions_none() {
    let faces = |degrees: f64| {
        Lamp::cone(DVec3::ZERO, DVec3::X, degrees.to_radians(), None).faces().count()
    };
    assert_eq!([faces(30.0), faces(89.0), faces(120.0), faces(126.0)], [1, 5, 5, 6]);
    let floor = Bounds::around(DVec3::ZERO, DVec3::new(9.0, 1.0, 9.0));
    let above = Lamp::point(DVec3::Y * 4.0, None);
    assert_eq!(above.faces_towards(floor).collect::<Vec<_>>(), [0, 2, 3, 5, 1]);
}
