//! One glTF primitive as a [`Mesh`].

use std::collections::HashMap;

use glam::Vec2;

use super::{accessor::Picked, document::Document, material::UvSource, schema};
use crate::{Error, Influences, Mesh, MorphTarget};

const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// What a compressed primitive holds in place of its accessors' data.
#[derive(Default)]
pub(super) struct Unpacked<'a> {
    pub vertex_count: usize,
    pub corners: Vec<f64>,
    pub attributes: HashMap<&'a str, Vec<f64>>,
}

/// Reads per-vertex arrays, which must all have the same length.
struct Vertices<'a> {
    document: &'a Document<'a>,
    attributes: &'a schema::Attributes,
    unpacked: Option<&'a Unpacked<'a>>,
    place: String,
    stored_count: usize,
    picked: Picked<'a>,
}

impl Vertices<'_> {
    fn count(&self) -> usize {
        self.picked.map_or(self.stored_count, <[u32]>::len)
    }

    /// The attribute of that name, or nothing.
    fn read<const N: usize>(&self, name: &str) -> Result<Vec<[f32; N]>, Error> {
        let Self { document, picked, stored_count, .. } = *self;
        let Some(&accessor) = self.attributes.get(name) else { return Ok(Vec::new()) };
        let place = format!("{}.{name}", self.place);
        document.check_width(accessor, N, &place)?;
        let numbers = match self.unpacked.and_then(|unpacked| unpacked.attributes.get(name)) {
            Some(numbers) => numbers,
            None => match document.count(accessor, &place)? {
                count if count == stored_count => {
                    &document.elements(accessor, N, picked, &place)?
                }
                count => {
                    let problem = format!("there are {count} values for {stored_count} vertices");
                    return Err(document.invalid(place, problem));
                }
            },
        };
        if name == "POSITION" {
            document.check_finite(numbers, N, picked, accessor, &place)?;
        }
        // Exporters leave NaN in the normals and coordinates of triangles that have no area.
        let finite = |number: f64| if number.is_finite() { number as f32 } else { 0.0 };
        Ok(numbers.as_chunks().0.iter().map(|element| element.map(finite)).collect())
    }

    fn colors(&self) -> Result<Vec<[f32; 4]>, Error> {
        let Some(&accessor) = self.attributes.get("COLOR_0") else { return Ok(Vec::new()) };
        if self.document.width(accessor, format_args!("{}.COLOR_0", self.place))? == 4 {
            return self.read("COLOR_0");
        }
        Ok(self.read("COLOR_0")?.into_iter().map(|[r, g, b]| [r, g, b, 1.0]).collect())
    }

    fn uvs(&self, source: UvSource) -> Result<Vec<[f32; 2]>, Error> {
        let mut uvs = self.read(&format!("TEXCOORD_{}", source.set))?;
        for uv in &mut uvs {
            *uv = source.texture_from_stored.transform_point2(Vec2::from(*uv)).into();
        }
        if !uvs.as_flattened().iter().all(|uv| uv.is_finite()) {
            return Err(self.document.invalid(&self.place, "the texture transform overflows"));
        }
        Ok(uvs)
    }

    /// The four strongest joints of each vertex, over all sets.
    fn influences(&self) -> Result<Vec<Influences>, Error> {
        let mut sets = Vec::new();
        loop {
            let joints = self.read::<4>(&format!("JOINTS_{}", sets.len()))?;
            let weights = self.read::<4>(&format!("WEIGHTS_{}", sets.len()))?;
            if joints.is_empty() || weights.is_empty() {
                break;
            }
            sets.push((joints, weights));
        }
        let mut candidates = Vec::new();
        let strongest = |vertex: usize| {
            candidates.clear();
            for (joints, weights) in &sets {
                let pairs = joints[vertex].into_iter().zip(weights[vertex]);
                candidates.extend(pairs.filter(|&(_, weight)| weight > 0.0));
            }
            candidates.sort_by(|a, b| b.1.total_cmp(&a.1));
            candidates.truncate(4);
            let total: f32 = candidates.iter().map(|&(_, weight)| weight).sum();
            // A vertex with no weight at all follows the first joint.
            let mut influences = Influences { joints: [0; 4], weights: [1.0, 0.0, 0.0, 0.0] };
            for (slot, &(joint, weight)) in candidates.iter().enumerate() {
                (influences.joints[slot], influences.weights[slot]) =
                    (joint as u16, weight / total);
            }
            influences
        };
        Ok((0..if sets.is_empty() { 0 } else { self.count() }).map(strongest).collect())
    }

    fn morph_target(&self) -> Result<MorphTarget, Error> {
        let mut position_offsets = self.read("POSITION")?;
        self.document.reserve::<[f32; 3]>(self.count() - position_offsets.len(), &self.place)?;
        position_offsets.resize(self.count(), [0.0; 3]);
        Ok(MorphTarget { position_offsets, normal_offsets: self.read("NORMAL")? })
    }
}

