//! One glTF primitive as a [`Mesh`].

use glam::Vec2;

use super::{document::Document, material::UvSource, schema};
use crate::{Error, Influences, Mesh, MorphTarget};

const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// Reads per-vertex arrays, which must all have the same length.
struct Vertices<'a> {
    document: &'a Document<'a>,
    attributes: &'a schema::Attributes,
    place: String,
    count: usize,
}

impl Vertices<'_> {
    /// The attribute of that name, or nothing.
    fn read<const N: usize>(&self, name: &str) -> Result<Vec<[f32; N]>, Error> {
        let Some(&accessor) = self.attributes.get(name) else { return Ok(Vec::new()) };
        let place = format!("{}.{name}", self.place);
        let values = self.document.vectors(accessor, &place)?;
        if values.len() != self.count {
            let problem = format!("there are {} values for {} vertices", values.len(), self.count);
            return Err(self.document.invalid(place, problem));
        }
        Ok(values)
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
        Ok((0..if sets.is_empty() { 0 } else { self.count }).map(strongest).collect())
    }

    fn morph_target(&self) -> Result<MorphTarget, Error> {
        let mut position_offsets = self.read("POSITION")?;
        self.document.reserve::<[f32; 3]>(self.count - position_offsets.len(), &self.place)?;
        position_offsets.resize(self.count, [0.0; 3]);
        Ok(MorphTarget { position_offsets, normal_offsets: self.read("NORMAL")? })
    }
}

/// The primitive's triangles, or `None` if it has none.
pub(super) fn read(
    document: &Document,
    primitive: &schema::Primitive,
    uv_source: UvSource,
    place: &str,
) -> Result<Option<Mesh>, Error> {
    let mode = primitive.mode.unwrap_or(TRIANGLES);
    if mode > TRIANGLE_FAN {
        return Err(document.invalid(place, format!("unknown mode {mode}")));
    }
    let Some(&accessor) = primitive.attributes.get("POSITION").filter(|_| mode >= TRIANGLES) else {
        return Ok(None);
    };
    let positions = document.vectors(accessor, format_args!("{place}.attributes.POSITION"))?;
    let count = positions.len();
    let corners: Vec<u32> = match primitive.indices {
        None => (0..count as u32).collect(),
        Some(accessor) => {
            let place = format!("{place}.indices");
            let checked =
                |index| Ok(document.checked_index(index, count, "vertices", &place)? as u32);
            document
                .numbers(accessor, 1, &place)?
                .into_iter()
                .map(checked)
                .collect::<Result<_, _>>()?
        }
    };
    let indices = triangle_list(mode, corners);
    if indices.is_empty() {
        return Ok(None);
    }

    let vertices = |attributes, place| Vertices { document, attributes, place, count };
    let base = vertices(&primitive.attributes, format!("{place}.attributes"));
    let morph_targets = (primitive.targets.iter().enumerate())
        .map(|(index, target)| vertices(target, format!("{place}.targets[{index}]")).morph_target())
        .collect::<Result<_, _>>()?;
    Ok(Some(Mesh {
        positions,
        normals: base.read("NORMAL")?,
        uvs: base.uvs(uv_source)?,
        colors: base.colors()?,
        indices,
        influences: base.influences()?,
        morph_targets,
    }))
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
