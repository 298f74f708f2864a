// Numbering for dispatches that wrap into rows.

struct Invocation {
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(local_invocation_index) lane: u32,
}

fn workgroup_index(invocation: Invocation) -> u32 {
    return invocation.workgroup.y * DISPATCH_WIDTH + invocation.workgroup.x;
}

fn thread_index(invocation: Invocation) -> u32 {
    return workgroup_index(invocation) * THREADS + invocation.lane;
}

fn divide_up(count: u32, divisor: u32) -> u32 {
    return (count + divisor - 1u) / divisor;
}
