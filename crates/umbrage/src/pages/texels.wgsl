// Prepares the texels of the pages to be drawn, and completes them afterwards. The rows of these
// dispatches take the draws in turn: they are light, and an indirect dispatch would cost more than idle rows do.

// A page starts from its backup if that is up to date, and otherwise both start empty.
fn clear_strip(number: u32, strip: u32, lane: u32) {
    let draw = &draws[number].draw;
    let page = umbrage_slot_address(draw.slot);
    let backup = umbrage_slot_address(draw.still_slot);
    let keeps_still = (draw.kinds & STILL) == 0u;
    let first = strip * STRIP_ROWS * umbrage_page_side();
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

@compute @workgroup_size(THREADS)
fn clear_pages(invocation: Invocation, @builtin(num_workgroups) grid: vec3u) {
    for (var number = invocation.workgroup.y; number < atomicLoad(&tally.totals.draws); number += grid.y) {
        clear_strip(number, invocation.workgroup.x, invocation.lane);
    }
}

fn finish_page(number: u32, lane: u32) {
    let draw = &draws[number].draw;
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
    let flags = atomicLoad(&draws[number].flags);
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

@compute @workgroup_size(4u * THREADS)
fn finish_pages(invocation: Invocation, @builtin(num_workgroups) grid: vec3u) {
    for (var number = invocation.workgroup.y; number < atomicLoad(&tally.totals.draws); number += grid.y) {
        finish_page(number, invocation.lane);
    }
}
