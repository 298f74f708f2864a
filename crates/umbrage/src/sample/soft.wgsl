// The soft filter: the share of a light's outline that the blockers leave free.
//
// Blockers are sorted by their radius into bands, an octave each, and every band is read on the level where
// its radii fit one small window. From the widest down, each dims the light that passed those before it, so
// a pebble keeps its crisp shadow inside the penumbra of a tree.

// What is known of the narrower bands counts in full once it covers this share of a kernel.
const UMBRAGE_ENOUGH_KNOWN = 0.125;
// The weight of a blocker that is too low to reach the cone. It tells nothing of the light, but where no
// texel does, darkness is the answer that cannot leak.
const UMBRAGE_LOW_WEIGHT = 0.0625;
// Quads of a rotated pattern.
const UMBRAGE_TURNING_QUADS = 3u;

// A band's radii. Its share of a blocker rises from 0 to 1 where the band before hands over.
struct UmbrageBand {
    // 0 for the first band.
    start_texels: f32,
    end_texels: f32,
}

// The share of each blocker that lies in the bands from this radius up.
fn umbrage_share_over(radius: vec4f, limit_texels: f32) -> vec4f {
    return saturate(radius * (1.0 / ((1.0 - UMBRAGE_HANDOVER) * limit_texels)) - UMBRAGE_HANDOVER / (1.0 - UMBRAGE_HANDOVER));
}

// The square of how far a kernel reaches. It fades out over the texel around its radius.
fn umbrage_reach_squared(radius: vec4f) -> vec4f {
    return radius * (radius + 1.0) + UMBRAGE_LEAST_REACH_SQUARED;
}

// The side of the window that holds a kernel.
fn umbrage_window_side(window: UmbrageWindow, radius: f32) -> u32 {
    let half = u32(ceil(sqrt(umbrage_reach_squared(vec4f(radius)).x)));
    return 2u * min(half, min(umbrage_frame.border_texels, window.found.side / 2u));
}

// The mean radius of a band's blockers, each weighed by how much of the light it hides, or -1 if there is none.
// It reads the 4×4 texels in the middle, and a quarter of a wider window.
fn umbrage_mean_radius(window: UmbrageWindow, band: UmbrageBand, side: u32) -> f32 {
    let blocks_side = select(min(side + 2u, window.found.side) & ~3u, 0u, side <= 4u);
    let middle = umbrage_window_corner(window, 4u);
    let corner = umbrage_window_corner(window, blocks_side);
    var at = vec2f();
    var sums = vec2f();
    for (var quad = 0u; quad < 4u + blocks_side * blocks_side / 16u; quad++) {
        var first = middle + vec2f(vec2u(2u * quad, quad) & vec2u(2u));
        var pattern = UMBRAGE_QUAD;
        if quad >= 4u {
            first = corner + at;
            pattern = UMBRAGE_ROOKS;
            at = umbrage_next_block(at, 4.0, blocks_side);
        }
        let texels = umbrage_read_texels(window, first, pattern);
        let from_start = select(vec4f(1.0), umbrage_share_over(texels.radius, band.start_texels), band.start_texels > 0.0);
        let share = texels.blocks * (from_start - umbrage_share_over(texels.radius, band.end_texels));
        let per_area = 1.0 / umbrage_reach_squared(texels.radius);
        // A blocker beside the cone still counts a little, as it may stand for one that was not read.
        let weight = share * per_area * max(1.0 - (texels.x * texels.x + texels.y * texels.y) * per_area, vec4f(0x1p-10f));
        sums += vec2f(dot(weight, texels.radius), umbrage_sum(weight));
    }
    return select(-1.0, min(sums.x / sums.y, umbrage_frame.band_texels), sums.y > 0.0);
}

// Four texels at right angles on a ring that turns from texel to texel and from frame to frame.
fn umbrage_turning_pattern(window: UmbrageWindow, corner: vec2f, side: u32, reach: f32, noise: vec2f, ring: u32) -> mat2x4f {
    let angle = 1.5707964 * (noise.x + f32(ring) / f32(UMBRAGE_TURNING_QUADS));
    let tap = reach * sqrt((f32(ring) + noise.y) / f32(UMBRAGE_TURNING_QUADS)) * vec2f(cos(angle), sin(angle));
    let centre = window.found.texel - corner;
    let last = vec4f(f32(side - 1u));
    return mat2x4f(
        clamp(floor(centre.x + vec4f(tap.x, -tap.y, -tap.x, tap.y)), vec4f(), last),
        clamp(floor(centre.y + vec4f(tap.y, tap.x, -tap.y, -tap.x)), vec4f(), last),
    );
}

