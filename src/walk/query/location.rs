//! Point location: from a point in the world to a place in a cell.

use std::iter::successors;

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::bvh::{Branch, Child};
use crate::geometry::predicates::orient2d;
use crate::walk::navmesh::{Edge, NavMesh};
use crate::walk::sizes::{GRID, HEIGHT_ROUNDING, OVERLAP, STEP};
use crate::walk::{boxes, polygon};

/// A point strictly inside a cell, so that no line from it starts along an edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Location {
    pub cell: usize,
    pub at: DVec2,
}

impl NavMesh {
    /// A point of the cell, moved by as little as takes it off the edges. A sliver may have no `f64` inside
    /// it there, and then a neighbour takes the point.
    pub fn location(&self, cell: usize, point: DVec2) -> Location {
        let mut near = vec![cell];
        for next in 0.. {
            let Some(&cell) = near.get(next) else { break };
            if let Some(at) = self.just_inside(cell, point) {
                return Location { cell, at };
            }
            for edge in Edge::of(cell) {
                let is_near = polygon::distance_to_segment(self.ends(edge), point) <= OVERLAP;
                let other = self.across(edge).map(Edge::cell);
                near.extend(other.filter(|other| is_near && !near.contains(other)));
            }
        }
        Location { cell, at: point }
    }

    fn just_inside(&self, cell: usize, point: DVec2) -> Option<DVec2> {
        let corners = self.cells[cell].corners;
        let is_inside = |&at: &_| polygon::edges(&corners).all(|[a, b]| orient2d(a, b, at).is_gt());
        if is_inside(&point) {
            return Some(point);
        }
        let point = polygon::nearest(&corners, point);
        let to_middle = (corners.iter().sum::<DVec2>() / 3.0 - point).normalize();
        let [a, b, c] = Edge::of(cell).map(|edge| self.inward(edge));
        let min_distance = f64::EPSILON * point.length().max(GRID);
        let distances = successors(Some(min_distance), |distance| Some(distance * 8.0));
        let around = |distance| [a, b, c, to_middle].map(|away| point + away * distance);
        distances.take_while(|&distance| distance < OVERLAP).flat_map(around).find(is_inside)
    }

    pub fn in_world(&self, location: Location) -> DVec3 {
        self.floor(location.cell).lift(location.at)
    }

    /// The nearest locations within a step above or below the point, and within `slack` of it in plan.
    /// There are several if it lies in the middle of a wall that has no thickness.
    pub fn under(&self, point: DVec3, slack: f64, wanted: impl Fn(usize) -> bool) -> Vec<Location> {
        let extent = DVec3::new(slack, STEP + HEIGHT_ROUNDING, slack);
        let offer = |cell: usize| {
            let at = polygon::nearest(&self.cells[cell].corners, point.xz());
            let aside = at.distance(point.xz());
            let above = (self.floor(cell).height_at(at) - point.y).abs();
            let is_near = aside <= slack && above <= extent.y;
            (is_near && wanted(cell)).then_some((aside + above, cell, at))
        };
        let near = boxes::touching(self.bvh(), boxes::around([point], extent));
        let mut offers: Vec<_> = near.filter_map(offer).collect();
        offers.sort_by(|a, b| a.0.total_cmp(&b.0));
        let ties = offers.iter().take_while(|offer| offer.0 <= offers[0].0 + OVERLAP);
        ties.map(|&(_, cell, at)| self.location(cell, at)).collect()
    }

    /// Breaks a tie between locations that are as near to a point, for one from which the goal can be
    /// reached, on its side.
    pub fn towards(
        &self,
        ties: Vec<Location>,
        point: DVec3,
        goal: DVec3,
        slack: f64,
    ) -> Option<Location> {
        if ties.len() < 2 {
            return ties.first().copied();
        }
        let merit = |location: &Location| {
            let joins = !self.under(goal, slack, |cell| self.joins(location.cell, cell)).is_empty();
            (joins, (location.at - point.xz()).dot((goal - point).xz()) >= 0.0)
        };
        ties.into_iter().rev().max_by_key(merit)
    }

    fn nearest_in(&self, cell: usize, point: DVec3) -> DVec3 {
        let (floor, slope) = (self.floor(cell), self.floor(cell).slope);
        let foot = point.xz() + slope * floor.rise_of(point) / (1.0 + slope.length_squared());
        if polygon::nearest(&self.cells[cell].corners, foot) == foot {
            return floor.lift(foot);
        }
        let on_edge = |[from, to]: [DVec3; 2]| {
            let t = (point - from).dot(to - from) / from.distance_squared(to);
            from.lerp(to, t.clamp(0.0, 1.0))
        };
        let corners = self.corners_in_world(cell);
        let distance = |at: DVec3| at.distance_squared(point);
        let nearer = |a, b| if distance(b) < distance(a) { b } else { a };
        polygon::edges(&corners).map(on_edge).fold(corners[0], nearer)
    }

    /// The nearest location within `max_distance` that is `wanted`. Each cell offers only its nearest
    /// point.
    pub fn nearest(
        &self,
        point: DVec3,
        mut max_distance: f64,
        wanted: impl Fn(usize, DVec3) -> bool,
    ) -> Option<Location> {
        let distance = |branch: &Branch| Some(branch.bounds.nearest_to(point).distance(point));
        let mut best = None;
        for (min_distance, branch) in self.bvh().best_first(distance) {
            if min_distance > max_distance {
                break;
            }
            if let Child::Item(cell) = branch.child {
                let at = self.nearest_in(cell, point);
                if at.distance(point) < max_distance && wanted(cell, at) {
                    (max_distance, best) = (at.distance(point), Some((cell, at)));
                }
            }
        }
        best.map(|(cell, at)| self.location(cell, at.xz()))
    }
}
