// From radiance premultiplied by alpha to the picture's sRGB, whose alpha is straight.

// The radiance that is shown at half brightness, and the slope of the curve's toe.
const MIDDLE_RADIANCE = 0.42;
const CONTRAST = 1.45;

@group(3) @binding(0) var scene_radiance: texture_2d<f32>;

@fragment
fn tone_map(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let stored = textureLoad(scene_radiance, vec2u(pixel.xy), 0);
    // A highlight may have overflowed the half-float target.
    let radiance = clamp(stored.rgb / max(stored.a, 1e-3), vec3f(1e-6), vec3f(1e3));
    let exposed = pow(radiance / MIDDLE_RADIANCE, vec3f(CONTRAST));
    let shown = exposed / (exposed + 1.0);
    let srgb = select(1.055 * pow(shown, vec3f(1.0 / 2.4)) - 0.055, shown * 12.92, shown < vec3f(0.0031308));
    return vec4f(srgb, stored.a);
}
