// Notes the least and the greatest depth around each cell of the pages that were drawn. With them the soft
// filter passes over a level, or ends in full shadow, without reading a texel.

var<workgroup> cell_bounds: array<vec2u, UMBRAGE_MAX_CELLS>;

fn joined(a: vec2u, b: vec2u) -> vec2u {
    return vec2u(min(a.x, b.x), max(a.y, b.y));
}

fn bounds_of_four(at: u32) -> vec2u {
    let words = &umbrage_tables.words;
    return joined(joined(vec2u(words[at]), vec2u(words[at + 1u])), joined(vec2u(words[at + 2u]), vec2u(words[at + 3u])));
}

// Written out, so that the loads are waited for together.
fn bounds_of_row(at: u32) -> vec2u {
    const_assert UMBRAGE_CELL_TEXELS == 8u;
    return joined(bounds_of_four(at), bounds_of_four(at + 4u));
}

@compute @workgroup_size(4u * THREADS)
fn bound_pages(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
    let page = umbrage_slot_address(draws[workgroup.y].draw.slot);
    let side = umbrage_page_side();
    let across = umbrage_cells_across();
    for (var index = lane; index < across * across; index += 4u * THREADS) {
        // The last cells overlap those before them.
        let first = min(vec2u(index % across, index / across) * UMBRAGE_CELL_TEXELS, vec2u(side - UMBRAGE_CELL_TEXELS));
        var bounds = vec2u(0xffffffffu, 0u);
        for (var row = 0u; row < UMBRAGE_CELL_TEXELS; row += 2u) {
            let at = page + (first.y + row) * side + first.x;
            bounds = joined(bounds, joined(bounds_of_row(at), bounds_of_row(at + side)));
        }
        cell_bounds[index] = bounds;
    }
    workgroupBarrier();
    for (var index = lane; index < across * across; index += 4u * THREADS) {
        let cell = vec2u(index % across, index / across);
        var bounds = cell_bounds[index];
        for (var neighbour = 0u; neighbour < 9u; neighbour++) {
            let other = clamp(cell + vec2u(neighbour % 3u, neighbour / 3u), vec2u(1u), vec2u(across)) - 1u;
            bounds = joined(bounds, cell_bounds[other.y * across + other.x]);
        }
        umbrage_tables.words[umbrage_cell_address(page, cell)] = bounds.x;
        umbrage_tables.words[umbrage_cell_address(page, cell) + 1u] = bounds.y;
    }
}
