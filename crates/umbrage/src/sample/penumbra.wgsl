// How wide a receiver's penumbrae can be. Marking and lookup both ask here, so they agree.
//
// The rays from a receiver to its light form a cone. A blocker's radius is that of the cone where it
// cuts it, as the map sees it: the blocker's height over the receiver, in texels, times the cone's spread.

// A blocker nearer to its lamp than this share of the receiver's distance counts as being that far.
const UMBRAGE_NEAREST_BLOCKER = 0.125;
// A band of radii hands over to the next between this share of its greatest radius and all of it.
const UMBRAGE_HANDOVER = 0.9;
const UMBRAGE_MAX_BANDS = 12;

// The cone's cross-section on the map: an ellipse or a parallelogram.
struct UmbrageOutline {
    // The directions in which its two pairs of sides face.
    normals: mat2x2f,
    // How far those sides are from the centre, as shares of the radius.
    halves: vec2f,
    is_box: bool,
}

fn umbrage_is_ball(receiver: UmbrageReceiver) -> bool {
    return !umbrage_has_flat_lamps() | (receiver.light.source.outline == UMBRAGE_BALL);
}

// A lamp's two half axes on the map, for a blocker one texel up.
fn umbrage_half_axes(receiver: UmbrageReceiver) -> mat2x2f {
    let source = receiver.light.source;
    let aside = receiver.position.xy / receiver.position.z;
    let per_unit = 1.0 / receiver.position.z;
    if umbrage_is_ball(receiver) {
        // Off a face's axis, a ball is stretched outwards by the secant.
        let outwards = aside / (1.0 + sqrt(1.0 + dot(aside, aside)));
        return mat2x2f(vec2f(1.0, 0.0) + aside.x * outwards, vec2f(0.0, 1.0) + aside.y * outwards) * (source.half_axes.x * per_unit);
    }
    let first = umbrage_to_face(receiver.part, vec3f(source.half_axes.xy, 0.0));
    let second = umbrage_to_face(receiver.part, vec3f(source.half_axes.zw, 0.0));
    return mat2x2f(first.xy - aside * first.z, second.xy - aside * second.z) * per_unit;
}

fn umbrage_is_box(receiver: UmbrageReceiver) -> bool {
    return umbrage_has_flat_lamps() & receiver.is_lamp & (receiver.light.source.outline == UMBRAGE_RECTANGLE);
}

// How far the outline reaches from its centre, for a blocker one texel up.
fn umbrage_spread(receiver: UmbrageReceiver) -> f32 {
    let source = receiver.light.source;
    if !receiver.is_lamp {
        return source.half_axes.x;
    }
    if umbrage_is_ball(receiver) {
        return source.half_axes.x * length(receiver.position) / (receiver.position.z * receiver.position.z);
    }
    let axes = umbrage_half_axes(receiver);
    let squares = vec3f(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[0], axes[1]));
    let to_corner = squares.x + squares.y + 2.0 * abs(squares.z);
    let to_tip = (squares.x + squares.y) / 2.0 + length(vec2f((squares.x - squares.y) / 2.0, squares.z));
    return sqrt(select(to_tip, to_corner, umbrage_is_box(receiver)));
}

fn umbrage_direction_or(v: vec2f, fallback: vec2f) -> vec2f {
    return select(fallback, normalize(v), dot(v, v) > 1e-12);
}

fn umbrage_outline(receiver: UmbrageReceiver, spread: f32) -> UmbrageOutline {
    if !receiver.is_lamp | (spread == 0.0) {
        return UmbrageOutline(mat2x2f(1.0, 0.0, 0.0, 1.0), vec2f(1.0), false);
    }
    let axes = umbrage_half_axes(receiver) * (1.0 / spread);
    let area = abs(determinant(axes));
    if umbrage_is_box(receiver) {
        let first = umbrage_direction_or(vec2f(axes[1].y, -axes[1].x), normalize(axes[0]));
        let second = umbrage_direction_or(vec2f(axes[0].y, -axes[0].x), normalize(axes[1]));
        return UmbrageOutline(mat2x2f(first, second), abs(vec2f(dot(first, axes[0]), dot(second, axes[1]))), true);
    }
    // With the minor axis taken out of the second moments, both columns lie along the major one.
    let moments = axes * transpose(axes) - mat2x2f(area * area, 0.0, 0.0, area * area);
    let major = umbrage_direction_or(select(moments[1], moments[0], moments[0].x > moments[1].y), vec2f(1.0, 0.0));
    return UmbrageOutline(mat2x2f(major, vec2f(-major.y, major.x)), vec2f(1.0, area), false);
}

// The greatest radius of any blocker, in world units: no caster lies beyond the box around them all.
fn umbrage_widest_penumbra(receiver: UmbrageReceiver, spread: f32, from_eye: vec3f) -> f32 {
    let camera = &umbrage_frame.views[receiver.light.view];
    var to_light = receiver.light.source.axis_z;
    if receiver.is_lamp {
        to_light = (from_eye + receiver.light.eye) / -receiver.position.z;
    }
    let room = select(from_eye - camera.casters_min, camera.casters_max - from_eye, to_light > vec3f());
    // The ray of the cone that leaves the box last.
    let exits = max(room, vec3f()) / max(abs(to_light) - spread, vec3f(1e-3));
    let leaves = select(exits, vec3f(1e30), abs(to_light) <= vec3f(spread));
    let height = min(min(leaves.x, leaves.y), min(leaves.z, length(room)));
    let nearness = select(1.0, max(1.0 - height / receiver.position.z, UMBRAGE_NEAREST_BLOCKER), receiver.is_lamp);
    return spread * select(height, receiver.position.z * (1.0 - nearness), receiver.is_lamp) / nearness;
}

// The last band that radii up to this many texels have a share in. Each band is read one level up.
fn umbrage_last_band(radius_texels: f32) -> i32 {
    let steps = radius_texels / (UMBRAGE_HANDOVER * umbrage_frame.band_texels);
    return clamp(umbrage_level_under(steps) - UMBRAGE_UNIT_LEVEL + 1, 0, UMBRAGE_MAX_BANDS - 1);
}
