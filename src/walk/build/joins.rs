//! How a floor's outline changes where it meets another floor.

use std::collections::BTreeSet;

use glam::DVec2;

use crate::walk::floor::Floor;
use crate::walk::navmesh::NavMesh;
use crate::walk::polygon::{self, Polygon};
use crate::walk::sizes::{HEIGHT_ROUNDING, MAX_CRACK, MAX_JOIN_STEP, OVERLAP, STEP, TOUCH};

/// The cosine between two edges' directions, below which they face each other across a crack.
const FACING: f64 = -0.9;

/// The widest hole that is filled, in world units: the diagonal of where the widest cracks meet.
const MAX_HOLE: f64 = 1.5 * MAX_CRACK;

/// An outline grown by [`OVERLAP`]. Floors that only abut then overlap, and the higher one is walked on
/// there.
pub fn inflated(outline: &[DVec2]) -> Polygon {
    polygon::grown(outline, |_| DVec2::splat(OVERLAP))
}

/// Where `other` lies on `floor` within a step. What is higher still is an obstacle.
pub fn covered_by(floor: &Floor, other: &Floor) -> Polygon {
    let rise = |point| other.height_at(point) - floor.height_at(point);
    // Where the two cross, each goes on a little way under the other.
    polygon::between(&other.outline, rise, 4.0 * OVERLAP, MAX_JOIN_STEP)
}

/// `floor`, carried on across the cracks to `other`.
pub fn crack_fillers(floor: &Floor, other: &Floor) -> Vec<Polygon> {
    let filler = |[from, to]: [DVec2; 2], far: [DVec2; 2]| {
        let (along, length) = (to - from).normalize_and_length();
        if along.dot((far[1] - far[0]).normalize()) > FACING {
            return None;
        }
        let offset = |at: DVec2| along.dot(at - from);
        let width = |at: DVec2| (at - from).perp_dot(along);
        let rise = |at: DVec2| other.height_at(at) - floor.height_at(at);
        let step = STEP + HEIGHT_ROUNDING;
        let [start, end] = far.map(|at| {
            let (offset, width, rise) = (offset(at), width(at), rise(at));
            [offset, length - offset, width, MAX_CRACK + TOUCH - width, step - rise, step + rise]
        });
        let shares = polygon::span(start.into_iter().zip(end).map(Into::into))?;
        let [a, b] = shares.map(|share| far[0].lerp(far[1], share));
        let is_crack = width(a).max(width(b)) > OVERLAP && a.distance(b) > OVERLAP;
        is_crack.then(|| inflated(&[a, b, from + along * offset(b), from + along * offset(a)]))
    };
    let fillers_of = |near| polygon::edges(&other.outline).filter_map(move |far| filler(near, far));
    polygon::edges(&floor.outline).flat_map(fillers_of).collect()
}

/// Where cracks meet, their fillers leave a hole between them. This gives each, with a floor around it.
pub fn holes_between_cracks(navmesh: &NavMesh, is_cracked: &[bool]) -> Vec<(usize, Polygon)> {
    if !is_cracked.contains(&true) {
        return Vec::new();
    }
    let mut holes = Vec::new();
    for walls in navmesh.wall_loops() {
        let corners = || walls.iter().map(|&wall| navmesh.start(wall));
        let first = navmesh.start(walls[0]);
        let is_small = corners().all(|corner| corner.distance(first) <= MAX_HOLE);
        let edges = || walls.iter().map(|&wall| navmesh.ends(wall));
        let area = || edges().map(|[a, b]| (a - first).perp_dot(b - first)).sum::<f64>();
        let floors = BTreeSet::from_iter(walls.iter().map(|wall| navmesh.cells[wall.cell()].floor));
        if is_small && area() < 0.0 && floors.iter().any(|&floor| is_cracked[floor as usize]) {
            let hole = inflated(&Vec::from_iter(corners()));
            holes.extend(floors.into_iter().map(|floor| (floor as usize, hole.clone())));
        }
    }
    holes
}
