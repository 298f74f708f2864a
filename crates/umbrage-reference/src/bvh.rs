//! A bounding volume hierarchy over boxes, for the triangles of a mesh and for the instances of a
//! scene alike. It is `f64` throughout, so it needs no origin and no unit.

use glam::DVec3;
use umbrage_scene::{Bounds, Ray};

const BINS: usize = 12;
const LEAF_SIZE: usize = 2;
/// Deeper nodes become leaves, whatever their size, which bounds the traversal stack.
const MAX_DEPTH: usize = 48;
/// Widens a slab's exit by the rounding of both ends (Ize 2013), so that no ray slips past a box.
const EXIT_SLACK: f64 = 1.0 + 8.0 * f64::EPSILON;

#[derive(Clone, Copy)]
struct Node {
    bounds: Bounds,
    /// A leaf's first entry in `items`, or the first of an inner node's two adjacent children.
    first: u32,
    /// Zero for an inner node.
    count: u32,
}

type Entry = (u32, Bounds);

pub(crate) struct Bvh {
    nodes: Vec<Node>,
    items: Vec<u32>,
}

impl Bvh {
    /// Items are numbered in order. Those with an empty or infinite box are left out.
    pub fn new(boxes: impl Iterator<Item = Bounds>) -> Self {
        let mut entries: Vec<Entry> =
            (0..).zip(boxes).filter(|(_, it)| it.min.is_finite() && it.max.is_finite()).collect();
        let mut nodes = Vec::new();
        if !entries.is_empty() {
            nodes.push(leaf(&entries, 0));
            subdivide(&mut nodes, 0, &mut entries, 0);
        }
        Self { nodes, items: entries.iter().map(|&(item, _)| item).collect() }
    }

    /// Visits, roughly nearest first and once each, the items whose boxes the ray may cross.
    /// `visit` may pull in the ray's `t_max`; below `t_min` it ends the walk.
    pub fn traverse(&self, ray: &mut Ray, mut visit: impl FnMut(usize, &mut Ray)) {
        if self.nodes.is_empty() {
            return;
        }
        let inverse_direction = ray.direction.recip();
        let mut stack = [(0, ray.t_min); MAX_DEPTH + 1];
        let mut pending = 1;
        while pending > 0 {
            pending -= 1;
            let (index, t_enter) = stack[pending];
            if t_enter > ray.t_max {
                continue;
            }
            let (first, count) = (self.nodes[index].first as usize, self.nodes[index].count);
            if count > 0 {
                for &item in &self.items[first..first + count as usize] {
                    visit(item as usize, ray);
                    if ray.t_max < ray.t_min {
                        return;
                    }
                }
                continue;
            }
            let enter =
                |child: usize| (child, entry(&self.nodes[child].bounds, ray, inverse_direction));
            let (left, right) = (enter(first), enter(first + 1));
            let (near, far) = if left.1 <= right.1 { (left, right) } else { (right, left) };
            // The stack is read from the top, so the nearer child goes on last.
            stack[pending] = far;
            pending += usize::from(far.1 < f64::INFINITY);
            stack[pending] = near;
            pending += usize::from(near.1 < f64::INFINITY);
        }
    }
}

/// Where the ray enters the box, or infinity if it misses.
#[inline(always)]
fn entry(bounds: &Bounds, ray: &Ray, inverse_direction: DVec3) -> f64 {
    let to_min = (bounds.min - ray.origin) * inverse_direction;
    let to_max = (bounds.max - ray.origin) * inverse_direction;
    let backwards = inverse_direction.cmplt(DVec3::ZERO);
    let near = DVec3::select(backwards, to_max, to_min);
    let far = DVec3::select(backwards, to_min, to_max) * EXIT_SLACK;
    // A ray that lies in a face of the box gives NaN there, which `max` and `min` pass over.
    let t_enter = ray.t_min.max(near.x).max(near.y).max(near.z);
    let t_exit = ray.t_max.min(far.x).min(far.y).min(far.z);
    if t_enter <= t_exit { t_enter } else { f64::INFINITY }
}

fn leaf(entries: &[Entry], first: u32) -> Node {
    let bounds = entries.iter().map(|entry| entry.1).collect();
    Node { bounds, first, count: entries.len() as u32 }
}

