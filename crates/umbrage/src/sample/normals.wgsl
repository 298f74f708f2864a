// Reading how a surface curves from a view's normals.

// Normals of ten bits differ too little from one pixel to the next.
const CURVE_SPAN_PIXELS = 3;

fn shading_normal_at(pixel: vec2i) -> vec3f {
    let viewport = umbrage_frame.views[job.view].viewport;
    return 2.0 * textureLoad(normal_texture, viewport.xy + min(vec2u(pixel), viewport.zw - 1u), 0).xyz - 1.0;
}

// What the position and the normal gain along an axis, on the side that keeps nearer to the surface's plane.
fn curve_step(pixel: vec2i, surface: UmbrageSurface, own_normal: vec3f, axis: vec2i) -> mat2x3f {
    let nearness = vec2f(nearness_at(pixel - axis, 0u), nearness_at(pixel + axis, 0u));
    let back = from_eye_at(pixel - axis, nearness.x) - surface.from_eye;
    let on = from_eye_at(pixel + axis, nearness.y) - surface.from_eye;
    let heights = select(vec2f(1e30), abs(surface.normal * mat2x3f(back, on)), nearness > vec2f());
    let is_back = heights.x < heights.y;
    if min(heights.x, heights.y) == 1e30 {
        return mat2x3f();
    }
    return mat2x3f(select(on, back, is_back), shading_normal_at(pixel + select(axis, -axis, is_back)) - own_normal);
}

fn smoothed_at(pixel: vec2i, light: UmbrageLight, surface: UmbrageSurface, texel_size: f32) -> UmbrageSurface {
    let to_light = umbrage_direction_to(light, surface.from_eye);
    var curve = UmbrageCurve(shading_normal_at(pixel), 0.0);
    // Nothing else needs the radius.
    if umbrage_is_near_terminator(surface.normal, to_light) {
        let across = curve_step(pixel, surface, curve.normal, vec2i(CURVE_SPAN_PIXELS, 0));
        let down = curve_step(pixel, surface, curve.normal, vec2i(0, CURVE_SPAN_PIXELS));
        curve = umbrage_curve(curve.normal, mat2x3f(across[0], down[0]), mat2x3f(across[1], down[1]));
    }
    return umbrage_smoothed(surface, curve, to_light, texel_size);
}
