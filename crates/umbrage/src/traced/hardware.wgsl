// Finds triangles with a ray query. None is opaque to it, so `stops` judges each, as it does for the walk.

fn hardware_blocks(ray: ShadowRay) -> bool {
    var query: ray_query;
    let flags = RAY_FLAG_FORCE_NO_OPAQUE | RAY_FLAG_TERMINATE_ON_FIRST_HIT;
    rayQueryInitialize(&query, umbrage_structure, RayDesc(flags, 0xffu, 0.0, ray.length, start_from_origin(ray), ray.direction));
    var is_blocked = false;
    while rayQueryProceed(&query) {
        let candidate = rayQueryGetCandidateIntersection(&query);
        let row = candidate.instance_custom_data;
        if casts_for(ray, row) {
            let encounter = encounter_of(ray, row, casters[row]);
            // The hardware's word on the edges stands: it would not offer the neighbour that ours prefers.
            if stops(ray, encounter, crossing_of(encounter, candidate.primitive_index)) {
                is_blocked = true;
                rayQueryTerminate(&query);
                break;
            }
        }
    }
    return is_blocked;
}
