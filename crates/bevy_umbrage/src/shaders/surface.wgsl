// The visibility of a tagged light at the fragment being shaded. It is 1 in a pipeline without the fifth group.

#import bevy_pbr::mesh_view_bindings as view_bindings
#import bevy_umbrage::tag as tags

#ifdef UMBRAGE_READS_MASK
#import bevy_umbrage::mask::{UmbrageMaskPixel, umbrage_mask, umbrage_mask_at, umbrage_mask_pixel}
// Unset in shaders that do not call `apply_pbr_lighting`. Compilers can tell which, and keep one way.
var<private> has_mask_pixel: bool;
var<private> mask_pixel: UmbrageMaskPixel;
#endif

#ifdef UMBRAGE_READS_LOOKUP
#import bevy_umbrage::lookup::umbrage_visibility
// Zero, which the lookup takes for unknown, in shaders that do not call `apply_pbr_lighting`.
var<private> triangle_normal: vec3f;
#endif

#ifdef UMBRAGE_READS_MASK
#ifdef MULTISAMPLED
// The mask describes each pixel's first sample. Where that lies on another surface, a neighbour's
// that lies on this one stands in.
fn step_to_own_surface(frag_coord: vec3f) -> vec2i {
    let slope = vec2f(dpdx(frag_coord.z), dpdy(frag_coord.z));
    let pixel = vec2i(frag_coord.xy);
    var least = abs(textureLoad(view_bindings::depth_prepass_texture, pixel, 0) - frag_coord.z);
    if least <= 0.5 * (abs(slope.x) + abs(slope.y)) + 0x1p-20f * frag_coord.z {
        return vec2i();
    }
    let first = vec2i(view_bindings::view.main_pass_viewport.xy);
    let last = first + vec2i(view_bindings::view.main_pass_viewport.zw) - 1;
    var best = vec2i();
    for (var cell = 0; cell < 9; cell++) {
        let offset = clamp(pixel + vec2i(cell % 3, cell / 3) - 1, first, last) - pixel;
        let depth = textureLoad(view_bindings::depth_prepass_texture, pixel + offset, 0);
        let miss = abs(depth - frag_coord.z - dot(slope, vec2f(offset)));
        if miss < least {
            least = miss;
            best = offset;
        }
    }
    return best;
}
#endif
#endif

// Takes the derivatives before the loops over lights diverge, and reads once what every light needs.
fn begin(frag_coord: vec3f, world_position: vec3f) {
    if !tags::IS_ACTIVE {
        return;
    }
#ifdef UMBRAGE_READS_MASK
    var pixel = vec2i(frag_coord.xy);
#ifdef MULTISAMPLED
    pixel += step_to_own_surface(frag_coord);
#endif
    mask_pixel = umbrage_mask_pixel(vec2u(pixel));
    has_mask_pixel = true;
#endif
#ifdef UMBRAGE_READS_LOOKUP
    triangle_normal = cross(normalize(dpdx(world_position)), normalize(dpdy(world_position)));
#endif
}

// `normal` picks the side of the surface.
fn visibility(tag: f32, world_position: vec3f, normal: vec3f, frag_coord: vec2f) -> f32 {
    if !tags::is_set(tag) {
        return 1.0;
    }
#ifdef UMBRAGE_READS_MASK
    if has_mask_pixel {
        return umbrage_mask_at(tags::number(tag), mask_pixel);
    }
    return umbrage_mask(tags::number(tag), vec2u(frag_coord));
#else ifdef UMBRAGE_READS_LOOKUP
    let facing = triangle_normal * sign(dot(triangle_normal, normal));
    return umbrage_visibility(tags::number(tag), world_position, facing, 0u);
#else
    return 1.0;
#endif
}

fn of_rectangle(index: u32, receives: bool, world_position: vec3f, normal: vec3f, frag_coord: vec2f) -> f32 {
    let tag = view_bindings::lights.rect_lights[index].color.a;
    if !receives {
        return 1.0;
    }
    return visibility(tag, world_position, normal, frag_coord);
}
