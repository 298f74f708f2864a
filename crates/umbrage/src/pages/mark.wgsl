// Asking for the pages that a receiver reads.

// The key of the page that lies `nudge_texels` from a receiver, or 0 if it need not ask for one.
fn wanted_key(receiver: UmbrageReceiver, step: u32, nudge_texels: vec2f) -> vec3u {
    let level = umbrage_level_at_step(receiver, step);
    return select(vec3u(), umbrage_place(receiver, level, nudge_texels).key, receiver.is_reached & (level < receiver.top));
}

// The soft filter also reads a coarser page for each band of penumbrae that the receiver may lie in.
fn mark(receiver: UmbrageReceiver, from_eye: vec3f, wanted: vec3u) {
    let level = key_level(wanted);
    var key = wanted;
    var last_band = 0;
    if umbrage_is_soft() {
        let widest = umbrage_widest_penumbra(receiver, umbrage_spread(receiver), from_eye);
        last_band = min(umbrage_last_band(widest / umbrage_page_scale(receiver, level).world_per_texel), receiver.top - 1 - level);
    }
    for (var band = 0; band <= last_band; band++) {
        // Until pages have slots, the high bits say how many ancestors someone has undertaken to ask for.
        let ancestors = select(0u, 0x8000u << u32(last_band - band), band < last_band);
        let first_to = request(key, 1u | ancestors);
        if (first_to & 1u) != 0u {
            atomicAdd(&tally.totals.demand[umbrage_turn(receiver.light.number, receiver.is_lamp)], 1u);
        }
        if (first_to & ancestors) == 0u {
            break;
        }
        key = key_parent(key);
    }
}
