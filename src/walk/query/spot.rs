//! From a point in the world to a place in a cell.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::bvh::{Branch, Child};
use crate::geometry::side::side;
use crate::walk::cells::{Cells, Edge};
use crate::walk::sizes::{GRID, HEIGHT_ROUNDING, STEP};
use crate::walk::{boxes, polygon};

/// Strictly inside its cell, so that no line from it starts along an edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub cell: usize,
    pub at: DVec2,
}

impl Cells {
    /// A point of the cell, moved by as little as takes it off the edges.
    pub fn spot(&self, cell: usize, point: DVec2) -> Spot {
        let corners = self.all[cell].corners;
        let is_inside = |&at: &DVec2| polygon::edges(&corners).all(|[a, b]| side(a, b, at).is_gt());
        let moved = || {
            let middle = corners.iter().sum::<DVec2>() / 3.0;
            let (inwards, furthest) = (middle - point).normalize_and_length();
            // In a sliver, the way to the middle runs almost along its edges.
            let off_edges = Edge::of(cell).map(|edge| self.inward(edge));
            let least = f64::EPSILON * point.length().max(GRID);
            let distances = std::iter::successors(Some(least), |distance| Some(distance * 8.0));
            distances
                .take_while(|&distance| distance < furthest)
                .flat_map(|distance| {
                    off_edges.into_iter().chain([inwards]).map(move |way| point + way * distance)
                })
                .find(is_inside)
                .unwrap_or(middle)
        };
        Spot { cell, at: Some(point).filter(is_inside).unwrap_or_else(moved) }
    }

    pub fn in_world(&self, spot: Spot) -> DVec3 {
        self.floor(spot.cell).lift(spot.at)
    }

    fn nearest_in(&self, cell: usize, point: DVec3) -> DVec3 {
        self.floor(cell).lift(polygon::nearest(&self.all[cell].corners, point.xz()))
    }

    /// Within a step above or below the point, and within `slack` of it in plan.
    pub fn under(&self, point: DVec3, slack: f64, wanted: impl Fn(usize) -> bool) -> Option<Spot> {
        let reach = DVec3::new(slack, STEP + HEIGHT_ROUNDING, slack);
        let found = boxes::touching(&self.tree, boxes::around([point], reach))
            .filter(|&cell| wanted(cell))
            .map(|cell| (cell, self.nearest_in(cell, point)))
            .map(|(cell, at)| (at.xz().distance(point.xz()), cell, at))
            .filter(|&(distance, _, at)| distance <= slack && (at.y - point.y).abs() <= reach.y);
        found.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, cell, at)| self.spot(cell, at.xz()))
    }

    /// The nearest within `furthest` that is `wanted`. Each cell offers its nearest point in plan.
    pub fn nearest(
        &self,
        point: DVec3,
        mut furthest: f64,
        wanted: impl Fn(usize, DVec3) -> bool,
    ) -> Option<Spot> {
        let distance = |Branch { bounds, .. }: &Branch| {
            Some(point.clamp(bounds.min.as_dvec3(), bounds.max.as_dvec3()).distance(point))
        };
        let mut best = None;
        for (least, branch) in self.tree.search(distance) {
            if least > furthest {
                break;
            }
            if let Child::Item(cell) = branch.child {
                let at = self.nearest_in(cell, point);
                if at.distance(point) < furthest && wanted(cell, at) {
                    (furthest, best) = (at.distance(point), Some((cell, at)));
                }
            }
        }
        best.map(|(cell, at)| self.spot(cell, at.xz()))
    }
}
