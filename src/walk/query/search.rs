//! The shortest way in plan, by A* over cones of sight, after Polyanya (Cui, Harabor and Grastien, 2017).
//!
//! A cone has its tip at the start or at a corner, and is carried from cell to cell. A corner that it
//! shows becomes the tip of more cones, into the shadow behind that corner. A cone's sides run through
//! corners of cells, so what lies in it is decided by exact signs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;

use super::Spot;
use crate::geometry::predicates::side;
use crate::walk::navmesh::{Cells, Edge};

/// The start, or a corner that a path bends at.
#[derive(Clone, Copy)]
struct Tip {
    at: DVec2,
    walked: f64,
}

#[derive(Clone, Copy)]
struct Cone {
    tip: Tip,
    /// A point on each of its sides.
    left: DVec2,
    right: DVec2,
    trail: Trail,
}

/// The last of the events that led somewhere.
type Trail = Option<u32>;

#[derive(Clone, Copy)]
pub enum Event {
    /// It bends at a point, and goes on in a cell.
    Bend(DVec2, usize),
    /// It passes onto another floor, by this edge of a cell there.
    Seam(Edge),
}

#[derive(Clone, Copy)]
enum Task {
    /// It is about to enter a cell by this edge.
    Spread(Cone, Edge),
    Turn {
        from: DVec2,
        corner: Edge,
        walked: f64,
        trail: Trail,
    },
    Arrive(Trail),
}

struct Search<'a> {
    cells: &'a Cells,
    goal: Spot,
    /// Of the cells in dead ends, only those are entered.
    leads_to_goal: Vec<bool>,
    /// For each turn.
    least_walked: Vec<f64>,
    events: Vec<(Event, Trail)>,
    tasks: Vec<Task>,
    /// The least length that each task can lead to, whose bits sort as it does; and the newest first.
    waiting: BinaryHeap<(Reverse<u64>, u32)>,
}

impl Cells {
    /// `None` if there is no way that is at most `longest`.
    pub fn search(&self, start: Spot, goal: Spot, longest: f64) -> Option<Vec<Event>> {
        let mut leads_to_goal = vec![false; self.all.len()];
        let outwards = |&cell: &usize| Some(self.across(self.all[cell].way_out?)?.cell());
        std::iter::successors(Some(goal.cell), outwards)
            .for_each(|cell| leads_to_goal[cell] = true);
        let mut search = Search {
            cells: self,
            goal,
            leads_to_goal,
            least_walked: vec![f64::INFINITY; self.turn_count],
            events: Vec::new(),
            tasks: Vec::new(),
            waiting: BinaryHeap::new(),
        };
        for edge in Edge::of(start.cell) {
            let [right, left] = self.ends(edge);
            search.look(
                Cone { tip: Tip { at: start.at, walked: 0.0 }, left, right, trail: None },
                edge,
            );
        }
        search.run(longest)
    }
}

