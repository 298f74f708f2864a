// The alpha test.

struct AlphaTest {
    // Of the cutout, or `NONE`.
    address: u32,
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

fn alpha_test_of(caster: u32, corners: vec3u) -> AlphaTest {
    if !HAS_CUTOUTS || casters[caster].cutout == NONE {
        return AlphaTest(NONE, mat3x3f());
    }
    let cutout = load_cutout(casters[caster].cutout);
    return AlphaTest(casters[caster].cutout, mat3x3f(
        alpha_corner(caster, cutout, corners.x),
        alpha_corner(caster, cutout, corners.y),
        alpha_corner(caster, cutout, corners.z),
    ));
}

// Takes and gives whole texels, as x, y, x, y.
fn wrapped(texels: vec4f, cutout: CutoutHeader) -> vec4u {
    let size = vec4f(cutout.size.xyxy);
    let period = select(size, 2.0 * size, cutout.wrap.xyxy == vec4u(WRAP_MIRROR));
    let repeated = texels - period * floor((texels + 0.5) / period);
    let folded = select(repeated, period - 1.0 - repeated, repeated >= size);
    return vec4u(clamp(select(folded, texels, cutout.wrap.xyxy == vec4u(WRAP_CLAMP)), vec4f(), size - 1.0));
}

fn passes(test: AlphaTest, weights: vec3f) -> bool {
    let cutout = load_cutout(test.address);
    let point = test.corners * weights / (weights.x + weights.y + weights.z);
    let place = select(point.xy - 0.5, floor(point.xy), cutout.is_nearest != 0u);
    let corner = floor(place);
    let texels = wrapped(vec4f(corner, corner + 1.0), cutout);
    let bytes = texels.yyww * cutout.size.x + texels.xzxz;
    let at = test.address + CUTOUT_HEADER_WORDS + bytes / 4u;
    let words = vec4u(cutouts[at.x], cutouts[at.y], cutouts[at.z], cutouts[at.w]);
    let alphas = vec4f((words >> (8u * (bytes % 4u))) & vec4u(255u));
    let rows = mix(alphas.xz, alphas.yw, place.x - corner.x);
    return mix(rows.x, rows.y, place.y - corner.y) * point.z >= 255.0 * cutout.cutoff;
}
