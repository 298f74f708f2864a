// A clear sky that follows the first sun, and the light that it and the ground give to surfaces.
// Colours are radiance per unit of the sun's irradiance.

const ZENITH = vec3f(0.012, 0.042, 0.130);
const HORIZON = vec3f(0.125, 0.155, 0.190);
// The whole dome as a surface sees it.
const DOME = vec3f(0.030, 0.041, 0.066);
const GROUND_ALBEDO = vec3f(0.32, 0.25, 0.17);

fn sky_brightness() -> f32 {
    return max(frame.daylight.r, max(frame.daylight.g, frame.daylight.b));
}

fn ground() -> vec3f {
    return GROUND_ALBEDO * (frame.daylight * saturate(frame.to_sun.y) / PI + DOME * sky_brightness());
}

fn sky_color(direction: vec3f) -> vec3f {
    let gradient = mix(ZENITH, HORIZON, exp(-4.5 * abs(direction.y))) * sky_brightness();
    let off_sun = 1.0 - dot(direction, frame.to_sun);
    return gradient + frame.daylight * (0.07 * exp(-3.0 * off_sun) + 0.3 * exp(-90.0 * off_sun));
}

// What a mirror shows.
fn surroundings(direction: vec3f) -> vec3f {
    return mix(ground(), sky_color(direction), smoothstep(-0.1, 0.02, direction.y));
}

// The mean radiance over the hemisphere around `normal`.
fn ambient(normal: vec3f) -> vec3f {
    let glow = 0.008 * frame.daylight * saturate(0.5 + 0.5 * dot(normal, frame.to_sun));
    return mix(ground(), DOME * sky_brightness(), 0.5 + 0.5 * normal.y) + glow;
}

@fragment
fn sky(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return vec4f(sky_color(-to_eye(position_at(pixel.xy, 1.0))), 1.0);
}
