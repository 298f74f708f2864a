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

// On a page, only a blended caster's texels are odd. Marking never moves one towards the light.
fn umbrage_marked(stored: u32, is_blended: bool) -> u32 {
    return (stored & ~1u) - u32(is_blended);
}

fn umbrage_are_marked(stored: vec4u) -> vec4<bool> {
    return (stored & vec4u(1u)) != vec4u();
}

fn umbrage_depths_of(base: u32, stored: vec4u) -> vec4f {
    return select(vec4f(vec4i(stored - base)), bitcast<vec4f>(stored), base == 0u);
}

// What lies deeper is stored as this.
fn umbrage_least_depth(base: u32) -> f32 {
    return select(256.0 - f32(base), 1e-30, base == 0u);
}
