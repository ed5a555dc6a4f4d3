//! Builds a navmesh from a scene. It is cut from the faces themselves, and only clutter is simplified first.
//!
//! [`build`] runs these steps:
//!
//! 1. List the floors and obstacles, and find what has changed since the last build ([`input`]).
//! 2. Partition the level into chunks that can be built independently ([`layout`]).
//! 3. Gather a chunk's faces ([`gather`]).
//! 4. Wrap its clutter, if it is crowded ([`clutter`]).
//! 5. Add floors on the steep faces ([`steep`]), gaps and holes ([`gaps`]) that the walker steps over.
//! 6. Group the floors into layers, and trace their contours ([`layers`]).
//! 7. Cut the footprints of obstacles out of the contours ([`obstacles`]).
//! 8. Triangulate the contours into tiles of cells ([`tiling`]).
//! 9. Find the walls, and the layers that each of them erodes ([`walls`]).
//! 10. Erode the contours by the walker's radius, and triangulate them again ([`erode`]).
//! 11. Stitch the tiles into one navmesh ([`stitch`]).
//!
//! Steps 3 to 8 run for each chunk, and give the uneroded navmesh: where a walker with no radius could
//! stand. Erosion comes afterwards because only linked cells tell a wall from an edge at which two floors
//! join. Such a join is not eroded, so no stair or ramp blocks its own foot.
//!
//! An update runs steps 3 to 10 only near what has changed. Its navmesh is exactly that of a fresh build, so
//! no step may depend on the order of the objects, or on anything far from its tile.

mod chunk;
mod clutter;
mod connectivity;
mod contours;
mod erode;
mod footprint;
mod gaps;
mod gather;
mod height_groups;
mod input;
mod layers;
mod layout;
mod merge;
mod obstacles;
mod piles;
mod simplify;
mod steep;
mod stitch;
mod tile_set;
mod tiling;
mod triangulate;
mod wall_offset;
mod walls;
mod weld;

use super::navmesh::NavMesh;
use super::sizes::MAX_CELLS;
use super::{Role, WalkError, Walker, boxes};
use crate::progress::{Cancelled, Progress};
use crate::scene::{ObjectId, Scene};
use chunk::{ChunkLoad, LeafChunk};
use gather::ChunkGeometry;
use input::InputGeometry;
use layers::ChunkLayers;
use obstacles::Obstacles;
use tile_set::TileCollector;
pub use tile_set::TileSet;
use tiling::UnerodedTile;
use wall_offset::OffsetSize;

/// The fractions of a typical build's time after which the chunks are laid out, and the uneroded tiles are made.
const LAID_OUT: f32 = 0.05;
const TILED: f32 = 0.7;

/// What a progress bar says while the chunks are built.
const CUTTING: &str = "Cutting out obstacles";

/// Why a build gave no navmesh.
#[derive(Debug)]
pub enum BuildError {
    Refused(WalkError),
    Cancelled,
}

impl From<WalkError> for BuildError {
    fn from(error: WalkError) -> Self {
        Self::Refused(error)
    }
}

impl From<Cancelled> for BuildError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

