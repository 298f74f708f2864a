// Finding a receiver on the pages.

// Finds the page that marking asked for. A host's position differs a little from the one in the depth
// buffer, so the neighbouring pages and levels come next, and then ever coarser ones.
fn umbrage_find_page(receiver: UmbrageReceiver, levels_up: i32) -> UmbrageFound {
    let wanted = min(umbrage_level_at_step(receiver, umbrage_tables.step) + levels_up, receiver.top);
    for (var attempt = 0; attempt < 7 + i32(UMBRAGE_MAX_LEVELS); attempt++) {
        let corner = vec2f(vec2i(attempt, attempt >> 1u) & vec2i(1)) - 0.5;
        let nudge = select(vec2f(), corner, attempt >= 1 && attempt <= 4);
        let coarser = select(select(attempt - 5, -1, attempt == 6), i32(attempt == 5), attempt <= 5);
        if attempt > 6 && wanted + coarser > receiver.top {
            break;
        }
        let level = clamp(wanted + coarser, receiver.finest, receiver.top);
        let place = umbrage_place(receiver, level, nudge);
        let entry = umbrage_find_entry(place.key);
        if entry != UMBRAGE_NO_ENTRY {
            let slot = umbrage_tables.words[entry] >> 16u;
            if slot != 0u {
                let texel = place.texel + f32(umbrage_frame.border_texels);
                let scale = umbrage_page_scale(receiver, level);
                return UmbrageFound(umbrage_page_side(), umbrage_slot_address(slot - 1u), vec2u(), 1u, level, texel, place.depth_base, scale, 1.0);
            }
        }
    }
    return UmbrageFound();
}
