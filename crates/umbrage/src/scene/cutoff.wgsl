// Drops the casters that are too small or too far in every view, or that have handed off to another level,
// and dirties the pages of those that cross a threshold.

@compute @workgroup_size(THREADS)
fn apply_cutoff(invocation: Invocation) {
    let index = thread_index(invocation);
    if index >= arrayLength(&casters) {
        return;
    }
    var caster = casters[index];
    let centre = vec4f(caster.centre, 1.0) * caster.cell_from_local;
    let to_world = transpose(caster.cell_from_local);
    let radius = length(caster.half * vec3f(length(to_world[0]), length(to_world[1]), length(to_world[2])));
    var is_kept = false;
    var is_near = false;
    for (var number = 0u; number < umbrage_frame.view_count; number++) {
        let view = &umbrage_frame.views[number];
        let distance = length(vec3f(caster.cell - view.eye_cell) + (centre - view.eye_fraction));
        // By distance and not by depth, so that turning the camera changes nothing.
        let pixel_size = length(view.footprint.xyz) * distance + view.footprint.w;
        is_kept |= radius >= umbrage_frame.cutoff_radius_px * pixel_size
            && distance - radius <= umbrage_frame.cutoff_distance;
        // From its origin, which the levels of one object share although their bounds differ.
        is_near |= length(vec3f(caster.cell - view.eye_cell) + (to_world[3] - view.eye_fraction)) < caster.hand_off;
    }
    is_kept &= (caster.flags & select(FINE, COARSE, is_near)) == 0u;
    if is_kept == ((caster.flags & CUT_OFF) != 0u) {
        casters[index].flags = caster.flags ^ CUT_OFF;
        caster.flags &= ~CUT_OFF;
        note_change(caster);
    }
}
