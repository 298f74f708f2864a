// Whether a box matters to a page.

// Covers the rasterizer's widening of edges, and rounding.
const REACH_MARGIN_TEXELS = 1.0 / 64.0;

// A sun has no divisor, and its third row is depth.
fn divisor_row(to_page: mat3x4f, is_lamp: bool) -> vec4f {
    return select(vec4f(0.0, 0.0, 0.0, 1.0), to_page[2], is_lamp);
}

fn least_divisor(to_page: mat3x4f, is_lamp: bool, centre: vec3f, half: vec3f) -> f32 {
    let row = divisor_row(to_page, is_lamp);
    return dot(row, vec4f(centre, 1.0)) - dot(abs(row.xyz), half);
}

// Whether the box may cover the centre of a texel. Far away, most small casters cover none.
fn box_reaches(to_page: mat3x4f, is_lamp: bool, side: f32, centre: vec3f, half: vec3f) -> bool {
    let row_w = divisor_row(to_page, is_lamp);
    let point = vec4f(centre, 1.0);
    let planes = mat4x4f(to_page[0], to_page[1], side * row_w - to_page[0], side * row_w - to_page[1]);
    let spans = vec4f(half, 0.0) * mat4x4f(abs(planes[0]), abs(planes[1]), abs(planes[2]), abs(planes[3]));
    let is_inside = all(point * planes + spans >= vec4f());

    let nearest = least_divisor(to_page, is_lamp, centre, half);
    let middle = vec2f(dot(to_page[0], point), dot(to_page[1], point)) / dot(row_w, point);
    let across = vec2f(
        dot(abs(to_page[0].xyz - middle.x * row_w.xyz), half),
        dot(abs(to_page[1].xyz - middle.y * row_w.xyz), half),
    );
    let radius = across / nearest + REACH_MARGIN_TEXELS;
    return is_inside && (nearest <= 0.0 || all(ceil(middle - radius - 0.5) <= floor(middle + radius - 0.5)));
}

fn extent_reaches(page: Page, extent: Extent) -> bool {
    let centre = extent.centre - (vec3f(page.cell) + page.fraction);
    let in_range = length(max(abs(centre) - extent.half, vec3f())) < page.range;
    let depth = page.texels_from_world[2];
    let is_beyond = page.kind == SUN_MAP && dot(depth, vec4f(centre, 1.0)) + dot(abs(depth.xyz), extent.half) < 0.0;
    return (extent.layers & page.layers) != 0u && in_range && !is_beyond
        && box_reaches(page.texels_from_world, page.kind == LAMP_FACE, page.side_texels, centre, extent.half);
}
