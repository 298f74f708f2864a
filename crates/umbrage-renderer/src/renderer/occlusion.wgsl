// Ambient occlusion from the depth buffer. It dims only the sky light, never a light's own shadow.

const OCCLUSION_DIRECTIONS = 6;
const OCCLUSION_STEPS = 4;
// A share of the picture's height, so that no unit of length is assumed.
const OCCLUSION_REACH = 0.2;
// What hides the sky also reflects some light.
const OCCLUDER_BRIGHTNESS = 0.1;

// The share of the hemisphere that is open, found from the horizon in a few directions.
fn open_share(pixel: vec3f, normal: vec3f) -> f32 {
    let position = position_at(pixel.xy, pixel.z);
    let reach_pixels = OCCLUSION_REACH * frame.size_pixels.y;
    let reach = 2.0 * distance(position, position_at(pixel.xy + vec2f(reach_pixels, 0.0), pixel.z));
    let random = noise(pixel.xy);
    var hidden = 0.0;
    for (var turn = 0; turn < OCCLUSION_DIRECTIONS; turn++) {
        let angle_rad = (f32(turn) + random.x) * 2.0 * PI / f32(OCCLUSION_DIRECTIONS);
        let stride = vec2f(cos(angle_rad), sin(angle_rad));
        // Each direction reads other distances, so that together they leave no gaps.
        let first_tap = fract(random.y + f32(turn) * 0.381966);
        var horizon_sine = 0.0;
        for (var tap = 0; tap < OCCLUSION_STEPS; tap++) {
            let along = (f32(tap) + first_tap) / f32(OCCLUSION_STEPS);
            let texel = floor(pixel.xy + stride * (1.5 + along * along * reach_pixels));
            let inside = clamp(texel, vec2f(), frame.size_pixels - 1.0);
            let depth = textureLoad(scene_depth, vec2u(inside), 0);
            let offset = (position_at(inside + 0.5, depth) - position) / reach;
            if depth > 0.0 && any(inside != floor(pixel.xy)) {
                let nearness = saturate(1.0 - dot(offset, offset));
                horizon_sine = max(horizon_sine, dot(normalize(offset), normal) * nearness);
            }
        }
        hidden += horizon_sine;
    }
    return mix(1.0, OCCLUDER_BRIGHTNESS, hidden / f32(OCCLUSION_DIRECTIONS));
}
