// Sorts the clusters that culling listed into each map's buckets, which are then drawn one by one.

fn bucket_of(item: vec2u) -> u32 {
    let pair = &pairs[item.x];
    return (2u * pair.draw + u32(casters[pair.caster].cutout != NONE)) * UMBRAGE_BUCKET_WORDS;
}

// The sorted clusters take the room of the bands, which only the compute rasterizer has.
fn sorted_length() -> u32 {
    return min(list_length(CLUSTERS), plan.list_sizes[BANDS]);
}

@compute @workgroup_size(THREADS)
fn count_buckets(invocation: Invocation) {
    if thread_index(invocation) < sorted_length() {
        atomicAdd(&buckets[bucket_of(list_item(CLUSTERS, thread_index(invocation))) + UMBRAGE_BUCKET_INSTANCES], 1u);
    }
}

@compute @workgroup_size(THREADS)
fn place_buckets(invocation: Invocation) {
    let index = thread_index(invocation);
    if index >= 2u * plan.slots {
        return;
    }
    let bucket = index * UMBRAGE_BUCKET_WORDS;
    let start = atomicAdd(&tally.totals.list_lengths[BANDS], atomicLoad(&buckets[bucket + UMBRAGE_BUCKET_INSTANCES]));
    atomicStore(&buckets[bucket], 3u * RUN);
    atomicStore(&buckets[bucket + UMBRAGE_BUCKET_START], start);
    atomicStore(&buckets[bucket + UMBRAGE_BUCKET_CURSOR], start);
    atomicStore(&tally.totals.draws, plan.slots);
    if (atomicLoad(&draws[index / 2u].flags) & INCOMPLETE) != 0u || sorted_length() < list_length(CLUSTERS) {
        atomicStore(&tally.totals.unfinished, 1u);
    }
}

@compute @workgroup_size(THREADS)
fn fill_buckets(invocation: Invocation) {
    if thread_index(invocation) < sorted_length() {
        let item = list_item(CLUSTERS, thread_index(invocation));
        lists[plan.list_starts[BANDS] + atomicAdd(&buckets[bucket_of(item) + UMBRAGE_BUCKET_CURSOR], 1u)] = item;
    }
}
