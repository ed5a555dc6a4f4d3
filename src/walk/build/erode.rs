//! Erosion of the navmesh: the strips along walls and drops that a walker's middle stays out of.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DVec2, DVec3};

use crate::bvh::Bvh;
use crate::walk::floor::Floor;
use crate::walk::navmesh::{Edge, NavMesh};
use crate::walk::polygon::{self, Polygon};
use crate::walk::sizes::{ARC_STEP, GRID, MAX_COORD, OVERLAP, TOUCH};
use crate::walk::{Walker, boxes};

/// What is taken off the radius, in world units, so that a walker fits a doorway of just its own width.
const PLAY: f64 = TOUCH / 4.0;

/// The narrowest strip, in world units. Even a point has one, which parts floors that only just overlap.
const MIN_WIDTH: f64 = 2.0 * OVERLAP;

/// The share of a step by which an arc may pass a whole number of steps and get no further one.
const ARC_ROUNDING: f64 = 1e-3;

/// How far a cut on the grid bends a straight wall, in world units.
const CUT_ROUNDING: f64 = 4.0 * GRID;

/// The most pieces in one straight stretch. Each further piece checks all before it.
const MAX_PIECES: usize = 128;

/// The sharpest corner within a strip, in radians. Behind a sharper one the strip would have a long spike.
const MAX_STRIP_ANGLE: f64 = 2.0;

/// The distance between two unit vectors that the rounding of an angle leaves.
const SAME_DIRECTION: f64 = 1e-9;

/// A straight piece of wall, with the area to its left.
#[derive(Clone, Copy)]
struct Wall {
    ends: [DVec2; 2],
    along: DVec2,
    /// Radians by which the wall turns away from the area at its end.
    arc: f64,
}

/// For each floor, what to cut from it.
pub fn along_walls(navmesh: &NavMesh, floor_bvh: &Bvh, walker: Walker) -> Vec<Vec<Polygon>> {
    let width = (f64::from(walker.radius()) - PLAY).clamp(MIN_WIDTH, 4.0 * MAX_COORD);
    let storey = walker.storey();
    let extent = DVec3::new(width + TOUCH, storey, width + TOUCH);
    let mut on_floors = vec![Vec::new(); navmesh.floors.len()];
    for walls in navmesh.wall_loops() {
        for [(ends, last), (next, _)] in polygon::edges(&straight_stretches(navmesh, &walls)) {
            let in_world = ends.map(|end| navmesh.floor(last.cell()).lift(end));
            let [along, onward] = [ends, next].map(|[from, to]| (to - from).normalize());
            // The directions give the angle, and the cells how many whole turns it has.
            let turn = onward.perp_dot(along).atan2(onward.dot(along));
            let arc = turn + TAU * ((navmesh.angle_after(last) - PI - turn) / TAU).round();
            for floor in boxes::touching(floor_bvh, boxes::around(in_world, extent)) {
                if let Some([start, end]) = on_storey_of(&navmesh.floors[floor], in_world, storey) {
                    let ends = [ends[0].lerp(ends[1], start), ends[1].lerp(ends[0], 1.0 - end)];
                    let arc = if end == 1.0 { arc } else { 0.0 };
                    on_floors[floor].push(Wall { ends, along, arc });
                }
            }
        }
    }
    // One strip for all that bends outwards, since cutting costs most where strips overlap.
    let goes_on = |a: &Wall, b: &Wall| {
        let is_gentle = a.arc > 0.0 && a.arc < MAX_STRIP_ANGLE;
        is_gentle && a.ends[1] == b.ends[0] && a.turned(a.arc).distance(b.along) < SAME_DIRECTION
    };
    let capped = |run: &[Wall]| [strip(run, width), run[run.len() - 1].cap(width)];
    on_floors.iter().map(|walls| walls.chunk_by(goes_on).flat_map(capped).collect()).collect()
}

