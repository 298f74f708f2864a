// Light shafts: single scattering in an even haze around the eye.

const HAZE_STEPS = 24;
// Henyey and Greenstein's g: how much the haze prefers to scatter forwards.
const HAZE_ANISOTROPY = 0.45;
// Air near the ground sees only the upper half of the sky.
const SKY_SHARE = 0.5;

fn phase(cosine: f32) -> f32 {
    let g = HAZE_ANISOTROPY;
    return (1.0 - g * g) / (4.0 * PI * pow(1.0 + g * g - 2.0 * g * cosine, 1.5));
}

// The part of a ray, as distances from its start, that is within a light's range.
fn span_in_range(light: Light, start: vec3f, direction: vec3f, ray_length: f32) -> vec2f {
    if light.inverse_range == 0.0 {
        return vec2f(0.0, ray_length);
    }
    let nearest = dot(light.position - start, direction);
    let miss = distance(start + direction * nearest, light.position) * light.inverse_range;
    let half_chord = sqrt(saturate(1.0 - miss * miss)) / light.inverse_range;
    return clamp(nearest + vec2f(-half_chord, half_chord), vec2f(), vec2f(ray_length));
}

fn scattered(light: Light, start: vec3f, direction: vec3f, span: vec2f, random: f32) -> vec3f {
    // Each step stands for an equal share of the light that the haze takes out of the span.
    let passed = exp(-frame.haze_per_unit * span);
    var total = vec3f();
    for (var tap = 0; tap < HAZE_STEPS; tap++) {
        let passed_here = mix(passed.x, passed.y, (f32(tap) + random) / f32(HAZE_STEPS));
        let position = start - direction * log(passed_here) / frame.haze_per_unit;
        let arriving = incoming(light, position);
        var seen = 1.0;
        if has_shadows {
            seen = umbrage_visibility_in_air(light.shadow_index, position, VIEW);
        }
        total += arriving.irradiance * phase(dot(direction, arriving.to_light)) * seen;
    }
    return total * (passed.x - passed.y) / f32(HAZE_STEPS);
}

// Premultiplied by alpha.
@fragment
fn haze(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let start = position_at(pixel.xy, 1.0);
    let direction = -to_eye(start);
    let depth = textureLoad(scene_depth, vec2u(pixel.xy), 0);
    var ray_length = frame.haze_distance;
    if depth > 0.0 {
        ray_length = min(ray_length, distance(start, position_at(pixel.xy, depth)));
    }
    let opacity = 1.0 - exp(-frame.haze_per_unit * ray_length);
    var radiance = DOME * sky_brightness() * SKY_SHARE * opacity;
    for (var index = 0u; index < frame.unlisted_count + frame.lamp_count; index++) {
        let light = lights[index];
        let span = span_in_range(light, start, direction, ray_length);
        if span.x < span.y && any(light.intensity > vec3f()) {
            radiance += scattered(light, start, direction, span, noise(pixel.xy).x);
        }
    }
    return vec4f(radiance, opacity);
}
