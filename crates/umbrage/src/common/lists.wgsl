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

// Of the items from `first` up to `end`, only one that opens a workgroup of the first row, or a row, has to
// widen the dispatch.
fn dispatch_for(list: u32, first: u32, end: u32, per_workgroup: u32) {
    let before = divide_up(first, per_workgroup);
    let after = divide_up(end, per_workgroup);
    if after > before && (before < DISPATCH_WIDTH || divide_up(after, DISPATCH_WIDTH) > divide_up(before, DISPATCH_WIDTH)) {
        dispatch_at_least(list, after);
    }
}

fn dispatch_through(list: u32, place: u32, per_workgroup: u32) {
    dispatch_for(list, select(place, 0u, place == NONE), place + 1u, per_workgroup);
}
