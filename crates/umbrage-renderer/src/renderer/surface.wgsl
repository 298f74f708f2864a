// Meshes and their materials: the vertex stage and the depth prepass.

struct Material {
    base_color: vec4f,
    emissive: vec3f,
    cutoff: f32,
    metallic: f32,
    roughness: f32,
}

struct Vertex {
    @location(0) position: vec3f,
    // Zero in a mesh without normals.
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    // The columns of the instance's relative_from_local.
    @location(4) x_axis: vec3f,
    @location(5) y_axis: vec3f,
    @location(6) z_axis: vec3f,
    @location(7) translation: vec3f,
}

struct Surface {
    // Later passes test for the prepass's exact depth.
    @builtin(position) @invariant pixel: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
}

@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var base_color_texture: texture_2d<f32>;
@group(2) @binding(2) var base_color_sampler: sampler;

fn normalize_or_zero(vector: vec3f) -> vec3f {
    // Scaling first keeps the square in range at any scale of scene.
    let largest = max(abs(vector.x), max(abs(vector.y), abs(vector.z)));
    return select(vec3f(), normalize(vector / largest), largest > 0.0);
}

@vertex
fn place(vertex: Vertex) -> Surface {
    let axes = mat3x3f(vertex.x_axis, vertex.y_axis, vertex.z_axis);
    let position = axes * vertex.position + vertex.translation;
    // The inverse transpose up to a factor, and defined for a flattened instance too.
    let cofactors = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    let normal = normalize_or_zero(cofactors * vertex.normal);
    let clip = frame.clip_from_relative * vec4f(position, 1.0);
    return Surface(clip, position, normal, vertex.uv, vertex.color * material.base_color);
}

// The triangle's normal on the side that the eye sees.
fn geometric_normal(surface: Surface) -> vec3f {
    return normalize_or_zero(cross(dpdy(surface.position), dpdx(surface.position)));
}

// On the same side as the geometric normal.
fn shading_normal(surface: Surface, geometric: vec3f) -> vec3f {
    let side = dot(surface.normal, geometric);
    return select(normalize(surface.normal) * sign(side), geometric, side == 0.0);
}

// Read at the finest mip, as the shadows read it: coarser ones would thin foliage with distance.
fn alpha(surface: Surface) -> f32 {
    return surface.color.a * textureSampleLevel(base_color_texture, base_color_sampler, surface.uv, 0.0).a;
}

fn discard_holes(surface: Surface) {
    if alpha(surface) < material.cutoff {
        discard;
    }
}

fn encoded_normal(surface: Surface) -> vec4f {
    return vec4f(shading_normal(surface, geometric_normal(surface)) * 0.5 + 0.5, 1.0);
}

@fragment
fn cut_out(surface: Surface) {
    discard_holes(surface);
}

@fragment
fn normals(surface: Surface) -> @location(0) vec4f {
    return encoded_normal(surface);
}

@fragment
fn cut_out_normals(surface: Surface) -> @location(0) vec4f {
    let encoded = encoded_normal(surface);
    discard_holes(surface);
    return encoded;
}
