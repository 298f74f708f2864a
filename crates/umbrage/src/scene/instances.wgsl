// Makes a row for each transform in a host's buffer. The job holds the caster's row, the buffer's first
// word and stride, and then the rows to fill.

fn host_column(at: u32) -> vec3f {
    return vec3f(host_data[at], host_data[at + 1u], host_data[at + 2u]);
}

@compute @workgroup_size(THREADS)
fn commit_instances(invocation: Invocation) {
    let index = thread_index(invocation);
    if index >= job.count {
        return;
    }
    var row = load_caster_row(job.data);
    let rest = job.data + CASTER_ROW_WORDS;
    let at = frame_data[rest] + index * frame_data[rest + 1u];
    let local_from_instance = mat4x4f(
        vec4f(host_column(at), 0.0),
        vec4f(host_column(at + 4u), 0.0),
        vec4f(host_column(at + 8u), 0.0),
        vec4f(host_column(at + 12u), 1.0),
    );
    row.cell_from_local = transpose(local_from_instance) * row.cell_from_local;
    row.flags = insertBits(row.flags, (row.flags >> PATTERN_SHIFT) + index, PATTERN_SHIFT, PATTERN_BITS);
    // By its bits, as a compiler may assume that no float is a NaN.
    let exponents = bitcast<vec3u>(vec4f(1.0) * row.cell_from_local) & vec3u(0x7f800000u);
    if any(exponents == vec3u(0x7f800000u)) {
        row = CasterRow();
    }
    commit(frame_data[rest + 2u + index], row);
}
