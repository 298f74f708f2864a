// Writes one light's shadow throughout the frustum as depth. Slices thicken with the root of their depth.

#import bevy_umbrage::lookup::umbrage_visibility_in_air
#import bevy_umbrage::tag::FOG_SLICES_ACROSS

struct Bake {
    world_from_clip: mat4x4f,
    clip_from_view: mat4x4f,
    slice_size: vec2u,
    depth: f32,
}

@group(0) @binding(0) var<uniform> bake: Bake;

struct Texel {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) light: u32,
}

@vertex
fn cover(@builtin(vertex_index) corner: u32, @builtin(instance_index) light: u32) -> Texel {
    return Texel(vec4f(vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0), light);
}

@fragment
fn shade(texel: Texel) -> @builtin(frag_depth) f32 {
    let place = texel.position.xy / vec2f(bake.slice_size);
    let slice = u32(place.y) * FOG_SLICES_ACROSS + u32(place.x);
    let root = f32(slice + 1u) / f32(FOG_SLICES_ACROSS * FOG_SLICES_ACROSS);
    let on_axis = bake.clip_from_view * vec4f(0.0, 0.0, -root * root * bake.depth, 1.0);
    let ndc = (fract(place) - 0.5) * vec2f(2.0, -2.0);
    let world = bake.world_from_clip * vec4f(ndc, on_axis.z / on_axis.w, 1.0);
    return 1.0 - umbrage_visibility_in_air(texel.light, world.xyz / world.w, 0u);
}
