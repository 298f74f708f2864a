// Fills a screen mask. It stores one minus the visibility, so that a zeroed mask is all lit.

// Where depth bends by more than this, the surface is too narrow or rough for its normal to be known.
const MAX_BEND_PIXELS = 2.0;

fn surface_at(pixel: vec2i, nearness: f32) -> UmbrageSurface {
    let camera = &umbrage_frame.views[job.view];
    let from_pixel = camera.from_eye_from_pixel;
    let point = homogeneous_at(pixel, nearness);
    let from_eye = point.xyz / point.w;
    let across = nearness_slope(pixel, nearness, vec2i(1, 0));
    let down = nearness_slope(pixel, nearness, vec2i(0, 1));

    let per_nearness = (from_pixel[2].xyz - from_eye * from_pixel[2].w) / point.w;
    let per_x = (from_pixel[0].xyz - from_eye * from_pixel[0].w) / point.w + per_nearness * across.x;
    let per_y = (from_pixel[1].xyz - from_eye * from_pixel[1].w) / point.w + per_nearness * down.x;
    let normal = normalize(cross(normalize(per_x), normalize(per_y)));
    let world_per_nearness = dot(normal, per_nearness);

    let rounding = nearness_rounding(nearness);
    let pixel_size = dot(camera.footprint, vec4f(from_eye, 1.0));
    let bend = max(across.y, down.y);
    if (bend - 4.0 * rounding) * length(per_nearness) > MAX_BEND_PIXELS * pixel_size {
        return UmbrageSurface(from_eye, vec3f(), rounding * length(per_nearness));
    }
    let doubt = (rounding + bend / 2.0) * abs(world_per_nearness) + 0x1p-22f * length(from_eye);
    return UmbrageSurface(from_eye, select(-normal, normal, world_per_nearness > 0.0), doubt);
}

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

@compute @workgroup_size(16, 4)
fn resolve_suns(@builtin(global_invocation_id) id: vec3u) {
    let size = umbrage_frame.views[job.view].viewport.zw;
    if any(id.xy >= size) {
        return;
    }
    let nearness = nearness_at(vec2i(id.xy), 0u);
    var shadows = 0u;
    if nearness > 0.0 {
        let surface = surface_at(vec2i(id.xy), nearness);
        let wanted_texel = umbrage_wanted_texel(surface.from_eye, job.view, 0.0);
        for (var sun = 0u; sun < plan.sun_count; sun++) {
            let smoothed = smoothed_at(vec2i(id.xy), plan.suns[sun], surface, wanted_texel);
            let receiver = umbrage_sun_receiver(plan.suns[sun], smoothed.from_eye, job.view, wanted_texel);
            shadows |= shadow_byte(receiver, smoothed) << (8u * sun);
        }
    }
    umbrage_screen_mask.words[id.y * size.x + id.x] = shadows;
}

fn shadow_byte(receiver: UmbrageReceiver, surface: UmbrageSurface) -> u32 {
    return umbrage_mask_byte(receiver.light, umbrage_shade(receiver, surface, job.view));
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

@compute @workgroup_size(8, 8)
fn resolve_lamps(@builtin(global_invocation_id) id: vec3u) {
    let header = &umbrage_screen_mask.header;
    let side = UMBRAGE_TILE_PIXELS >> header.halvings;
    let cell = id.xy % UMBRAGE_TILE_PIXELS;
    let tile = id.xy / UMBRAGE_TILE_PIXELS;
    if any(cell >= vec2u(side)) {
        return;
    }
    let pixel = vec2i(tile * UMBRAGE_TILE_PIXELS + (cell << vec2u(header.halvings)));
    let nearness = nearness_at(pixel, 0u);
    let surface = surface_at(pixel, nearness);
    let wanted_texel = umbrage_wanted_texel(surface.from_eye, job.view, 0.0);
    let bin = bin_address(tile);
    var address = header.values + (bins[bin] * side + cell.y) * side + cell.x;
    var shadows = 0u;
    var shift = 0u;
    for (var word = 0u; word < plan.lamp_words; word++) {
        for (var lamps = bins[bin + 1u + word]; lamps != 0u; lamps &= lamps - 1u) {
            let light = 32u * word + firstTrailingBit(lamps);
            let smoothed = smoothed_at(pixel, light, surface, wanted_texel);
            var receiver = umbrage_lamp_receiver(light, smoothed.from_eye, job.view, wanted_texel);
            receiver.is_reached &= nearness > 0.0;
            shadows |= shadow_byte(receiver, smoothed) << shift;
            shift = (shift + 8u) % 32u;
            if shift == 0u {
                umbrage_screen_mask.words[address] = shadows;
                address += side * side;
                shadows = 0u;
            }
        }
    }
    if shift != 0u {
        umbrage_screen_mask.words[address] = shadows;
    }
}