/// Splits the leaf at `index`, which holds `entries`, until its leaves are small.
fn subdivide(nodes: &mut Vec<Node>, index: usize, entries: &mut [Entry], depth: usize) {
    if entries.len() <= LEAF_SIZE || depth == MAX_DEPTH {
        return;
    }
    let left_count = partition(entries);
    let (left, right) = entries.split_at_mut(left_count);
    let (first, children) = (nodes[index].first, nodes.len());
    nodes.extend([leaf(left, first), leaf(right, first + left_count as u32)]);
    (nodes[index].first, nodes[index].count) = (children as u32, 0);
    subdivide(nodes, children, left, depth + 1);
    subdivide(nodes, children + 1, right, depth + 1);
}

/// Reorders the entries into two groups, neither empty, by the surface area heuristic along their
/// longest axis. Returns the size of the first.
fn partition(entries: &mut [Entry]) -> usize {
    let centers: Bounds = entries.iter().map(|entry| entry.1.center()).collect();
    let extent = centers.max - centers.min;
    let axis = extent.max_position();
    let bin_of = |bounds: &Bounds| {
        let share = (bounds.center()[axis] - centers.min[axis]) / extent[axis];
        ((share * BINS as f64) as usize).min(BINS - 1)
    };
    let merge = |a: (Bounds, usize), b: (Bounds, usize)| (a.0.union(&b.0), a.1 + b.1);
    let mut bins = [(Bounds::EMPTY, 0); BINS];
    for (_, bounds) in &*entries {
        let bin = &mut bins[bin_of(bounds)];
        *bin = merge(*bin, (*bounds, 1));
    }

    let cost = |(bounds, count): (Bounds, usize)| {
        let size = bounds.max - bounds.min;
        (size.x * size.y + size.y * size.z + size.z * size.x) * count as f64
    };
    let (mut below, mut from) = (bins[0], bins);
    for bin in (1..BINS - 1).rev() {
        from[bin] = merge(bins[bin], from[bin + 1]);
    }
    let (mut best_cost, mut best_split) = (f64::INFINITY, None);
    for split in 1..BINS {
        let total = cost(below) + cost(from[split]);
        if below.1 > 0 && from[split].1 > 0 && total < best_cost {
            (best_cost, best_split) = (total, Some(split));
        }
        below = merge(below, bins[split]);
    }
    // Boxes that share one centre cannot be told apart.
    let Some(split) = best_split else { return entries.len() / 2 };

    let mut left_count = 0;
    for index in 0..entries.len() {
        if bin_of(&entries[index].1) < split {
            entries.swap(index, left_count);
            left_count += 1;
        }
    }
    left_count
}

#[cfg(test)]
mod tests {
    use super::*;

    fn visited(bvh: &Bvh, origin: DVec3, direction: DVec3) -> Vec<usize> {
        let mut items = Vec::new();
        let mut ray = Ray { origin, direction, t_min: 0.0, t_max: f64::INFINITY };
        bvh.traverse(&mut ray, |item, _| items.push(item));
        items.sort_unstable();
        items
    }

    #[test]
    fn a_ray_visits_its_row_of_a_lattice_and_little_else() {
        let corner = |i: u32| DVec3::new((i % 32).into(), (i / 32).into(), 0.0);
        let bvh = Bvh::new((0..1024).map(|i| Bounds { min: corner(i), max: corner(i) + 0.5 }));
        // The ray runs along an edge of every box in the row.
        let items = visited(&bvh, DVec3::new(-1.0, 5.0, 0.0), DVec3::X);
        assert!((160..192).all(|item| items.contains(&item)));
        assert!(items.len() <= 32 * LEAF_SIZE);
    }

    #[test]
    fn coincident_and_wildly_spaced_boxes_are_each_visited_once() {
        for growth in [1.0_f64, 20.0] {
            let boxes = (0..100).map(|i| DVec3::X * growth.powi(i));
            let bvh = Bvh::new(boxes.map(|min| Bounds { min, max: min + 1.0 }));
            for side in [1.0, -1.0] {
                let origin = DVec3::new(if side > 0.0 { 0.0 } else { 1e140 }, 0.5, 0.5);
                assert_eq!(visited(&bvh, origin, DVec3::X * side), (0..100).collect::<Vec<_>>());
            }
        }
    }
}
