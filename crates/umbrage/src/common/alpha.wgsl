// The alpha test.

struct AlphaTest {
    // Of the cutout, or `NONE`.
    address: u32,
    // Of the dither, if the cutout is blended.
    pattern: u32,
    // For each corner: its place in texels, and the factor on its alpha.
    corners: mat3x3f,
}

fn alpha_corner(caster: u32, cutout: CutoutHeader, index: u32) -> vec3f {
    let at = casters[caster].mesh;
    let mesh = load_mesh(at);
    let uv = select(vec2f(), load_vec2(at + mesh.uvs + 2u * index), mesh.uvs != 0u);
    let alpha = select(1.0, bitcast<f32>(geometry[at + mesh.alphas + index]), mesh.alphas != 0u);
    let place = cutout.texture_from_u * uv.x + cutout.texture_from_v * uv.y + cutout.texture_offset;
    return vec3f(place * vec2f(cutout.size), alpha * cutout.factor);
}

// Tells the panes of one caster apart by their planes, and casters by their numbers.
fn dither_pattern(caster: u32, cutout: CutoutHeader, corners: vec3u) -> u32 {
    if cutout.is_blended == 0u {
        return 0u;
    }
    let row = &casters[caster];
    let corner = load_vec3(row.positions + 3u * corners.x);
    let normal = cross(load_vec3(row.positions + 3u * corners.y) - corner, load_vec3(row.positions + 3u * corners.z) - corner);
    // The weights keep a pane at 45° from choosing its axis by rounding.
    let size = abs(normal) * vec3f(1.0, 0.97, 0.94);
    let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    let outwards = dot(normal, corner - row.centre) * sign(normal[axis]) / max(dot(abs(normal), row.half), 1e-30);
    // The six sides of a box get six patterns.
    return extractBits(row.flags, PATTERN_SHIFT, PATTERN_BITS) + axis + u32(2.5 + 2.0 * clamp(outwards, -1.0, 1.0));
}

fn alpha_test_of(caster: u32, corners: vec3u) -> AlphaTest {
    if !HAS_CUTOUTS || casters[caster].cutout == NONE {
        return AlphaTest(NONE, 0u, mat3x3f());
    }
    let cutout = load_cutout(casters[caster].cutout);
    return AlphaTest(casters[caster].cutout, dither_pattern(caster, cutout, corners), mat3x3f(
        alpha_corner(caster, cutout, corners.x),
        alpha_corner(caster, cutout, corners.y),
        alpha_corner(caster, cutout, corners.z),
    ));
}

fn wrap_period(cutout: CutoutHeader) -> vec2f {
    return vec2f(select(cutout.size, 2u * cutout.size, cutout.wrap == vec2u(WRAP_MIRROR)));
}

// Takes and gives whole texels, as x, y, x, y.
fn wrapped(texels: vec4f, cutout: CutoutHeader) -> vec4u {
    let size = vec4f(cutout.size.xyxy);
    let period = wrap_period(cutout).xyxy;
    let repeated = texels - period * floor((texels + 0.5) / period);
    let folded = select(repeated, period - 1.0 - repeated, repeated >= size);
    return vec4u(clamp(select(folded, texels, cutout.wrap.xyxy == vec4u(WRAP_CLAMP)), vec4f(), size - 1.0));
}

// The place in the image's texels, and the factor on its alpha.
fn alpha_point(test: AlphaTest, weights: vec3f) -> vec3f {
    return test.corners * weights / (weights.x + weights.y + weights.z);
}

// The share of light that a point stops: 0 or 1 unless the cutout is blended. A ray needs only this.
fn opacity_at(address: u32, point: vec3f) -> f32 {
    let cutout = load_cutout(address);
    let place = select(point.xy - 0.5, floor(point.xy), cutout.is_nearest != 0u);
    let corner = floor(place);
    let texels = wrapped(vec4f(corner, corner + 1.0), cutout);
    let bytes = texels.yyww * cutout.size.x + texels.xzxz;
    let at = address + CUTOUT_HEADER_WORDS + bytes / 4u;
    let words = vec4u(cutouts[at.x], cutouts[at.y], cutouts[at.z], cutouts[at.w]);
    let alphas = vec4f((words >> (8u * (bytes % 4u))) & vec4u(255u));
    let rows = mix(alphas.xz, alphas.yw, place.x - corner.x);
    let alpha = mix(rows.x, rows.y, place.y - corner.y) * point.z;
    return select(f32(alpha >= 255.0 * cutout.cutoff), saturate(alpha / 255.0), cutout.is_blended != 0u);
}

// How often an image repeats along u and v, per texel of its own. One with no pattern in it still repeats
// where coordinates run outside it.
fn repeats_at(cutout: CutoutHeader, place: vec2f) -> vec2f {
    let size = vec2f(cutout.size);
    let is_tiled = any(abs(place - size / 2.0) > 0.51 * size);
    let can_tile = (cutout.wrap != vec2u(WRAP_CLAMP)) & (cutout.size > vec2u(1u)) & vec2(is_tiled);
    let of_tiles = select(vec2f(), 1.0 / wrap_period(cutout), can_tile);
    return select(of_tiles, cutout.cycles_per_texel, cutout.cycles_per_texel > vec2f());
}

// Whether a texel of the light's grid holds the surface. `moves` is what the point's place gains from one
// texel to the next, along x and along y.
fn passes_at(address: u32, pattern: u32, point: vec3f, moves: mat2x2f, texel: vec2u) -> bool {
    let cycles = repeats_at(load_cutout(address), point.xy);
    var shift = vec2f();
    if any(cycles != vec2f()) {
        let u = vec2f(cycles.x, 0.0) * moves;
        let v = vec2f(0.0, cycles.y) * moves;
        // Reading anywhere in the texel keeps the coverage but frays edges, so it is only for patterns that
        // the centres would get wrong. The last two are a diagonal mesh's.
        if beats_against_grid(u) || beats_against_grid(v) || beats_against_grid(u + v) || beats_against_grid(u - v) {
            shift = moves * (spread_over(texel) - 0.5);
        }
    }
    return opacity_at(address, point + vec3f(shift, 0.0)) > dither_threshold(texel, pattern);
}

// The same from weights, which need not add up to 1, and what they gain along x and along y.
fn passes(test: AlphaTest, weights: vec3f, steps: mat2x3f, texel: vec2u) -> bool {
    let point = alpha_point(test, weights);
    let sums = vec3f(1.0) * steps;
    let moves = mat2x2f((test.corners * steps[0] - point * sums.x).xy, (test.corners * steps[1] - point * sums.y).xy);
    return passes_at(test.address, test.pattern, point, moves * (1.0 / (weights.x + weights.y + weights.z)), texel);
}
