
// The visibility of the light whose turn it is at this pixel. A light's number is its green over its red.
fn shade_mosaic(in: pbr_types::PbrInput) -> vec4f {
    // The plugin takes its derivatives in here.
    _ = apply_pbr_lighting(in);
    let turn = (u32(in.frag_coord.x) + MOSAIC_ROW_STEP * u32(in.frag_coord.y)) % MOSAIC_LIGHTS;
    var visibility = 1.0;
    for (var sun = 0u; sun < view_bindings::lights.n_directional_lights; sun++) {
        let colour = view_bindings::lights.directional_lights[sun].color;
        if u32(round(colour.g / colour.r)) == turn {
            let view_z = (view_bindings::view.view_from_world * in.world_position).z;
            visibility = shadows::fetch_directional_shadow(sun, in.world_position, in.world_normal, view_z, in.frag_coord.xy);
        }
    }
    var lamp = MOSAIC_LIGHTS;
    for (var index = min(MOSAIC_LIGHTS, arrayLength(&view_bindings::clustered_lights.data)); index > 0u; index--) {
        let colour = view_bindings::clustered_lights.data[index - 1u].color_inverse_square_range;
        lamp = select(lamp, index - 1u, colour.r > 0.0 && u32(round(colour.g / colour.r)) == turn);
    }
    if lamp < MOSAIC_LIGHTS {
        let light = &view_bindings::clustered_lights.data[lamp];
        if (light.flags & mesh_view_types::POINT_LIGHT_FLAGS_SPOT_LIGHT_BIT) != 0u {
            visibility = shadows::fetch_spot_shadow(lamp, in.world_position, in.world_normal, light.shadow_map_near_z, in.frag_coord.xy);
        } else {
            visibility = shadows::fetch_point_shadow(lamp, in.world_position, in.world_normal, in.frag_coord.xy);
        }
    }
    return vec4f(vec3f(visibility), 1.0);
}
