// Visibility from pages.

// How far a receiver's plane is lifted along its normal. Moving the point itself would move the shadow.
const UMBRAGE_SLACK_TEXELS = 0.25;
// Without a normal the plane faces the light, and has to clear the slope of the true surface.
const UMBRAGE_BLIND_SLACK_TEXELS = 2.0;

struct UmbrageFound {
    // Of the page's first word, and 0 if no level has one.
    address: u32,
    level: i32,
    // Border counted.
    texel: vec2f,
    depth_base: u32,
}

// Finds the page that marking asked for. A host's position differs a little from the one in the depth
// buffer, so the neighbouring pages and levels come next, and then ever coarser ones.
fn umbrage_find_page(receiver: UmbrageReceiver) -> UmbrageFound {
    let wanted = umbrage_level_at_step(receiver, umbrage_tables.step);
    for (var attempt = 0; attempt < 7 + i32(UMBRAGE_MAX_LEVELS); attempt++) {
        let corner = vec2f(vec2i(attempt, attempt >> 1u) & vec2i(1)) - 0.5;
        let nudge = select(vec2f(), corner, attempt >= 1 && attempt <= 4);
        let coarser = select(select(attempt - 5, -1, attempt == 6), i32(attempt == 5), attempt <= 5);
        if attempt > 6 && wanted + coarser > receiver.top {
            break;
        }
        let level = clamp(wanted + coarser, receiver.finest, receiver.top);
        let place = umbrage_place(receiver, level, nudge);
        let entry = umbrage_find_entry(place.key);
        if entry != UMBRAGE_NO_ENTRY {
            let slot = umbrage_tables.words[entry] >> 16u;
            if slot != 0u {
                let texel = place.texel + f32(umbrage_frame.border_texels);
                return UmbrageFound(umbrage_slot_address(slot - 1u), level, texel, place.depth_base);
            }
        }
    }
    return UmbrageFound();
}

// The receiver's own depth on a page, and what moving one texel towards the light adds to it.
struct UmbrageScale {
    depth: f32,
    depth_per_texel: f32,
    world_per_texel: f32,
}

fn umbrage_scale(receiver: UmbrageReceiver, level: i32) -> UmbrageScale {
    let size = umbrage_two_to(level - UMBRAGE_UNIT_LEVEL);
    let z = receiver.position.z;
    if receiver.is_lamp {
        let tangent = 2.0 * size / (receiver.zoom * f32(umbrage_frame.page_texels));
        return UmbrageScale(1.0 / z, tangent / z, tangent * z);
    }
    return UmbrageScale(z / size * f32(UMBRAGE_DEPTH_STEPS), f32(UMBRAGE_DEPTH_STEPS), size);
}

// What a lookup knows of the surface, in world axes and units.
struct UmbrageSurface {
    from_eye: vec3f,
    // Of unit length, or zero if unknown.
    normal: vec3f,
    // How far the true surface may lie from the position, along the normal.
    doubt: f32,
}

fn umbrage_in_receiver_axes(receiver: UmbrageReceiver, v: vec3f) -> vec3f {
    return umbrage_to_face(select(0u, receiver.part, receiver.is_lamp), umbrage_to_light(receiver.light, v));
}

fn umbrage_sun_fade(receiver: UmbrageReceiver, from_eye: vec3f) -> f32 {
    return select(saturate(10.0 * length(from_eye) / umbrage_frame.sun_distance - 9.0), 0.0, receiver.is_lamp);
}

fn umbrage_shade(receiver: UmbrageReceiver, surface: UmbrageSurface, view: u32) -> f32 {
    if !receiver.is_reached {
        return 1.0;
    }
    // Not of unit length: it is what changes depth by one texel.
    let to_light = select(vec3f(0.0, 0.0, 1.0), -receiver.position / receiver.position.z, receiver.is_lamp);
    let has_normal = any(surface.normal != vec3f());
    let normal = select(normalize(to_light), umbrage_in_receiver_axes(receiver, surface.normal), has_normal);
    let facing = dot(normal, to_light);
    let fade = umbrage_sun_fade(receiver, surface.from_eye);
    if facing <= 0.0 {
        return fade;
    }
    let found = umbrage_find_page(receiver);
    if found.address == 0u {
        return 1.0;
    }
    let scale = umbrage_scale(receiver, found.level);

    let slack = select(UMBRAGE_BLIND_SLACK_TEXELS, UMBRAGE_SLACK_TEXELS, has_normal) + surface.doubt / scale.world_per_texel;
    let per_texel = scale.depth_per_texel / max(facing, 1.0 / 64.0);
    let plane = UmbragePlane(scale.depth + slack * per_texel, -normal.xy * per_texel);
    return max(fade, umbrage_filter(found, plane));
}

fn umbrage_casts(light: u32, view: u32) -> bool {
    return light < umbrage_frame.light_count && view < umbrage_frame.view_count
        && umbrage_tables.lights[light].kind != 0u;
}

// How much of a light reaches a surface, from 0 to 1. `position` is relative to the view's origin.
// `normal` is the geometric one, on the side that is seen and of any length; zero means unknown.
fn umbrage_visibility(light: u32, position: vec3f, normal: vec3f, view: u32) -> f32 {
    if !umbrage_casts(light, view) {
        return 1.0;
    }
    let from_eye = position - umbrage_frame.views[view].host_eye;
    let size = length(normal);
    let rounding = 0x1p-22f * length(position);
    let surface = UmbrageSurface(from_eye, select(vec3f(), normal / size, size > 0.0), rounding);
    return umbrage_shade(umbrage_receiver(light, from_eye, view, umbrage_wanted_texel(from_eye, view, 0.0)), surface, view);
}

// The same for a point in the air, from one texel of a coarser level.
fn umbrage_visibility_in_air(light: u32, position: vec3f, view: u32) -> f32 {
    if !umbrage_casts(light, view) {
        return 1.0;
    }
    let from_eye = position - umbrage_frame.views[view].host_eye;
    let receiver = umbrage_receiver(light, from_eye, view, umbrage_wanted_texel(from_eye, view, umbrage_frame.air_bias));
    if !receiver.is_reached {
        return 1.0;
    }
    let found = umbrage_find_page(receiver);
    let texel = min(vec2u(found.texel), vec2u(umbrage_page_side() - 1u));
    let stored = umbrage_tables.words[found.address + texel.y * umbrage_page_side() + texel.x];
    let own = umbrage_stored_depth(found.depth_base, umbrage_scale(receiver, found.level).depth);
    return max(umbrage_sun_fade(receiver, from_eye), f32(found.address == 0u || stored <= own));
}

// The level that a surface reads, or -1 if it reads none. Each level up doubles the texel.
fn umbrage_level(light: u32, position: vec3f, view: u32) -> i32 {
    if !umbrage_casts(light, view) {
        return -1;
    }
    let from_eye = position - umbrage_frame.views[view].host_eye;
    let receiver = umbrage_receiver(light, from_eye, view, umbrage_wanted_texel(from_eye, view, 0.0));
    if !receiver.is_reached {
        return -1;
    }
    let found = umbrage_find_page(receiver);
    return select(found.level, -1, found.address == 0u);
}