/// Other storeys cut a wall into pieces, whose strips would all overlap. Each stretch has its ends and
/// its last piece.
fn straight_stretches(navmesh: &NavMesh, mut walls: &[Edge]) -> Vec<([DVec2; 2], Edge)> {
    let mut stretches = Vec::new();
    while let Some(&first) = walls.first() {
        let chord = |last: Edge| [navmesh.start(first), navmesh.start(last.next())];
        let floor = |wall: Edge| navmesh.cells[wall.cell()].floor;
        let is_straight = |&last: &usize| {
            let chord = chord(walls[last]);
            let mut corners = walls[1..=last].iter().map(|&wall| navmesh.start(wall));
            floor(walls[last]) == floor(first)
                && chord[0] != chord[1]
                && corners.all(|at| polygon::distance_to_segment(chord, at) <= CUT_ROUNDING)
        };
        let last = (1..walls.len().min(MAX_PIECES)).take_while(is_straight).last().unwrap_or(0);
        stretches.push((chord(walls[last]), walls[last]));
        walls = &walls[last + 1..];
    }
    stretches
}

/// The shares of a wall between which it is less than a storey above or below a floor.
fn on_storey_of(floor: &Floor, wall: [DVec3; 2], storey: f64) -> Option<[f64; 2]> {
    let heights = || floor.corners().map(|corner| corner.y);
    let (low, high) = (heights().fold(f64::MAX, f64::min), heights().fold(f64::MIN, f64::max));
    // A slope is taken to go on level past its foot and its top.
    let level = |limit: f64| wall.map(|end| end.y - limit);
    let sloped = wall.map(|end| floor.rise_of(end));
    let minus = |a: [f64; 2], b: [f64; 2]| [a[0] - b[0], a[1] - b[1]];
    let near = |rises: [f64; 2], condition: [f64; 2]| {
        polygon::span([rises.map(|rise| storey - rise), rises.map(|rise| storey + rise), condition])
    };
    let within_heights = polygon::margins(wall.map(|end| end.y), low - storey, high + storey);
    let [first, last] = polygon::span(within_heights)?;
    let stretches = [
        near(sloped, [0.0; 2]),
        near(level(low), minus(sloped, level(low))),
        near(level(high), minus(level(high), sloped)),
    ];
    let whole = stretches.into_iter().flatten().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
    Some([whole[0].max(first), whole[1].min(last)]).filter(|[first, last]| first <= last)
}

/// The strip to the left of walls that follow each other, and a little way behind them.
fn strip(run: &[Wall], width: f64) -> Polygon {
    let (first, last) = (run[0], run[run.len() - 1]);
    let (start, end) = (first.ends[0] - first.along * OVERLAP, last.ends[1] + last.along * OVERLAP);
    let [front_start, back_start] = across(start, first.along, width);
    let [front_end, back_end] = across(end, last.along, width);
    let behind_corners = run.array_windows().map(|[a, b]| {
        a.ends[1] - (a.along + b.along).perp() * OVERLAP / (1.0 + a.along.dot(b.along))
    });
    let back = [back_start].into_iter().chain(behind_corners).chain([back_end]);
    let arcs = run[..run.len() - 1].iter().flat_map(|stretch| stretch.arc_corners(width));
    back.chain([front_start].into_iter().chain(arcs).chain([front_end]).rev()).collect()
}

/// A strip's front and back at a point of its wall.
fn across(at: DVec2, along: DVec2, width: f64) -> [DVec2; 2] {
    [at + along.perp() * width, at - along.perp() * OVERLAP]
}

impl Wall {
    fn turned(&self, angle: f64) -> DVec2 {
        DVec2::from_angle(-angle).rotate(self.along)
    }

    /// The corners between the tangents to the arc around the wall's end.
    fn arc_corners(self, width: f64) -> impl DoubleEndedIterator<Item = DVec2> {
        // So thin a strip is as good with square corners.
        let max_step = if width < TOUCH { FRAC_PI_2 } else { ARC_STEP };
        let arc = self.arc.min(TAU);
        let steps = (arc / max_step - ARC_ROUNDING).ceil().max(1.0);
        let (step, extent) = (arc / steps, width / (arc / steps / 2.0).cos());
        let corner = move |angle| self.ends[1] + self.turned(angle).perp() * extent;
        (0..steps as u32).map(move |index| corner((f64::from(index) + 0.5) * step))
    }

    /// What lies around the wall's end, between its strip and the next.
    fn cap(self, width: f64) -> Polygon {
        if self.arc <= 0.0 {
            return Polygon::new();
        }
        let (end, onward) = (self.ends[1], self.turned(self.arc.min(TAU)));
        let before = across(end - self.along * OVERLAP, self.along, width);
        let after = across(end + onward * OVERLAP, onward, width);
        polygon::convex_hull(self.arc_corners(width).chain(before).chain(after).collect())
    }
}
