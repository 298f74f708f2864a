// Numbering for dispatches that wrap into rows.

struct Invocation {
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(local_invocation_index) lane: u32,
}

// For kernels with barriers. To a browser, all of an `Invocation` differs from thread to thread.
fn workgroup_number(workgroup: vec3u) -> u32 {
    return workgroup.y * DISPATCH_WIDTH + workgroup.x;
}

fn workgroup_index(invocation: Invocation) -> u32 {
    return workgroup_number(invocation.workgroup);
}

fn thread_index(invocation: Invocation) -> u32 {
    return workgroup_index(invocation) * THREADS + invocation.lane;
}

fn divide_up(count: u32, divisor: u32) -> u32 {
    return (count + divisor - 1u) / divisor;
}
