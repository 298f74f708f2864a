// The texels around a receiver that the soft filter reads, four at a time.

// A quad of texels, and four that have a row and a column each in a block of 4×4.
const UMBRAGE_QUAD = mat2x4f(0.0, 1.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0);
const UMBRAGE_ROOKS = mat2x4f(1.0, 3.0, 0.0, 2.0, 0.0, 1.0, 2.0, 3.0);

struct UmbrageWindow {
    found: UmbrageFound,
    plane: UmbragePlane,
    // Turns depth over the receiver into a blocker's radius, in texels of `found`.
    radius_per_depth: f32,
    most_radius: f32,
}

struct UmbrageTexels {
    // From the receiver.
    x: vec4f,
    y: vec4f,
    // 1 where it lies over the receiver's plane.
    blocks: vec4f,
    radius: vec4f,
}

fn umbrage_sum(v: vec4f) -> f32 {
    return dot(v, vec4f(1.0));
}

fn umbrage_radius_of(window: UmbrageWindow, depth: vec4f) -> vec4f {
    return min((depth - window.plane.depth) * window.radius_per_depth, vec4f(window.most_radius));
}

// The first texel of a square around the receiver, which is moved if it would leave the map.
fn umbrage_window_corner(window: UmbrageWindow, side: u32) -> vec2f {
    return clamp(floor(window.found.texel + 0.5) - f32(side / 2u), vec2f(), vec2f(f32(window.found.side - side)));
}

// Walks a window in rows.
fn umbrage_next_block(at: vec2f, step: f32, side: u32) -> vec2f {
    return select(vec2f(at.x + step, at.y), vec2f(0.0, at.y + step), at.x + step == f32(side));
}

fn umbrage_read_texels(window: UmbrageWindow, corner: vec2f, pattern: mat2x4f) -> UmbrageTexels {
    let found = window.found;
    let columns = vec4u(u32(corner.x)) + vec4u(pattern[0]);
    let rows = vec4u(u32(corner.y)) + vec4u(pattern[1]);
    let depth = umbrage_depths_of(found.depth_base, vec4u(
        umbrage_stored_at(found, vec2u(columns.x, rows.x)),
        umbrage_stored_at(found, vec2u(columns.y, rows.y)),
        umbrage_stored_at(found, vec2u(columns.z, rows.z)),
        umbrage_stored_at(found, vec2u(columns.w, rows.w)),
    ));
    let offset = corner + 0.5 - found.texel;
    let x = offset.x + pattern[0];
    let y = offset.y + pattern[1];
    // Never below the receiver, or a lit wall would shade the floor at its foot.
    let rise = max(window.plane.slope.x * x + window.plane.slope.y * y, vec4f());
    return UmbrageTexels(x, y, vec4f(depth - window.plane.depth > rise), umbrage_radius_of(window, depth));
}

// How many of the nearest 4×4 texels block. Most lookups end here, so it is written out.
fn umbrage_nearest_blockers(window: UmbrageWindow) -> f32 {
    let corner = umbrage_window_corner(window, 4u);
    return umbrage_sum(
        umbrage_read_texels(window, corner, UMBRAGE_QUAD).blocks
        + umbrage_read_texels(window, corner + vec2f(2.0, 0.0), UMBRAGE_QUAD).blocks
        + umbrage_read_texels(window, corner + vec2f(0.0, 2.0), UMBRAGE_QUAD).blocks
        + umbrage_read_texels(window, corner + vec2f(2.0, 2.0), UMBRAGE_QUAD).blocks
    );
}

// The least and the greatest depth within the largest window. Only pages know them.
fn umbrage_depth_bounds(found: UmbrageFound) -> vec2f {
    let last = f32(umbrage_page_side() - 1u);
    let middle = found.texel * f32(found.stride) + vec2f(found.corner);
    // A cell's bounds hold for a cell's width around each of its texels.
    let across = (umbrage_frame.border_texels * found.stride + UMBRAGE_CELL_TEXELS - 1u) / UMBRAGE_CELL_TEXELS;
    var bounds = vec2u(0xffffffffu, 0u);
    var place = vec2f();
    for (var index = 0u; index < across * across; index++) {
        let offset = (2.0 * place - f32(across - 1u)) * f32(UMBRAGE_CELL_TEXELS);
        place = umbrage_next_block(place, 1.0, across);
        let at = umbrage_cell_address(found.address, vec2u(clamp(middle + offset, vec2f(), vec2f(last))) / UMBRAGE_CELL_TEXELS);
        bounds = vec2u(min(bounds.x, umbrage_tables.words[at]), max(bounds.y, umbrage_tables.words[at + 1u]));
    }
    return umbrage_depths_of(found.depth_base, bounds.xyxy).xy;
}
