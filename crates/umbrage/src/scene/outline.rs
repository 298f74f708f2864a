//! What a technique that keeps structures of its own is told about the casters.

use glam::DAffine3;

use super::Scene;
use super::caster::CasterEntry;
use super::layout::RUN;

/// Triangles in `geometry`. Casters that have the same can share whatever is built over them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Triangles {
    /// Tells apart the meshes that have had one address.
    version: u32,
    pub indices: u32,
    pub count: u32,
    pub positions: u32,
    pub vertices: u32,
}

/// One caster, or the rows that one has left.
#[derive(Clone, Copy, Default)]
pub struct Outline<'a> {
    pub rows: &'a [u32],
    pub triangles: Option<Triangles>,
    /// Whether its own vertices are being written.
    pub is_reshaped: bool,
    pub casts: bool,
    /// `None` if shaders decide where its triangles are: it sways, or the host's buffer places it.
    pub world_from_local: Option<DAffine3>,
}

impl Scene {
    /// Whether the next `send` will not name every row that was emptied.
    pub fn has_lost_rows(&self) -> bool {
        self.rows_are_lost
    }

    /// Visits the rows that the GPU has yet to acknowledge, or all that are in use.
    pub fn visit_casters(&self, wants_all: bool, mut visit: impl FnMut(Outline)) {
        self.rows.retired().for_each(|row| visit(Outline { rows: &[row], ..Default::default() }));
        let visit_caster = |(index, entry): (u32, &CasterEntry)| {
            let (mesh, _) = entry.drawn(&self.meshes);
            let own_row = std::slice::from_ref(&entry.row);
            let copies = entry.population.as_ref().map(|population| &population.rows[..]);
            if copies.is_some() {
                visit(Outline { rows: own_row, ..Default::default() });
            }
            let triangles = Triangles {
                version: mesh.version,
                indices: mesh.words.start + mesh.shape.indices,
                count: mesh.shape.triangles,
                positions: entry.positions(mesh),
                vertices: mesh.shape.header.vertices,
            };
            let is_placed = copies.is_none() && entry.caster.sway == 0.0;
            visit(Outline {
                rows: copies.unwrap_or(own_row),
                triangles: (triangles.count > 0).then_some(triangles),
                is_reshaped: entry.deformed.is_some() && self.changed_vertices.contains(index),
                casts: entry.caster.casts,
                world_from_local: is_placed.then(|| entry.caster.affine()),
            });
        };
        if wants_all {
            self.casters.iter().for_each(visit_caster);
        } else {
            let changed = self.changed_casters.listed().iter();
            changed.filter_map(|&i| Some((i, self.casters.at(i)?))).for_each(visit_caster);
        }
    }

    /// The groups that the last `send` queued.
    pub fn changed_groups(&self) -> &[u32] {
        self.groups.changed.listed()
    }

    pub fn rows_of_group(&self, group: u32) -> [u32; RUN as usize] {
        self.groups.rows_of(group)
    }
}
