// The colour of surfaces: lit, or showing what the shadow library says about them.

// Whether shadows and lamp lists come from the screen mask rather than from the fragment lookup.
override reads_mask: bool;
override has_shadows: bool;
override is_blended: bool;
override is_smooth: bool;

const DIELECTRIC_REFLECTANCE = 0.04;
// A perfect mirror would reflect a light of no size as nothing at all.
const MIN_ROUGHNESS = 0.08;
// Pictures average several samples a pixel, so they can take finer mips than one sample could.
const MIP_BIAS = -1.5;
// As the reference tracer has it: a blended surface is seen if it hides half of what is behind.
// Interpolation rounds an alpha of exactly one half either way.
const SEEN_OPACITY = 0.5 - 1e-5;
const LUMINANCE = vec3f(0.2126, 0.7152, 0.0722);

struct Point {
    pixel: vec2u,
    in_mask: UmbrageMaskPixel,
    position: vec3f,
    geometric_normal: vec3f,
    curve: UmbrageCurve,
}

struct Finish {
    normal: vec3f,
    to_eye: vec3f,
    diffuse: vec3f,
    reflectance: vec3f,
    roughness: f32,
}

fn point_on(surface: Surface) -> Point {
    let geometric = geometric_normal(surface);
    let normal = shading_normal(surface, geometric);
    let position_steps = mat2x3f(dpdx(surface.position), dpdy(surface.position));
    let curve = umbrage_curve(normal, position_steps, mat2x3f(dpdx(normal), dpdy(normal)));
    var in_mask = UmbrageMaskPixel();
    if has_shadows && reads_mask {
        in_mask = umbrage_mask_pixel(vec2u(surface.pixel.xy));
    }
    return Point(vec2u(surface.pixel.xy), in_mask, surface.position, geometric, curve);
}

fn visibility(light: u32, point: Point) -> f32 {
    if !has_shadows {
        return 1.0;
    }
    if reads_mask {
        return umbrage_mask_at(light, point.in_mask);
    }
    if is_smooth {
        return umbrage_visibility_smooth(light, point.position, point.geometric_normal, point.curve, VIEW);
    }
    return umbrage_visibility(light, point.position, point.geometric_normal, VIEW);
}

fn fresnel(reflectance: vec3f, grazing: vec3f, cosine: f32) -> vec3f {
    return mix(reflectance, grazing, pow(saturate(1.0 - cosine), 5.0));
}

// Lambert plus GGX, times the cosine.
fn reflected(finish: Finish, to_light: vec3f) -> vec3f {
    let halfway = normalize(to_light + finish.to_eye);
    let n_l = saturate(dot(finish.normal, to_light));
    let n_v = saturate(dot(finish.normal, finish.to_eye)) + 1e-4;
    let n_h = saturate(dot(finish.normal, halfway));
    let width = finish.roughness * finish.roughness;
    let peak = width / (n_h * n_h * (width * width - 1.0) + 1.0);
    let unmasked = 0.5 / mix(2.0 * n_l * n_v, n_l + n_v, width);
    let mirrored = fresnel(finish.reflectance, vec3f(1.0), dot(halfway, to_light));
    return (finish.diffuse + mirrored * peak * peak * unmasked) * n_l / PI;
}

// The light that is reflected with shadows, and then without them.
fn lit_by(light: Light, point: Point, finish: Finish) -> mat2x3f {
    let arriving = incoming(light, point.position);
    if dot(arriving.to_light, finish.normal) <= 0.0 || all(arriving.irradiance == vec3f()) {
        return mat2x3f();
    }
    let unshadowed = reflected(finish, arriving.to_light) * arriving.irradiance;
    return mat2x3f(unshadowed * visibility(light.shadow_index, point), unshadowed);
}

