//! The strips along walls and drops that a walker's middle stays out of.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DVec2, DVec3};

use crate::bvh::Tree;
use crate::walk::cells::{Cells, Edge};
use crate::walk::floor::Floor;
use crate::walk::polygon::{self, Polygon};
use crate::walk::sizes::{ARC_STEP, GRID, LAP, REACH, TOUCH};
use crate::walk::{Walker, boxes};

/// World units, taken off the radius so that a walker fits a doorway of just its own width.
const PLAY: f64 = TOUCH / 4.0;

/// World units. Even a point keeps this far off, which parts floors that overlap only by their laps.
const LEAST_WIDTH: f64 = 2.0 * LAP;

/// In steps. An arc that is longer than a whole number of them by less gets no further one.
const ARC_ROUNDING: f64 = 1e-3;

/// World units: how far a cut on the grid bends a straight wall.
const CUT_ROUNDING: f64 = 4.0 * GRID;

/// In one stretch. Each further piece checks all before it.
const MOST_PIECES: usize = 128;

/// For each floor, what to cut from it.
pub fn along_walls(cells: &Cells, floor_tree: &Tree, walker: Walker) -> Vec<Vec<Polygon>> {
    let width = (f64::from(walker.radius()) - PLAY).clamp(LEAST_WIDTH, 4.0 * REACH);
    let reach = DVec3::new(width + TOUCH, walker.storey(), width + TOUCH);
    let mut margins = vec![Vec::new(); cells.floors.len()];
    for walls in cells.wall_loops() {
        let stretches = straight_stretches(cells, &walls);
        for [(ends, last), (next, _)] in polygon::edges(&stretches) {
            let in_world = ends.map(|end| cells.floor(last.cell()).lift(end));
            let [along, onward] = [ends, next].map(|[from, to]| (to - from).normalize());
            // The directions give the angle, and the cells how many whole turns it has.
            let turn = onward.angle_to(along);
            let arc = turn + TAU * ((cells.angle_after(last) - PI - turn) / TAU).round();
            for floor in boxes::touching(floor_tree, boxes::around(in_world, reach)) {
                if let Some(shares) = on_storey_of(&cells.floors[floor], in_world, walker.storey())
                {
                    let part = shares.map(|share| ends[0].lerp(ends[1], share));
                    margins[floor].push(strip(
                        part,
                        along,
                        width,
                        if shares[1] == 1.0 { arc } else { 0.0 },
                    ));
                }
            }
        }
    }
    margins
}

/// Other storeys cut a wall into pieces, whose strips would all overlap. Each stretch has its ends and
/// its last piece.
fn straight_stretches(cells: &Cells, mut walls: &[Edge]) -> Vec<([DVec2; 2], Edge)> {
    let mut stretches = Vec::new();
    while let Some(&first) = walls.first() {
        let chord = |last: Edge| [cells.start(first), cells.start(last.next())];
        let floor = |wall: Edge| cells.all[wall.cell()].floor;
        let is_straight = |&last: &usize| {
            let chord = chord(walls[last]);
            let mut corners = walls[1..=last].iter().map(|&wall| cells.start(wall));
            floor(walls[last]) == floor(first)
                && chord[0] != chord[1]
                && corners
                    .all(|at| polygon::nearest_on_segment(chord, at).distance(at) <= CUT_ROUNDING)
        };
        let last = (1..walls.len().min(MOST_PIECES)).take_while(is_straight).last().unwrap_or(0);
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
    let within_heights = [level(low - storey), level(high + storey).map(|rise| -rise)];
    let [first, last] = polygon::span(within_heights)?;
    let stretches = [
        near(sloped, [0.0; 2]),
        near(level(low), minus(sloped, level(low))),
        near(level(high), minus(level(high), sloped)),
    ];
    let whole = stretches.into_iter().flatten().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
    Some([whole[0].max(first), whole[1].min(last)]).filter(|[first, last]| first <= last)
}

/// To the left of a wall, and on through `arc` radians around its end.
fn strip([from, to]: [DVec2; 2], along: DVec2, width: f64, arc: f64) -> Polygon {
    let lapped = |at: DVec2, inward: DVec2, onward: DVec2| {
        [at + onward * LAP + inward * width, at + (onward - inward) * LAP]
    };
    let mut points = [lapped(from, along.perp(), -along), lapped(to, along.perp(), along)].concat();
    // So thin a strip is as good with square corners.
    let longest = if width < TOUCH { FRAC_PI_2 } else { ARC_STEP };
    let arc = arc.min(TAU);
    if arc > 0.0 {
        let steps = (arc / longest - ARC_ROUNDING).ceil().max(1.0);
        let (step, turned) = (arc / steps, |angle: f64| DVec2::from_angle(-angle).rotate(along));
        let corner = |index: u32| {
            to + turned((f64::from(index) + 0.5) * step).perp() * width / (step / 2.0).cos()
        };
        points.extend((0..steps as u32).map(corner));
        points.extend(lapped(to, turned(arc).perp(), turned(arc)));
    }
    polygon::hull(points)
}
