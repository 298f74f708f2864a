// The soft filter: the share of a light's outline that the blockers leave free.
//
// Blockers are sorted by their radius into bands, an octave each, and every band is read on the level where
// its radii fit one small window. From the widest down, each dims the light that passed those before it, so
// a pebble keeps its crisp shadow inside the penumbra of a tree.

// What a band finds counts in full once this share of its kernel is clear of wider blockers.
const UMBRAGE_ENOUGH_KNOWN = 0.125;
// The weight of a blocker that is too low to reach the cone. It tells nothing of the light, but where no
// texel does, darkness is the answer that cannot leak.
const UMBRAGE_LOW_WEIGHT = 0.0625;

// The scale and offset that turn a radius into its share in the bands from this one up, and in those above.
struct UmbrageBand {
    from_start: vec2f,
    from_end: vec2f,
}

fn umbrage_ramp_to(radius: f32) -> vec2f {
    return vec2f(1.0 / radius, -UMBRAGE_HANDOVER) / (1.0 - UMBRAGE_HANDOVER);
}

fn umbrage_share(ramp: vec2f, radius: vec4f) -> vec4f {
    return saturate(radius * ramp.x + ramp.y);
}

// The side of the window that holds a kernel.
fn umbrage_window_side(window: UmbrageWindow, radius: f32) -> u32 {
    return 2u * min(u32(ceil(umbrage_reach(radius))), min(umbrage_frame.border_texels, window.found.side / 2u));
}

// Sums over the band's blockers, each weighed by how much of the light it hides: of their radii, and of 1.
fn umbrage_weigh(texels: UmbrageTexels, band: UmbrageBand) -> vec2f {
    let share = texels.blocks * (umbrage_share(band.from_start, texels.radius) - umbrage_share(band.from_end, texels.radius));
    let per_area = 1.0 / umbrage_reach_squared(min(abs(texels.radius), vec4f(0x1p20f)));
    // A blocker beside the cone still counts a little, as it may stand for one that was not read.
    let weight = share * per_area * max(1.0 - (texels.x * texels.x + texels.y * texels.y) * per_area, vec4f(0x1p-10f));
    return vec2f(dot(weight, texels.radius), umbrage_sum(weight));
}

// Of the band's blockers, or -1 if there is none. It reads the nearest 4×4 texels, and a quarter of a wider window.
fn umbrage_mean_radius(window: UmbrageWindow, band: UmbrageBand, side: u32) -> f32 {
    var sums = vec2f();
    let middle = umbrage_window_corner(window, 4u);
    for (var quad = 0u; quad < 4u; quad++) {
        sums += umbrage_weigh(umbrage_read_texels(window, middle + (vec2u(2u * quad, quad) & vec2u(2u)), UMBRAGE_QUAD), band);
    }
    let blocks_side = select(min(side + 2u, window.found.side) & ~3u, 0u, side <= 4u);
    let corner = umbrage_window_corner(window, blocks_side);
    for (var at = vec2u(); at.y < blocks_side; at = umbrage_next_block(at, 4u, blocks_side)) {
        sums += umbrage_weigh(umbrage_read_texels(window, corner + at, UMBRAGE_ROOKS), band);
    }
    return select(-1.0, sums.x / sums.y, sums.y > 0.0);
}

// Shares of a kernel. The rest lies under wider blockers, where the map cannot tell.
struct UmbrageCover {
    lit: f32,
    // Hidden by the band's own blockers, and by narrower ones.
    own: f32,
    narrower: f32,
}

