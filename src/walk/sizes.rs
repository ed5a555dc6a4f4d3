//! The tolerances and size limits of navmeshes. Lengths are in world units, and suit a world unit of
//! about a metre.

use std::f64::consts::PI;

use glam::DVec2;

/// The widest gap between two floors that is stepped over. A ramp with a square end leaves such a gap.
pub const MAX_GAP: f64 = 0.1;

/// The widest hole in a floor that is stepped over. It covers the diagonal of the square in which two
/// of the widest gaps cross.
pub const MAX_HOLE: f64 = 1.5 * MAX_GAP;

/// How far outside a chunk of the level a floor still affects it: by filling a gap, and then a hole
/// beside that gap.
pub const CHUNK_BORDER: f64 = MAX_GAP + MAX_HOLE + 10.0 * TOUCH_DISTANCE;

/// How far from the origin a navmesh extends on each axis: 2^23, where `f32`s are 1 apart.
pub const MAX_COORD: f64 = 8_388_608.0;

/// The spacing of the grid that contours are snapped to, 2^-22. Within [`MAX_COORD`], grid points are
/// exact in `f64`.
pub const GRID: f64 = 1.0 / 4_194_304.0;

/// How far contours that should meet are made to overlap, so that snapping to the grid cannot part them.
pub const OVERLAP: f64 = 16.0 * GRID;

/// How far a layer may extend past the edges of its floors: an [`OVERLAP`], which is longer at a mitred
/// corner, plus the snap to the grid.
pub const LAYER_MARGIN: f64 = 3.0 * OVERLAP;

/// The difference below which two heights are the same. It covers the rounding of `f32` up to 4,000.
pub const HEIGHT_ROUNDING: f64 = 1e-3;

/// The distance within which things touch. It covers all the offsets that the build gives to contours.
pub const TOUCH_DISTANCE: f64 = 1e-3;

/// The widest angle, in radians, between two of the tangents that approximate an arc.
pub const ARC_STEP: f64 = PI / 12.0;

/// How far the corners between those tangents stick out, as a fraction of the radius: 1 / cos 7.5° - 1.
pub const ARC_EXCESS: f64 = 0.0087;

/// The most corners that the footprints of all volumes near floors may have. A box counts as four.
pub const MAX_CORNERS: usize = 1_000_000;

/// The most triangles of meshes that are floors, with every instance counted.
pub const MAX_FLOOR_TRIANGLES: usize = 2_000_000;

/// The most triangles of all meshes near floors, with every instance counted.
pub const MAX_TRIANGLES: usize = 50_000_000;

/// The most triangles in one place: a chunk of a few times the walker's width. They take about 1 GB.
pub const MAX_CHUNK_TRIANGLES: usize = 12_000_000;

/// The most parts that a chunk's triangles have in the squares of the grid. They take about 1 GB.
pub const MAX_FRAGMENTS: usize = 30_000_000;

/// The most cells of a navmesh. They take about 2 GB.
pub const MAX_CELLS: usize = 10_000_000;

/// The distance between neighbouring `f32`s at a point, on each axis.
pub fn f32_spacing_at(point: DVec2) -> DVec2 {
    point.map(|value| f64::from((value.abs() as f32).next_up() - value.abs() as f32))
}

/// [`TOUCH_DISTANCE`], plus an allowance for `f32` that grows with the distance from the origin.
pub fn touch_distance_at(point: DVec2) -> f64 {
    TOUCH_DISTANCE + 4.0 * f32_spacing_at(point).max_element()
}
