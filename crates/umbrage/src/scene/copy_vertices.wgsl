// Copies a caster's positions out of a host's buffer.

@compute @workgroup_size(THREADS)
fn copy_vertices(invocation: Invocation) {
    let vertex = thread_index(invocation);
    if vertex >= job.count {
        return;
    }
    let deformation = load_deformation(job.data);
    let source = deformation.first_word + vertex * deformation.stride_words;
    for (var axis = 0u; axis < 3u; axis++) {
        geometry[deformation.positions + 3u * vertex + axis] = bitcast<u32>(host_data[source + axis]);
    }
}
