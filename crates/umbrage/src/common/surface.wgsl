// Where a caster's triangles lie on a page or a map. Depth is texels towards a sun, or one over the distance
// from a lamp.

// The depth push stops growing with the slope here.
const STEEPEST_SLOPE = 64.0;

fn vertex_on_page(pair: Pair, index: u32) -> vec3f {
    var position = load_vec3(pair.positions + 3u * index);
    if HAS_SWAY && pair.sway > 0.0 {
        let caster = &casters[pair.caster];
        let to_world = transpose(caster.cell_from_local);
        let offset = umbrage_displace(UmbrageVertex(
            position,
            vec3f(caster.cell) + to_world * vec4f(position, 1.0),
            mat3x3f(to_world[0], to_world[1], to_world[2]),
            index,
            caster.sway_phase,
            plan.sway_parameters,
        ));
        // Culling relies on the declared sway.
        position += offset * (pair.sway / max(length(offset), pair.sway));
    }
    return vec4f(position, 1.0) * pair.page_from_local;
}

// Its sign tells which side of the triangle through `corner` the light sees.
fn facing_of(pair: Pair, corner: vec3f, normal: vec3f) -> f32 {
    return select(normal.z, dot(normal, corner), pair.depth_base == 0u);
}

fn casts_this_side(pair: Pair, facing: f32) -> bool {
    return abs(facing) > 1e-30 && facing * pair.culled_facing <= 0.0;
}

// Pushes a triangle back along its normal by all that it may stand out: to `depth * push.x - push.y`.
fn depth_push(pair: Pair, corner: vec3f, normal: vec3f, z_range: vec2f) -> vec2f {
    let is_lamp = pair.depth_base == 0u;
    let distance = select(1.0, max(z_range.x, z_range.y / 4.0), is_lamp);
    let texels = pair.error / (pair.texel_size * distance) + pair.bias_texels;
    let steepest = STEEPEST_SLOPE * select(1.0, pair.texel_size / distance, is_lamp);
    let slope = min(length(normal.xy / facing_of(pair, corner, normal)), steepest);
    return select(vec2f(1.0, texels * (1.0 + slope)), vec2f(1.0 / max(1.0 + texels * pair.texel_size, 0.5), texels * slope), is_lamp);
}
