// Counts a round of rays. The count is in the mask, so a frame whose encoder is dropped does not advance it.

@compute @workgroup_size(1)
fn count_ray() {
    let header = &umbrage_screen_mask.header;
    header.rays = min(header.rays + 1u, rays.wanted);
    atomicStore(&tally.totals.rays_to_come, rays.wanted - header.rays);
    atomicMax(&tally.totals.mask_halvings, header.halvings);
}
