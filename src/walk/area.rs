//! [`WalkArea`], the public face of a navmesh, and its three queries: sight, path and slide.

use std::sync::Arc;

use glam::{DVec3, Vec3, Vec3Swizzles};

use super::build::{BuildError, TileSet, build};
use super::navmesh::NavMesh;
use super::query::{Location, Path, Route, RoutePoint, Sight, route_length, to_f32};
use super::sizes::{ARC_EXCESS, MAX_COORD, touch_distance_at};
use super::{Role, WalkError, Walker, boxes};
use crate::progress::Progress;
use crate::scene::{ObjectId, Scene};

/// The most equally near points that a path is searched to. A round pillar has one on each of its sides.
const MAX_TIED_ENDS: usize = 32;

/// Where one [`Walker`] can be in a scene, on every storey. It does not follow the scene: when a floor or an
/// obstacle has changed, ask for an [`updated`](Self::updated) one.
///
/// Floors join where they meet within the walker's step. A start or a goal within that height of a floor is
/// put on it. A start that is too near a wall or a drop first steps to where the walker fits.
///
/// ```
/// use raypick::glam::vec3;
/// use raypick::walk::{Role, WalkArea, Walker};
/// use raypick::{Aabb, Scene};
///
/// let mut scene = Scene::new();
/// let floor = scene.insert(Aabb::new(vec3(-9.0, -1.0, -9.0), vec3(9.0, 0.0, 9.0))?);
/// scene.insert(Aabb::new(vec3(0.0, 0.0, -3.0), vec3(0.0, 2.0, 3.0))?);
/// let role = |id| if id == floor { Role::Floor } else { Role::Obstacle };
/// let area = WalkArea::new(&scene, Walker::new(0.0, 1.6)?, role)?;
///
/// let path = area.path(vec3(-4.0, 0.0, 0.0), vec3(4.0, 0.0, 0.0))?;
/// assert!(path.reached && !path.direct && (path.length - 10.0).abs() < 1e-3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct WalkArea {
    /// The tiles that the navmesh was stitched from, which an update reuses.
    tile_set: Arc<TileSet>,
    pub(super) navmesh: NavMesh,
}

/// What a path query tries before it searches. `None` is for measuring and testing the search alone.
#[derive(Clone, Copy, PartialEq)]
enum Shortcut {
    LineOfSight,
    None,
}

/// Where a query starts.
struct QueryStart {
    location: Location,
    /// The requested point on its floor, if that is off the navmesh. A path steps from there to `location`.
    off_mesh_point: Option<DVec3>,
}

impl WalkArea {
    /// Builds the area's navmesh.
    pub fn new(
        scene: &Scene,
        walker: Walker,
        role: impl FnMut(ObjectId) -> Role,
    ) -> Result<Self, WalkError> {
        Self::build_uncancelled(None, scene, walker, role)
    }

    /// The same area as [`Self::new`] would give for this walker, but only the tiles near a change are built
    /// again. Changes are found by comparing the objects' ids, shapes and roles.
    pub fn updated(
        &self,
        scene: &Scene,
        role: impl FnMut(ObjectId) -> Role,
    ) -> Result<Self, WalkError> {
        Self::build_uncancelled(Some(self), scene, self.tile_set.walker, role)
    }

    fn build_uncancelled(
        older: Option<&Self>,
        scene: &Scene,
        walker: Walker,
        role: impl FnMut(ObjectId) -> Role,
    ) -> Result<Self, WalkError> {
        Self::with_progress(older, scene, walker, role, &Progress::default()).map_err(|error| {
            match error {
                BuildError::Refused(error) => error,
                BuildError::Cancelled => unreachable!("nobody else has this progress"),
            }
        })
    }

    /// [`Self::updated`] if there is an `older` area, and otherwise [`Self::new`]. It reports its progress, and
    /// can be cancelled.
    pub(crate) fn with_progress(
        older: Option<&Self>,
        scene: &Scene,
        walker: Walker,
        role: impl FnMut(ObjectId) -> Role,
        progress: &Progress,
    ) -> Result<Self, BuildError> {
        let empty = TileSet::empty(walker);
        let previous = older.map_or(&empty, |older| &older.tile_set);
        let (tile_set, navmesh) = build(previous, scene, role, progress)?;
        Ok(Self { tile_set: Arc::new(tile_set), navmesh })
    }

