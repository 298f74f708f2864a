// The texels around a receiver that the soft filter reads, four at a time.

// A quad of texels, and four that have a row and a column each in a block of 4×4.
const UMBRAGE_QUAD = mat2x4f(0.0, 1.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0);
const UMBRAGE_ROOKS = mat2x4f(1.0, 3.0, 0.0, 2.0, 0.0, 1.0, 2.0, 3.0);
const UMBRAGE_ROW = mat2x4f(0.0, 1.0, 2.0, 3.0, 0.0, 0.0, 0.0, 0.0);

struct UmbrageWindow {
    found: UmbrageFound,
    plane: UmbragePlane,
    // Turns depth over the receiver into a blocker's radius, in texels of `found`.
    radius_per_depth: f32,
}

struct UmbrageTexels {
    // From the receiver.
    x: vec4f,
    y: vec4f,
    // 1 where it lies over the receiver's plane.
    blocks: vec4f,
    // Of the texel and of that plane over the receiver, in units of depth.
    height: vec4f,
    rise: vec4f,
    radius: vec4f,
    stored: vec4u,
}

fn umbrage_sum(v: vec4f) -> f32 {
    return v.x + v.y + v.z + v.w;
}

fn umbrage_window(found: UmbrageFound, lean: UmbrageLean, spread: f32) -> UmbrageWindow {
    var plane = umbrage_plane(found, lean);
    plane.depth = max(plane.depth, umbrage_least_depth(found.depth_base));
    return UmbrageWindow(found, plane, spread / found.scale.depth_per_texel);
}

// The first texel of a square around the receiver, which is moved if it would leave the map.
fn umbrage_window_corner(window: UmbrageWindow, side: u32) -> vec2u {
    return min(vec2u(max(window.found.texel + 0.5 - f32(side / 2u), vec2f())), vec2u(window.found.side - side));
}

// Walks a window in rows.
fn umbrage_next_block(at: vec2u, step: u32, side: u32) -> vec2u {
    return select(vec2u(at.x + step, at.y), vec2u(0u, at.y + step), at.x + step >= side);
}

fn umbrage_read_texels(window: UmbrageWindow, corner: vec2u, pattern: mat2x4f) -> UmbrageTexels {
    let found = window.found;
    let columns = corner.x + vec4u(pattern[0]);
    let rows = corner.y + vec4u(pattern[1]);
    let stored = vec4u(
        umbrage_stored_at(found, vec2u(columns.x, rows.x)),
        umbrage_stored_at(found, vec2u(columns.y, rows.y)),
        umbrage_stored_at(found, vec2u(columns.z, rows.z)),
        umbrage_stored_at(found, vec2u(columns.w, rows.w)),
    );
    let heights = umbrage_depths_of(found.depth_base, stored) - window.plane.depth;
    let offset = vec2f(corner) + (0.5 - found.texel);
    let x = offset.x + pattern[0];
    let y = offset.y + pattern[1];
    // Never below the receiver, or a lit wall would shade the floor at its foot.
    let rise = max(window.plane.slope.x * x + window.plane.slope.y * y, vec4f());
    return UmbrageTexels(x, y, vec4f(heights > rise), heights, rise, heights * window.radius_per_depth, stored);
}

// How many of the nearest 4×4 texels block. Most lookups end here, so it is written out.
fn umbrage_nearest_blockers(window: UmbrageWindow) -> f32 {
    let corner = umbrage_window_corner(window, 4u);
    return umbrage_sum(
        umbrage_read_texels(window, corner, UMBRAGE_QUAD).blocks
        + umbrage_read_texels(window, corner + vec2u(2u, 0u), UMBRAGE_QUAD).blocks
        + umbrage_read_texels(window, corner + vec2u(0u, 2u), UMBRAGE_QUAD).blocks
        + umbrage_read_texels(window, corner + vec2u(2u, 2u), UMBRAGE_QUAD).blocks
    );
}

// Whether some row of these lines changes more than once, which a plain edge never does.
fn umbrage_alternates(lines: mat4x4f) -> bool {
    return any(abs(lines[1] - lines[0]) + abs(lines[2] - lines[1]) + abs(lines[3] - lines[2]) > vec4f(1.5));
}

// Whether the nearest 4×4 texels hold a blended caster's dither. The GPU's rasterizer leaves no mark in a
// map, so there any detail as fine as the dither counts.
fn umbrage_meets_dither(window: UmbrageWindow) -> bool {
    let corner = umbrage_window_corner(window, 4u);
    var rows = mat4x4f();
    var is_blended = umbrage_has_maps();
    for (var row = 0u; row < 4u; row++) {
        let texels = umbrage_read_texels(window, corner + vec2u(0u, row), UMBRAGE_ROW);
        rows = mat4x4f(rows[1], rows[2], rows[3], texels.blocks);
        is_blended |= any(umbrage_are_marked(texels.stored) & (texels.blocks > vec4f()));
    }
    return is_blended && (umbrage_alternates(rows) || umbrage_alternates(transpose(rows)));
}

// What holds for every texel of the largest window.
struct UmbrageBounds {
    least_radius: f32,
    most_radius: f32,
    // Whether all of them block.
    is_covered: bool,
}

// Pages have bounds for their cells. Of a map, only the widest penumbra is known.
fn umbrage_window_bounds(window: UmbrageWindow, widest_texels: f32) -> UmbrageBounds {
    if umbrage_has_maps() {
        return UmbrageBounds(0.0, widest_texels, false);
    }
    let found = window.found;
    let middle = found.texel * f32(found.stride) + vec2f(found.corner);
    // A cell's bounds hold for a cell's width around each of its texels.
    let across = (umbrage_frame.border_texels * found.stride + UMBRAGE_CELL_TEXELS - 1u) / UMBRAGE_CELL_TEXELS;
    var stored = vec2u(0xffffffffu, 0u);
    for (var at = vec2u(); at.y < across; at = umbrage_next_block(at, 1u, across)) {
        let texel = middle + (2.0 * vec2f(at) - f32(across - 1u)) * f32(UMBRAGE_CELL_TEXELS);
        let cell = vec2u(clamp(texel, vec2f(), vec2f(f32(umbrage_page_side() - 1u)))) / UMBRAGE_CELL_TEXELS;
        let address = umbrage_cell_address(found.address, cell);
        stored = vec2u(min(stored.x, umbrage_tables.words[address]), max(stored.y, umbrage_tables.words[address + 1u]));
    }
    let heights = umbrage_depths_of(found.depth_base, stored.xyxy).xy - window.plane.depth;
    let most_rise = (abs(window.plane.slope.x) + abs(window.plane.slope.y)) * f32(umbrage_frame.border_texels);
    return UmbrageBounds(heights.x * window.radius_per_depth, heights.y * window.radius_per_depth, heights.x > most_rise);
}
