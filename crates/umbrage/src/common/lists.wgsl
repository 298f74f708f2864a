// Work lists, each of which sizes the dispatch that reads it.

fn list_length(list: u32) -> u32 {
    return min(atomicLoad(&tally.totals.list_lengths[list]), plan.list_sizes[list]);
}

fn list_item(list: u32, index: u32) -> vec2u {
    return lists[plan.list_starts[list] + index];
}

fn dispatch_at_least(list: u32, workgroups: u32) {
    atomicMax(&dispatches[list].x, min(workgroups, DISPATCH_WIDTH));
    atomicMax(&dispatches[list].y, divide_up(workgroups, DISPATCH_WIDTH));
}

// Returns the item's place, or `NONE` if the list is full. Its length counts on, so that it can grow.
fn append(list: u32, item: vec2u) -> u32 {
    let place = atomicAdd(&tally.totals.list_lengths[list], 1u);
    if place >= plan.list_sizes[list] {
        return NONE;
    }
    lists[plan.list_starts[list] + place] = item;
    return place;
}

// Only an item that opens a workgroup of the first row, or a row, has to widen the dispatch.
fn dispatch_through(list: u32, place: u32, per_workgroup: u32) {
    let workgroup = place / per_workgroup;
    if place != NONE && place % per_workgroup == 0u && (workgroup < DISPATCH_WIDTH || workgroup % DISPATCH_WIDTH == 0u) {
        dispatch_at_least(list, workgroup + 1u);
    }
}