// Shares of the light's outline: those that are lit, that the band's blockers hide, and that narrower ones do.
// The rest lies under wider blockers, where the map cannot tell.
fn umbrage_cover(window: UmbrageWindow, band: UmbrageBand, outline: UmbrageOutline, radius: f32, noise: vec2f) -> vec3f {
    let halves = radius * outline.halves;
    let reaches_squared = umbrage_reach_squared(halves.xyxy).xy;
    let to_unit = outline.normals * mat2x2f(inverseSqrt(reaches_squared.x), 0.0, 0.0, inverseSqrt(reaches_squared.y));
    let per_side = reaches_squared / (2.0 * halves + UMBRAGE_LEAST_REACH_SQUARED);
    let steepness = select(vec2f((per_side.x + per_side.y) / 2.0), per_side, outline.is_box);
    let roundness = f32(!outline.is_box);

    let side = umbrage_window_side(window, radius);
    let corner = umbrage_window_corner(window, side);
    let is_turning = umbrage_is_turning() && side > 4u;
    let quads = select(side * side / 4u, UMBRAGE_TURNING_QUADS, is_turning);
    var at = vec2f();
    var sums = vec4f();
    for (var quad = 0u; quad < quads; quad++) {
        var pattern = UMBRAGE_QUAD;
        if is_turning {
            pattern = umbrage_turning_pattern(window, corner, side, sqrt(umbrage_reach_squared(vec4f(radius)).x), noise, quad);
        }
        let texels = umbrage_read_texels(window, select(corner + at, corner, is_turning), pattern);
        at = umbrage_next_block(at, 2.0, side);

        let u = to_unit[0].x * texels.x + to_unit[0].y * texels.y;
        let v = to_unit[1].x * texels.x + to_unit[1].y * texels.y;
        let weight = saturate((1.0 - u * u - roundness * v * v) * steepness.x) * saturate((1.0 - (1.0 - roundness) * v * v) * steepness.y);
        let hidden = weight * texels.blocks;
        let wider = umbrage_share_over(texels.radius, band.end_texels);
        let from_start = select(wider, umbrage_share_over(texels.radius, band.start_texels), band.start_texels > 0.0);
        let is_low = umbrage_reach_squared(2.0 * texels.radius) < texels.x * texels.x + texels.y * texels.y;
        let narrower = (1.0 - from_start) * select(vec4f(1.0), vec4f(UMBRAGE_LOW_WEIGHT), is_low);
        sums += vec4f(umbrage_sum(weight - hidden), dot(hidden, from_start - wider), dot(hidden, narrower), umbrage_sum(weight));
    }
    return sums.xyz / max(sums.w, 1e-6);
}

// Interleaved gradient noise (Jimenez 2014), on texels, which a fragment shader and the mask agree on.
fn umbrage_noise(texel: vec2f) -> vec2f {
    let cell = floor(texel);
    let turn = 52.982918 * fract(dot(cell, vec2f(0.06711056, 0.00583715)));
    return fract(vec2f(turn, dot(cell, vec2f(0.7548777, 0.5698403))) + umbrage_frame.noise_shift);
}

fn umbrage_soft(receiver: UmbrageReceiver, finest: UmbrageFound, lean: UmbrageLean, from_eye: vec3f, view: u32) -> f32 {
    let spread = umbrage_spread(receiver);
    let widest = umbrage_widest_penumbra(receiver, spread, from_eye, view);
    // The light that passes the bands so far, and the share of it that narrower ones seem to leave.
    var passed = 1.0;
    var left = 1.0;
    for (var number = umbrage_last_band(widest / finest.scale.world_per_texel); number >= 0; number--) {
        var found = finest;
        if number > 0 {
            found = umbrage_find(receiver, number);
        }
        let end = umbrage_frame.band_texels * umbrage_two_to(number) * finest.scale.world_per_texel / found.scale.world_per_texel;
        let band = UmbrageBand(select(0.0, end / 2.0, number > 0), end);
        var plane = umbrage_plane(found, lean);
        plane.depth = max(plane.depth, umbrage_least_depth(found.depth_base));
        let window = UmbrageWindow(found, plane, spread / found.scale.depth_per_texel, widest / found.scale.world_per_texel);

        var radii = vec2f(0.0, window.most_radius);
        var is_covered = false;
        if !umbrage_has_maps() && found.side != 0u {
            let depths = umbrage_depth_bounds(found);
            radii = umbrage_radius_of(window, depths.xyxy).xy;
            is_covered = depths.x - plane.depth > umbrage_sum(abs(plane.slope.xyxy)) * f32(umbrage_frame.border_texels) / 2.0;
        }
        if found.side == 0u || (number > 0 && radii.y <= UMBRAGE_HANDOVER * band.start_texels) {
            continue;
        }
        if is_covered && radii.x >= band.start_texels && passed == 1.0 {
            return 0.0;
        }

        let side = umbrage_window_side(window, clamp(radii.y, 0.0, end));
        if number == 0 && side == 4u {
            let blockers = umbrage_nearest_blockers(window);
            if blockers == 0.0 || (blockers == 16.0 && passed == 1.0) {
                return select(0.0, passed, blockers == 0.0);
            }
        }
        let radius = umbrage_mean_radius(window, band, side);
        if radius < 0.0 && (number > 0 || left == 1.0) {
            continue;
        }
        let cover = umbrage_cover(window, band, umbrage_outline(receiver, spread), max(radius, 0.0), umbrage_noise(finest.texel));
        passed *= 1.0 - cover.y / max(cover.x + cover.y + cover.z, UMBRAGE_ENOUGH_KNOWN);
        let known = cover.x + cover.z;
        left = mix(left, cover.x / max(known, 1e-6), saturate(known / max(UMBRAGE_ENOUGH_KNOWN * (1.0 - cover.y), 1e-6)));
        if passed * left == 0.0 {
            break;
        }
    }
    return passed * left;
}