fn direct_light(point: Point, finish: Finish) -> mat2x3f {
    var total = mat2x3f();
    let listed_in_mask = select(0u, frame.lamp_count, reads_mask);
    for (var index = 0u; index < frame.unlisted_count + frame.lamp_count - listed_in_mask; index++) {
        total += lit_by(lights[index], point, finish);
    }
    if listed_in_mask > 0u {
        for (var word = 0u; word < umbrage_mask_lamp_words(); word++) {
            for (var bits = umbrage_mask_lamps(point.pixel, word); bits != 0u; bits &= bits - 1u) {
                let lamp = word * 32u + firstTrailingBit(bits);
                total += lit_by(lights[frame.unlisted_count + lamp], point, finish);
            }
        }
    }
    return total;
}

fn ambient_light(finish: Finish) -> vec3f {
    let mirror_direction = reflect(-finish.to_eye, finish.normal);
    let blurred = mix(surroundings(mirror_direction), ambient(mirror_direction), finish.roughness);
    let grazing = max(finish.reflectance, vec3f(1.0 - finish.roughness));
    let mirrored = fresnel(finish.reflectance, grazing, dot(finish.normal, finish.to_eye));
    return finish.diffuse * ambient(finish.normal) + mirrored * blurred;
}

// Premultiplied by alpha.
@fragment
fn lit(surface: Surface) -> @location(0) vec4f {
    let point = point_on(surface);
    let color = surface.color * textureSampleBias(base_color_texture, base_color_sampler, surface.uv, MIP_BIAS);
    let opacity = select(1.0, color.a, is_blended);
    let finish = Finish(
        point.curve.normal,
        to_eye(point.position),
        color.rgb * (1.0 - material.metallic),
        mix(vec3f(DIELECTRIC_REFLECTANCE), color.rgb, material.metallic),
        max(material.roughness, MIN_ROUGHNESS),
    );
    var openness = 1.0;
    if !is_blended {
        openness = open_share(surface.pixel.xyz, point.geometric_normal);
    }
    let radiance = direct_light(point, finish)[0] + ambient_light(finish) * openness + material.emissive;
    return vec4f(radiance * opacity, opacity);
}

// Black, as opaque as the share of all light, the sky's included, that shadows take from a matt surface.
// Laid over a photograph of that surface, it darkens it as the lit picture would.
@fragment
fn caught(surface: Surface) -> @location(0) vec4f {
    let point = point_on(surface);
    let normal = point.curve.normal;
    // Seen head on, so that no highlight counts.
    let direct = LUMINANCE * direct_light(point, Finish(normal, normal, vec3f(1.0), vec3f(), 1.0));
    let taken = (direct[1] - direct[0]) / max(direct[1] + dot(LUMINANCE, ambient(normal)), 1e-20);
    return vec4f(vec3f(), saturate(taken) * select(1.0, alpha(surface), is_blended));
}

fn discard_if_unseen(surface: Surface) {
    if is_blended && alpha(surface) < SEEN_OPACITY {
        discard;
    }
}

@fragment
fn mask_on_surface(surface: Surface) -> @location(0) vec4f {
    let point = point_on(surface);
    discard_if_unseen(surface);
    return vec4f(vec3f(visibility(frame.shown_light, point)), 1.0);
}

@fragment
fn mask_on_screen(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return vec4f(vec3f(umbrage_mask(frame.shown_light, vec2u(pixel.xy))), 1.0);
}

@fragment
fn maps(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return vec4f(vec3f(umbrage_maps_picture(pixel.xy + frame.maps_corner_pixels, frame.maps_size_pixels)), 1.0);
}

// Far round the wheel from its neighbours'.
fn level_hue(level: i32) -> vec3f {
    let turns = f32(level) * 0.381966;
    return 0.6 + 0.35 * cos(2.0 * PI * (turns - vec3f(0.0, 1.0, 2.0) / 3.0));
}

// A hue for each level, darkened by the shadow.
@fragment
fn levels(surface: Surface) -> @location(0) vec4f {
    let point = point_on(surface);
    discard_if_unseen(surface);
    let hue = level_hue(umbrage_level(frame.shown_light, point.position, VIEW));
    let relief = 0.75 + 0.25 * dot(point.geometric_normal, to_eye(point.position));
    return vec4f(hue * relief * mix(0.55, 1.0, visibility(frame.shown_light, point)), 1.0);
}
