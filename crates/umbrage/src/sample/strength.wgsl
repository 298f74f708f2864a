// A light's shadow strength.

fn umbrage_at_strength(light: UmbrageLight, visibility: f32) -> f32 {
    // Exact at full strength, and in full light.
    return visibility + (1.0 - light.source.strength) * (1.0 - visibility);
}

// What a screen mask stores.
fn umbrage_mask_byte(light: UmbrageLight, visibility: f32) -> u32 {
    return u32(255.5 - 255.0 * umbrage_at_strength(light, visibility));
}
