// Addresses in a tree, in vectors of `trees`.

fn tree_depth(tree: u32) -> u32 {
    return tree >> TREE_DEPTH_SHIFT;
}

fn tree_root(tree: u32) -> u32 {
    return extractBits(tree, 0u, TREE_DEPTH_SHIFT);
}

// The levels above hold 1 + 4 + 16 + .. nodes, which is every other bit.
fn node_address(tree: u32, level: u32, number: u32) -> u32 {
    return tree_root(tree) + NODE_VECTORS * ((0x55555555u & ((1u << (2u * level)) - 1u)) + number);
}

// The word is component `word % 4` of this vector.
fn item_address(tree: u32, word: u32) -> u32 {
    return tree_root(tree) - 1u - word / 4u;
}
