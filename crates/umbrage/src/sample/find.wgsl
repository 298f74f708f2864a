// The square of depth that a receiver reads: a page, a cascade or a tile. Filters see no difference.

// The receiver's own depth there, and what moving one texel towards the light adds to it.
struct UmbrageScale {
    depth: f32,
    depth_per_texel: f32,
    world_per_texel: f32,
}

struct UmbrageFound {
    // In texels, border counted, and 0 if there is nothing to read.
    side: u32,
    // A page's first word, or a map's layer.
    address: u32,
    // Of a map in its layer. A map has no coarser levels, so every `stride`-th texel stands in for one.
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

// For a face that is `face_texels` wide without its border.
fn umbrage_lamp_scale(receiver: UmbrageReceiver, face_texels: f32, depth_at_one: f32) -> UmbrageScale {
    let tangent = 2.0 / (receiver.zoom * face_texels);
    let depth = depth_at_one / receiver.position.z;
    return UmbrageScale(depth, tangent * depth, tangent * receiver.position.z);
}

// Each step of `coarser` doubles the texel. A sun's maps before `receiver.finest` are passed over.
fn umbrage_find(receiver: UmbrageReceiver, coarser: i32) -> UmbrageFound {
    if umbrage_has_maps() {
        return umbrage_find_map(receiver, umbrage_frame.widening + coarser);
    }
    return umbrage_find_page(receiver, coarser);
}

// Compares with `umbrage_stored_depth`. The texel must be under `found.side`.
fn umbrage_stored_at(found: UmbrageFound, texel: vec2u) -> u32 {
    if umbrage_has_maps() {
        return bitcast<u32>(umbrage_map_texel(found, texel).x);
    }
    return umbrage_tables.words[found.address + texel.y * umbrage_page_side() + texel.x];
}
