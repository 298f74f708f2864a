// Adding keys to the page table.

// Fills a word if it is free, and returns whether it now holds `value`. Threads whose keys begin alike may
// each fill a part of one entry, but what they end up with is always the key of one of them.
fn claim(at: u32, value: u32, seen: u32) -> bool {
    var held = seen;
    // A weak exchange may fail for no reason.
    for (var attempt = 0u; held == 0u && attempt < 64u; attempt++) {
        let result = atomicCompareExchangeWeak(&umbrage_tables.words[at], 0u, value);
        held = select(result.old_value, value, result.exchanged);
    }
    return held == value;
}

// Returns those of `bits` that this call was the first to set for the key.
fn request(key: vec3u, bits: u32) -> u32 {
    let first = umbrage_first_entry(key);
    for (var probe = 0u; probe < UMBRAGE_MAX_PROBES; probe++) {
        let at = ((first + probe) & umbrage_frame.table_mask) * UMBRAGE_ENTRY_WORDS;
        // Loaded together, so that they are waited for once. Nearly always, they show that the work is done.
        let words = &umbrage_tables.words;
        let seen = vec4u(atomicLoad(&words[at]), atomicLoad(&words[at + 1u]), atomicLoad(&words[at + 2u]), atomicLoad(&words[at + 3u]));
        if claim(at, key.x, seen.x) && claim(at + 1u, key.y, seen.y) && claim(at + 2u, key.z, seen.z) {
            if (bits & ~seen.w) == 0u {
                return 0u;
            }
            return bits & ~atomicOr(&umbrage_tables.words[at + 3u], bits);
        }
    }
    atomicStore(&tally.totals.lost_requests, 1u);
    return 0u;
}
