// The square of depth that a receiver reads: a page, a cascade or a tile. Filters see no difference.

struct UmbrageFound {
    // In texels, border counted, and 0 if there is nothing to read.
    side: u32,
    // A page's first word, or a map's layer.
    address: u32,
    // Of a map in its layer. Where there is no coarser level, a square of `stride` texels stands in for one.
    corner: vec2u,
    stride: u32,
    // A page's level, a sun's map, or a tile's size as a level.
    level: i32,
    // Where the receiver lies, border counted.
    texel: vec2f,
    depth_base: u32,
    scale: UmbrageScale,
    // Below 1 where a cascade fades into the next.
    share: f32,
}

// The same square, with its texel doubled that many times.
fn umbrage_strided(whole: UmbrageFound, doublings: i32) -> UmbrageFound {
    var found = whole;
    // At least 8 texels stay on a side, for a filter's window.
    found.stride = clamp(found.side / 8u, 1u, 1u << u32(clamp(doublings, 0, 16)));
    // An odd stride meets all levels of a blended caster's dither, where 4 or 8 would meet few.
    found.stride |= u32(found.stride > 2u && 8u * (found.stride + 1u) <= found.side);
    let stride = f32(found.stride);
    found.side = u32((f32(whole.side) + 0.5) / stride);
    let first = (whole.side - found.side * found.stride) / 2u;
    found.corner += first;
    found.texel = (found.texel - f32(first)) / stride;
    found.scale.depth_per_texel *= stride;
    found.scale.world_per_texel *= stride;
    return found;
}

fn umbrage_has_maps() -> bool {
    return umbrage_storing() != 0u;
}

// Each step of `coarser` doubles the texel. A sun's maps before `receiver.finest` are passed over.
fn umbrage_find(receiver: UmbrageReceiver, coarser: i32) -> UmbrageFound {
    if umbrage_has_maps() {
        return umbrage_find_map(receiver, umbrage_frame.widening + coarser);
    }
    let found = umbrage_find_page(receiver, coarser);
    if coarser == 0 || !umbrage_outgrows_pages() {
        return found;
    }
    return umbrage_strided(found, umbrage_level_at_step(receiver, umbrage_tables.step) + coarser - receiver.top);
}

// Where the receiver lies on its finest level. For a page, that needs no look at the table.
fn umbrage_locate(receiver: UmbrageReceiver) -> UmbrageFound {
    if umbrage_has_maps() {
        return umbrage_find_map(receiver, 0);
    }
    let level = umbrage_level_at_step(receiver, umbrage_tables.step);
    return umbrage_found_on(UmbragePage(1u, level, umbrage_place(receiver, level, vec2f()).texel, 0u), receiver);
}

// Compares with `umbrage_stored_depth`. Both places are in true texels, and their sum is under
// `found.side * found.stride`. They come apart so that a loop can work out what stays the same only once.
fn umbrage_stored_at(found: UmbrageFound, first: vec2u, beyond: vec2u) -> u32 {
    if umbrage_has_maps() {
        return bitcast<u32>(umbrage_map_texel(found, first + beyond).x);
    }
    let side = umbrage_page_side();
    let fixed = found.address + (found.corner.y + beyond.y) * side + found.corner.x + beyond.x;
    return umbrage_tables.words[fixed + (first.y * side + first.x)];
}
