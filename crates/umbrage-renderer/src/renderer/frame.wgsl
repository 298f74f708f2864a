// What every pass knows about the frame. "Relative" space is world space with the eye at its origin.

struct Frame {
    clip_from_relative: mat4x4f,
    relative_from_clip: mat4x4f,
    // The eye as a homogeneous point: at infinity for an orthographic camera.
    eye: vec4f,
    // The sun that colours the sky.
    to_sun: vec3f,
    unlisted_count: u32,
    daylight: vec3f,
    lamp_count: u32,
    size_pixels: vec2f,
    haze_per_unit: f32,
    haze_distance: f32,
    shown_light: u32,
    sample_index: u32,
    // Of the shown light, and 0 if it drew nothing.
    parts_drawn: u32,
    maps_size_pixels: vec2f,
    maps_corner_pixels: vec2f,
}

struct Light {
    position: vec3f,
    // Zero for a light with no range.
    inverse_range: f32,
    direction: vec3f,
    radius: f32,
    intensity: vec3f,
    shadow_index: u32,
    // The beam is saturate(cosine from the axis * scale + offset) ^ exponent.
    beam_scale: f32,
    beam_offset: f32,
    beam_exponent: f32,
    is_sun: u32,
}

// Light as it arrives at a point, before shadows.
struct Incoming {
    to_light: vec3f,
    irradiance: vec3f,
}

const PI = 3.14159265;
// The renderer gives the library one view.
const VIEW = 0u;

@group(0) @binding(0) var<uniform> frame: Frame;
// The lights that the mask does not list, then each other lamp at `unlisted_count` plus its shadow index.
@group(0) @binding(1) var<storage, read> lights: array<Light>;
@group(1) @binding(0) var scene_depth: texture_depth_2d;

fn incoming(light: Light, position: vec3f) -> Incoming {
    if light.is_sun != 0u {
        return Incoming(-light.direction, light.intensity);
    }
    let offset = light.position - position;
    let reach_squared = dot(offset, offset) * light.inverse_range * light.inverse_range;
    let fade = saturate(1.0 - reach_squared * reach_squared);
    let to_light = normalize(offset);
    let beam = saturate(dot(-to_light, light.direction) * light.beam_scale + light.beam_offset);
    let share = select(0.0, pow(beam, light.beam_exponent), beam > 0.0) * fade * fade;
    let distance_squared = max(dot(offset, offset), light.radius * light.radius);
    return Incoming(to_light, light.intensity * share / distance_squared);
}

fn position_at(pixel: vec2f, depth: f32) -> vec3f {
    let ndc = (pixel / frame.size_pixels * 2.0 - 1.0) * vec2f(1.0, -1.0);
    let position = frame.relative_from_clip * vec4f(ndc, depth, 1.0);
    return position.xyz / position.w;
}

fn to_eye(position: vec3f) -> vec3f {
    return normalize(frame.eye.xyz - position * frame.eye.w);
}

// Two numbers in 0..1 that cover that square evenly over a pixel's samples. Each pixel starts at a
// hashed place, so that what error is left shows as grain and not as a pattern.
fn noise(pixel: vec2f) -> vec2f {
    var hash = vec2u(pixel) * 1664525u + 1013904223u;
    for (var turn = 0; turn < 2; turn++) {
        hash.x += hash.y * 1664525u;
        hash.y += hash.x * 1664525u;
        hash ^= hash >> vec2u(16u);
    }
    let start = vec2f(hash >> vec2u(8u)) / 16777216.0;
    return fract(start + f32(frame.sample_index) * vec2f(0.618034, 0.4142136));
}

// Drawn at the far plane, so that the depth test tells the sky from surfaces.
@vertex
fn whole_screen(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}
