//! Part of step 3 of the build: thins out a pile of floors, as is left by pasting a slab many times. Cutting them
//! all is quadratic, yet only the few that show at its rim make any difference.

use glam::DVec2;

use super::chunk::{ChunkLoad, LeafChunk, MAX_NARROW_FACES};
use super::contours::Contours;
use super::gather::ChunkGeometry;
use crate::walk::face::FaceKind;
use crate::walk::floor::Floor;
use crate::walk::grid::Grid;
use crate::walk::polygon::{self, Polygon};
use crate::walk::sizes::{CHUNK_BORDER, HEIGHT_ROUNDING, OVERLAP};
use crate::walk::{Walker, boxes};

/// The most floors on each storey of a thinned pile that is cut exactly.
const MAX_EXACT_FLOORS: usize = 64;

/// How many floors are laid down before the others are first checked. Each later batch is twice as large.
const FIRST_BATCH_SIZE: usize = 4;

#[derive(Clone, Copy)]
enum FloorSource {
    Mesh(usize),
    Volume(usize),
}

struct LevelFloor {
    source: FloorSource,
    height: f64,
    /// The floor in XZ, grown so that it overlaps its neighbours.
    polygon: Polygon,
}

/// Drops the level floors that others wholly cover within a step, and returns the chunk's load without them.
pub fn thin_out(geometry: &mut ChunkGeometry, chunk: &LeafChunk, walker: Walker) -> ChunkLoad {
    let mut floors = level_floors(geometry);
    let mut is_volume_face_hidden = vec![false; geometry.volume_faces.len()];
    while let Some(highest) = floors.first() {
        let count =
            floors.partition_point(|floor| highest.height - floor.height <= walker.max_step());
        let mut shown = Vec::from_iter(floors.drain(..count));
        let mut hidden = split_off_hidden(&mut shown, chunk);
        // The floors that came last are those that stick out, and they cover most of the others at their height.
        shown.reverse();
        shown.sort_by(|a, b| b.height.total_cmp(&a.height));
        hidden.extend(split_off_hidden(&mut shown, chunk));
        for source in hidden {
            match source {
                FloorSource::Mesh(index) => geometry.faces[index].kind = FaceKind::Obstacle,
                FloorSource::Volume(index) => is_volume_face_hidden[index] = true,
            }
        }
    }
    let mut is_hidden = is_volume_face_hidden.into_iter();
    geometry.volume_faces.retain(|_| is_hidden.next() == Some(false));

    let floor_count = geometry.faces.iter().filter(|face| face.kind == FaceKind::Floor).count();
    let narrow_width = Grid::for_walker(walker).narrow_width();
    let clearance = chunk.clearance_bounds(0.0, walker);
    let costly = geometry
        .faces
        .iter()
        .filter(|face| face.width < narrow_width || boxes::overlap(face.bounds(), clearance));
    if floor_count + geometry.volume_faces.len() > MAX_EXACT_FLOORS.saturating_mul(chunk.storeys) {
        ChunkLoad::Piled
    } else if costly.count() as f64 > MAX_NARROW_FACES * chunk.storeys as f64 {
        ChunkLoad::Cluttered
    } else {
        ChunkLoad::Light
    }
}

/// The level floors, the highest first. Those at one height are shuffled, so that any few of them cover much.
fn level_floors(geometry: &ChunkGeometry) -> Vec<LevelFloor> {
    let level_floor = |source, floor: &Floor| {
        let [low, high] = floor.heights;
        let polygon = || polygon::offset(&floor.polygon, OVERLAP);
        (high - low <= HEIGHT_ROUNDING / 2.0).then(|| LevelFloor {
            source,
            height: high,
            polygon: polygon(),
        })
    };
    let mut floors = Vec::new();
    for (index, face) in
        geometry.faces.iter().enumerate().filter(|(_, face)| face.kind == FaceKind::Floor)
    {
        floors.extend(
            face.to_floor().and_then(|floor| level_floor(FloorSource::Mesh(index), &floor)),
        );
    }
    for (index, floor) in geometry.volume_faces.iter().enumerate() {
        floors.extend(level_floor(FloorSource::Volume(index), floor));
    }
    floors.sort_by_cached_key(|floor| polygon::point_key(floor.polygon[0])[0].reverse_bits());
    floors.sort_by(|a, b| b.height.total_cmp(&a.height));
    floors
}

/// Removes and returns the floors that cover nothing of a chunk that those before them have not.
fn split_off_hidden(floors: &mut Vec<LevelFloor>, chunk: &LeafChunk) -> Vec<FloorSource> {
    // The rectangle of contours has to be on their grid.
    let rect = chunk.rect.grown(CHUNK_BORDER.ceil());
    let corners: Vec<DVec2> = chunk.rect.grown(CHUNK_BORDER).corners().into();
    let mut uncovered = Contours::new([&corners], rect);
    let mut hidden = Vec::new();
    let mut batch_size = FIRST_BATCH_SIZE;
    let mut laid = 0;
    while laid + batch_size < floors.len() {
        let batch = &floors[laid..laid + batch_size];
        uncovered =
            uncovered.subtract(&Vec::from_iter(batch.iter().map(|floor| floor.polygon.clone())));
        laid += batch_size;
        let covered = floors.extract_if(laid.., |floor| !uncovered.may_overlap(&floor.polygon));
        hidden.extend(covered.map(|floor| floor.source));
        batch_size *= 2;
    }
    hidden
}
