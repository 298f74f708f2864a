// Asks for the page of each depth sample, for each light that reaches it. A thread takes 4×2 pixels and asks
// once for each page among them, as a request costs far more than finding a key.

// Each column is a point from the eye and the texel that it wants, which is 0 for sky.
struct Block {
    upper: mat4x4f,
    lower: mat4x4f,
}

fn point_at(pixel: vec2i, sample: u32) -> vec4f {
    let nearness = nearness_at(pixel, sample);
    let from_eye = from_eye_at(pixel, nearness);
    return select(vec4f(), vec4f(from_eye, umbrage_wanted_texel(from_eye, job.view, 0.0)), nearness > 0.0);
}

fn row_at(pixel: vec2i, sample: u32) -> mat4x4f {
    return mat4x4f(
        point_at(pixel, sample),
        point_at(pixel + vec2i(1, 0), sample),
        point_at(pixel + vec2i(2, 0), sample),
        point_at(pixel + vec2i(3, 0), sample),
    );
}

fn block_at(id: vec2u, sample: u32) -> Block {
    let pixel = vec2i(id) * vec2i(4, 2);
    return Block(row_at(pixel, sample), row_at(pixel + vec2i(0, 1), sample));
}

// Tells the pages of one light apart, and is 0 if the point wants none.
fn tag_of(light: UmbrageLight, is_lamp: bool, step: u32, point: vec4f) -> u32 {
    let key = wanted_key(umbrage_receiver_as(is_lamp, light, point.xyz, point.w), step, vec2f());
    return select(0u, max(umbrage_mixed(key), 1u), (point.w > 0.0) & (key.x != 0u));
}

fn tags_of(light: UmbrageLight, is_lamp: bool, step: u32, row: mat4x4f) -> vec4u {
    return vec4u(
        tag_of(light, is_lamp, step, row[0]),
        tag_of(light, is_lamp, step, row[1]),
        tag_of(light, is_lamp, step, row[2]),
        tag_of(light, is_lamp, step, row[3]),
    );
}

fn first_chosen(row: mat4x4f, is_chosen: vec4<bool>) -> vec4f {
    return select(select(select(row[3], row[2], is_chosen.z), row[1], is_chosen.y), row[0], is_chosen.x);
}

fn mark_block(light: UmbrageLight, is_lamp: bool, step: u32, block: Block) {
    var upper = tags_of(light, is_lamp, step, block.upper);
    var lower = tags_of(light, is_lamp, step, block.lower);
    loop {
        let pairs = max(max(upper.xy, upper.zw), max(lower.xy, lower.zw));
        let tag = vec4u(max(pairs.x, pairs.y));
        let point = select(first_chosen(block.lower, lower == tag), first_chosen(block.upper, upper == tag), any(upper == tag));
        let receiver = umbrage_receiver_as(is_lamp, light, point.xyz, point.w);
        let key = wanted_key(receiver, step, vec2f());
        if (tag.x != 0u) & (key.x != 0u) {
            mark(receiver, point.xyz, key);
        }
        upper = select(upper, vec4u(), upper == tag);
        lower = select(lower, vec4u(), lower == tag);
        if all((upper | lower) == vec4u()) {
            break;
        }
    }
}

@compute @workgroup_size(8, 8)
fn mark_suns(@builtin(global_invocation_id) id: vec3u) {
    mark_block(umbrage_light(plan.suns[id.z % plan.sun_count], job.view), false, marking_step(), block_at(id.xy, id.z / plan.sun_count));
}

// A workgroup is a tile, and each layer of the dispatch a sample.
@compute @workgroup_size(4, 8)
fn mark_lamps(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) tile: vec3u) {
    let block = block_at(id.xy, id.z);
    let step = marking_step();
    var lamps = first_lamp(bin_address(tile.xy));
    loop {
        if lamps.bits != 0u {
            mark_block(umbrage_light(lamp_number(lamps), job.view), true, step, block);
        }
        lamps = next_lamp(lamps);
        if lamps.bits == 0u {
            break;
        }
    }
}
