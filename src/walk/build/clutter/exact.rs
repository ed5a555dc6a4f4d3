//! Chooses the faces of a crowded chunk that stay exact. They are:
//!
//! - large faces, which are as wide as the walker;
//! - the triangles of a broad, level floor such as a tread, however they divide it;
//! - the other floors that are not narrow, if they are few.
//!
//! A floor also has to show somewhere, as the underside of a slab does not, and unless it is large that has to be
//! within the walker's reach.

use super::raster::Raster;
use super::spans::{LEVEL_TOLERANCE, SAME_HEIGHT, SpanSet, Spans};
use crate::walk::build::chunk::{ChunkLoad, LeafChunk};
use crate::walk::face::{Face, FaceKind};
use crate::walk::grid::Grid;

/// The most large obstacles that stay exact on each storey of a chunk. The widest are chosen.
const MAX_LARGE_OBSTACLES: usize = 512;

/// The most floors that stay exact although they are neither large nor level. More are rough ground or foliage.
const MAX_MEDIUM_FLOORS: usize = 64;

/// The least area of a broad floor, in squares. A narrow stair's tread has about so much.
const MIN_BROAD_AREA: f64 = 8.0;

/// The least area of a triangle of a broad floor, in squares. A smaller one at the same height is more likely the
/// foot of a chair.
const MIN_TRIANGLE_AREA: f64 = 0.5;

/// The most triangles of a broad floor. One with more is quicker to wrap, and loses only the curves of its rim.
const MAX_BROAD_TRIANGLES: usize = 32;

/// For each face of a raster, whether it stays exact.
pub fn exact_faces(
    raster: &Raster,
    spans: &Spans,
    within_reach: &SpanSet,
    chunk: &LeafChunk,
) -> Vec<bool> {
    let faces = raster.faces();
    let grid = raster.grid;
    let is_large = |index: usize| faces[index].width >= grid.large_width();
    let mut chosen = Vec::from_iter(
        (0..faces.len()).filter(|&index| is_large(index) && faces[index].kind != FaceKind::Floor),
    );
    chosen.sort_by(|&a, &b| faces[b].width.total_cmp(&faces[a].width));
    chosen.truncate(MAX_LARGE_OBSTACLES.saturating_mul(chunk.storeys));

    if chunk.load != ChunkLoad::Piled {
        let mut is_shown = vec![false; faces.len()];
        for (span, &is_near) in spans.spans.iter().zip(within_reach) {
            let highest =
                span.floors(raster).take_while(|floor| floor.high >= span.low - SAME_HEIGHT);
            for floor in highest.filter(|floor| floor.kind == FaceKind::Floor) {
                is_shown[floor.face as usize] |= is_near || is_large(floor.face as usize);
            }
        }
        let shown = Vec::from_iter((0..faces.len()).filter(|&index| is_shown[index]));
        let (broad, others) = split_off_broad_floors(shown, faces, grid);
        let (large, others): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|&index| is_large(index));
        chosen.extend(broad.into_iter().chain(large));
        let medium = Vec::from_iter(
            others.into_iter().filter(|&index| faces[index].width >= grid.narrow_width()),
        );
        if medium.len() <= MAX_MEDIUM_FLOORS {
            chosen.extend(medium);
        }
    }

    let mut is_exact = vec![false; faces.len()];
    for index in chosen {
        is_exact[index] = true;
    }
    is_exact
}

/// Splits floors into those that make up broad, level floors, and the others.
fn split_off_broad_floors(
    floors: Vec<usize>,
    faces: &[Face],
    grid: Grid,
) -> (Vec<usize>, Vec<usize>) {
    let squares_in = |index: usize| faces[index].area() / grid.side.powi(2);
    let (mut level, mut others): (Vec<_>, Vec<_>) = floors.into_iter().partition(|&index| {
        let [low, high] = faces[index].heights();
        high - low <= LEVEL_TOLERANCE.into() && squares_in(index) >= MIN_TRIANGLE_AREA
    });
    let height = |index: usize| faces[index].corners[0].y;
    level.sort_by(|&a, &b| height(a).total_cmp(&height(b)));
    let mut broad = Vec::new();
    for group in level.chunk_by(|&a, &b| height(b) - height(a) <= LEVEL_TOLERANCE.into()) {
        let area: f64 = group.iter().map(|&index| squares_in(index)).sum();
        let is_frame = group.iter().all(|&index| f64::from(faces[index].width) < grid.side);
        let is_broad = area >= MIN_BROAD_AREA && group.len() <= MAX_BROAD_TRIANGLES && !is_frame;
        if is_broad { &mut broad } else { &mut others }.extend(group);
    }
    (broad, others)
}
