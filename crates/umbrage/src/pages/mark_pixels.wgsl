// Asks for the page of each depth sample, for each light that reaches it. A thread takes several pixels,
// as neighbours mostly want the same page.

const SUN_BLOCK = vec2i(2, 4);

@compute @workgroup_size(8, 8)
fn mark_suns(@builtin(global_invocation_id) id: vec3u) {
    let light = plan.suns[id.z];
    for (var sample = 0u; sample < umbrage_frame.views[job.view].samples; sample++) {
        for (var index = 0; index < SUN_BLOCK.x * SUN_BLOCK.y; index++) {
            let pixel = vec2i(id.xy) * SUN_BLOCK + vec2i(index % SUN_BLOCK.x, index / SUN_BLOCK.x);
            let nearness = nearness_at(pixel, sample);
            if nearness > 0.0 {
                let from_eye = from_eye_at(pixel, nearness);
                mark(umbrage_sun_receiver(light, from_eye, job.view, umbrage_wanted_texel(from_eye, job.view, 0.0)), from_eye, vec2f());
            }
        }
    }
}

// A point, and the texel that it wants; 0 for sky.
fn receiver_point(pixel: vec2i, sample: u32) -> vec4f {
    let nearness = nearness_at(pixel, sample);
    let from_eye = from_eye_at(pixel, nearness);
    return select(vec4f(), vec4f(from_eye, umbrage_wanted_texel(from_eye, job.view, 0.0)), nearness > 0.0);
}

fn mark_point(light: u32, point: vec4f) {
    if point.w > 0.0 {
        mark(umbrage_lamp_receiver(light, point.xyz, job.view, point.w), point.xyz, vec2f());
    }
}

// A workgroup is a tile, and each layer of the dispatch a sample.
@compute @workgroup_size(8, 8)
fn mark_lamps(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) tile: vec3u) {
    let pixel = 2 * vec2i(id.xy);
    let points = mat4x4f(
        receiver_point(pixel, id.z),
        receiver_point(pixel + vec2i(1, 0), id.z),
        receiver_point(pixel + vec2i(1, 1), id.z),
        receiver_point(pixel + vec2i(0, 1), id.z),
    );
    let bin = bin_address(tile.xy);
    for (var word = 0u; word < plan.lamp_words; word++) {
        for (var lamps = bins[bin + 1u + word]; lamps != 0u; lamps &= lamps - 1u) {
            let light = 32u * word + firstTrailingBit(lamps);
            mark_point(light, points[0]);
            mark_point(light, points[1]);
            mark_point(light, points[2]);
            mark_point(light, points[3]);
        }
    }
}
