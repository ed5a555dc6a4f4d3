//! Paths. A query first finds a route, which is a path in XZ, and then drapes it over the floors.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use super::search::RouteEvent;
use super::sight::crossing;
use super::{Location, Sight};
use crate::walk::navmesh::NavMesh;
use crate::walk::polygon;
use crate::walk::sizes::{TOUCH_DISTANCE, touch_distance_at};

/// How near, in world units, a waypoint has to be to the line between its neighbours to be left out.
const COLLINEAR_DISTANCE: f64 = TOUCH_DISTANCE / 10.0;

/// A path from a start towards a goal.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// The waypoints from the start to the end, on the floors: at least two, and one wherever the
    /// direction or the slope changes. A step has one at its foot and one at its top.
    pub points: Vec<Vec3>,
    /// The length along the floors, slopes included. The height of a step does not count.
    pub length: f32,
    /// Whether the path gets to the goal. If not, it ends at the nearest point to it that the walker can
    /// get to.
    pub reached: bool,
    /// Whether the path gets to the goal in one line that is straight in XZ.
    pub direct: bool,
}

/// A point at which a route starts, bends, passes onto another layer or ends.
#[derive(Clone, Copy)]
pub struct RoutePoint {
    point: DVec2,
    /// A cell of the layer that the route continues on.
    cell: usize,
}

impl From<Location> for RoutePoint {
    fn from(Location { cell, point }: Location) -> Self {
        Self { point, cell }
    }
}

/// A path in XZ.
pub type Route = Vec<RoutePoint>;

pub fn route_length(route: &Route) -> f64 {
    route.array_windows().map(|[from, to]| from.point.distance(to.point)).sum()
}

impl NavMesh {
    /// The straight route to `target`, or else what stops it. `goal` is the target's location, if it has one.
    pub fn straight_route(
        &self,
        start: Location,
        target: DVec2,
        goal: Option<Location>,
    ) -> Result<Route, Sight> {
        let target = goal.map_or(target, |goal| goal.point);
        let mut route = vec![RoutePoint::from(start)];
        let end = self.raycast(start, target, |cell, point| route.push(RoutePoint { point, cell }));
        if end.wall.is_none() && goal.is_some_and(|goal| goal.cell == end.cell) {
            route.push(RoutePoint { point: end.point, cell: end.cell });
            return Ok(route);
        }

        // Obstacles are inflated slightly, so a line that only grazes a corner is stopped by it. Such a
        // line counts as clear if a route around the corner stays within touching distance of the line.
        let touches_line = |point| {
            polygon::distance_to_segment([start.point, target], point) <= touch_distance_at(point)
        };
        let max_length = start.point.distance(target) + 2.0 * touch_distance_at(end.point);
        if let Some(goal) = goal
            && let Some(wall) = end.wall
            && self.ends(wall).into_iter().any(touches_line)
            && let Some(detour) = self.shortest_route(start, goal, max_length)
            && detour.iter().all(|bend| touches_line(bend.point))
        {
            return Ok(detour);
        }

        let on_floor = |point| self.layer(end.cell).point_at(point).as_vec3();
        let point = on_floor(end.point);
        Err(match end.wall {
            Some(wall) => Sight::Blocked { point, edge: self.ends(wall).map(on_floor) },
            None => Sight::OtherStorey { point },
        })
    }

    /// The shortest route; `None` if there is none that is at most `max_length` long.
    pub fn shortest_route(
        &self,
        start: Location,
        goal: Location,
        max_length: f64,
    ) -> Option<Route> {
        let events = self.search(start, goal, max_length)?;
        let mut route = vec![RoutePoint::from(start)];
        // Where a leg crosses onto another layer is known only once the end of that leg is.
        let mut layer_entries = Vec::new();
        let arrival = RouteEvent::Bend { point: goal.point, cell: goal.cell };
        for event in events.into_iter().chain([arrival]) {
            match event {
                RouteEvent::LayerChange { entry } => layer_entries.push(entry),
                RouteEvent::Bend { point, cell } => {
                    let leg = [route[route.len() - 1].point, point];
                    for entry in layer_entries.drain(..) {
                        let point = crossing(leg, self.ends(entry));
                        route.push(RoutePoint { point, cell: entry.cell() });
                    }
                    route.push(RoutePoint { point, cell });
                }
            }
        }
        Some(route)
    }

    /// Drapes a route over the floors, and returns its waypoints and its length. If the path starts off the
    /// navmesh, it first steps from `off_mesh_point` to the start of the route.
    pub fn waypoints(&self, off_mesh_point: Option<DVec3>, route: &Route) -> (Vec<Vec3>, f32) {
        let mut legs = Vec::with_capacity(route.len());
        if let Some(point) = off_mesh_point {
            legs.push(vec![point, self.layer(route[0].cell).point_at(route[0].point)]);
        }
        for [from, to] in route.array_windows() {
            legs.push(self.layer(from.cell).drape([from.point, to.point]));
        }
        let points = legs.concat();
        let is_step = |[a, b]: &[DVec3; 2]| a.xz() == b.xz();
        let strides = points.array_windows().filter(|ends| !is_step(ends));
        let length: f64 = strides.map(|[a, b]| a.distance(*b)).sum();
        // An empty sum is -0.
        (drop_collinear(&points), length.abs() as f32)
    }
}

/// The points in `f32`, without those that lie on the line between the points kept before and after them.
fn drop_collinear(points: &[DVec3]) -> Vec<Vec3> {
    let is_between = |from: DVec3, to: DVec3, point: DVec3| {
        let (direction, length) = (to - from).normalize_and_length();
        let nearest = from + direction * direction.dot(point - from).clamp(0.0, length);
        nearest.distance(point) <= COLLINEAR_DISTANCE
    };
    let mut kept = vec![0];
    for next in 2..points.len() {
        let last = kept[kept.len() - 1];
        let skipped = &points[last + 1..next];
        if !skipped.iter().all(|&point| is_between(points[last], points[next], point)) {
            kept.push(next - 1);
        }
    }
    kept.push(points.len() - 1);
    kept.into_iter().map(|index| to_f32(points[index])).collect()
}

/// Converts a point to `f32`. A [`Location`] is nudged off the edges of its cell, which would show in a
/// coordinate that should be zero, so tiny coordinates become zero.
pub fn to_f32(point: DVec3) -> Vec3 {
    /// The size below which a coordinate is zero, in world units: far below the grid's spacing, and far
    /// above a nudge.
    const NEGLIGIBLE: f64 = 1e-9;
    point.map(|value| if value.abs() < NEGLIGIBLE { 0.0 } else { value }).as_vec3()
}
