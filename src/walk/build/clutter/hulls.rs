//! Wraps obstacles. All that is in the walker's way over one block of squares gets one convex hull, whichever
//! objects it is from.
//!
//! A hull holds all of its fragments, so no path cuts through one. It is made of their own corners, and its block
//! is too small to reach across the walker, so it does not stick out into a straight passage either. It does fill
//! hollows, which costs the walker up to half its radius of a hollow that it barely fits into.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::raster::{Fragment, Raster};
use super::space_polygon::SpacePolygon;
use crate::walk::grid::{Grid, SquareRange};
use crate::walk::polygon::{self, Polygon};

/// The most corners of a hull that is not simplified. A hull with more is of something round.
const MAX_PLAIN_CORNERS: usize = 8;

/// How far a simplified hull may stick out, in squares. That is at most a hundredth of the radius, as for an arc.
const MAX_EXCESS: f64 = 0.03;

/// The longest stretch of a hull that is replaced by one corner, in squares, and its greatest turn, in radians.
const MAX_DROPPED_LENGTH: f64 = 0.5;
const MAX_DROPPED_TURN: f64 = 0.6;

/// The least side of a block, in squares, at which a square that has obstacles all around it counts as full.
/// A thinner walker might pass between them.
const MIN_BLOCK_SIDE_TO_FILL: i32 = 3;

/// Gathers the points of obstacles, block by block.
pub struct Hulls<'a> {
    raster: &'a Raster,
    points_of_block: BTreeMap<[i32; 2], Vec<DVec2>>,
    clipped: SpacePolygon,
}

impl<'a> Hulls<'a> {
    pub fn new(raster: &'a Raster) -> Self {
        Self { raster, points_of_block: BTreeMap::new(), clipped: SpacePolygon::default() }
    }

    fn block_of(&self, square: IVec2) -> [i32; 2] {
        square.div_euclid(IVec2::splat(self.raster.grid.block_side())).to_array()
    }

    /// Adds points that are over a square.
    pub fn add_points(&mut self, square: IVec2, points: impl IntoIterator<Item = DVec2>) {
        self.points_of_block.entry(self.block_of(square)).or_default().extend(points);
    }

    /// Adds the parts of a square's fragments whose `rise` is in a range.
    pub fn add_fragments<'b>(
        &mut self,
        square: IVec2,
        fragments: impl Iterator<Item = &'b Fragment>,
        rise: impl Fn(DVec3) -> f64,
        rises: [f64; 2],
    ) {
        let points = self.points_of_block.entry(self.block_of(square)).or_default();
        for fragment in fragments {
            self.raster.clip_to_square(fragment, square, &mut self.clipped);
            self.clipped.clip_to_range(&rise, rises);
            points.extend(self.clipped.corners.iter().map(|corner| corner.xz()));
        }
    }

    /// Adds a whole square if it and all its neighbours are obstructed, and returns whether it did. That closes
    /// gaps which the walker cannot enter, and spares clipping the square's fragments.
    pub fn fill_if_buried(&mut self, square: IVec2, is_obstructed: impl Fn(IVec2) -> bool) -> bool {
        let is_buried = self.raster.grid.block_side() >= MIN_BLOCK_SIDE_TO_FILL
            && SquareRange::around([square]).grown(1).iter().all(is_obstructed);
        if is_buried {
            self.add_points(square, self.raster.grid.rect_of(square).corners());
        }
        is_buried
    }

    pub fn finish(self) -> Vec<Polygon> {
        let grid = self.raster.grid;
        let blocks = self.points_of_block.into_values().filter(|points| !points.is_empty());
        blocks.map(|points| simplified(polygon::convex_hull(points), grid)).collect()
    }
}

/// A polygon around a hull, with fewer corners. An edge is dropped by extending the two beside it until they meet.
fn simplified(hull: Polygon, grid: Grid) -> Polygon {
    if hull.len() <= MAX_PLAIN_CORNERS {
        return hull;
    }
    let edge = |index: usize| [hull[index % hull.len()], hull[(index + 1) % hull.len()]];
    // Where the edges `first` and `last` meet, if that is close to the hull's corners between them.
    let close_meeting = |first: usize, last: usize| {
        let [before, start] = edge(first);
        let [end, after] = edge(last);
        let sine = (start - before).perp_dot(after - end);
        let meeting = start + (start - before) * (end - start).perp_dot(after - end) / sine;
        let is_close = |index: usize| {
            polygon::distance_to_segment(edge(index), meeting) <= MAX_EXCESS * grid.side
        };
        // A flat stretch stays where it is, also if the block's side cuts it short, since it may be a door's jamb.
        let is_round = start.distance(end) < MAX_DROPPED_LENGTH * grid.side
            && (start - before).angle_to(after - end) < MAX_DROPPED_TURN;
        (sine > 0.0 && is_round && (first + 1..last).any(is_close)).then_some(meeting)
    };
    let mut corners = Vec::new();
    let mut first = 0;
    while first < hull.len() {
        let meetings =
            (first + 2..=hull.len()).map_while(|last| Some((last, close_meeting(first, last)?)));
        let (last, corner) = meetings.last().unwrap_or((first + 1, edge(first)[1]));
        corners.push(corner);
        first = last;
    }
    polygon::convex_hull(corners)
}
