// Reading a screen mask. Pixels are those of the depth texture.

// The address of a tile's entry: its first group of values, then for each word of lamps their bits and
// how many lamps came before them.
fn umbrage_mask_tile(pixel: vec2u) -> u32 {
    let header = &umbrage_screen_mask.header;
    let tile = min(pixel - header.viewport.xy, header.viewport.zw - 1u) / UMBRAGE_TILE_PIXELS;
    return header.tiles + (tile.y * header.tiles_across + tile.x) * (1u + 2u * header.lamp_words);
}

// How many words `umbrage_mask_lamps` has.
fn umbrage_mask_lamp_words() -> u32 {
    return umbrage_screen_mask.header.lamp_words;
}

// Bit i is set if the casting lamp numbered `32 * word + i` may reach the pixel. Suns are never set.
fn umbrage_mask_lamps(pixel: vec2u, word: u32) -> u32 {
    if word >= umbrage_screen_mask.header.lamp_words {
        return 0u;
    }
    return umbrage_screen_mask.words[umbrage_mask_tile(pixel) + 1u + 2u * word];
}

// The word of four lamps' bytes at a pixel of the viewport. `rank` counts the lamps of its tile.
fn umbrage_mask_lamp_word(own: vec2u, tile: u32, rank: u32) -> u32 {
    let header = &umbrage_screen_mask.header;
    let side = UMBRAGE_TILE_PIXELS >> header.halvings;
    let cell = (own % UMBRAGE_TILE_PIXELS) >> vec2u(header.halvings);
    let group = umbrage_screen_mask.words[tile] + rank / 4u;
    return header.values + (group * side + cell.y) * side + cell.x;
}

// How much of a light reaches the surface that the depth buffer holds at a pixel, from 0 to 1.
fn umbrage_mask(light: u32, pixel: vec2u) -> f32 {
    let header = &umbrage_screen_mask.header;
    let own = min(pixel - header.viewport.xy, header.viewport.zw - 1u);
    let is_sun = header.suns == vec4u(light + 1u);
    if any(is_sun) {
        return 1.0 - dot(vec4f(is_sun), unpack4x8unorm(umbrage_screen_mask.words[own.y * header.viewport.z + own.x]));
    }
    let lamps = umbrage_mask_lamps(pixel, light / 32u);
    let bit = 1u << (light % 32u);
    if (lamps & bit) == 0u {
        return 1.0;
    }
    let tile = umbrage_mask_tile(pixel);
    let rank = umbrage_screen_mask.words[tile + 2u + 2u * (light / 32u)] + countOneBits(lamps & (bit - 1u));
    return 1.0 - unpack4x8unorm(umbrage_screen_mask.words[umbrage_mask_lamp_word(own, tile, rank)])[rank % 4u];
}
