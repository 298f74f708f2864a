// Finding a receiver on the pages.

struct UmbragePage {
    // Plus one, and 0 if the page is not there.
    slot: u32,
    level: i32,
    // From its corner, border not counted.
    texel: vec2f,
    depth_base: u32,
}

fn umbrage_page_at(receiver: UmbrageReceiver, level: i32, nudge_texels: vec2f) -> UmbragePage {
    let place = umbrage_place(receiver, level, nudge_texels);
    let entry = umbrage_find_entry(place.key);
    let is_listed = entry != UMBRAGE_NO_ENTRY;
    let slot = select(0u, umbrage_tables.words[select(0u, entry, is_listed)] >> 16u, is_listed);
    return UmbragePage(slot, level, place.texel, place.depth_base);
}

fn umbrage_found_on(page: UmbragePage, receiver: UmbrageReceiver) -> UmbrageFound {
    let texel = page.texel + f32(umbrage_frame.border_texels);
    let address = umbrage_slot_address(max(page.slot, 1u) - 1u);
    let side = select(umbrage_page_side(), 0u, page.slot == 0u);
    return UmbrageFound(side, address, vec2u(), 1u, page.level, texel, page.depth_base, umbrage_page_scale(receiver, page.level), 1.0);
}

// Finds the page that marking asked for. A host's position differs a little from the one in the depth
// buffer, so the neighbouring pages and levels come next, and then ever coarser ones.
fn umbrage_find_page(receiver: UmbrageReceiver, levels_up: i32) -> UmbrageFound {
    let wanted = min(umbrage_level_at_step(receiver, umbrage_tables.step) + levels_up, receiver.top);
    var page = UmbragePage();
    var attempt = 0;
    loop {
        let corner = vec2f(vec2i(attempt, attempt >> 1u) & vec2i(1)) - 0.5;
        let nudge = select(vec2f(), corner, (attempt >= 1) & (attempt <= 4));
        let coarser = select(select(attempt - 5, -1, attempt == 6), i32(attempt == 5), attempt <= 5);
        page = umbrage_page_at(receiver, clamp(wanted + coarser, receiver.finest, receiver.top), nudge);
        attempt++;
        continuing {
            break if (page.slot != 0u) | ((attempt > 6) & (attempt - 5 > min(receiver.top - wanted, i32(UMBRAGE_MAX_LEVELS))));
        }
    }
    return umbrage_found_on(page, receiver);
}
