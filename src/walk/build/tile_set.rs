//! What one build keeps for the next: its tiles before and after erosion, and what they were built from.
//! `walk/mod.rs` defines the terms.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use glam::DVec3;

use super::chunk::ChunkKey;
use super::input::InputGeometry;
use super::layout::ChunkLayout;
use super::tiling::UnerodedTile;
use super::{check_cell_count, stitch};
use crate::bvh::{Bounds, Bvh};
use crate::walk::navmesh::NavMesh;
use crate::walk::tile::Tile;
use crate::walk::{WalkError, Walker, boxes};

/// The steepest stair, as rise over run, that [`TileSet::tiles_near`] allows for. With risers of 0.3 world
/// units, its treads would be under 0.04 deep.
const MAX_STAIR_GRADIENT: f64 = 8.0;

/// A tile before and after erosion.
#[derive(Clone)]
pub struct BuiltTile {
    pub uneroded: Arc<UnerodedTile>,
    pub eroded: Arc<Tile>,
    /// A hash of the polygons that were subtracted from `uneroded` to give `eroded`; 0 if there were none.
    pub erosion_hash: u64,
}

impl BuiltTile {
    /// A box around the cells.
    pub fn bounds(&self) -> Bounds {
        self.uneroded.tile.bounds
    }
}

/// All the tiles of one walker in one scene.
pub struct TileSet {
    pub walker: Walker,
    pub(super) input: InputGeometry,
    pub(super) layout: ChunkLayout,
    pub(super) tiles: Vec<BuiltTile>,
    tiles_of_chunk: HashMap<ChunkKey, Range<usize>>,
    tile_bvh: Bvh,
    /// How many of the tiles were triangulated or eroded for this set, and not taken from the previous one.
    pub rebuilt_count: usize,
}

impl TileSet {
    /// The tiles of an empty scene, from which a first build starts.
    pub fn empty(walker: Walker) -> Self {
        Self {
            walker,
            input: InputGeometry::default(),
            layout: ChunkLayout::default(),
            tiles: Vec::new(),
            tiles_of_chunk: HashMap::new(),
            tile_bvh: Bvh::default(),
            rebuilt_count: 0,
        }
    }

    /// A superset of the tiles that can be reached from `starts` by walking at most `distance`.
    pub(super) fn tiles_near(
        &self,
        starts: impl IntoIterator<Item = Bounds>,
        distance: f64,
    ) -> BTreeSet<usize> {
        let max_gradient = self.walker.max_gradient().max(MAX_STAIR_GRADIENT);
        let climb = self.walker.min_storey_height() + distance * max_gradient;
        let near = |start| boxes::touching(&self.tile_bvh, boxes::grown(start, distance, climb));
        starts.into_iter().flat_map(near).collect()
    }

    /// The uneroded navmesh of some of the tiles.
    pub(super) fn stitch_uneroded(&self, indices: &BTreeSet<usize>) -> NavMesh {
        let tiles = Vec::from_iter(indices.iter().map(|&index| &*self.tiles[index].uneroded.tile));
        stitch::stitch_tiles(&tiles, self.walker)
    }

    /// The uneroded navmesh, at least as far as `distance` from a box.
    pub fn uneroded_near(&self, bounds: Bounds, distance: f64) -> NavMesh {
        self.stitch_uneroded(&self.tiles_near([bounds], distance))
    }

    /// Why the uneroded navmesh has no cell within `margin` of a start.
    pub fn fault_of_start(&self, point: DVec3, margin: f64) -> WalkError {
        if !self.input.has_floor_at(point, margin, self.walker) {
            WalkError::OffFloor
        } else if self.input.is_obstructed_at(point, self.walker) {
            WalkError::InObstacle
        } else {
            // Wrapping has left out the floor, as one that no walker comes near.
            WalkError::NoRoom
        }
    }
}

/// How the uneroded tiles of a set differ from those of the previous one.
pub struct TileChanges {
    /// The indices of the new tiles.
    pub added: BTreeSet<usize>,
    /// The bounds of the previous tiles that were not reused.
    pub removed: Vec<Bounds>,
}

/// Collects the tiles of a new [`TileSet`], chunk by chunk, and checks them against the limit on cells.
pub struct TileCollector<'a> {
    previous: &'a TileSet,
    /// For each tile of `previous`, whether it is in the new set too.
    is_reused: Vec<bool>,
    tiles: Vec<BuiltTile>,
    tiles_of_chunk: HashMap<ChunkKey, Range<usize>>,
    added: BTreeSet<usize>,
    cell_count: usize,
}

impl<'a> TileCollector<'a> {
    pub fn new(previous: &'a TileSet) -> Self {
        Self {
            previous,
            is_reused: vec![false; previous.tiles.len()],
            tiles: Vec::new(),
            tiles_of_chunk: HashMap::new(),
            added: BTreeSet::new(),
            cell_count: 0,
        }
    }

    /// Takes an unchanged chunk's tiles from the previous set.
    pub fn reuse_chunk(&mut self, key: ChunkKey) -> Result<(), WalkError> {
        let first = self.tiles.len();
        let previous_range = &self.previous.tiles_of_chunk[&key];
        self.tiles.extend_from_slice(&self.previous.tiles[previous_range.clone()]);
        self.is_reused[previous_range.clone()].fill(true);
        self.end_chunk(key, first)
    }

    /// Adds a chunk's newly built tiles, with nothing eroded yet.
    pub fn add_chunk(&mut self, key: ChunkKey, tiles: Vec<UnerodedTile>) -> Result<(), WalkError> {
        let first = self.tiles.len();
        for uneroded in tiles {
            let eroded = uneroded.tile.clone();
            self.added.insert(self.tiles.len());
            self.tiles.push(BuiltTile { uneroded: Arc::new(uneroded), eroded, erosion_hash: 0 });
        }
        self.end_chunk(key, first)
    }

    /// Records that the tiles from `first` on are a chunk's.
    fn end_chunk(&mut self, key: ChunkKey, first: usize) -> Result<(), WalkError> {
        self.tiles_of_chunk.insert(key, first..self.tiles.len());
        for tile in &self.tiles[first..] {
            self.cell_count += tile.uneroded.tile.cells.len();
        }
        check_cell_count(self.cell_count)
    }

    pub fn finish(self, input: InputGeometry, layout: ChunkLayout) -> (TileSet, TileChanges) {
        let Self { previous, is_reused, tiles, tiles_of_chunk, added, .. } = self;
        let mut removed = Vec::new();
        for (tile, is_reused) in previous.tiles.iter().zip(is_reused) {
            if !is_reused {
                removed.push(tile.bounds());
            }
        }
        let tile_bvh = boxes::bvh_of(tiles.iter().map(BuiltTile::bounds));
        let walker = previous.walker;
        let tile_set =
            TileSet { walker, input, layout, tiles, tiles_of_chunk, tile_bvh, rebuilt_count: 0 };
        (tile_set, TileChanges { added, removed })
    }
}
