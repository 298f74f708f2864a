// Stores casters' rows, and lists the old and new boxes of those that differ. Comparing here, and not
// on the CPU, makes it harmless to send a row twice.

fn note_change(caster: CasterRow) {
    if (caster.flags & (STILL | MOVING)) == 0u || (caster.flags & CUT_OFF) != 0u {
        return;
    }
    let place = atomicAdd(&changes.count, 1u);
    if place < arrayLength(&changes.extents) {
        changes.extents[place] = caster_extent(caster);
    }
}

// Bounds and addresses change only with `version` or `mesh`.
fn same_row(a: CasterRow, b: CasterRow) -> bool {
    let same_place = all(a.cell == b.cell) && all(a.cell_from_local[0] == b.cell_from_local[0])
        && all(a.cell_from_local[1] == b.cell_from_local[1]) && all(a.cell_from_local[2] == b.cell_from_local[2]);
    return same_place && a.version == b.version && a.source_triangles == b.source_triangles
        && all(vec4u(a.mesh, a.flags, a.layers, a.cutout) == vec4u(b.mesh, b.flags, b.layers, b.cutout))
        && all(vec4f(a.sway, a.sway_phase, a.hand_off, a.proxy_error)
            == vec4f(b.sway, b.sway_phase, b.hand_off, b.proxy_error));
}

fn commit(index: u32, sent: CasterRow) {
    let old = casters[index];
    var row = sent;
    row.flags |= old.flags & CUT_OFF;
    if !same_row(old, row) {
        note_change(old);
        note_change(row);
        casters[index] = row;
    }
}

@compute @workgroup_size(THREADS)
fn commit_rows(invocation: Invocation) {
    let index = thread_index(invocation);
    if index < job.count {
        let record = job.data + index * (1u + CASTER_ROW_WORDS);
        commit(frame_data[record], load_caster_row(record + 1u));
    }
}
