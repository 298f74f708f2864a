//! The hierarchy that the compute walk reads: a tree over each set of triangles, and one over the casters.
//!
//! Triangles and casters are already in runs that are cells of a k-d tree. The GPU sorts within each run and
//! fits the boxes, so building and refitting are one thing, and the CPU needs no copy of a mesh.

use std::ops::Range;
use std::sync::LazyLock;

use super::layout::TreeBlock;
use super::registry::Registry;
use super::shape::TreeShape;
use crate::error::Error;
use crate::gpu::Serial;
use crate::gpu::heap::Heap;
use crate::gpu::jobs::{Jobs, NONE, QueuedJob};
use crate::gpu::kernel::{Binding, Kernel, Resource};
use crate::gpu::layout::{loader, words_of};
use crate::gpu::recorder::{Grid, Recorder};
use crate::gpu::upload::{Uploads, clear_and_trim};
use crate::scene::layout::{GEOMETRY, RUN};
use crate::scene::{EXTENT_WGSL, Scene};

pub const TREE_WGSL: &str = include_str!("tree.wgsl");
static BLOCKS: LazyLock<String> = LazyLock::new(|| {
    loader::<TreeBlock>("load_block", "frame_data")
        + &format!("const BLOCK_WORDS = {}u;\n", words_of::<TreeBlock>())
});
/// Enough for 2³⁰ items, which is more than a binding holds.
const ROUNDS: usize = 5;

pub struct Tree {
    shape: TreeShape,
    words: Range<u32>,
    name: u32,
}

impl Tree {
    fn allocate(heap: &mut Heap, shape: TreeShape) -> Result<Self, Error> {
        let words = heap.allocate(shape.words())?;
        Ok(Self { shape, name: shape.name_at(words.start), words })
    }
}

pub struct Trees {
    heap: Heap,
    pub meshes: Registry<Tree>,
    top: Option<Tree>,
    /// The frame since which every group has to be fitted, and not only those that changed.
    top_lost_in: Serial,
    /// The blocks of each round. The first holds only meshes' blocks.
    blocks: [Vec<TreeBlock>; ROUNDS],
    runs: Vec<u32>,
    group_job: QueuedJob,
    round_jobs: [QueuedJob; ROUNDS],
}

impl Trees {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            heap: Heap::new(device, "trees", "the hierarchy that rays walk"),
            meshes: Registry::new(),
            top: None,
            top_lost_in: 0,
            blocks: Default::default(),
            runs: vec![],
            group_job: QueuedJob::default(),
            round_jobs: Default::default(),
        }
    }

    pub fn refit_all_groups(&mut self, serial: Serial) {
        self.top_lost_in = serial;
    }

    /// Makes room for the trees of the casters that were assigned.
    pub fn allocate(&mut self, scene: &Scene, acknowledged: Serial) -> Result<(), Error> {
        let heap = &mut self.heap;
        heap.acknowledge(acknowledged);
        self.meshes.settle(acknowledged, |tree| heap.free(tree.words));
        // A caster's item is its row and its mesh's tree.
        let shape = TreeShape::new(scene.row_count().next_power_of_two(), 2);
        let wanted = (!self.meshes.is_empty()).then_some(shape);
        if let Some(old) = self.top.take_if(|top| Some(top.shape) != wanted) {
            heap.free(old.words);
        }
        if let (None, Some(shape)) = (&self.top, wanted) {
            (self.top, self.top_lost_in) = (Some(Tree::allocate(heap, shape)?), scene.serial);
        }
        self.meshes.create(|triangles| Tree::allocate(heap, TreeShape::new(triangles.count, 1)))
    }

    pub fn top(&self) -> u32 {
        self.top.as_ref().map_or(NONE, |top| top.name)
    }

    /// Goes after the scene's own `send`.
    pub fn send(
        &mut self,
        uploads: &mut Uploads,
        jobs: &mut Jobs,
        scene: &Scene,
        acknowledged: Serial,
    ) {
        self.heap.send(uploads, scene.serial);
        for (triangles, tree) in self.meshes.stale() {
            let rounds = tree.shape.rounds(triangles.count);
            for (blocks, (level, children)) in self.blocks.iter_mut().zip(rounds) {
                blocks.extend((0..children.div_ceil(RUN)).map(|number| TreeBlock {
                    tree: tree.name,
                    level,
                    number,
                    children,
                    indices: triangles.indices,
                    positions: triangles.positions,
                }));
            }
        }
        self.queue_top(jobs, scene, self.top_lost_in > acknowledged);
        for (job, blocks) in self.round_jobs.iter_mut().zip(&mut self.blocks) {
            *job = jobs.queue(blocks, 0);
            clear_and_trim(blocks);
        }
    }

    /// Queues the groups that changed, and the blocks above them.
    fn queue_top(&mut self, jobs: &mut Jobs, scene: &Scene, wants_all: bool) {
        self.group_job = QueuedJob::default();
        let Some(top) = &self.top else { return };
        let runs = &mut self.runs;
        runs.clear();
        if wants_all {
            runs.extend(0..scene.group_count());
        } else {
            runs.extend(scene.changed_groups());
            runs.sort_unstable();
        }
        for (round, (level, children)) in top.shape.rounds(scene.group_count() * RUN).enumerate() {
            let block = |&number| TreeBlock {
                tree: top.name,
                level,
                number,
                children,
                ..Default::default()
            };
            if round > 0 {
                runs.iter_mut().for_each(|run| *run /= RUN);
                runs.dedup();
                self.blocks[round].extend(runs.iter().map(block));
                continue;
            }
            let data = jobs.begin(runs.len() * (words_of::<TreeBlock>() + RUN as usize));
            let tree_of = |row| self.meshes.of_row(row).map_or(NONE, |tree| tree.name);
            for group in runs.iter() {
                jobs.push(&[block(group)]);
                jobs.push(&scene.rows_of_group(*group).map(tree_of));
            }
            self.group_job = jobs.finish(runs.len(), data, 0);
        }
    }

    /// `rays` is the uniform that holds the origin.
    pub fn record(&self, recorder: &mut Recorder, jobs: &Jobs, scene: &Scene, rays: Binding) {
        let [triangle_job, upper_jobs @ ..] = self.round_jobs;
        let lowest = [("fit_triangles", triangle_job), ("fit_casters", self.group_job)];
        let [geometry, rows, groups] =
            [&scene.geometry.storage, &scene.row_buffer, &scene.group_buffer].map(|it| it.read());
        let trees = self.heap.storage.write();
        for (name, job) in lowest.into_iter().chain(upper_jobs.map(|job| ("fit_nodes", job))) {
            let sources = [&GEOMETRY, &BLOCKS, EXTENT_WGSL, TREE_WGSL, include_str!("build.wgsl")];
            let bindings = [jobs.job(job), jobs.data(job), rays, geometry, rows, groups, trees];
            recorder.dispatch(Kernel::new(name, sources), &bindings, Grid::Workgroups(job.count));
        }
    }

    pub fn binding(&self) -> Binding<'_> {
        Binding::new("trees", "array<vec4u>", Resource::Read(&self.heap.storage.buffer))
    }

    pub fn bytes(&self) -> u64 {
        self.heap.bytes()
    }
}
