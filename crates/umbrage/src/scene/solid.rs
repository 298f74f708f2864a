//! Finds meshes that enclose a volume. From outside, their far sides are hidden by their near sides.

use glam::DVec3;

/// Whether every edge is walked as often in one direction as in the other. Vertices must be welded.
pub fn is_closed(indices: &[u32]) -> bool {
    // Hashes cancel only if the edges do, but for one chance in 2⁶⁴, and need no table of edges.
    let hash = |from: u32, to: u32| {
        let mixed = (u64::from(from) << 32 | u64::from(to)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed ^ mixed >> 29
    };
    let edges = indices.as_chunks::<3>().0.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    edges.fold(0u64, |sum, (a, b)| sum.wrapping_add(hash(a, b)).wrapping_sub(hash(b, a))) == 0
}

/// Of a closed mesh: 1 if the fronts of all its pieces face outwards, -1 if all face inwards, and otherwise 0.
pub fn outward_sign(positions: &[[f32; 3]], indices: &[u32]) -> f32 {
    let (triangles, _) = indices.as_chunks::<3>();
    let mut parents: Vec<_> = (0..positions.len() as u32).collect();
    for corners in triangles {
        let roots = corners.map(|vertex| root_of(&mut parents, vertex));
        let least = roots[0].min(roots[1]).min(roots[2]);
        roots.into_iter().for_each(|root| parents[root as usize] = least);
    }
    let position = |vertex: u32| DVec3::from(positions[vertex as usize].map(f64::from));
    let mut volumes = vec![0.0; positions.len()];
    for corners in triangles {
        let root = root_of(&mut parents, corners[0]);
        let [a, b, c] = corners.map(|vertex| position(vertex) - position(root));
        volumes[root as usize] += a.dot(b.cross(c));
    }
    let has = |sign: f64| f32::from(volumes.iter().any(|volume| volume * sign > 0.0));
    has(1.0) - has(-1.0)
}

fn root_of(parents: &mut [u32], mut vertex: u32) -> u32 {
    while parents[vertex as usize] != vertex {
        parents[vertex as usize] = parents[parents[vertex as usize] as usize];
        vertex = parents[vertex as usize];
    }
    vertex
}

#[test]
fn a_solid_is_closed_and_has_all_its_pieces_turned_one_way() {
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let positions = [corners, corners.map(|corner| corner.map(|x| 5.0 + 2.0 * x))].concat();
    let outwards = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3];
    let mut inwards = outwards;
    inwards.reverse();
    assert!(is_closed(&outwards) && is_closed(&inwards));
    assert!(!is_closed(&outwards[3..]));
    assert!(!is_closed(&[&outwards[3..], &[0, 1, 2]].concat()));
    for (first, second, sign) in
        [(outwards, outwards, 1.0), (inwards, inwards, -1.0), (inwards, outwards, 0.0)]
    {
        assert_eq!(outward_sign(&positions, &[first, second.map(|i| i + 4)].concat()), sign);
    }
}
