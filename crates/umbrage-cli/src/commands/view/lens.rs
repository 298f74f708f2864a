//! Between the world and the points of the viewport.

use glam::{DVec2, DVec3, dvec2};
use umbrage_scene::{Camera, Ray};

#[derive(Clone, Copy)]
pub struct Lens {
    pub camera: Camera,
    pub size_points: DVec2,
}

impl Lens {
    /// From the top left corner, unless it is nearer than the near plane.
    pub fn project(&self, world: DVec3) -> Option<DVec2> {
        let in_view = self.camera.orientation.inverse() * (world - self.camera.position);
        let clip = self.camera.clip_from_view(self.size_points.x / self.size_points.y)
            * in_view.extend(1.0);
        let ndc = dvec2(clip.x, -clip.y) / clip.w;
        (clip.w > 0.0 && clip.z <= clip.w).then(|| (ndc + 1.0) / 2.0 * self.size_points)
    }

    /// The part of a line that is beyond the near plane.
    pub fn project_line(&self, ends: [DVec3; 2]) -> Option<[DVec2; 2]> {
        // A little beyond, so that rounding leaves the cut end in view.
        let near = 1.001 * self.ray(DVec2::ZERO).t_min + f64::EPSILON;
        let cut = |end: DVec3, other: DVec3| {
            let [own_depth, other_depth] = [end, other].map(|point| self.depth_of(point));
            let share =
                if own_depth < near { (near - own_depth) / (other_depth - own_depth) } else { 0.0 };
            self.project(end.lerp(other, share)).filter(|_| (0.0..1.0).contains(&share))
        };
        Some([cut(ends[0], ends[1])?, cut(ends[1], ends[0])?])
    }

    pub fn ray(&self, point: DVec2) -> Ray {
        let [width, height] = self.size_points.as_uvec2().to_array();
        self.camera.ray(point, width.max(1), height.max(1))
    }

    /// The move across the view that carries `world` that far on screen.
    pub fn slide(&self, world: DVec3, offset_points: DVec2) -> DVec3 {
        let at_depth = |point| {
            let ray = self.ray(point);
            ray.origin + ray.direction * self.depth_of(world)
        };
        at_depth(offset_points) - at_depth(DVec2::ZERO)
    }

    fn depth_of(&self, world: DVec3) -> f64 {
        (world - self.camera.position).dot(self.camera.forward())
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec3;
    use umbrage_scene::Projection;

    use super::*;

    #[test]
    fn a_dragged_point_stays_under_the_pointer() {
        let flat = Projection::Orthographic { half_height: 3.0, near: 0.0, far: 50.0 };
        for projection in [Camera::default().projection, flat] {
            let camera = Camera { projection, ..Camera::default() };
            let camera = camera.looking_at(dvec3(4.0, 3.0, 9.0), DVec3::ZERO).unwrap();
            let lens = Lens { camera, size_points: dvec2(800.0, 500.0) };
            assert!(lens.project(DVec3::ZERO).unwrap().abs_diff_eq(dvec2(400.0, 250.0), 1e-9));
            let (lamp, drag) = (dvec3(1.0, 2.0, -1.0), dvec2(35.0, -20.0));
            let moved = lens.project(lamp + lens.slide(lamp, drag)).unwrap();
            assert!(moved.abs_diff_eq(lens.project(lamp).unwrap() + drag, 1e-9));

            let behind = camera.position * 2.0;
            assert_eq!(lens.project(behind), None);
            assert_eq!(lens.project_line([behind, behind * 2.0]), None);
            assert_eq!(lens.project_line([behind, lamp]).map(|ends| ends[1]), lens.project(lamp));
        }
    }
}
