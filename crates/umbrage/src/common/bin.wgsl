// Lists the lamps that reach each tile of a view.

// The bits of the greatest nearness, and the inverted bits of the least.
var<workgroup> nearest: atomic<u32>;
var<workgroup> farthest: atomic<u32>;
var<workgroup> lamp_bits: array<atomic<u32>, 2u * THREADS>;
var<workgroup> lamp_count: atomic<u32>;

fn lamp_reaches(light: UmbrageLight, centre: vec3f, half: vec3f) -> bool {
    let source = light.source;
    let from_lamp = centre + light.eye;
    let along = dot(source.axis_z, from_lamp);
    let aside = length(from_lamp - along * source.axis_z);
    let cosine = max(source.cos_half_angle, -1.0);
    let outside_cone = aside * cosine - along * sqrt(1.0 - cosine * cosine);
    return source.kind > UMBRAGE_SUN && outside_cone <= length(half)
        && length(max(abs(from_lamp) - half, vec3f())) < source.range;
}

@compute @workgroup_size(8, 8)
fn bin_lamps(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(workgroup_id) tile: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    var span = vec2u();
    for (var index = 0u; index < 4u * umbrage_frame.views[job.view].samples; index++) {
        let nearness = nearness_at(vec2i(2u * id.xy + vec2u(index % 2u, index / 2u % 2u)), index / 4u);
        span = select(span, max(span, vec2u(bitcast<u32>(nearness), ~bitcast<u32>(nearness))), nearness > 0.0);
    }
    atomicMax(&nearest, span.x);
    atomicMax(&farthest, span.y);
    workgroupBarrier();

    let range = bitcast<vec2f>(vec2u(atomicLoad(&nearest), ~atomicLoad(&farthest)));
    if range.x > 0.0 && lane < umbrage_frame.light_count {
        var low = vec3f(1e30);
        var high = vec3f(-1e30);
        for (var corner = 0u; corner < 8u; corner++) {
            let pixel = tile.xy * UMBRAGE_TILE_PIXELS + vec2u(corner % 2u, corner / 2u % 2u) * (UMBRAGE_TILE_PIXELS - 1u);
            let from_eye = from_eye_at(vec2i(pixel), select(range.x, range.y, corner >= 4u));
            low = min(low, from_eye);
            high = max(high, from_eye);
        }
        for (var light = lane; light < umbrage_frame.light_count; light += THREADS) {
            if lamp_reaches(umbrage_light(light, job.view), (low + high) / 2.0, (high - low) * 0.501) {
                atomicOr(&lamp_bits[light / 32u], 1u << (light % 32u));
                atomicAdd(&lamp_count, 1u);
            }
        }
    }
    workgroupBarrier();

    let bin = bin_address(tile.xy);
    for (var word = lane; word < plan.lamp_words; word += THREADS) {
        bins[bin + 1u + word] = atomicLoad(&lamp_bits[word]);
    }
    if lane == 0u {
        bins[bin] = atomicAdd(&tally.totals.mask_groups[job.view], divide_up(atomicLoad(&lamp_count), 4u));
    }
}
