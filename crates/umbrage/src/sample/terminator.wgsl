// Smooth meshes of few triangles. A facet lies inside the curve that its normals describe, so next to the
// terminator it is in the mesh's own shadow while its shading is still lit. Such a point is moved out,
// across the light, to where the curve would be. Unlike a depth bias, that lets no light through a wall.

// Facets whose normals stray by up to about this from the shading normal are mended: six to a circle.
const UMBRAGE_WIDEST_FACET_SINE = 0.55;
// The most that a point moves, as a share of the curve's radius and in texels.
const UMBRAGE_MOST_LIFT_RADII = 0.08;
const UMBRAGE_MOST_LIFT_TEXELS = 24.0;
// It moves farther by this, so that a filter's taps clear the outline too.
const UMBRAGE_LIFT_MARGIN_TEXELS = 1.5;
// A moved point faces the light by at least this. A steeper plane would pass over near blockers.
const UMBRAGE_LIFTED_FACING = 0.2;
// A facet that faces the light by more than this cosine is left where it is.
const UMBRAGE_WELL_LIT_FACING = 0.25;
// By how much its plane is lifted instead, for each unit by which its normal strays.
const UMBRAGE_EDGE_SLACK_TEXELS = 3.0;
// A stray under this is the rounding of a flat-shaded facet's normal.
const UMBRAGE_FLAT_SINE = 0.01;

// The smooth surface that a facet stands for.
struct UmbrageCurve {
    // The shading normal, of unit length, or zero if unknown.
    normal: vec3f,
    // Of the tightest bend, in world units; 0 if it does not bend.
    radius: f32,
}

// The steps are what the position and the normal gain in two directions, such as `dpdx` and `dpdy` give.
// The normal is the interpolated one, before any normal map, of unit length and on the side that is seen.
fn umbrage_curve(shading_normal: vec3f, position_steps: mat2x3f, normal_steps: mat2x3f) -> UmbrageCurve {
    let lengths = vec2f(length(position_steps[0]), length(position_steps[1]));
    let turns = vec2f(length(normal_steps[0]), length(normal_steps[1]));
    let radii = select(vec2f(1e30), lengths / turns, turns > vec2f());
    return UmbrageCurve(shading_normal, select(0.0, min(radii.x, radii.y), any(turns > vec2f())));
}

fn umbrage_is_near_terminator(normal: vec3f, to_light: vec3f) -> bool {
    let facing = dot(normal, to_light);
    return any(normal != vec3f()) && facing > -UMBRAGE_WIDEST_FACET_SINE && facing < UMBRAGE_WELL_LIT_FACING;
}

fn umbrage_smoothed(surface: UmbrageSurface, curve: UmbrageCurve, to_light: vec3f, texel_size: f32) -> UmbrageSurface {
    let stray = length(cross(surface.normal, curve.normal));
    let facing = dot(surface.normal, to_light);
    if facing >= UMBRAGE_WELL_LIT_FACING {
        // Past a hollow edge the next facet rises over this one's plane, and a filter would draw a line there.
        let rise = min(stray, 2.0 * max(UMBRAGE_WIDEST_FACET_SINE - stray, 0.0));
        return UmbrageSurface(surface.from_eye, surface.normal, surface.doubt + UMBRAGE_EDGE_SLACK_TEXELS * rise * texel_size);
    }
    let is_lit_by_shading = dot(curve.normal, to_light) > 0.0 && dot(curve.normal, surface.normal) > 0.0;
    let is_curved = curve.radius > 0.0 && stray >= UMBRAGE_FLAT_SINE;
    if !umbrage_is_near_terminator(surface.normal, to_light) || !is_lit_by_shading || !is_curved {
        return surface;
    }
    // A facet that turns by θ to each side lies at most `radius * stray * (θ - stray)` inside the outline.
    let lift_radii = min(stray * UMBRAGE_WIDEST_FACET_SINE, UMBRAGE_MOST_LIFT_RADII);
    // Its doubt becomes part of the move, as under so steep a plane it would be a long depth bias.
    let margin = UMBRAGE_LIFT_MARGIN_TEXELS * texel_size + surface.doubt;
    let lift = min(curve.radius * lift_radii, UMBRAGE_MOST_LIFT_TEXELS * texel_size) * saturate(1.0 - facing / UMBRAGE_WELL_LIT_FACING) + margin;
    let outwards = normalize(surface.normal - facing * to_light);
    let normal = select(surface.normal, normalize(outwards + UMBRAGE_LIFTED_FACING * to_light), facing < UMBRAGE_LIFTED_FACING);
    return UmbrageSurface(surface.from_eye + lift * outwards, normal, 0.0);
}

// `umbrage_visibility` for a smooth-shaded mesh. `curve` comes from `umbrage_curve`.
fn umbrage_visibility_smooth(light: u32, position: vec3f, normal: vec3f, curve: UmbrageCurve, view: u32) -> f32 {
    if !umbrage_casts(light, view) {
        return 1.0;
    }
    let surface = umbrage_host_surface(position, normal, view);
    let seen = umbrage_light(light, view);
    let to_light = umbrage_direction_to(seen, surface.from_eye);
    let texel_size = umbrage_wanted_texel(surface.from_eye, view, 0.0);
    return umbrage_visibility_of(seen, umbrage_smoothed(surface, curve, to_light, texel_size), surface.from_eye);
}
