//! Rays against a whole scene: what the camera sees, and how much light gets through.

use glam::{DAffine3, DMat3, DVec2, DVec3, Vec2, Vec4};
use umbrage_scene::{AlphaMode, Appearance, Instance, Light, Material, Ray, Scene};

use crate::{
    bvh::Bvh,
    emitter::{Emitter, to_light},
    sampling::on_lattice,
    shape::Shape,
    triangle::Crossing,
};

/// A generous bound on the relative rounding error of a point that has been through a transform,
/// its inverse and the triangle test.
const ARITHMETIC_ERROR: f64 = 256.0 * f64::EPSILON;
/// Two surfaces that were modelled as one plane are each rounded by half of this, relatively.
const VERTEX_ERROR: f64 = f32::EPSILON as f64;
/// The camera sees an alpha-blended surface where it hides at least half of what is behind.
const SEEN_OPACITY: f32 = 0.5;

/// A point on a surface, found by [`Tracer::hit`]. Everything is in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// An index into the scene's instances.
    pub instance: usize,
    /// The triangle's number in that instance's mesh.
    pub triangle: usize,
    /// The ray's parameter; view depth for a camera ray.
    pub t: f64,
    /// The point.
    pub position: DVec3,
    /// How far along the geometric normal rounding may have moved the point or its surface.
    pub position_error: f64,
    /// The triangle's unit normal, on the side that the ray came from.
    pub geometric_normal: DVec3,
    /// The interpolated unit normal, reversed on the back of a triangle.
    pub shading_normal: DVec3,
    /// The coordinates for the material's texture.
    pub uv: Vec2,
    /// The interpolated vertex colour, or white.
    pub vertex_color: Vec4,
}

/// Where rays towards a light start.
pub(crate) struct Receiver {
    /// Lifted off the surface by its rounding error.
    pub position: DVec3,
    pub geometric_normal: DVec3,
}

impl From<&Hit> for Receiver {
    fn from(&Hit { position, position_error, geometric_normal, .. }: &Hit) -> Self {
        Self { position: position + geometric_normal * position_error, geometric_normal }
    }
}

/// An instance as rays meet it.
struct Placement {
    shape: usize,
    /// Applied after the instance's translation is taken off, which is then exact for nearby rays.
    local_from_offset: DMat3,
}

/// A scene, in its present pose, prepared for rays. Instances share their mesh's hierarchy.
///
/// Both sides of every triangle cast shadows. Cutouts are read from the full-size texture.
pub struct Tracer<'scene> {
    pub(crate) scene: &'scene Scene,
    shapes: Vec<Shape<'scene>>,
    placements: Vec<Placement>,
    bvh: Bvh,
}

impl<'scene> Tracer<'scene> {
    /// Prepares a scene. Make a new tracer after the scene has moved on in time.
    ///
    /// # Panics
    ///
    /// Here or while tracing, if an index in the scene is out of range. None is in a loaded scene.
    pub fn new(scene: &'scene Scene) -> Self {
        let mut shapes: Vec<_> = scene.meshes.iter().map(|mesh| Shape::new(mesh, None)).collect();
        let mut placements = Vec::with_capacity(scene.instances.len());
        let bvh = Bvh::new(scene.instances.iter().map(|instance| {
            let mut shape = instance.mesh;
            if let Some(pose) = scene.pose_of(instance) {
                shapes.push(Shape::new(&scene.meshes[instance.mesh], Some(pose)));
                shape = shapes.len() - 1;
            }
            let world_from_shape = world_from_shape(instance);
            if world_from_shape.matrix3 != instance.world_from_local.matrix3 {
                shapes.push(shapes[shape].flattened(instance.world_from_local.matrix3));
                shape = shapes.len() - 1;
            }
            placements
                .push(Placement { shape, local_from_offset: world_from_shape.matrix3.inverse() });
            let mut bounds = shapes[shape].bounds.transformed(&world_from_shape);
            let slack = bounds.min.abs().max(bounds.max.abs()).max_element() * ARITHMETIC_ERROR;
            (bounds.min, bounds.max) = (bounds.min - slack, bounds.max + slack);
            bounds
        }));
        Self { scene, shapes, placements, bvh }
    }

    /// The nearest surface that a camera sees along a ray. The backs of one-sided materials, the
    /// holes in cutouts and blended surfaces of alpha under a half are passed through.
    pub fn hit(&self, ray: Ray) -> Option<Hit> {
        let mut nearest = None;
        self.traverse(ray, |instance, triangle, crossing, ray| {
            if (crossing.is_front || self.material(instance).double_sided)
                && self.scene.instances[instance].appearance != Appearance::Hidden
                && self.opacity(instance, triangle, crossing) >= SEEN_OPACITY
            {
                ray.t_max = crossing.t;
                nearest = Some((instance, triangle, crossing));
            }
        });
        nearest.map(|(instance, triangle, crossing)| self.describe(instance, triangle, crossing))
    }

    /// The share of light that passes along a ray: 0 or 1, unless it crosses blended surfaces.
    pub fn transmittance(&self, ray: Ray) -> f32 {
        let mut passed = 1.0;
        self.traverse(ray, |instance, triangle, crossing, ray| {
            if self.scene.instances[instance].casts {
                passed *= 1.0 - self.opacity(instance, triangle, crossing);
            }
            if passed == 0.0 {
                ray.t_max = f64::NEG_INFINITY;
            }
        });
        passed
    }

    /// How much of a light's centre is seen from a point in the air, 0 to 1, whatever the light's
    /// cone and range.
    pub fn visibility(&self, light: &Light, point: DVec3) -> f32 {
        self.light_along(light, point, to_light(light, point))
    }

