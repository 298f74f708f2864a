// Reading a page's key.

fn key_light(key: vec3u) -> u32 {
    return extractBits(key.x, 19u, 12u);
}

fn key_level(key: vec3u) -> i32 {
    return i32(extractBits(key.x, 13u, 6u));
}

fn key_part(key: vec3u) -> i32 {
    return extractBits(i32(key.x), 0u, 13u);
}

fn key_page(key: vec3u) -> vec2i {
    return (vec2i(key.yz) << vec2u(1u)) >> vec2u(1u);
}

fn key_is_lamp(key: vec3u) -> bool {
    return umbrage_source(key_light(key)).kind != UMBRAGE_SUN;
}

fn key_turn(key: vec3u) -> u32 {
    return umbrage_turn(key_light(key), key_is_lamp(key));
}

fn key_parent(key: vec3u) -> vec3u {
    let level = key_level(key);
    // Depth blocks are shifted by alternate thirds; see `Clipmap::locate`.
    let part = select((key_part(key) + 1 - level % 2) >> 1u, key_part(key), key_is_lamp(key));
    return umbrage_key(key_light(key), level + 1, part, key_page(key) >> vec2u(1u));
}

// Marking runs one level finer than the last frame's overflow bias, which finds out whether that would fit.
fn marking_step() -> u32 {
    return max(umbrage_tables.step, 4u) - 4u;
}
