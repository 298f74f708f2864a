// The alpha test.

struct AlphaTest {
    // Of the cutout, or `NONE`.
    address: u32,
    // Of the dither, or `NONE` unless the cutout is blended.
    pattern: u32,
    scatters: bool,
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
        return NONE;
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
        return AlphaTest(NONE, NONE, false, mat3x3f());
    }
    let cutout = load_cutout(casters[caster].cutout);
    return AlphaTest(casters[caster].cutout, dither_pattern(caster, cutout, corners), false, mat3x3f(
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
    var texels = vec4u(vec4f(corner, corner + 1.0));
    if any(corner < vec2f()) || any(corner + 1.0 >= vec2f(cutout.size)) {
        texels = wrapped(vec4f(corner, corner + 1.0), cutout);
    }
    let bytes = texels.yyww * cutout.size.x + texels.xzxz;
    let at = address + CUTOUT_HEADER_WORDS + bytes / 4u;
    let words = vec4u(cutouts[at.x], cutouts[at.y], cutouts[at.z], cutouts[at.w]);
    let alphas = vec4f((words >> (8u * (bytes % 4u))) & vec4u(255u));
    let rows = mix(alphas.xz, alphas.yw, place.x - corner.x);
    let alpha = mix(rows.x, rows.y, place.y - corner.y) * point.z;
    return select(f32(alpha >= 255.0 * cutout.cutoff), saturate(alpha / 255.0), cutout.is_blended != 0u);
}

// Whether texels must read the image anywhere within them, and not at their centres. That keeps the
// coverage but frays edges, so it is only for patterns that the centres would get wrong. `moves` is what the
// place in the image gains from one texel to the next, along x and along y.
fn must_scatter(address: u32, is_tiled: bool, moves: mat2x2f) -> bool {
    let cutout = load_cutout(address);
    // An image with no pattern in it still repeats where coordinates run outside it.
    let can_tile = (cutout.wrap != vec2u(WRAP_CLAMP)) & (cutout.size > vec2u(1u)) & vec2(is_tiled);
    let of_tiles = select(vec2f(), 1.0 / wrap_period(cutout), can_tile);
    let cycles = select(of_tiles, cutout.cycles_per_texel, cutout.cycles_per_texel > vec2f());
    return beats_against_grid(vec2f(cycles.x, 0.0) * moves, vec2f(0.0, cycles.y) * moves);
}

// Spares most images the work of `must_scatter`.
fn may_scatter(address: u32, is_tiled: bool) -> bool {
    return is_tiled || any(load_cutout(address).cycles_per_texel != vec2f());
}

fn is_outside_image(address: u32, place: vec2f) -> bool {
    let size = vec2f(load_cutout(address).size);
    return any(abs(place - size / 2.0) > 0.51 * size);
}

fn scattered(point: vec3f, moves: mat2x2f, texel: vec2u) -> vec3f {
    return point + vec3f(moves * (spread_over(texel) - 0.5), 0.0);
}

// Whether a texel of the light's grid holds the surface.
fn passes_at(address: u32, pattern: u32, point: vec3f, texel: vec2u) -> bool {
    var threshold = 0.5;
    if pattern != NONE {
        threshold = dither_threshold(texel, pattern);
    }
    return opacity_at(address, point) > threshold;
}

// `steps` is what the weights gain from one texel to the next, along x and along y.
fn alpha_moves(test: AlphaTest, weights: vec3f, steps: mat2x3f) -> mat2x2f {
    let point = alpha_point(test, weights);
    let sums = vec3f(1.0) * steps;
    let moves = mat2x2f((test.corners * steps[0] - point * sums.x).xy, (test.corners * steps[1] - point * sums.y).xy);
    return moves * (1.0 / (weights.x + weights.y + weights.z));
}

// Decides once for a triangle, from the weights in the middle of what it covers, whether it scatters.
fn fitted_to_grid(test: AlphaTest, weights: vec3f, steps: mat2x3f) -> AlphaTest {
    var fitted = test;
    if HAS_CUTOUTS && test.address != NONE {
        let is_tiled = is_outside_image(test.address, test.corners[0].xy) || is_outside_image(test.address, test.corners[1].xy)
            || is_outside_image(test.address, test.corners[2].xy);
        if may_scatter(test.address, is_tiled) {
            fitted.scatters = must_scatter(test.address, is_tiled, alpha_moves(test, weights, steps));
        }
    }
    return fitted;
}

// `passes_at` from weights, which need not add up to 1.
fn passes(test: AlphaTest, weights: vec3f, steps: mat2x3f, texel: vec2u) -> bool {
    var point = alpha_point(test, weights);
    if test.scatters {
        point = scattered(point, alpha_moves(test, weights, steps), texel);
    }
    return passes_at(test.address, test.pattern, point, texel);
}
