// Adding keys to the page table.

// Fills the free words of an entry in order, and returns whether it now holds the key. Threads whose keys begin
// alike may each fill a part of one entry, but what they end up with is always the key of one of them.
fn claim(at: u32, key: vec3u, seen: vec3u) -> bool {
    var held = seen;
    // A weak exchange may fail for no reason.
    for (var attempt = 0u; attempt < 64u; attempt++) {
        let is_word = vec3(held.x != key.x, (held.x == key.x) & (held.y != key.y), all(held.xy == key.xy));
        if dot(held, vec3u(is_word)) != 0u {
            break;
        }
        let value = dot(key, vec3u(is_word));
        let result = atomicCompareExchangeWeak(&umbrage_tables.words[at + u32(is_word.y) + 2u * u32(is_word.z)], 0u, value);
        held = select(held, vec3u(select(result.old_value, value, result.exchanged)), is_word);
    }
    return all(held == key);
}

// Returns those of `bits` that this call was the first to set for the key.
fn request(key: vec3u, bits: u32) -> u32 {
    let first = umbrage_first_entry(key);
    for (var probe = 0u; probe < UMBRAGE_MAX_PROBES; probe++) {
        let at = ((first + probe) & umbrage_frame.table_mask) * UMBRAGE_ENTRY_WORDS;
        // Loaded together, so that they are waited for once. Nearly always, they show that the work is done.
        let words = &umbrage_tables.words;
        let seen = vec4u(atomicLoad(&words[at]), atomicLoad(&words[at + 1u]), atomicLoad(&words[at + 2u]), atomicLoad(&words[at + 3u]));
        if claim(at, key, seen.xyz) {
            if (bits & ~seen.w) == 0u {
                return 0u;
            }
            return bits & ~atomicOr(&umbrage_tables.words[at + 3u], bits);
        }
    }
    atomicStore(&tally.totals.lost_requests, 1u);
    return 0u;
}
