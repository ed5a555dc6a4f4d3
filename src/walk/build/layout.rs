//! Step 2 of the build: partitions the level into chunks.
//!
//! The level is split by height wherever no floors lie within a step of each other, and halved in XZ
//! until each chunk has few faces, or is small enough for its clutter to be wrapped. So the work grows in
//! proportion to the level, whether that grows sideways or upwards, and a change touches few chunks. How a chunk
//! is split depends only on what is within its [input bounds](Chunk::input_bounds), so an update keeps every
//! subtree whose bounds no change touches.

use std::collections::HashMap;

use glam::DVec2;

use super::chunk::{Chunk, ChunkKey, ChunkLoad, FloorBatch, LeafChunk};
use super::height_groups::group_by_height;
use super::input::InputGeometry;
use crate::bvh::Bounds;
use crate::scene::Scene;
use crate::walk::rect::Rect;
use crate::walk::sizes::MAX_COORD;
use crate::walk::{Walker, boxes};

/// The side, in world units, below which a chunk is not halved however many faces it has. Most of a smaller
/// chunk's floors would be in its border.
const MIN_CHUNK_SIDE: f64 = 1.0;

/// The rectangle that the halving starts from. The origin is a third of the way across it, so that the sides
/// of chunks miss the round numbers that people build at. Its corners are on the grid of the contours.
const ROOT_RECT: Rect = {
    let min = -(4.0 * MAX_COORD / 3.0 * 1024.0).floor() / 1024.0;
    Rect { min: DVec2::splat(min), max: DVec2::splat(min + 4.0 * MAX_COORD) }
};

#[derive(Clone)]
pub struct ChunkNode {
    pub key: ChunkKey,
    /// See [`Chunk::input_bounds`].
    pub input_bounds: Bounds,
    /// How many halvings lead to the chunk.
    depth: usize,
    is_halved: bool,
}

/// The hierarchy of chunks.
#[derive(Default)]
pub struct ChunkLayout {
    /// In depth-first order: each chunk is followed by those that it was split into.
    nodes: Vec<ChunkNode>,
}

impl ChunkLayout {
    /// The layout after changes within some boxes, and the leaves that have to be built because they are new or
    /// a change touches them, in the order of [`Self::leaves`].
    pub fn updated(
        &self,
        scene: &Scene,
        input: &InputGeometry,
        walker: Walker,
        changed_bounds: Vec<Bounds>,
    ) -> (Self, Vec<LeafChunk>) {
        let changes = boxes::bvh_of(changed_bounds.into_iter());
        let old_index_of: HashMap<_, _> =
            self.nodes.iter().enumerate().map(|(index, node)| (node.key, index)).collect();
        let min_side = MIN_CHUNK_SIDE.max(walker.radius().into());

        // It takes dozens of halvings to get down to the size of the level. Batching the objects by height
        // lets them pass through those halvings together.
        let (mut batches, bounded): (Vec<_>, _) =
            input.object_floors().map(FloorBatch::from_object).partition(FloorBatch::is_endless);
        let groups = group_by_height(bounded, FloorBatch::heights, walker.max_join_height());
        batches.extend(groups.iter().map(FloorBatch::from_group));

        let mut nodes = Vec::new();
        let mut dirty = Vec::new();
        let mut pending =
            Vec::from_iter(Chunk::all_over(ROOT_RECT, &batches, walker).map(|chunk| (0, chunk)));
        while let Some((depth, chunk)) = pending.pop() {
            let key = chunk.key();
            if let Some(&old_index) = old_index_of.get(&key)
                && boxes::touching(&changes, self.nodes[old_index].input_bounds).next().is_none()
            {
                let later_nodes = self.nodes[old_index + 1..].iter();
                let descendants = later_nodes.take_while(|node| node.depth > depth);
                nodes.push(self.nodes[old_index].clone());
                nodes.extend(descendants.cloned());
                continue;
            }
            let load = chunk.load(scene, input, walker);
            let is_halved = load == ChunkLoad::Heavy && chunk.rect.longer_side() > min_side;
            let input_bounds = chunk.input_bounds(load, walker);
            nodes.push(ChunkNode { key, input_bounds, depth, is_halved });
            if is_halved {
                pending.extend(chunk.halved(walker).map(|child| (depth + 1, child)));
            } else {
                dirty.push(chunk.to_leaf(load, walker));
            }
        }
        (Self { nodes }, dirty)
    }

    /// The chunks that are not split further, which are the ones that get tiles.
    pub fn leaves(&self) -> impl Iterator<Item = &ChunkNode> {
        self.nodes.iter().filter(|node| !node.is_halved)
    }
}
