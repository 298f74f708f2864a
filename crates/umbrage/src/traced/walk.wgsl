// Walks the tree over the casters, and under each that a ray meets, the tree over its triangles.

// Nodes and items that one ray may visit. One that needs more counts as blocked, which cannot leak, and is
// reported. An item takes three turns of a loop, and lavapipe ends all loops silently after 65,535.
const MOST_STEPS = 16384u;
// A transform with less volume than this, for the lengths of its axes, is flat.
const FLAT_VOLUME = 0x1p-20f;

var<private> steps_taken: u32;

// A ray in a tree's space, and its place in the tree. It needs no stack.
struct TreeWalk {
    tree: u32,
    // The start, moved so as to widen every box: for the sides by which the ray enters, and leaves.
    entry_start: vec3f,
    exit_start: vec3f,
    per_direction: vec3f,
    length: f32,
    // Of the node or item that was reached last.
    level: u32,
    number: u32,
    // The children still to visit: four bits for each level.
    pending: vec2u,
}

fn begin_walk(tree: u32, start: vec3f, direction: vec3f, length: f32, margin: vec3f) -> TreeWalk {
    let side = select(vec3f(-1.0), vec3f(1.0), direction >= vec3f());
    let per_direction = side / max(abs(direction), vec3f(1e-20));
    return TreeWalk(tree, start + side * margin, start - side * margin, per_direction, length, 0u, 0u, vec2u());
}

// A bit for each child whose box the ray meets.
fn children_met(walk: TreeWalk) -> u32 {
    let node = node_address(walk.tree, walk.level, walk.number);
    let flip = select(vec3u(3u), vec3u(), walk.per_direction > vec3f());
    let near = node + vec3u(0u, 1u, 2u) + flip;
    let far = node + vec3u(3u, 4u, 5u) - flip;
    let enters = max(
        max((bitcast<vec4f>(trees[near.x]) - walk.entry_start.x) * walk.per_direction.x, vec4f()),
        max(
            (bitcast<vec4f>(trees[near.y]) - walk.entry_start.y) * walk.per_direction.y,
            (bitcast<vec4f>(trees[near.z]) - walk.entry_start.z) * walk.per_direction.z,
        ),
    );
    let leaves = min(
        min((bitcast<vec4f>(trees[far.x]) - walk.exit_start.x) * walk.per_direction.x, vec4f(walk.length)),
        min(
            (bitcast<vec4f>(trees[far.y]) - walk.exit_start.y) * walk.per_direction.y,
            (bitcast<vec4f>(trees[far.z]) - walk.exit_start.z) * walk.per_direction.z,
        ),
    );
    // The factor covers the rounding of both distances (Ize 2013).
    let bits = select(vec4u(), vec4u(1u, 2u, 4u, 8u), enters <= leaves * (1.0 + 0x1p-21f));
    return bits.x | bits.y | bits.z | bits.w;
}

// Moves on to the next item whose box the ray meets, and says whether there was one.
fn reach_item(walk: ptr<function, TreeWalk>) -> bool {
    let depth = tree_depth(walk.tree);
    var is_reached = false;
    while !is_reached && steps_taken < MOST_STEPS {
        steps_taken++;
        if walk.level < depth {
            let met = children_met(*walk) << (4u * (walk.level % 8u));
            walk.pending |= select(vec2u(met, 0u), vec2u(0u, met), walk.level >= 8u);
        }
        if all(walk.pending == vec2u()) {
            break;
        }
        let is_deep = walk.pending.y != 0u;
        let bit = firstLeadingBit(select(walk.pending.x, walk.pending.y, is_deep));
        walk.pending ^= select(vec2u(1u << bit, 0u), vec2u(0u, 1u << bit), is_deep);
        let parent_level = bit / 4u + select(0u, 8u, is_deep);
        walk.number = 4u * (walk.number >> (2u * (walk.level - parent_level))) + bit % 4u;
        walk.level = parent_level + 1u;
        is_reached = walk.level == depth;
    }
    return is_reached;
}

fn item_word(tree: u32, word: u32) -> u32 {
    return trees[item_address(tree, word)][word % 4u];
}

// The columns of the result are the rows of the inverse, times the determinant.
fn cofactors_of(m: mat3x3f) -> mat3x3f {
    return mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
}

fn begin_mesh_walk(ray: ShadowRay, encounter: Encounter, caster: CasterRow, tree: u32) -> TreeWalk {
    let to_world = transpose(caster.cell_from_local);
    let sizes = vec3f(length(to_world[0]), length(to_world[1]), length(to_world[2]));
    let scale = largest(sizes);
    var linear = mat3x3f(to_world[0], to_world[1], to_world[2]) * (1.0 / scale);
    var cofactors = cofactors_of(linear);
    var rounding = 4.0 * encounter.rounding;
    if abs(dot(linear[0], cofactors[0])) <= FLAT_VOLUME * (sizes.x / scale) * (sizes.y / scale) * (sizes.z / scale) {
        // The cofactors of a flat transform take the direction that it loses to its normal. Adding a little
        // of them gives it an inverse, and the margin covers the difference.
        let area = largest(abs(cofactors[0]) + abs(cofactors[1]) + abs(cofactors[2]));
        linear += cofactors * (4.0 * FLAT_VOLUME / area);
        cofactors = cofactors_of(linear);
        rounding += 8.0 * FLAT_VOLUME * scale * length(abs(caster.centre) + caster.half);
    }
    let inverse = cofactors * (1.0 / (scale * dot(linear[0], cofactors[0])));
    let margin = vec3f(rounding) * mat3x3f(abs(inverse[0]), abs(inverse[1]), abs(inverse[2])) + encounter.pair.sway;
    var walk = begin_walk(tree, encounter.start * inverse, ray.direction * inverse, ray.length, margin);
    // Scaled to a line or a point, it casts nothing: start as if after the last item.
    let has_area = scale > 0.0 && abs(dot(linear[0], cofactors[0])) > 0.0;
    walk.level = select(tree_depth(tree), 0u, has_area);
    return walk;
}

fn caster_blocks(ray: ShadowRay, row: u32, tree: u32) -> bool {
    let caster = casters[row];
    let encounter = encounter_of(ray, row, caster);
    var walk = begin_mesh_walk(ray, encounter, caster, tree);
    while reach_item(&walk) {
        let crossing = crossing_of(encounter, item_word(tree, walk.number));
        if crossing.is_inside && stops(ray, encounter, crossing) {
            return true;
        }
    }
    return false;
}

fn trees_block(ray: ShadowRay) -> bool {
    if rays.top == NONE {
        return false;
    }
    let start = start_from_origin(ray);
    let margin = EXTENT_ROUNDING * (largest(abs(start)) + largest(abs(ray.start)));
    var walk = begin_walk(rays.top, start, ray.direction, ray.length, vec3f(margin));
    steps_taken = 0u;
    while reach_item(&walk) {
        let row = item_word(rays.top, 2u * walk.number);
        if casts_for(ray, row) && caster_blocks(ray, row, item_word(rays.top, 2u * walk.number + 1u)) {
            return true;
        }
    }
    if steps_taken == MOST_STEPS {
        atomicAdd(&tally.totals.rays_cut_short, 1u);
    }
    return steps_taken == MOST_STEPS;
}
