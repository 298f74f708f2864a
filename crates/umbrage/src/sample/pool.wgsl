// How depth lies in the pool.

fn umbrage_page_side() -> u32 {
    return umbrage_frame.page_texels + 2u * umbrage_frame.border_texels;
}

fn umbrage_slot_address(slot: u32) -> u32 {
    return umbrage_frame.pool + slot * umbrage_frame.slot_words;
}

fn umbrage_cells_across() -> u32 {
    return (umbrage_page_side() + UMBRAGE_CELL_TEXELS - 1u) / UMBRAGE_CELL_TEXELS;
}

// For the soft filter, a page's texels are followed by two bounds on depth for each cell.
fn umbrage_cell_address(page: u32, cell: vec2u) -> u32 {
    return page + umbrage_page_side() * umbrage_page_side() + 2u * (cell.y * umbrage_cells_across() + cell.x);
}

// Greater is nearer to the light, and 0 is nothing. A sun's depth is whole steps from `base`. A lamp's
// base is 0, and its depth is the bits of one over the distance along its face's axis. A map's base is 0 too.
fn umbrage_stored_depth(base: u32, depth: f32) -> u32 {
    let steps = i32(floor(clamp(depth, 256.0 - f32(base), 0x1p31f - 256.0 - f32(base))));
    return select(base + u32(steps), bitcast<u32>(max(depth, 1e-30)), base == 0u);
}

// Under the soft filter, the last bits of a page's texel are a note. The lowest values tell how far the
// surface reaches past the texel's side, in sevenths of a texel from -3 to 3.
const UMBRAGE_NOTE_BITS = 15u;
const UMBRAGE_NOTE_FLUSH = 3u;
const UMBRAGE_NOTE_BLENDED = 7u;
// From here on, it is the distance to the nearest brink in whole texels; see `survey.wgsl`.
const UMBRAGE_NOTE_CLEAR = 8u;

// It never moves a texel towards the light.
fn umbrage_noted(stored: u32, note: u32) -> u32 {
    return (stored & ~UMBRAGE_NOTE_BITS) - (UMBRAGE_NOTE_BITS + 1u) + note;
}

// In sevenths. The note becomes the last bits of a float, which is quicker than a conversion.
fn umbrage_overhangs(stored: vec4u) -> vec4f {
    let sevenths = bitcast<vec4f>((stored & vec4u(UMBRAGE_NOTE_BITS)) | vec4u(0x4b000000u)) - (0x1p23f + f32(UMBRAGE_NOTE_FLUSH));
    return select(vec4f(), sevenths, sevenths < vec4f(f32(UMBRAGE_NOTE_BLENDED - UMBRAGE_NOTE_FLUSH)));
}

fn umbrage_are_blended(stored: vec4u) -> vec4<bool> {
    return (stored & vec4u(UMBRAGE_NOTE_BITS)) == vec4u(UMBRAGE_NOTE_BLENDED);
}

// Only a texel beside a brink keeps its overhang.
fn umbrage_clearance(stored: u32) -> u32 {
    let note = stored & UMBRAGE_NOTE_BITS;
    return select(u32(note != UMBRAGE_NOTE_BLENDED), note - UMBRAGE_NOTE_CLEAR, note >= UMBRAGE_NOTE_CLEAR);
}

fn umbrage_depths_of(base: u32, stored: vec4u) -> vec4f {
    return select(vec4f(vec4i(stored - base)), bitcast<vec4f>(stored), base == 0u);
}

// What lies deeper is stored as this.
fn umbrage_least_depth(base: u32) -> f32 {
    return select(256.0 - f32(base), 1e-30, base == 0u);
}
