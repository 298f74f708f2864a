// Reading the page table, a hash table that holds this frame's requests and nothing else.

const UMBRAGE_NO_ENTRY = 0xffffffffu;

// The address of the last word of a key's entry.
fn umbrage_find_entry(key: vec3u) -> u32 {
    let first = umbrage_first_entry(key);
    let table_mask = umbrage_frame.table_mask;
    var probe = 0u;
    loop {
        let at = ((first + probe) & table_mask) * UMBRAGE_ENTRY_WORDS;
        let held = vec3u(umbrage_tables.words[at], umbrage_tables.words[at + 1u], umbrage_tables.words[at + 2u]);
        if all(held == key) {
            return at + 3u;
        }
        probe++;
        if (held.x == 0u) | (probe == UMBRAGE_MAX_PROBES) {
            break;
        }
    }
    return UMBRAGE_NO_ENTRY;
}