/// The primitive's triangles, or `None` if it has none. `triangles` counts those of the whole file.
pub(super) fn read(
    document: &Document,
    primitive: &schema::Primitive,
    uv_source: UvSource,
    triangles: &mut u64,
    place: &str,
) -> Result<Option<Mesh>, Error> {
    let mut mode = primitive.mode.unwrap_or(TRIANGLES);
    if mode > TRIANGLE_FAN {
        return Err(document.invalid(place, format!("unknown mode {mode}")));
    }
    let Some(&positions) = primitive.attributes.get("POSITION").filter(|_| mode >= TRIANGLES)
    else {
        return Ok(None);
    };
    let unpacked = unpack(document, primitive, place)?;
    let index_place = format!("{place}.indices");
    let (stored_count, corner_count) = if let Some(unpacked) = &unpacked {
        // Draco hands back a list, even of what was a strip.
        mode = TRIANGLES;
        (unpacked.vertex_count, unpacked.corners.len())
    } else {
        let count = document.count(positions, format_args!("{place}.attributes.POSITION"))?;
        (count, primitive.indices.map_or(Ok(count), |it| document.count(it, &index_place))?)
    };
    let added = if mode == TRIANGLES { corner_count / 3 } else { corner_count.saturating_sub(2) };
    if added == 0 {
        return Ok(None);
    }
    *triangles = triangles.saturating_add(added as u64);
    document.check(*triangles, document.limits.stored_triangles, "triangles in meshes", place)?;
    document.reserve::<[u32; 3]>(added, place)?;

    let checked = |numbers: &[f64]| -> Result<Vec<u32>, Error> {
        let index =
            |&number| document.checked_index(number, stored_count, "vertices", &index_place);
        numbers.iter().map(|number| Ok(index(number)? as u32)).collect()
    };
    let mut corners = match (&unpacked, primitive.indices) {
        (Some(unpacked), _) => checked(&unpacked.corners)?,
        (None, Some(accessor)) => checked(&document.numbers(accessor, 1, &index_place)?)?,
        (None, None) => (0..corner_count as u32).collect(),
    };
    // Converters often give every primitive the whole model's vertices, of which it uses a few.
    let picked = (unpacked.is_none() && corner_count < stored_count).then(|| compact(&mut corners));

    let picked = picked.as_deref();
    let vertices = |attributes, unpacked, place| Vertices {
        document,
        attributes,
        unpacked,
        place,
        stored_count,
        picked,
    };
    let base = vertices(&primitive.attributes, unpacked.as_ref(), format!("{place}.attributes"));
    let morph_target = |(index, target)| {
        vertices(target, None, format!("{place}.targets[{index}]")).morph_target()
    };
    Ok(Some(Mesh {
        positions: base.read("POSITION")?,
        normals: base.read("NORMAL")?,
        uvs: base.uvs(uv_source)?,
        colors: base.colors()?,
        indices: triangle_list(mode, corners),
        influences: base.influences()?,
        morph_targets: (primitive.targets.iter().enumerate().map(morph_target))
            .collect::<Result<_, _>>()?,
    }))
}

#[cfg_attr(not(feature = "decoders"), allow(unused_variables))]
fn unpack<'a>(
    document: &Document,
    primitive: &'a schema::Primitive,
    place: &str,
) -> Result<Option<Unpacked<'a>>, Error> {
    #[cfg(feature = "decoders")]
    if let Some(draco) = &primitive.extensions.draco {
        return super::decoders::draco::decode(document, primitive, draco, place).map(Some);
    }
    Ok(None)
}

/// Renumbers corners to count only the vertices in use, and returns those.
fn compact(corners: &mut [u32]) -> Vec<u32> {
    let mut used = corners.to_vec();
    used.sort_unstable();
    used.dedup();
    for corner in corners {
        *corner = used.partition_point(|vertex| vertex < corner) as u32;
    }
    used
}

fn triangle_list(mode: u32, mut corners: Vec<u32>) -> Vec<u32> {
    let steps = 0..corners.len().saturating_sub(2);
    match mode {
        TRIANGLE_STRIP => {
            steps.flat_map(|i| [i, i + 1 + i % 2, i + 2 - i % 2]).map(|i| corners[i]).collect()
        }
        TRIANGLE_FAN => steps.flat_map(|i| [i + 1, i + 2, 0]).map(|i| corners[i]).collect(),
        _ => {
            corners.truncate(corners.len() / 3 * 3);
            corners
        }
    }
}
