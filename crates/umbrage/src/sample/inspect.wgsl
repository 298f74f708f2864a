// Which page or map a point reads, for overlays.

struct UmbrageInspected {
    // As `umbrage_level` gives it.
    level: i32,
    // Differs from one page or map to the next.
    id: vec3u,
    is_drawn: bool,
}

// `is_drawn` describes the last frame that recorded a pass. Only the CPU knows that of the classic
// technique's maps, so they need the light's `LightReport::parts_drawn`.
fn umbrage_inspect(light: u32, position: vec3f, view: u32, parts_drawn: u32) -> UmbrageInspected {
    let level = umbrage_level(light, position, view);
    if level < 0 {
        return UmbrageInspected(level, vec3u(), false);
    }
    let from_eye = position - umbrage_frame.views[view].host_eye;
    let receiver = umbrage_receiver(umbrage_light(light, view), from_eye, umbrage_wanted_texel(from_eye, view, 0.0));
    if umbrage_has_maps() {
        let part = select(u32(level), receiver.part, receiver.is_lamp);
        return UmbrageInspected(level, vec3u(part + 1u), (parts_drawn & (1u << part)) != 0u);
    }
    let key = umbrage_place(receiver, level, vec2f()).key;
    let entry = umbrage_find_entry(key);
    return UmbrageInspected(level, key, entry != UMBRAGE_NO_ENTRY && (umbrage_tables.words[entry] & UMBRAGE_DRAWN) != 0u);
}
