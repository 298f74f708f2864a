// Gives each bucket its part of `indices`. One whose triangles do not fit is drawn a cluster at a time.

@compute @workgroup_size(THREADS)
fn place_buckets(invocation: Invocation) {
    let index = thread_index(invocation);
    if index < FIRST_INSTANCE_WORD {
        indices[index] = index;
    }
    if index >= 2u * plan.slots {
        return;
    }
    let bucket = &buckets[index];
    let triangles = bucket.indices / 3u;
    let first_triangle = atomicAdd(&tally.totals.kept_triangles, triangles);
    let first = FIRST_INSTANCE_WORD + plan.list_sizes[CLUSTERS] + 3u * first_triangle;
    if first + bucket.indices <= arrayLength(&indices) {
        bucket.instances = 1u;
        bucket.first_index = first;
        bucket.cursor = first;
    } else {
        bucket.indices = 3u * RUN;
        bucket.start = FIRST_INSTANCE_WORD + atomicAdd(&tally.totals.list_lengths[BANDS], bucket.instances);
        bucket.cursor = bucket.start;
    }
    atomicStore(&tally.totals.draws, plan.slots);
    if (atomicLoad(&draws[index / 2u].flags) & INCOMPLETE) != 0u || plan.list_sizes[BANDS] < list_length(CLUSTERS) {
        atomicStore(&tally.totals.unfinished, 1u);
    }
}
