// Reading the page table, a hash table that holds this frame's requests and nothing else.

const UMBRAGE_NO_ENTRY = 0xffffffffu;

// The address of the last word of a key's entry.
fn umbrage_find_entry(key: vec3u) -> u32 {
    let first = umbrage_first_entry(key);
    let table_mask = umbrage_frame.table_mask;
    var entry = UMBRAGE_NO_ENTRY;
    var probe = 0u;
    loop {
        let at = ((first + probe) & table_mask) * UMBRAGE_ENTRY_WORDS;
        let held = vec3u(umbrage_tables.words[at], umbrage_tables.words[at + 1u], umbrage_tables.words[at + 2u]);
        entry = select(UMBRAGE_NO_ENTRY, at + 3u, all(held == key));
        probe++;
        if (entry != UMBRAGE_NO_ENTRY) | (held.x == 0u) | (probe == UMBRAGE_MAX_PROBES) {
            break;
        }
    }
    return entry;
}
