// Tints and outlines the pages or maps of one light, over a lit picture.

const REDRAWN_COLOR = vec3f(1.0, 0.18, 0.1);

fn inspect_pixel(pixel: vec2f) -> UmbrageInspected {
    let inside = min(pixel, frame.size_pixels - 0.5);
    let depth = textureLoad(scene_depth, vec2u(inside), 0);
    if depth == 0.0 {
        return UmbrageInspected(-1, vec3u(), false);
    }
    return umbrage_inspect(frame.shown_light, position_at(inside, depth), VIEW, frame.parts_drawn);
}

// Premultiplied by alpha.
fn outlined(pixel: vec2f, own: UmbrageInspected, color: vec3f, opacity: f32) -> vec4f {
    var is_edge = false;
    for (var side = 0u; side < 2u; side++) {
        is_edge |= any(inspect_pixel(pixel + vec2f(vec2u(side, 1u - side))).id != own.id);
    }
    let tint = select(vec4f(color, 1.0) * opacity, vec4f(0.0, 0.0, 0.0, 0.45), is_edge);
    return select(tint, vec4f(), own.level < 0);
}

@fragment
fn overlay_levels(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let own = inspect_pixel(pixel.xy);
    return outlined(pixel.xy, own, level_hue(own.level), 0.45);
}

@fragment
fn overlay_redrawn(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let own = inspect_pixel(pixel.xy);
    return outlined(pixel.xy, own, REDRAWN_COLOR, select(0.0, 0.5, own.is_drawn && frame.parts_drawn != 0u));
}
