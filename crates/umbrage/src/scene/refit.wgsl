// Stores a group's members, and fits its box around them.

var<workgroup> extents: array<Extent, RUN>;

@compute @workgroup_size(THREADS)
fn refit_groups(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) own_lane: u32) {
    if workgroup_number(workgroup) >= job.count {
        return;
    }
    let record = job.data + workgroup_number(workgroup) * (1u + RUN);
    let group = frame_data[record];
    let member = frame_data[record + 1u + own_lane];
    groups[group].members[own_lane] = member;
    var own = Extent();
    if member != NONE {
        own = caster_extent(casters[member]);
    }
    extents[own_lane] = own;
    workgroupBarrier();
    if own_lane != 0u {
        return;
    }
    var low = vec3f(1e30);
    var high = vec3f(-1e30);
    var kinds = vec2u();
    for (var lane = 0u; lane < RUN; lane++) {
        let extent = extents[lane];
        if extent.flags != 0u {
            low = min(low, extent.centre - extent.half);
            high = max(high, extent.centre + extent.half);
            kinds |= vec2u(extent.flags, extent.layers);
        }
    }
    let rounding = EXTENT_ROUNDING * largest(max(abs(low), abs(high)));
    groups[group].extent = Extent((low + high) / 2.0, kinds.x, (high - low) / 2.0 + rounding, kinds.y);
}