/// Builds the tiles of a scene, and their navmesh. Tiles that no change affects are taken from `previous`.
pub fn build(
    previous: &TileSet,
    scene: &Scene,
    role: impl FnMut(ObjectId) -> Role,
    progress: &Progress,
) -> Result<(TileSet, NavMesh), BuildError> {
    let walker = previous.walker;

    // Step 1. List the floors and obstacles, and find what has changed.
    progress.set("Finding the floors", 0.0)?;
    let (input, changed_bounds) = previous.input.updated(scene, walker, role)?;

    // Step 2. Partition the level into chunks.
    let (layout, dirty_chunks) = previous.layout.updated(scene, &input, walker, changed_bounds);
    if layout.leaves().next().is_none() {
        return Err(WalkError::NoFloor.into());
    }
    input.check_obstacle_limits(|| boxes::bvh_of(layout.leaves().map(|leaf| leaf.input_bounds)))?;

    // Steps 3 to 8. Make the uneroded tiles of each chunk that has changed.
    let dirty_count = dirty_chunks.len() as f32;
    let mut dirty_chunks = dirty_chunks.into_iter().enumerate().peekable();
    let mut collector = TileCollector::new(previous);
    for leaf in layout.leaves() {
        let Some((done, chunk)) = dirty_chunks.next_if(|(_, chunk)| chunk.key == leaf.key) else {
            collector.reuse_chunk(leaf.key)?;
            continue;
        };
        let [from, to] = [done, done + 1].map(|chunks| chunks as f32 / dirty_count);
        let progress = progress.part(LAID_OUT, TILED).part(from, to);
        collector.add_chunk(leaf.key, build_chunk(chunk, scene, &input, walker, &progress)?)?;
    }
    let (mut tile_set, tile_changes) = collector.finish(input, layout);

    // Step 9. Find the walls near the tiles that have changed.
    let progress = progress.part(TILED, 1.0);
    progress.set("Keeping off the walls", 0.0)?;
    let offset_size = OffsetSize::for_walker(walker);
    let walls_of_tiles = walls::near_changes(&tile_set, &tile_changes, offset_size);

    // Step 10. Erode the contours along those walls, and triangulate them again.
    let mut rebuilt = tile_changes.added;
    let mut cell_count = 0;
    for (done, (index, walls)) in walls_of_tiles.iter().enumerate() {
        progress.set("Keeping off the walls", done as f32 / walls_of_tiles.len() as f32)?;
        let tile = &mut tile_set.tiles[*index];
        let was_eroded = erode::erode_if_changed(tile, walls, offset_size, walker)?;
        if was_eroded {
            rebuilt.insert(*index);
        }
        cell_count += tile.eroded.cells.len();
        check_cell_count(cell_count)?;
    }
    tile_set.rebuilt_count = rebuilt.len();

    // Step 11. Stitch the tiles into one navmesh.
    let eroded_tiles = Vec::from_iter(tile_set.tiles.iter().map(|tile| &*tile.eroded));
    let navmesh = stitch::stitch_tiles(&eroded_tiles, walker);
    Ok((tile_set, navmesh))
}

/// Steps 3 to 8.
fn build_chunk(
    mut chunk: LeafChunk,
    scene: &Scene,
    input: &InputGeometry,
    walker: Walker,
    progress: &Progress,
) -> Result<Vec<UnerodedTile>, BuildError> {
    progress.set(CUTTING, 0.0)?;

    // Step 3. Gather the chunk's faces.
    let mut geometry = ChunkGeometry::gather(&chunk, scene, input, walker)?;
    if chunk.load == ChunkLoad::Piled {
        chunk.load = piles::thin_out(&mut geometry, &chunk, walker);
    }

    // Step 4. Wrap the clutter.
    let (exact, clutter) = clutter::wrap(geometry, &chunk, walker, &progress.part(0.0, 0.5))?;
    progress.set(CUTTING, 0.5)?;

    // Step 5. Add floors on the steep faces, gaps and holes that are stepped over.
    let stepped_over = steep::stepped_over(&exact.steep_faces, &exact.floors, chunk.rect, walker);
    let mut floors = chunk.own_floors(exact.floors.iter());
    let fillers = gaps::fillers(&floors, chunk.rect, walker);
    floors.extend(&fillers);
    floors.extend(chunk.own_floors(stepped_over.iter()));

    // Step 6. Group the floors into layers, and trace their contours.
    let layers = ChunkLayers::new(floors, walker);

    // Step 7. Cut the footprints of obstacles out of the contours.
    let obstacles = Obstacles { scene, input, exact: &exact, clutter: clutter.as_ref() };
    let contours = obstacles::cut_footprints(&layers, chunk.rect, &obstacles, walker);

    // Step 8. Triangulate the contours into tiles.
    Ok(tiling::triangulate_chunk(chunk.rect, contours, walker)?)
}

fn check_cell_count(count: usize) -> Result<(), WalkError> {
    if count > MAX_CELLS { Err(WalkError::TooIntricate) } else { Ok(()) }
}
