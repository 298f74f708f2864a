// Prepares the texels of the pages to be drawn, and completes them afterwards. Each row of these
// dispatches is one draw.

// A page starts from its backup if that is up to date, and otherwise both start empty.
@compute @workgroup_size(THREADS)
fn clear_pages(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
    let draw = &draws[workgroup.y].draw;
    let page = umbrage_slot_address(draw.slot);
    let backup = umbrage_slot_address(draw.still_slot);
    let keeps_still = (draw.kinds & STILL) == 0u;
    let first = workgroup.x * STRIP_ROWS * umbrage_page_side();
    let end = min(first + STRIP_ROWS * umbrage_page_side(), umbrage_page_side() * umbrage_page_side());
    for (var texel = first + lane; texel < end; texel += THREADS) {
        var depth = 0u;
        if keeps_still {
            depth = umbrage_tables.words[backup + texel];
        } else if backup != page {
            umbrage_tables.words[backup + texel] = 0u;
        }
        umbrage_tables.words[page + texel] = depth;
    }
}

@compute @workgroup_size(4u * THREADS)
fn finish_pages(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
    let draw = &draws[workgroup.y].draw;
    if draw.still_slot != draw.slot && (draw.kinds & STILL) != 0u {
        let page = umbrage_slot_address(draw.slot);
        let backup = umbrage_slot_address(draw.still_slot);
        for (var texel = lane; texel < umbrage_page_side() * umbrage_page_side(); texel += 4u * THREADS) {
            umbrage_tables.words[page + texel] = max(umbrage_tables.words[page + texel], umbrage_tables.words[backup + texel]);
        }
    }
    if lane != 0u {
        return;
    }
    let flags = atomicLoad(&draws[workgroup.y].flags);
    let counts = &tally.lights[draw.page.light];
    if (flags & INCOMPLETE) == 0u {
        atomicStore(&slots[draw.slot].flags, flags);
        atomicAdd(&counts.drawn, 1u);
        return;
    }
    // A page that lacks a caster is not cached, and is shown only if no coarser one can stand in.
    atomicStore(&slots[draw.slot].flags, STILL | EMPTY);
    let entry = slots[draw.slot].slot.entry;
    if (umbrage_tables.words[entry] & FLOOR) == 0u {
        umbrage_tables.words[entry] &= 0xffffu;
    }
    atomicAdd(&tally.totals.unfinished, 1u);
    atomicAdd(&counts.pending, 1u);
}
