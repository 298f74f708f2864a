// Reading the shadows that `bake_fog.wgsl` wrote.

#import bevy_pbr::mesh_view_bindings::{view, directional_shadow_textures, directional_shadow_textures_comparison_sampler}
#import bevy_umbrage::tag::{FOG_SLICES_ACROSS, fog_layer}

// The only sampler there is compares. It gives the share of four texels whose shadow is under `threshold`.
fn in_slice(layer: u32, slice: u32, uv: vec2f, threshold: f32) -> f32 {
    let half_texel = 0.5 * f32(FOG_SLICES_ACROSS) / vec2f(textureDimensions(directional_shadow_textures));
    let corner = vec2f(vec2u(slice % FOG_SLICES_ACROSS, slice / FOG_SLICES_ACROSS));
    let at = (corner + clamp(uv, half_texel, 1.0 - half_texel)) / f32(FOG_SLICES_ACROSS);
    return textureSampleCompareLevel(directional_shadow_textures, directional_shadow_textures_comparison_sampler, at, layer, threshold);
}

// `last_depth` is the view depth of the last slice.
fn visibility(tag: f32, last_depth: f32, world_position: vec3f) -> f32 {
    let clip = view.clip_from_world * vec4f(world_position, 1.0);
    let uv = clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5;
    let depth = -(view.view_from_world * vec4f(world_position, 1.0)).z;
    let slices = FOG_SLICES_ACROSS * FOG_SLICES_ACROSS;
    let place = clamp(sqrt(max(depth, 0.0) / last_depth) * f32(slices) - 1.0, 0.0, f32(slices - 1u));
    // It varies along the ray, so that partial shadows average out.
    let threshold = mix(0.01, 0.99, fract(place * 13.0));
    let near = in_slice(fog_layer(tag), u32(place), uv, threshold);
    let far = in_slice(fog_layer(tag), min(u32(place) + 1u, slices - 1u), uv, threshold);
    return mix(near, far, fract(place));
}
