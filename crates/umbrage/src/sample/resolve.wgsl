// Fills a screen mask. It stores one minus the visibility, so that a zeroed mask is all lit.

fn first_byte(spot: Spot, light: UmbrageLight, is_lamp: bool, surface: UmbrageSurface, wanted_texel: f32) -> u32 {
    let smoothed = smoothed_at(vec2i(spot.pixel), light, surface, wanted_texel);
    let receiver = umbrage_receiver_as(is_lamp, light, smoothed.from_eye, wanted_texel);
    // A glance at a lamp's tile seldom tells, so a list would hold nearly every byte.
    if !umbrage_is_soft() || (is_lamp && umbrage_has_maps()) {
        return umbrage_mask_byte(light, umbrage_shade(receiver, smoothed));
    }
    let visibility = umbrage_shade_quickly(receiver, smoothed);
    if visibility < 0.0 {
        list_unsure(spot, visibility == UMBRAGE_UNSURE_AND_WIDE);
    }
    let byte = umbrage_mask_byte(light, visibility);
    return select(select(byte, 0u, byte == UNSURE_BYTE), UNSURE_BYTE, visibility < 0.0);
}

@compute @workgroup_size(8, 8)
fn resolve_suns(@builtin(global_invocation_id) id: vec3u) {
    let nearness = nearness_at(vec2i(id.xy), 0u);
    let surface = surface_at(vec2i(id.xy), nearness);
    let wanted_texel = umbrage_wanted_texel(surface.from_eye, job.view, 0.0);
    var shadows = 0u;
    var sun = 0u;
    loop {
        if nearness > 0.0 {
            shadows |= first_byte(Spot(id.xy, sun), umbrage_light(plan.suns[sun], job.view), false, surface, wanted_texel) << (8u * sun);
        }
        sun++;
        if sun >= plan.sun_count {
            break;
        }
    }
    if all(id.xy < umbrage_frame.views[job.view].viewport.zw) {
        umbrage_screen_mask.words[address_of(Spot(id.xy, 0u))] = shadows;
    }
}

@compute @workgroup_size(8, 8)
fn resolve_lamps(@builtin(global_invocation_id) id: vec3u) {
    let halvings = umbrage_screen_mask.header.halvings;
    let side = UMBRAGE_TILE_PIXELS >> halvings;
    let cell = id.xy % UMBRAGE_TILE_PIXELS;
    var lamps = first_lamp(bin_address(id.xy / UMBRAGE_TILE_PIXELS));
    var spot = Spot(id.xy - cell + (cell << vec2u(halvings)), UMBRAGE_MAX_SUNS);
    let nearness = nearness_at(vec2i(spot.pixel), 0u);
    let surface = surface_at(vec2i(spot.pixel), nearness);
    let wanted_texel = umbrage_wanted_texel(surface.from_eye, job.view, 0.0);
    var address = address_of(spot);
    if any(cell >= vec2u(side)) || lamps.bits == 0u {
        return;
    }
    var shadows = 0u;
    loop {
        if nearness > 0.0 {
            shadows |= first_byte(spot, umbrage_light(lamp_number(lamps), job.view), true, surface, wanted_texel) << (8u * (spot.turn % 4u));
        }
        lamps = next_lamp(lamps);
        spot.turn++;
        if spot.turn % 4u == 0u || lamps.bits == 0u {
            umbrage_screen_mask.words[address] = shadows;
            address += side * side;
            shadows = 0u;
        }
        if lamps.bits == 0u {
            break;
        }
    }
    overflow_unless_it_fits(spot.turn - 1u);
}
