// Reading the base colour's alpha from the bind group of any extension of `StandardMaterial`.

#import bevy_pbr::{pbr_bindings, pbr_types}
#ifdef BINDLESS
#import bevy_render::bindless::{bindless_samplers_filtering, bindless_textures_2d}
#endif

// `probes.rs` reads it as `Findings`.
struct Findings {
    size: vec2u,
    texture_from_uv: mat3x2f,
    factor: f32,
    hash: atomic<u32>,
    // Bit 0 if it does not repeat along u, 1 if it does not mirror, 2 and 3 likewise along v, 4 if it blends.
    traits: atomic<u32>,
}

@group(0) @binding(0) var<storage, read_write> findings: Findings;

// More than a filter's rounding at a texel's centre.
const TOLERANCE = 0.02;

struct Pixel {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) slot: u32,
}

@vertex
fn cover(@builtin(vertex_index) corner: u32, @builtin(instance_index) slot: u32) -> Pixel {
    return Pixel(vec4f(vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0), slot);
}

#ifdef BINDLESS
fn material(slot: u32) -> pbr_types::StandardMaterial {
    return pbr_bindings::material_array[pbr_bindings::material_indices[slot].material];
}

fn image_size(slot: u32) -> vec2u {
    return textureDimensions(bindless_textures_2d[pbr_bindings::material_indices[slot].base_color_texture]);
}

fn alpha_at(slot: u32, uv: vec2f) -> f32 {
    let own = &pbr_bindings::material_indices[slot];
    return textureSampleLevel(bindless_textures_2d[own.base_color_texture], bindless_samplers_filtering[own.base_color_sampler], uv, 0.0).a;
}
#else
fn material(slot: u32) -> pbr_types::StandardMaterial {
    return pbr_bindings::material;
}

fn image_size(slot: u32) -> vec2u {
    return textureDimensions(pbr_bindings::base_color_texture);
}

fn alpha_at(slot: u32, uv: vec2f) -> f32 {
    return textureSampleLevel(pbr_bindings::base_color_texture, pbr_bindings::base_color_sampler, uv, 0.0).a;
}
#endif

// A shader cannot ask a sampler for its modes, so it tries it on every texel. Modes that it cannot tell
// apart give the same picture.
@fragment
fn examine(pixel: Pixel) -> @location(0) vec4f {
    let base = material(pixel.slot);
    let has_image = (base.flags & pbr_types::STANDARD_MATERIAL_FLAGS_BASE_COLOR_TEXTURE_BIT) != 0u;
    let size = select(vec2u(), image_size(pixel.slot), has_image);
    let first = u32(pixel.position.y) * #{PROBE_SIDE}u + u32(pixel.position.x);
    if first == 0u {
        findings.size = size;
        findings.texture_from_uv = mat3x2f(base.uv_transform[0].xy, base.uv_transform[1].xy, base.uv_transform[2].xy);
        findings.factor = base.base_color.a;
    }
    var hash = 0u;
    var traits = 0u;
    for (var index = first; index < size.x * size.y; index += #{PROBE_SIDE}u * #{PROBE_SIDE}u) {
        let uv = (vec2f(vec2u(index % size.x, index / size.x)) + 0.5) / vec2f(size);
        let alpha = alpha_at(pixel.slot, uv);
        let beyond = vec2f(alpha_at(pixel.slot, uv + vec2f(1.0, 0.0)), alpha_at(pixel.slot, uv + vec2f(0.0, 1.0)));
        let mirrored = vec2f(alpha_at(pixel.slot, vec2f(1.0 - uv.x, uv.y)), alpha_at(pixel.slot, vec2f(uv.x, 1.0 - uv.y)));
        let differs = abs(beyond.xxyy - vec4f(alpha, mirrored.x, alpha, mirrored.y)) > vec4f(TOLERANCE);
        let blends = alpha_at(pixel.slot, uv + 0.25 / vec2f(size)) != alpha;
        traits |= dot(vec4u(differs), vec4u(1u, 2u, 4u, 8u)) | (u32(blends) << 4u);
        let mixed = (index * 256u + pack4x8unorm(vec4f(alpha, 0.0, 0.0, 0.0))) * 0x9e3779b1u;
        hash += (mixed ^ (mixed >> 15u)) * (mixed | 1u);
    }
    atomicAdd(&findings.hash, hash);
    atomicOr(&findings.traits, traits);
    return vec4f();
}

@fragment
fn copy(pixel: Pixel) -> @location(0) vec4f {
    return vec4f(alpha_at(pixel.slot, pixel.position.xy / vec2f(image_size(pixel.slot))));
}
