// Marks the cached pages under the boxes that changed. A thread tests one slot against a run of boxes.

@compute @workgroup_size(THREADS)
fn invalidate(@builtin(global_invocation_id) id: vec3u) {
    let count = atomicLoad(&changes.count);
    if id.x >= plan.slots || id.y * RUN >= count {
        return;
    }
    let slot = slots[id.x].slot;
    if !holds_page(slot) || slot.version != current_version(slot.key) {
        return;
    }
    let page = page_of(slot.key);
    var stale = select(0u, STILL | MOVING, count > plan.most_changes);
    for (var index = id.y * RUN; index < min((id.y + 1u) * RUN, count) && stale != (STILL | MOVING); index++) {
        let extent = changes.extents[index];
        if (extent.flags & ~stale) != 0u && extent_reaches(page, extent) {
            stale |= extent.flags;
        }
    }
    if stale != 0u {
        atomicOr(&slots[id.x].flags, stale);
    }
}
