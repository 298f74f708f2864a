// Sizes the dispatch of `refine.wgsl`.

@compute @workgroup_size(1)
fn size_refining() {
    let workgroups = divide_up(refining_threads(unsure_counts()), THREADS);
    refining_dispatch = vec3u(min(workgroups, DISPATCH_WIDTH), divide_up(workgroups, DISPATCH_WIDTH), 1u);
}
