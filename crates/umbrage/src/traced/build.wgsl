// Builds trees from the items up. A workgroup takes a run of children and stores the three levels over them.

struct Box {
    low: vec3f,
    high: vec3f,
}

// No ray enters it.
const NO_BOX = Box(vec3f(1e30), vec3f(-1e30));

var<workgroup> boxes: array<Box, RUN>;

fn joined(a: Box, b: Box) -> Box {
    return Box(min(a.low, b.low), max(a.high, b.high));
}

fn is_a_box(box: Box) -> bool {
    return box.low.x <= box.high.x;
}

// Orders boxes along an axis, the empty ones last. An integer keeps that order total if a host writes a NaN.
fn sorting_key(box: Box, axis: u32) -> u32 {
    let bits = bitcast<u32>((box.low + box.high)[axis]);
    return select(NONE, min(select(bits | 0x80000000u, ~bits, bits >= 0x80000000u), NONE - 1u), is_a_box(box));
}

// Halves the run along its longest axis, and so on down to fours. Fills `boxes`, and returns this one's place.
fn sort_run(lane: u32, own: Box) -> u32 {
    var place = lane;
    boxes[place] = own;
    for (var size = RUN; size > 4u; size /= 2u) {
        workgroupBarrier();
        let first = place & ~(size - 1u);
        var centres = NO_BOX;
        for (var other = first; other < first + size; other++) {
            let box = boxes[other];
            if is_a_box(box) {
                centres = joined(centres, Box(box.low + box.high, box.low + box.high));
            }
        }
        let widths = centres.high - centres.low;
        let axis = select(select(2u, 1u, widths.y >= widths.z), 0u, widths.x >= max(widths.y, widths.z));
        let key = sorting_key(own, axis);
        var rank = 0u;
        for (var other = first; other < first + size; other++) {
            let other_key = sorting_key(boxes[other], axis);
            rank += u32(other_key < key || (other_key == key && other < place));
        }
        workgroupBarrier();
        place = first + rank;
        boxes[place] = own;
    }
    return place;
}

fn store_levels(block: TreeBlock, lane: u32) {
    for (var up = 0u; up < 3u; up++) {
        workgroupBarrier();
        let nodes = (RUN / 4u) >> (2u * up);
        let level = block.level - up;
        let number = block.number * nodes + lane;
        var whole = NO_BOX;
        if lane < nodes && up <= block.level && number < (1u << (2u * level)) {
            let first_word = 4u * node_address(block.tree, level, number);
            for (var child = 0u; child < 4u; child++) {
                let box = boxes[4u * lane + child];
                for (var axis = 0u; axis < 3u; axis++) {
                    trees[first_word + 4u * axis + child] = bitcast<u32>(box.low[axis]);
                    trees[first_word + 4u * (axis + 3u) + child] = bitcast<u32>(box.high[axis]);
                }
                whole = joined(whole, box);
            }
        }
        workgroupBarrier();
        boxes[lane] = whole;
    }
}

fn store_item(tree: u32, word: u32, value: u32) {
    trees[4u * item_address(tree, word) + word % 4u] = value;
}

@compute @workgroup_size(THREADS)
fn fit_triangles(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) own_lane: u32) {
    if workgroup_number(workgroup) >= job.count {
        return;
    }
    let block = load_block(job.data + workgroup_number(workgroup) * BLOCK_WORDS);
    let triangle = block.number * RUN + own_lane;
    var own = NO_BOX;
    if triangle < block.children {
        let at = block.positions + 3u * load_corners(block.indices + 3u * triangle);
        let corners = array(load_vec3(at.x), load_vec3(at.y), load_vec3(at.z));
        own = Box(min(corners[0], min(corners[1], corners[2])), max(corners[0], max(corners[1], corners[2])));
    }
    let place = sort_run(own_lane, own);
    if is_a_box(own) {
        store_item(block.tree, block.number * RUN + place, triangle);
    }
    store_levels(block, own_lane);
}

// A run is a group. Its block is followed by the tree of each member.
@compute @workgroup_size(THREADS)
fn fit_casters(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) own_lane: u32) {
    if workgroup_number(workgroup) >= job.count {
        return;
    }
    let record = job.data + workgroup_number(workgroup) * (BLOCK_WORDS + RUN);
    let block = load_block(record);
    let member = groups[block.number].members[own_lane];
    let mesh_tree = frame_data[record + BLOCK_WORDS + own_lane];
    var own = NO_BOX;
    if mesh_tree != NONE {
        var caster = casters[member];
        caster.cell -= rays.origin;
        let extent = caster_extent(caster);
        if extent.flags != 0u {
            own = Box(extent.centre - extent.half, extent.centre + extent.half);
        }
    }
    let item = block.number * RUN + sort_run(own_lane, own);
    if is_a_box(own) {
        store_item(block.tree, 2u * item, member);
        store_item(block.tree, 2u * item + 1u, mesh_tree);
    }
    store_levels(block, own_lane);
}

@compute @workgroup_size(THREADS)
fn fit_nodes(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) own_lane: u32) {
    if workgroup_number(workgroup) >= job.count {
        return;
    }
    let block = load_block(job.data + workgroup_number(workgroup) * BLOCK_WORDS);
    let node = block.number * RUN + own_lane;
    var own = NO_BOX;
    if node < block.children {
        let first_word = 4u * node_address(block.tree, block.level + 1u, node);
        for (var child = 0u; child < 4u; child++) {
            let low = first_word + child + vec3u(0u, 4u, 8u);
            let high = low + 12u;
            own = joined(own, Box(
                bitcast<vec3f>(vec3u(trees[low.x], trees[low.y], trees[low.z])),
                bitcast<vec3f>(vec3u(trees[high.x], trees[high.y], trees[high.z])),
            ));
        }
    }
    boxes[own_lane] = own;
    store_levels(block, own_lane);
}
