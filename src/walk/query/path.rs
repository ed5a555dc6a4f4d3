//! A way in plan, laid onto the floors.

use glam::{DVec2, DVec3, Vec3};

use super::search::Event;
use super::sight::crossing;
use super::{Sight, Spot};

use crate::walk::navmesh::Cells;
use crate::walk::polygon;
use crate::walk::sizes::{TOUCH, touch_at};

/// World units. A point that is nearer than this to the line between its neighbours is left out.
const STRAIGHT: f64 = TOUCH / 10.0;

/// The way that a walker takes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// From the start to the end, on the floors: at least two, and one wherever the direction or the slope
    /// changes. A step has one at its foot and one at its top.
    pub points: Vec<Vec3>,
    /// Along the floors, slopes included. The height of a step does not count.
    pub length: f32,
    /// If not, it ends at the point nearest to the goal that the walker can get to.
    pub reached: bool,
    /// Whether it gets to the goal in one line that is straight in plan.
    pub direct: bool,
}

/// Each point with a cell of the floor that the way goes on by.
pub type Way = Vec<(DVec2, usize)>;

impl Cells {
    /// The way straight to `target`, or else what stops it. `goal` is its spot, if it has one.
    pub fn straight_way(
        &self,
        start: Spot,
        target: DVec2,
        goal: Option<Spot>,
    ) -> Result<Way, Sight> {
        let mut way = vec![(start.at, start.cell)];
        let line = [start.at, goal.map_or(target, |goal| goal.at)];

        let stop = self.follow(start, line[1], |cell, at| way.push((at, cell)));
        if stop.wall.is_none() && goal.is_some_and(|goal| goal.cell == stop.cell) {
            way.push((stop.at, stop.cell));
            return Ok(way);
        }
        // A line that only brushes a corner is in sight, though the skin on that corner stops it.
        let touches =
            |at: DVec2| polygon::nearest_on_segment(line, at).distance(at) <= touch_at(at);
        let brushes = stop.wall.is_some_and(|wall| self.ends(wall).into_iter().any(touches));
        let longest = line[0].distance(line[1]) + 2.0 * touch_at(stop.at);
        goal.filter(|_| brushes)
            .and_then(|goal| self.shortest_way(start, goal, longest))
            .filter(|way| way.iter().all(|&(at, _)| touches(at)))
            .ok_or_else(|| self.sight_from(&stop))
    }

    pub fn shortest_way(&self, start: Spot, goal: Spot, longest: f64) -> Option<Way> {
        let events = self.search(start, goal, longest)?;
        let (mut way, mut seams) = (vec![(start.at, start.cell)], Vec::new());
        for event in events.into_iter().chain([Event::Bend(goal.at, goal.cell)]) {
            match event {
                Event::Seam(entry) => seams.push(entry),
                Event::Bend(at, cell) => {
                    let leg = [way[way.len() - 1].0, at];
                    way.extend(
                        seams.drain(..).map(|seam| (crossing(leg, self.ends(seam)), seam.cell())),
                    );
                    way.push((at, cell));
                }
            }
        }
        Some(way)
    }

    /// `lead` is where it starts from, if that is off the cells.
    pub fn laid(&self, lead: Option<DVec3>, way: &Way, reached: bool, direct: bool) -> Path {
        let on_floor = |pair: &[(DVec2, usize)]| {
            [pair[0].0, pair[1].0].map(|at| self.floor(pair[0].1).lift(at))
        };
        let first = lead.map(|lead| [lead, self.floor(way[0].1).lift(way[0].0)]);
        let legs: Vec<_> = first.into_iter().chain(way.windows(2).map(on_floor)).collect();
        Path {
            points: straightened(legs.as_flattened()),
            length: legs.iter().map(|[from, to]| from.distance(*to)).sum::<f64>() as f32,
            reached,
            direct,
        }
    }
}

fn straightened(points: &[DVec3]) -> Vec<Vec3> {
    let is_between = |from: DVec3, to: DVec3, point: DVec3| {
        let (along, length) = (to - from).normalize_and_length();
        (from + along * along.dot(point - from).clamp(0.0, length)).distance(point) <= STRAIGHT
    };
    let mut kept = vec![0];
    for next in 2..points.len() {
        let last = kept[kept.len() - 1];
        if !points[last + 1..next]
            .iter()
            .all(|&point| is_between(points[last], points[next], point))
        {
            kept.push(next - 1);
        }
    }
    kept.push(points.len() - 1);
    kept.into_iter().map(|at| tidy(points[at])).collect()
}

/// Without the trace that moving a point off an edge leaves in a zero.
pub fn tidy(point: DVec3) -> Vec3 {
    /// World units: far below the grid, and far above that move.
    const TRACE: f64 = 1e-9;
    point.map(|value| if value.abs() < TRACE { 0.0 } else { value }).as_vec3()
}
