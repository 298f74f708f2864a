// How depth lies in the pool.

fn umbrage_page_side() -> u32 {
    return umbrage_frame.page_texels + 2u * umbrage_frame.border_texels;
}

fn umbrage_slot_address(slot: u32) -> u32 {
    return umbrage_frame.pool + slot * umbrage_page_side() * umbrage_page_side();
}

// Greater is nearer to the light, and 0 is nothing. A sun's depth is whole steps from `base`. A lamp's
// base is 0, and its depth is the bits of one over the distance along its face's axis. A map's base is 0 too.
fn umbrage_stored_depth(base: u32, depth: f32) -> u32 {
    let steps = i32(floor(clamp(depth, 256.0 - f32(base), 0x1p31f - 256.0 - f32(base))));
    return select(base + u32(steps), bitcast<u32>(max(depth, 1e-30)), base == 0u);
}
