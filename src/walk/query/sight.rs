//! A straight line, followed from cell to cell. The cells are the spatial index: it tests only the edges
//! that it comes to, and stays on its own storey.

use glam::{DVec2, Vec3};

use super::Spot;
use crate::geometry::segment::{Shared, shared};
use crate::geometry::side::side;
use crate::walk::cells::{Cells, Edge};

/// What becomes of a walk in one straight line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Sight {
    /// It gets to the goal.
    Clear,
    /// A wall or a drop stops it.
    #[non_exhaustive]
    Blocked {
        /// Where the walker's middle stops.
        point: Vec3,
        /// The ends of the walkable area's edge that the line crosses there.
        edge: [Vec3; 2],
    },
    /// Nothing stops it, but it ends above or below the goal.
    #[non_exhaustive]
    OtherStorey {
        /// Where it ends.
        point: Vec3,
    },
}

/// Where a line ended.
pub struct Stop {
    pub cell: usize,
    pub at: DVec2,
    pub wall: Option<Edge>,
}

impl Cells {
    /// `on_entering` is told of each further cell, and where the line enters it.
    pub fn follow(&self, from: Spot, to: DVec2, mut on_entering: impl FnMut(usize, DVec2)) -> Stop {
        let mut cell = from.cell;
        loop {
            // A corner on the line counts as to its left, so there is always one way out.
            let is_right = self.all[cell].corners.map(|corner| side(from.at, to, corner).is_lt());
            let leads_out = |edge: &Edge| is_right[edge.side()] && !is_right[edge.next().side()];
            let exit = Edge::of(cell).into_iter().find(leads_out);
            let crossing = exit.and_then(|edge| match shared([from.at, to], self.ends(edge)) {
                Shared::Crossing(at) => Some((edge, at)),
                Shared::Touching(at) if at != to => Some((edge, at)),
                _ => None,
            });
            let Some((edge, at)) = crossing else { return Stop { cell, at: to, wall: None } };
            let Some(next) = self.across(edge) else { return Stop { cell, at, wall: Some(edge) } };
            cell = next.cell();
            on_entering(cell, at);
        }
    }

    /// Of a line that did not get to its goal.
    pub fn sight_from(&self, stop: &Stop) -> Sight {
        let lift = |at| self.floor(stop.cell).lift(at).as_vec3();
        match stop.wall {
            Some(wall) => Sight::Blocked { point: lift(stop.at), edge: self.ends(wall).map(lift) },
            None => Sight::OtherStorey { point: lift(stop.at) },
        }
    }
}
