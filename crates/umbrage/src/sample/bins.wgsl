// Walking the lamps that reach a tile.

// The lowest bit is the lamp in turn, and none is set after the last.
struct LampWalk {
    bin: u32,
    words_read: u32,
    bits: u32,
}

// Where a tile's entry starts in `bins`: its first group of values in a mask, then a bit for each light.
fn bin_address(tile: vec2u) -> u32 {
    return job.data + (tile.y * tiles_across() + tile.x) * (1u + plan.lamp_words);
}

fn next_lamp(walk: LampWalk) -> LampWalk {
    var next = LampWalk(walk.bin, walk.words_read, walk.bits & (walk.bits - 1u));
    while next.bits == 0u && next.words_read < plan.lamp_words {
        next.words_read++;
        next.bits = bins[next.bin + next.words_read];
    }
    return next;
}

fn first_lamp(bin: u32) -> LampWalk {
    return next_lamp(LampWalk(bin, 0u, 0u));
}

fn lamp_number(walk: LampWalk) -> u32 {
    return 32u * (walk.words_read - 1u) + firstTrailingBit(walk.bits);
}

fn lamps_in_bin(bin: u32) -> u32 {
    var count = 0u;
    for (var word = 1u; word <= plan.lamp_words; word++) {
        count += countOneBits(bins[bin + word]);
    }
    return count;
}

// The number of the lamp that `rank` others of the tile come before.
fn nth_lamp(bin: u32, rank: u32) -> u32 {
    var walk = LampWalk(bin, 0u, 0u);
    var left = rank;
    loop {
        left -= countOneBits(walk.bits);
        walk.words_read++;
        walk.bits = bins[bin + walk.words_read];
        continuing {
            break if left < countOneBits(walk.bits) || walk.words_read >= plan.lamp_words;
        }
    }
    for (left = min(left, 31u); left > 0u; left--) {
        walk.bits &= walk.bits - 1u;
    }
    return lamp_number(walk);
}