    /// Whether the walker gets to `to` along a line that is straight in XZ. If the start is too near a
    /// wall, the line starts where the walker fits, so sight can be clear when a path is not `direct`.
    pub fn sight(&self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> Result<Sight, WalkError> {
        let target = checked_point(to.into())?;
        let start = self.locate_start(checked_point(from.into())?, target)?.location;
        let goal = self.locate_goal(start, target);
        let route = self.navmesh.straight_route(start, target.xz(), goal);
        Ok(route.err().unwrap_or(Sight::Clear))
    }

    /// The shortest path in XZ, at any angle. If the goal is out of reach, the shortest path to the
    /// nearest point that can be reached, or to any point that is as near.
    pub fn path(&self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> Result<Path, WalkError> {
        self.find_path(from.into(), to.into(), Shortcut::LineOfSight)
    }

    fn find_path(&self, from: Vec3, to: Vec3, shortcut: Shortcut) -> Result<Path, WalkError> {
        let target = checked_point(to)?;
        let QueryStart { location: start, off_mesh_point } =
            self.locate_start(checked_point(from)?, target)?;

        let goal = self.locate_goal(start, target);
        let (route, is_straight) = match goal {
            Some(goal) => self.route_to(start, goal, f64::INFINITY, shortcut),
            None => (self.route_towards(start, target, shortcut), false),
        };
        let direct = is_straight && off_mesh_point.is_none();
        let reached = goal.is_some() && route.is_some();

        let route = route.unwrap_or_else(|| vec![RoutePoint::from(start); 2]);
        let (points, length) = self.navmesh.waypoints(off_mesh_point, &route);
        Ok(Path { points, length, reached, direct })
    }

    /// The shortest route, unless it would take a search and be longer than `max_length`, and whether it is straight.
    fn route_to(
        &self,
        start: Location,
        end: Location,
        max_length: f64,
        shortcut: Shortcut,
    ) -> (Option<Route>, bool) {
        // A raycast is much cheaper than a search, and a clear straight line is the shortest path.
        if shortcut == Shortcut::LineOfSight
            && let Ok(straight) = self.navmesh.straight_route(start, end.point, Some(end))
        {
            return (Some(straight), true);
        }
        (self.navmesh.shortest_route(start, end, max_length), false)
    }

    /// The shortest route to any of the reachable points that are nearest to a goal out of reach.
    fn route_towards(&self, start: Location, goal: DVec3, shortcut: Shortcut) -> Option<Route> {
        let is_connected = |cell| self.navmesh.are_connected(start.cell, cell);
        let mut ends = self.navmesh.equally_near(goal, self.tolerance_at(goal), is_connected);
        let beeline = |end: &Location| end.point.distance(start.point);
        ends.sort_by(|a, b| beeline(a).total_cmp(&beeline(b)));
        let mut best = None;
        let mut best_length = f64::INFINITY;
        for end in ends.into_iter().take(MAX_TIED_ENDS) {
            if beeline(&end) >= best_length {
                break;
            }
            if let (Some(route), _) = self.route_to(start, end, best_length, shortcut) {
                best_length = route_length(&route);
                best = Some(route);
            }
        }
        best
    }

    /// Where the walker ends if it tries to move by `motion`, whose y is ignored. At a wall or a drop it
    /// keeps the part of the motion that runs along the edge. No motion is long enough to tunnel through.
    pub fn slide(&self, from: impl Into<Vec3>, motion: impl Into<Vec3>) -> Result<Vec3, WalkError> {
        let from = from.into();
        let motion = checked_point(motion.into())?.with_y(0.0);
        let start = self.locate_start(checked_point(from)?, from.as_dvec3() + motion)?;
        let end = self.navmesh.slide(start.location, motion.xz());
        let position = to_f32(self.navmesh.world_point(end.unwrap_or(start.location)));
        // A walker that cannot move keeps its exact x and z, so that it does not creep.
        let stands_still = end.is_none() && start.off_mesh_point.is_none();
        Ok(if stands_still { from.with_y(position.y) } else { position })
    }

    /// How far the walker may really fit outside the navmesh, whose rounded corners are polygons.
    fn tolerance_at(&self, point: DVec3) -> f64 {
        touch_distance_at(point.xz()) + ARC_EXCESS * f64::from(self.tile_set.walker.radius())
    }

    /// The nearest locations at a point, on the cells that `accepts_cell`.
    fn locate(&self, point: DVec3, accepts_cell: impl Fn(usize) -> bool) -> Vec<Location> {
        self.navmesh.locate(
            point,
            self.tolerance_at(point),
            self.tile_set.walker.max_step(),
            accepts_cell,
        )
    }

    /// Chooses among locations that are equally near to `point`. It prefers one from which the goal can be
    /// reached, then one on the goal's side of `point`, and then the first.
    fn break_tie(&self, ties: Vec<Location>, point: DVec3, goal: DVec3) -> Option<Location> {
        if ties.len() < 2 {
            return ties.first().copied();
        }
        ties.into_iter().rev().max_by_key(|location| {
            let is_connected = |cell| self.navmesh.are_connected(location.cell, cell);
            let reaches_goal = !self.locate(goal, is_connected).is_empty();
            let is_on_goal_side = (location.point - point.xz()).dot((goal - point).xz()) >= 0.0;
            (reaches_goal, is_on_goal_side)
        })
    }

    /// The location of a goal, if it is on the navmesh and connected to the start.
    fn locate_goal(&self, start: Location, point: DVec3) -> Option<Location> {
        let ties = self.locate(point, |cell| self.navmesh.are_connected(start.cell, cell));
        self.break_tie(ties, point, self.navmesh.world_point(start))
    }

    fn locate_start(&self, point: DVec3, goal: DVec3) -> Result<QueryStart, WalkError> {
        match self.break_tie(self.locate(point, |_| true), point, goal) {
            Some(location) => Ok(QueryStart { location, off_mesh_point: None }),
            None => self.step_onto_navmesh(point, goal),
        }
    }

    /// Moves a start that is too near a wall or a drop to the nearest location where the walker fits.
    fn step_onto_navmesh(&self, point: DVec3, goal: DVec3) -> Result<QueryStart, WalkError> {
        let walker = self.tile_set.walker;
        let touch_distance = touch_distance_at(point.xz());
        let max_step = walker.max_step();
        // Three radii are enough to leave a corner of 40 degrees. A longer step would let the walker
        // squeeze down a passage that is too narrow for it.
        let max_distance = 3.0 * f64::from(walker.radius()) + max_step + touch_distance;

        // The step is traced on the uneroded navmesh, so that it cannot pass through a wall.
        let point_bounds = boxes::around([point], DVec3::ZERO);
        let uneroded = self.tile_set.uneroded_near(point_bounds, max_distance + touch_distance);
        let on_floor = uneroded.locate(point, touch_distance, max_step, |_| true);
        let Some(&first_on_floor) = on_floor.first() else {
            return Err(self.tile_set.fault_of_start(point, touch_distance));
        };

        let nearest_fit = |from: Location| {
            let can_step_to = |to: DVec3| {
                let end = uneroded.raycast(from, to.xz(), |_, _| ());
                end.wall.is_none()
                    && (uneroded.layer(end.cell).height_at(to.xz()) - to.y).abs() <= max_step
            };
            self.navmesh.nearest(uneroded.world_point(from), max_distance, can_step_to)
        };
        let candidates = on_floor.into_iter().filter_map(nearest_fit).collect();
        let location = self.break_tie(candidates, point, goal).ok_or(WalkError::NoRoom)?;
        Ok(QueryStart { location, off_mesh_point: Some(uneroded.world_point(first_on_floor)) })
    }

    /// [`WalkArea::path`] by the search alone, with no raycast along the straight line first.
    pub(crate) fn searched_path(&self, from: Vec3, to: Vec3) -> Result<Path, WalkError> {
        self.find_path(from, to, Shortcut::None)
    }

    /// How many tiles an area has, and how many of them were built for it and not taken from an older one.
    pub(crate) fn tile_counts(&self) -> [usize; 2] {
        [self.navmesh.tiles.len(), self.tile_set.rebuilt_count]
    }
}

/// Checks that a point is finite, and converts it to `f64`. A point that is far beyond any floor is
/// brought nearer to the origin, in the same direction.
fn checked_point(point: Vec3) -> Result<DVec3, WalkError> {
    if !point.is_finite() {
        return Err(WalkError::NotFinite);
    }
    Ok(point.as_dvec3().clamp_length_max(16.0 * MAX_COORD))
}

impl std::fmt::Debug for WalkArea {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WalkArea").field("walker", &self.tile_set.walker).finish_non_exhaustive()
    }
}
