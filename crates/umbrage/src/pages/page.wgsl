// A page's projection, from its key.

fn page_of(key: vec3u) -> Page {
    let light = key_light(key);
    let source = umbrage_source(light);
    let page_texels = f32(umbrage_frame.page_texels);
    let scale = umbrage_two_to(UMBRAGE_UNIT_LEVEL - key_level(key));
    let corner = vec2f(key_page(key)) * page_texels - f32(umbrage_frame.border_texels);

    var page = Page();
    page.light = light;
    page.cell = source.cell;
    page.fraction = source.fraction;
    page.range = source.range;
    page.layers = source.layers;
    page.number = key_page(key);
    page.level = key_level(key);
    page.side_texels = f32(umbrage_page_side());
    if source.kind == UMBRAGE_SUN {
        page.texels_from_world = mat3x4f(
            vec4f(source.axis_x * scale, -corner.x),
            vec4f(source.axis_y * scale, -corner.y),
            vec4f(source.axis_z * scale, 0.0),
        );
        page.depth_block = key_part(key);
        page.texel_size = 1.0 / scale;
        return page;
    }
    let face = u32(key_part(key));
    let axes = transpose(mat3x3f(
        umbrage_to_face(face, umbrage_to_light(source, vec3f(1.0, 0.0, 0.0))),
        umbrage_to_face(face, umbrage_to_light(source, vec3f(0.0, 1.0, 0.0))),
        umbrage_to_face(face, umbrage_to_light(source, vec3f(0.0, 0.0, 1.0))),
    ));
    let middle = 0.5 * scale * page_texels;
    page.texels_from_world = mat3x4f(
        vec4f(middle * source.zoom * axes[0] + (middle - corner.x) * axes[2], 0.0),
        vec4f(middle * source.zoom * axes[1] + (middle - corner.y) * axes[2], 0.0),
        vec4f(axes[2], 0.0),
    );
    page.texel_size = 1.0 / (middle * source.zoom);
    page.kind = LAMP_FACE;
    return page;
}

// What a slot's version is while its light has not changed.
fn current_version(key: vec3u) -> u32 {
    return umbrage_source(key_light(key)).version + plan.epoch;
}

fn holds_page(slot: Slot) -> bool {
    return slot.key.x > BACKUP;
}
