//! How many nodes a tree has, and which workgroups build them.

use super::layout::{NODE_VECTORS, TREE_DEPTH_SHIFT};
use crate::scene::layout::RUN;

/// One workgroup builds this many levels: 4³ is a run.
const LEVELS_PER_ROUND: u32 = RUN.ilog2() / 2;

/// A tree with room for a number of items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TreeShape {
    depth: u32,
    /// Nodes of the lowest level.
    leaves: u32,
    words_per_item: u32,
}

impl TreeShape {
    pub fn new(items: u32, words_per_item: u32) -> Self {
        let depth = items.max(2).next_power_of_two().ilog2().div_ceil(2);
        let leaves = (items.max(1).next_multiple_of(RUN) / 4).min(1 << (2 * (depth - 1)));
        Self { depth, leaves, words_per_item }
    }

    fn item_vectors(self) -> u32 {
        self.leaves * self.words_per_item
    }

    /// A multiple of four, which keeps every tree of a heap aligned for vectors.
    pub fn words(self) -> usize {
        let upper_nodes = (1usize << (2 * (self.depth - 1))) / 3;
        let nodes = upper_nodes + self.leaves as usize;
        4 * (self.item_vectors() as usize + nodes * NODE_VECTORS as usize)
    }

    /// What shaders call the tree whose words start there.
    pub fn name_at(self, first_word: u32) -> u32 {
        self.depth << TREE_DEPTH_SHIFT | (first_word / 4 + self.item_vectors())
    }

    /// For each round of building, from the items up: its lowest level, and the children of that level.
    pub fn rounds(self, items: u32) -> impl Iterator<Item = (u32, u32)> {
        let levels = (0..self.depth).rev().step_by(LEVELS_PER_ROUND as usize);
        levels.zip(std::iter::successors(Some(items), |children| Some(children.div_ceil(RUN))))
    }
}

#[test]
fn every_tree_ends_in_one_block_and_takes_at_most_2_kib_and_62_bytes_an_item() {
    for items in (1..300).chain([4096, 4097, 65_537, 1 << 20, (1 << 24) + 1]) {
        let shape = TreeShape::new(items, 1);
        let (level, children) = shape.rounds(items).last().unwrap();
        assert!(level < LEVELS_PER_ROUND && children <= 4 << (2 * level), "{items}");
        assert!(4 * shape.leaves >= items);
        assert!(4 * shape.words() <= 2048 + 62 * items as usize, "{items}");
    }
    assert_eq!(TreeShape::new(2, 1).words(), 4 + 24);
}