impl Search<'_> {
    fn run(mut self, longest: f64) -> Option<Vec<Event>> {
        loop {
            let (_, task) =
                self.waiting.pop().filter(|&(Reverse(bits), _)| f64::from_bits(bits) <= longest)?;
            match self.tasks[task as usize] {
                Task::Spread(cone, entry) => self.spread(cone, entry),
                Task::Turn { from, corner, walked, trail } => {
                    self.turn(from, corner, walked, trail)
                }
                Task::Arrive(trail) => {
                    let earlier = |&at: &u32| self.events[at as usize].1;
                    let back: Vec<_> = std::iter::successors(trail, earlier).collect();
                    return Some(
                        back.into_iter().rev().map(|at| self.events[at as usize].0).collect(),
                    );
                }
            }
        }
    }

    fn push(&mut self, least: f64, task: Task) {
        self.waiting.push((Reverse(least.to_bits()), self.tasks.len() as u32));
        self.tasks.push(task);
    }

    fn record(&mut self, event: Event, after: Trail) -> Trail {
        self.events.push((event, after));
        Some(self.events.len() as u32 - 1)
    }

    /// From a tip in a cell, or at one of its corners, across it to an edge.
    fn look(&mut self, cone: Cone, exit: Edge) {
        if exit.cell() == self.goal.cell {
            self.arrive(&cone);
        }
        self.reach(&cone, exit);
        self.reach(&cone, exit.next());
        if let Some((cone, entry)) = self.pass(cone, exit) {
            self.queue(cone, entry);
        }
    }

    fn arrive(&mut self, cone: &Cone) {
        self.push(cone.tip.walked + cone.tip.at.distance(self.goal.at), Task::Arrive(cone.trail));
    }

    /// A corner that is in sight of the tip.
    fn reach(&mut self, &Cone { tip, trail, .. }: &Cone, corner: Edge) {
        let Some(turn) = self.cells.all[corner.cell()].turns[corner.side()] else { return };
        let at = self.cells.start(corner);
        let walked = tip.walked + tip.at.distance(at);
        if walked < self.least_walked[turn as usize] {
            self.least_walked[turn as usize] = walked;
            self.push(
                walked + at.distance(self.goal.at),
                Task::Turn { from: tip.at, corner, walked, trail },
            );
        }
    }

    /// `None` if there is a wall, or only a dead end.
    fn pass(&mut self, mut cone: Cone, exit: Edge) -> Option<(Cone, Edge)> {
        let entry = self.cells.across(exit)?;
        let next = &self.cells.all[entry.cell()];
        if next.way_out == Some(entry) && !self.leads_to_goal[entry.cell()] {
            return None;
        }
        if next.floor != self.cells.all[exit.cell()].floor {
            cone.trail = self.record(Event::Seam(entry), cone.trail);
        }
        Some((cone, entry))
    }

    fn queue(&mut self, cone: Cone, entry: Edge) {
        let least = cone.tip.walked + cone.least_through(self.cells.ends(entry), self.goal.at);
        self.push(least, Task::Spread(cone, entry));
    }

    /// Until it forks or ends.
    fn spread(&mut self, mut cone: Cone, mut entry: Edge) {
        loop {
            let sides =
                |point| (side(cone.tip.at, cone.left, point), side(cone.tip.at, cone.right, point));
            if entry.cell() == self.goal.cell
                && matches!(sides(self.goal.at), (left, right) if left.is_le() && right.is_ge())
            {
                return self.arrive(&cone);
            }
            let apex = self.cells.start(entry.previous());
            let (of_left, of_right) = sides(apex);
            if of_left.is_le() && of_right.is_ge() {
                self.reach(&cone, entry.previous());
            }
            let left_part =
                Cone { right: if of_right.is_gt() { apex } else { cone.right }, ..cone };
            let right_part = Cone { left: if of_left.is_lt() { apex } else { cone.left }, ..cone };
            let left = of_left.is_lt().then(|| self.pass(left_part, entry.previous())).flatten();
            let right = of_right.is_gt().then(|| self.pass(right_part, entry.next())).flatten();
            match (left, right) {
                (Some(only), None) | (None, Some(only)) => (cone, entry) = only,
                (left, right) => {
                    return left
                        .into_iter()
                        .chain(right)
                        .for_each(|(cone, entry)| self.queue(cone, entry));
                }
            }
        }
    }

    /// Looks into the cells around a corner that lie past straight ahead, on either hand.
    fn turn(&mut self, from: DVec2, corner: Edge, walked: f64, trail: Trail) {
        let cells = self.cells;
        let turn = cells.all[corner.cell()].turns[corner.side()];
        if turn.is_some_and(|turn| self.least_walked[turn as usize] < walked) {
            return;
        }
        let tip = Tip { at: cells.start(corner), walked };
        let ahead = tip.at + (tip.at - from);
        let mut look = |corner: Edge, left: Option<DVec2>, right: Option<DVec2>| {
            let [first, last] = cells.ends(corner.next());
            let trail = self.record(Event::Bend(tip.at, corner.cell()), trail);
            let cone =
                Cone { tip, left: left.unwrap_or(last), right: right.unwrap_or(first), trail };
            self.look(cone, corner.next());
        };
        let side_of = |corner: Edge| side(from, tip.at, cells.start(corner));
        let leftwards =
            cells.to_the_left(corner).skip_while(|corner| side_of(corner.previous()).is_le());
        for (index, corner) in leftwards.enumerate() {
            look(corner, None, (index == 0).then_some(ahead));
        }
        let rightwards =
            cells.to_the_right(corner).skip_while(|corner| side_of(corner.next()).is_ge());
        for (index, corner) in rightwards.enumerate() {
            look(corner, (index == 0).then_some(ahead), None);
        }
    }
}

impl Cone {
    /// The shortest way from the tip to the goal through the cone's part of an edge, if nothing else
    /// were in the way.
    fn least_through(&self, [left, right]: [DVec2; 2], goal: DVec2) -> f64 {
        let (tip, along) = (self.tip.at, right - left);
        let depth = along.perp_dot(goal - left);
        // A way that passes the edge and comes back is as long as one to the mirror image.
        let beyond = goal - along.perp() * (2.0 * depth.min(0.0) / along.length_squared());
        let by_way_of = |side: DVec2| {
            let share = (side - tip).perp_dot(tip - left) / (side - tip).perp_dot(along);
            let end = left + along * if share > 0.0 { share.min(1.0) } else { 0.0 };
            tip.distance(end) + end.distance(beyond)
        };
        if (self.left - tip).perp_dot(beyond - tip) > 0.0 {
            by_way_of(self.left)
        } else if (self.right - tip).perp_dot(beyond - tip) < 0.0 {
            by_way_of(self.right)
        } else {
            tip.distance(beyond)
        }
    }
}
