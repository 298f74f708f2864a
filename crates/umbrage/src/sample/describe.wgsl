// Lays a screen mask out for this frame's lamps.

fn mask_header() -> UmbrageMaskHeader {
    var header = UmbrageMaskHeader();
    header.viewport = umbrage_frame.views[job.view].viewport;
    header.suns = select(vec4u(), plan.suns + 1u, vec4u(0u, 1u, 2u, 3u) < vec4u(plan.sun_count));
    header.lamp_words = plan.lamp_words;
    header.tiles_across = tiles_across();
    header.tiles = select(0u, header.viewport.z * header.viewport.w, plan.sun_count > 0u);
    let tile_count = header.tiles_across * divide_up(header.viewport.w, UMBRAGE_TILE_PIXELS);
    header.values = header.tiles + tile_count * (1u + 2u * header.lamp_words);
    // Each halving quarters the words of a group.
    let room = arrayLength(&umbrage_screen_mask.words) - header.values;
    let groups = vec4u(atomicLoad(&tally.totals.mask_groups[job.view]));
    header.halvings = dot(vec4u(groups > (vec4u(room) >> vec4u(8u, 6u, 4u, 2u))), vec4u(1u));
    return header;
}

// Copies a tile's lamps from `bins` into the mask. The first thread writes the header too.
@compute @workgroup_size(THREADS)
fn describe_mask(invocation: Invocation) {
    let header = mask_header();
    let tile = thread_index(invocation);
    if tile == 0u {
        umbrage_screen_mask.header = header;
        atomicMax(&tally.totals.mask_halvings, header.halvings);
    }
    let entry = header.tiles + tile * (1u + 2u * header.lamp_words);
    if entry >= header.values || header.lamp_words == 0u {
        return;
    }
    let bin = job.data + tile * (1u + header.lamp_words);
    umbrage_screen_mask.words[entry] = bins[bin];
    var rank = 0u;
    for (var word = 0u; word < header.lamp_words; word++) {
        umbrage_screen_mask.words[entry + 1u + 2u * word] = bins[bin + 1u + word];
        umbrage_screen_mask.words[entry + 2u + 2u * word] = rank;
        rank += countOneBits(bins[bin + 1u + word]);
    }
}
