//! The fixed lengths and tolerances of walking, in world units unless they say otherwise. The height
//! of a step is fixed, so a unit is taken to be about a metre.

use std::f64::consts::PI;

use glam::DVec2;

/// The highest step up or down.
pub const STEP: f64 = 0.3;

/// The steepest floor, as rise over run: 45 degrees, and what rounding adds to that.
pub const MAX_SLOPE: f64 = 1.0001;

/// The widest crack between two floors that is stepped over. A ramp with a square end leaves one.
pub const MAX_CRACK: f64 = 0.1;

/// How far from the origin anything walks, on each axis: 2^23, where `f32` has steps of 1.
pub const MAX_COORD: f64 = 8_388_608.0;

/// The spacing of the grid that outlines are cut on, 2^-22. Within [`MAX_COORD`] its points are exact in
/// `f64`.
pub const GRID: f64 = 1.0 / 4_194_304.0;

/// How far outlines that are meant to meet overlap, so that no rounding to the grid parts them.
pub const OVERLAP: f64 = 16.0 * GRID;

/// The difference below which two heights are the same. It covers the rounding of `f32` up to 4,000.
pub const HEIGHT_ROUNDING: f64 = 1e-3;

/// The greatest difference in height at which floors are joined. It is a hair above where obstacles begin,
/// so that their cuts decide.
pub const MAX_JOIN_STEP: f64 = STEP + 2.0 * HEIGHT_ROUNDING;

/// The distance within which things touch. It covers all that outlines are moved by on purpose.
pub const TOUCH: f64 = 1e-3;

/// The widest angle, in radians, between the tangents that stand in for an arc.
pub const ARC_STEP: f64 = PI / 12.0;

/// How far the corners between those tangents stick out, as a share of the radius: 1 / cos 7.5° - 1.
pub const ARC_EXCESS: f64 = 0.0087;

/// The most corners that the outlines of all floors and obstacles have together. A box has four.
pub const MAX_CORNERS: usize = 200_000;

/// The most cells, and the most pairs of floors that lie near each other. They take about 1 GB.
pub const MAX_CELLS: usize = 5_000_000;

/// The step between `f32`s at a point, on each axis.
pub fn rounding_at(point: DVec2) -> DVec2 {
    point.map(|value| f64::from((value.abs() as f32).next_up() - value.abs() as f32))
}

/// [`TOUCH`], and more where `f32` is coarser than that.
pub fn touch_at(point: DVec2) -> f64 {
    TOUCH + 4.0 * rounding_at(point).max_element()
}
