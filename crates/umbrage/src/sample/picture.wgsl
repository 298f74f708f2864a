// A picture of all the depth that the library holds.

// Where a point from 0 to 1 falls among squares that fill a square: the square, and the point within it.
fn umbrage_picture_cell(point: vec2f, count: u32) -> vec3f {
    let across = ceil(sqrt(f32(count)));
    let cell = floor(point * across);
    return vec3f(point * across - cell, cell.y * across + cell.x);
}

// Greater is nearer to the light, and 0 is nothing. The cascades are left of x = 1, and the atlas right.
fn umbrage_picture_depth(point: vec2f) -> u32 {
    if !umbrage_has_maps() {
        let side = max(umbrage_page_side(), 1u);
        let slots = (arrayLength(&umbrage_tables.words) - umbrage_frame.pool) / umbrage_frame.slot_words;
        let cell = umbrage_picture_cell(fract(point), (slots + 1u) / 2u);
        let slot = 2u * u32(cell.z) + u32(point.x);
        let texel = vec2u(cell.xy * f32(side));
        return select(0u, umbrage_tables.words[umbrage_slot_address(min(slot, slots - 1u)) + texel.y * side + texel.x] & ~UMBRAGE_NOTE_BITS, slot < slots);
    }
    if point.x >= 1.0 {
        let size = textureDimensions(umbrage_atlas);
        let texel = vec2u(fract(point) * f32(size.x));
        return select(0u, bitcast<u32>(textureLoad(umbrage_atlas, min(texel, size - 1u), 0u, 0).x), texel.y < size.y);
    }
    let layers = textureNumLayers(umbrage_cascades);
    let cell = umbrage_picture_cell(point, layers);
    let texel = vec2u(cell.xy * vec2f(textureDimensions(umbrage_cascades)));
    return select(0u, bitcast<u32>(textureLoad(umbrage_cascades, texel, min(u32(cell.z), layers - 1u), 0).x), u32(cell.z) < layers);
}

// The grey at a pixel of a picture of that size: the page pool, or the cascades beside the atlas. Depth has
// no common scale, so it is shown as a relief. Black is empty.
fn umbrage_maps_picture(pixel: vec2f, size: vec2f) -> f32 {
    let side = min(size.x / 2.0, size.y);
    let point = (pixel - (size - vec2f(2.0 * side, side)) / 2.0) / side;
    if umbrage_frame.light_count == 0u || any(point < vec2f()) || any(point >= vec2f(2.0, 1.0)) {
        return 0.0;
    }
    let depth = umbrage_picture_depth(point);
    let next = vec2u(umbrage_picture_depth(point + vec2f(1.0 / side, 0.0)), umbrage_picture_depth(point + vec2f(0.0, 1.0 / side)));
    let rise = vec2f(vec2i(next - depth));
    return select(0.55 + 0.35 * dot(rise, vec2f(0.6, 0.8)) / max(length(rise), 1.0), 0.0, depth == 0u);
}
