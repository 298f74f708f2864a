// A light's shadow strength.

fn umbrage_at_strength(light: u32, visibility: f32) -> f32 {
    let strength = umbrage_tables.lights[light].strength;
    // Exact at full strength, and in full light.
    return visibility + (1.0 - strength) * (1.0 - visibility);
}

// What a screen mask stores.
fn umbrage_mask_byte(light: u32, visibility: f32) -> u32 {
    return u32(255.5 - 255.0 * umbrage_at_strength(light, visibility));
}
