// Reading the tags that `tags.rs` writes: minus the sum of the base, the light's number, and a multiple
// of MAX_LIGHTS for its layer of fog.

fn is_set(tag: f32) -> bool {
    return IS_ACTIVE && tag < 0.5 - f32(TAG_BASE);
}

fn payload(tag: f32) -> u32 {
    return u32(round(-tag)) - TAG_BASE;
}

fn number(tag: f32) -> u32 {
    return payload(tag) % MAX_LIGHTS;
}

fn is_in_fog(tag: f32) -> bool {
    return is_set(tag) && payload(tag) >= MAX_LIGHTS;
}

fn fog_layer(tag: f32) -> u32 {
    return payload(tag) / MAX_LIGHTS - 1u;
}

// A light's flags as they were before its map was turned off.
fn flags(stock: u32, tag: f32, shadows_bit: u32) -> u32 {
    return stock | select(0u, shadows_bit, is_set(tag));
}
