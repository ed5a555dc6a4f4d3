//! Part of step 10 of the build: the polygons that erosion cuts out.
//!
//! Eroding by a radius removes the Minkowski sum of the walls and a disc. On the walkable side, that sum is a
//! band along each wall, plus a round cap at each corner where the wall turns away from the walkable area. An
//! arc is approximated by tangents, so it lies outside the true circle and the walker never clips the corner.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::DVec2;

use crate::walk::Walker;
use crate::walk::polygon::{self, Polygon};
use crate::walk::sizes::{ARC_EXCESS, ARC_STEP, MAX_COORD, OVERLAP, TOUCH_DISTANCE};

/// How much is taken off the radius, in world units, so that a walker fits a doorway of just its own width.
const RADIUS_TOLERANCE: f64 = TOUCH_DISTANCE / 4.0;

/// The narrowest band, in world units. Even a walker with no radius gets one, which parts floors that only
/// just overlap, as those do that meet at a corner.
const MIN_WIDTH: f64 = 2.0 * OVERLAP;

/// The fraction of an [`ARC_STEP`] by which an arc may exceed a whole number of steps without getting another.
const ARC_ROUNDING: f64 = 1e-3;

/// The sharpest turn within one band, in radians. Behind a sharper one the band would have a long spike.
const MAX_BAND_ANGLE: f64 = 2.0;

/// The distance within which two unit vectors are the same direction. It covers the rounding of an angle.
const SAME_DIRECTION: f64 = 1e-9;

/// The dimensions of a walker's bands, in world units.
#[derive(Clone, Copy)]
pub struct OffsetSize {
    /// How far a band extends from its wall into the walkable area.
    pub width: f64,
    /// How deep the notches of a wall may be for it to count as straight. Inflating the footprints and
    /// snapping to the grid leave such notches.
    pub max_notch: f64,
    /// How far a band extends behind its wall and past its ends, to cover those notches.
    pub margin: f64,
}

impl OffsetSize {
    pub fn for_walker(walker: Walker) -> Self {
        let width =
            (f64::from(walker.radius()) - RADIUS_TOLERANCE).clamp(MIN_WIDTH, 4.0 * MAX_COORD);
        let max_notch = (width / 8.0).min(RADIUS_TOLERANCE / 4.0);
        Self { width, max_notch, margin: max_notch + OVERLAP }
    }

    /// The furthest that any band or cap extends from its wall.
    pub fn reach(self) -> f64 {
        self.width * (1.0 + ARC_EXCESS) + 2.0 * self.margin
    }
}

/// A straight piece of wall that erodes a layer, with the walkable area to its left.
#[derive(Clone, Copy)]
pub struct ErodingWall {
    pub ends: [DVec2; 2],
    /// The unit vector along the wall.
    pub direction: DVec2,
    /// The angle, in radians, by which the wall turns away from the walkable area at its end.
    pub arc: f64,
    /// The number of the wall's run. Only walls of the same run may share a band.
    pub run: usize,
}

/// The polygons to cut out along some walls. Consecutive walls around a convex obstacle share one band,
/// because cutting is most expensive where bands overlap.
pub fn cuts(walls: &[ErodingWall], size: OffsetSize) -> Vec<Polygon> {
    let share_a_band = |wall: &ErodingWall, next: &ErodingWall| {
        let turns_gently = wall.arc > 0.0 && wall.arc < MAX_BAND_ANGLE;
        wall.run == next.run
            && turns_gently
            && wall.ends[1] == next.ends[0]
            && wall.direction_after(wall.arc).distance(next.direction) < SAME_DIRECTION
    };
    let band_and_cap =
        |chain: &[ErodingWall]| [band(chain, size), chain[chain.len() - 1].cap(size)];
    walls.chunk_by(share_a_band).flat_map(band_and_cap).collect()
}

/// The band along a chain of walls. Its front is in the walkable area, and its back just behind the walls.
fn band(chain: &[ErodingWall], size: OffsetSize) -> Polygon {
    let first = chain[0];
    let last = chain[chain.len() - 1];
    let start = first.ends[0] - first.direction * size.margin;
    let end = last.ends[1] + last.direction * size.margin;
    let [front_start, back_start] = cross_section(start, first.direction, size);
    let [front_end, back_end] = cross_section(end, last.direction, size);

    // The corners are mitred at the back, and rounded at the front.
    let mitres = chain.array_windows().map(|[wall, next]| {
        let cosine = wall.direction.dot(next.direction);
        wall.ends[1] - (wall.direction + next.direction).perp() * size.margin / (1.0 + cosine)
    });
    let arcs = chain[..chain.len() - 1].iter().flat_map(|wall| wall.arc_corners(size));
    let back = [back_start].into_iter().chain(mitres).chain([back_end]);
    let front = [front_start].into_iter().chain(arcs).chain([front_end]);
    back.chain(front.rev()).collect()
}

/// A band's front and back at a point of its wall.
fn cross_section(point: DVec2, direction: DVec2, size: OffsetSize) -> [DVec2; 2] {
    [point + direction.perp() * size.width, point - direction.perp() * size.margin]
}

impl ErodingWall {
    /// The wall's direction after it has turned away from the walkable area by an angle.
    fn direction_after(&self, angle: f64) -> DVec2 {
        DVec2::from_angle(-angle).rotate(self.direction)
    }

    /// The corners between the tangents to the arc around the wall's end.
    fn arc_corners(self, size: OffsetSize) -> impl DoubleEndedIterator<Item = DVec2> {
        // For a band that is thinner than the touching distance, square corners are exact enough.
        let max_step = if size.width < TOUCH_DISTANCE { FRAC_PI_2 } else { ARC_STEP };
        let arc = self.arc.min(TAU);
        let steps = (arc / max_step - ARC_ROUNDING).ceil().max(1.0);
        let step = arc / steps;
        let distance = size.width / (step / 2.0).cos();
        let corner_at = move |angle| self.ends[1] + self.direction_after(angle).perp() * distance;
        (0..steps as u32).map(move |index| corner_at((f64::from(index) + 0.5) * step))
    }

    /// The round cap at the wall's end, which fills the wedge between its band and the next wall's.
    fn cap(self, size: OffsetSize) -> Polygon {
        // The margins of the two bands already cover so narrow a wedge.
        if self.arc * size.width <= size.margin {
            return Polygon::new();
        }
        let end = self.ends[1];
        let next_direction = self.direction_after(self.arc.min(TAU));
        let before = cross_section(end - self.direction * size.margin, self.direction, size);
        let after = cross_section(end + next_direction * size.margin, next_direction, size);
        polygon::convex_hull(self.arc_corners(size).chain(before).chain(after).collect())
    }
}