    /// How much of a whole light is seen from the side of a surface that a ray found: a share of the
    /// solid angle of a sun or a ball, and of the area of a rectangle or a disc. What lies below the
    /// surface's horizon does not count, as shading has already left it out.
    pub fn soft_visibility(&self, light: &Light, hit: &Hit, rays: u32) -> f32 {
        self.share_seen(light, &hit.into(), rays, DVec2::splat(0.5))
    }

    pub(crate) fn share_seen(
        &self,
        light: &Light,
        from: &Receiver,
        rays: u32,
        shift: DVec2,
    ) -> f32 {
        let emitter = Emitter::new(light, from.position);
        let rays = if emitter.is_point() { 1 } else { rays };
        let (mut seen, mut counted) = (0.0, 0);
        for ray in 0..rays {
            let direction = emitter.towards(on_lattice(ray, rays, shift));
            if direction.dot(from.geometric_normal) > 0.0 {
                seen += self.light_along(light, from.position, direction);
                counted += 1;
            }
        }
        seen / counted.max(1) as f32
    }

    fn light_along(&self, light: &Light, origin: DVec3, direction: DVec3) -> f32 {
        if !light.casts {
            return 1.0;
        }
        // A lamp set into a wall is not hidden by that wall.
        let t_max = if light.is_sun() { f64::INFINITY } else { 1.0 - 4.0 * VERTEX_ERROR };
        self.transmittance(Ray { origin, direction, t_min: 0.0, t_max })
    }

    fn traverse(&self, mut ray: Ray, mut visit: impl FnMut(usize, usize, Crossing, &mut Ray)) {
        self.bvh.traverse(&mut ray, |instance, ray| {
            let Placement { shape, local_from_offset } = &self.placements[instance];
            let offset = ray.origin - self.scene.instances[instance].world_from_local.translation;
            // The direction is not normalized, so that `t` means the same in both spaces. Sides are
            // told in local space, where a mirroring transform has no say.
            let mut local_ray = Ray {
                origin: local_from_offset * offset,
                direction: local_from_offset * ray.direction,
                ..*ray
            };
            self.shapes[*shape].traverse(&mut local_ray, |triangle, crossing, local_ray| {
                visit(instance, triangle, crossing, local_ray);
            });
            ray.t_max = local_ray.t_max;
        });
    }

    fn material(&self, instance: usize) -> &Material {
        &self.scene.materials[self.scene.instances[instance].material]
    }

    fn opacity(&self, instance: usize, triangle: usize, crossing: Crossing) -> f32 {
        let material = self.material(instance);
        let alpha = || {
            let (uv, vertex_color) = self.uv_and_color(instance, triangle, crossing);
            let texture = material.base_color_texture;
            let texel = texture.map_or(1.0, |texture| texture.sample(&self.scene.images, uv).w);
            material.base_color.w * vertex_color.w * texel
        };
        match material.alpha_mode {
            AlphaMode::Opaque => 1.0,
            AlphaMode::Mask { cutoff } => f32::from(alpha() >= cutoff),
            AlphaMode::Blend => alpha().clamp(0.0, 1.0),
        }
    }

    fn uv_and_color(&self, instance: usize, triangle: usize, crossing: Crossing) -> (Vec2, Vec4) {
        let shape = &self.shapes[self.placements[instance].shape];
        let mesh = &self.scene.meshes[self.scene.instances[instance].mesh];
        let uv = shape.interpolate(&mesh.uvs, triangle, crossing.barycentric);
        let color = shape.interpolate(&mesh.colors, triangle, crossing.barycentric);
        (uv.map_or(Vec2::ZERO, Vec2::from), color.map_or(Vec4::ONE, Vec4::from))
    }

    fn describe(&self, instance: usize, triangle: usize, crossing: Crossing) -> Hit {
        let Placement { shape, local_from_offset } = self.placements[instance];
        let world_from_shape = world_from_shape(&self.scene.instances[instance]);
        let side = if crossing.is_front { 1.0 } else { -1.0 };
        let to_world =
            |normal: DVec3| (local_from_offset.transpose() * normal * side).try_normalize();

        let [a, b, c] = self.shapes[shape].corners(triangle);
        let geometric_normal = to_world((b - a).cross(c - a)).unwrap_or_default();
        let shading_normal = self.shapes[shape].normal(triangle, crossing.barycentric);

        // The point is rebuilt from the corners, so its error does not grow with the ray's length.
        let position = DMat3::from_cols(a, b, c) * crossing.barycentric;
        let reach = world_from_shape.matrix3.abs() * a.abs().max(b.abs()).max(c.abs());
        let magnitude = (reach + world_from_shape.translation.abs()).max_element();
        let (uv, vertex_color) = self.uv_and_color(instance, triangle, crossing);
        Hit {
            instance,
            triangle,
            t: crossing.t,
            position: world_from_shape.transform_point3(position),
            position_error: VERTEX_ERROR * reach.dot(geometric_normal.abs())
                + ARITHMETIC_ERROR * magnitude,
            geometric_normal,
            shading_normal: shading_normal.and_then(to_world).unwrap_or(geometric_normal),
            uv,
            vertex_color,
        }
    }
}

/// The instance's transform, or only its translation if the rest has no usable inverse and so
/// belongs in the shape.
fn world_from_shape(instance: &Instance) -> DAffine3 {
    let DAffine3 { matrix3, translation } = instance.world_from_local;
    let box_volume = matrix3.x_axis.length() * matrix3.y_axis.length() * matrix3.z_axis.length();
    if matrix3.determinant().abs() > box_volume * VERTEX_ERROR {
        instance.world_from_local
    } else {
        DAffine3::from_translation(translation)
    }
}