fn umbrage_cover(window: UmbrageWindow, band: UmbrageBand, kernel: UmbrageKernel, noise: vec2f) -> UmbrageCover {
    let side = umbrage_window_side(window, kernel.radius);
    let corner = umbrage_window_corner(window, side);
    let is_turning = umbrage_is_turning() && side > 4u;
    var at = vec2u();
    var lit = 0.0;
    // Of all blockers, of those from the band's start and from its end, and of the low ones.
    var hidden = vec4f();
    for (var quad = 0u; quad < select(side * side / 4u, UMBRAGE_TURNING_QUADS, is_turning); quad++) {
        var pattern = UMBRAGE_QUAD;
        if is_turning {
            pattern = umbrage_turning_pattern(kernel, window.found.texel - vec2f(corner), side, noise, quad);
        }
        let texels = umbrage_read_texels(window, select(corner + at, corner, is_turning), pattern);
        at = umbrage_next_block(at, 2u, side);

        let weights = umbrage_weights(kernel, texels.x, texels.y);
        let blocked = weights * texels.blocks;
        let is_low = 2.0 * texels.radius + 1.0 < max(abs(texels.x), abs(texels.y));
        lit += umbrage_sum(weights - blocked);
        hidden += blocked * mat4x4f(vec4f(1.0), umbrage_share(band.from_start, texels.radius), umbrage_share(band.from_end, texels.radius), vec4f(is_low));
    }
    let narrower = max(hidden.x - hidden.y - (1.0 - UMBRAGE_LOW_WEIGHT) * hidden.w, 0.0);
    let per_weight = 1.0 / max(lit + hidden.x, 1e-6);
    return UmbrageCover(lit * per_weight, (hidden.y - hidden.z) * per_weight, narrower * per_weight);
}

fn umbrage_soft(receiver: UmbrageReceiver, finest: UmbrageFound, lean: UmbrageLean, from_eye: vec3f, view: u32) -> f32 {
    let spread = umbrage_spread(receiver);
    let widest = umbrage_widest_penumbra(receiver, spread, from_eye, view);
    let last_band = umbrage_last_band(widest / finest.scale.world_per_texel);
    // The light that passes the bands so far, and the share of it that narrower ones seem to leave.
    var passed = 1.0;
    var left = 1.0;
    for (var number = last_band; number >= 0; number--) {
        var found = finest;
        if number > 0 {
            found = umbrage_find(receiver, number);
        }
        let window = umbrage_window(found, lean, spread);
        let most = widest / found.scale.world_per_texel;
        let end = umbrage_frame.band_texels * umbrage_two_to(number) * finest.scale.world_per_texel / found.scale.world_per_texel;
        let start = select(0.0, end / 2.0, number > 0);

        let bounds = umbrage_window_bounds(window, most);
        if found.side == 0u || (number > 0 && bounds.most_radius <= UMBRAGE_HANDOVER * start) {
            continue;
        }
        if bounds.is_covered && bounds.least_radius >= start && passed == 1.0 {
            return 0.0;
        }
        let side = umbrage_window_side(window, clamp(bounds.most_radius, 0.0, end));
        if number == 0 && side == 4u {
            let blockers = umbrage_nearest_blockers(window);
            if blockers == 0.0 || (blockers == 16.0 && passed == 1.0) {
                return select(0.0, passed, blockers == 0.0);
            }
        }

        var band = UmbrageBand(select(vec2f(0.0, 1.0), umbrage_ramp_to(start), number > 0), select(umbrage_ramp_to(end), vec2f(), number == last_band));
        let radius = umbrage_mean_radius(window, band, side);
        if radius < 0.0 && (number > 0 || left == 1.0) {
            continue;
        }
        if number == 0 {
            // No band follows, so its blockers settle what is left.
            band.from_start = band.from_end;
        }
        let kernel = umbrage_kernel(umbrage_outline(receiver, spread), clamp(radius, 0.0, min(most, umbrage_frame.band_texels)));
        let cover = umbrage_cover(window, band, kernel, umbrage_noise(finest.texel));
        let known = cover.lit + cover.narrower;
        passed *= saturate(1.0 - cover.own / max(known + cover.own, UMBRAGE_ENOUGH_KNOWN));
        left = mix(left, cover.lit / max(known, 1e-6), saturate(known / max(UMBRAGE_ENOUGH_KNOWN * (1.0 - cover.own), 1e-6)));
        if passed * left == 0.0 {
            break;
        }
    }
    return passed * left;
}
