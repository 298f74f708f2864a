// The square of depth that a receiver reads: a page, a cascade or a tile. Filters see no difference.

struct UmbrageFound {
    // In texels, border counted, and 0 if there is nothing to read.
    side: u32,
    // A page's first word, or a map's layer.
    address: u32,
    // Of a map in its layer. Where there is no coarser level, every `stride`-th texel stands in for one.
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

// The same square, with its texel doubled that many times by leaving texels out.
fn umbrage_strided(whole: UmbrageFound, doublings: i32) -> UmbrageFound {
    var found = whole;
    // At least 8 texels stay on a side, for a filter's window.
    found.stride = clamp(found.side / 8u, 1u, 1u << u32(clamp(doublings, 0, 16)));
    // An odd stride meets all eight levels of a blended caster's dither, where 4 or 8 would meet two or one.
    found.stride |= u32(found.stride > 2u && 8u * (found.stride + 1u) <= found.side);
    let stride = f32(found.stride);
    // Centred, so that the texels which stay come equally near to both sides.
    found.side = (whole.side + found.stride - 1u) / found.stride;
    let first = (whole.side + found.stride - found.side * found.stride) / 2u;
    found.corner += first;
    found.texel = (found.texel - f32(first) - 0.5) / stride + 0.5;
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
    if coarser == 0 {
        return found;
    }
    return umbrage_strided(found, umbrage_level_at_step(receiver, umbrage_tables.step) + coarser - receiver.top);
}

// Compares with `umbrage_stored_depth`. The texel must be under `found.side`.
fn umbrage_stored_at(found: UmbrageFound, texel: vec2u) -> u32 {
    if umbrage_has_maps() {
        return bitcast<u32>(umbrage_map_texel(found, texel).x);
    }
    let first = found.address + found.corner.y * umbrage_page_side() + found.corner.x;
    return umbrage_tables.words[first + texel.y * (found.stride * umbrage_page_side()) + texel.x * found.stride];
}
