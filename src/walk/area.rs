//! The walkable area, and the three things that it is asked.

use glam::{DVec3, Vec3, Vec3Swizzles};

use super::floor::Floor;
use super::navmesh::NavMesh;
use super::query::{Location, Path, Sight, tidy};
use super::sizes::{ARC_EXCESS, HEIGHT_ROUNDING, MAX_COORD, STEP, touch_at};
use super::{Role, WalkError, Walker, build, polygon};
use crate::scene::{ObjectId, Scene};

/// Where one [`Walker`] can be in a scene, on every storey. It keeps nothing of the scene, so make it again
/// when a floor or an obstacle has changed.
///
/// Floors join where they meet within a step of 0.3. A start or a goal within that height of a floor is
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
    walker: Walker,
    /// The navmesh before erosion, where a point could walk. It keeps a start from stepping through a
    /// wall.
    uneroded: NavMesh,
    pub(super) navmesh: NavMesh,
}

/// What a path tries before it searches. Only the benchmark of what that saves tries nothing.
enum Shortcut {
    LineOfSight,
    None,
}

impl WalkArea {
    /// Builds the area's navmesh. `role` may be asked about an object more than once.
    pub fn new(
        scene: &Scene,
        walker: Walker,
        role: impl FnMut(ObjectId) -> Role,
    ) -> Result<Self, WalkError> {
        let [uneroded, navmesh] = build::navmeshes(scene, walker, role)?;
        Ok(Self { walker, uneroded, navmesh })
    }

    /// Whether the walker gets there in one line that is straight in plan. From a start that is too near a
    /// wall it looks from where the walker fits, so it can be clear when a path is not `direct`.
    pub fn sight(&self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> Result<Sight, WalkError> {
        let target = checked(to.into())?;
        let (start, _) = self.start(checked(from.into())?, target)?;
        let route = self.navmesh.straight_route(start, target.xz(), self.goal(start, target));
        Ok(route.err().unwrap_or(Sight::Clear))
    }

    /// The shortest way in plan, at any angle; or, if there is none, the shortest to the nearest point
    /// that can be got to.
    pub fn path(&self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> Result<Path, WalkError> {
        self.find_path(from.into(), to.into(), Shortcut::LineOfSight)
    }

    fn find_path(&self, from: Vec3, to: Vec3, shortcut: Shortcut) -> Result<Path, WalkError> {
        let (navmesh, target) = (&self.navmesh, checked(to)?);
        let (start, lead) = self.start(checked(from)?, target)?;
        let goal = self.goal(start, target);
        let is_joined = |cell, _| navmesh.joins(start.cell, cell);
        let end = goal.or_else(|| navmesh.nearest(target, f64::INFINITY, is_joined));
        let end = end.unwrap_or(start);
        let straight = match shortcut {
            Shortcut::LineOfSight => navmesh.straight_route(start, end.at, Some(end)).ok(),
            Shortcut::None => None,
        };
        let direct = straight.is_some() && goal.is_some() && lead.is_none();
        let route = straight.or_else(|| navmesh.shortest_route(start, end, f64::INFINITY));
        let reached = goal.is_some() && route.is_some();
        let route = route.unwrap_or_else(|| vec![(start.at, start.cell); 2]);
        let (points, length) = navmesh.waypoints(lead, &route);
        Ok(Path { points, length, reached, direct })
    }

    /// Where the walker ends if it tries to move by `motion`, of which only x and z count. At a wall or a
    /// drop it keeps the part of the motion that runs along it. No motion is long enough to pass through.
    pub fn slide(&self, from: impl Into<Vec3>, motion: impl Into<Vec3>) -> Result<Vec3, WalkError> {
        let (from, motion) = (from.into(), checked(motion.into())?.with_y(0.0));
        let (start, lead) = self.start(checked(from)?, from.as_dvec3() + motion)?;
        let end = self.navmesh.slide(start, motion.xz());
        let point = tidy(self.navmesh.in_world(end.unwrap_or(start)));
        Ok(if end.is_none() && lead.is_none() { from.with_y(point.y) } else { point })
    }

    /// How far outside the navmesh a point may lie at which the walker really fits.
    fn slack(&self, point: DVec3) -> f64 {
        touch_at(point.xz()) + ARC_EXCESS * f64::from(self.walker.radius())
    }

    fn goal(&self, start: Location, point: DVec3) -> Option<Location> {
        let (navmesh, slack) = (&self.navmesh, self.slack(point));
        let ties = navmesh.under(point, slack, |cell| navmesh.joins(start.cell, cell));
        navmesh.towards(ties, point, navmesh.in_world(start), slack)
    }

    /// A start, and where it is on the floor if that is off the navmesh.
    fn start(&self, point: DVec3, goal: DVec3) -> Result<(Location, Option<DVec3>), WalkError> {
        let on = |navmesh: &NavMesh, slack| {
            navmesh.towards(navmesh.under(point, slack, |_| true), point, goal, self.slack(goal))
        };
        if let Some(location) = on(&self.navmesh, self.slack(point)) {
            return Ok((location, None));
        }
        let touch = touch_at(point.xz());
        let Some(foot) = on(&self.uneroded, touch) else {
            let holds = |floor: &Floor| {
                polygon::nearest(&floor.outline, point.xz()).distance(point.xz()) <= touch
                    && floor.rise_of(point).abs() <= STEP + HEIGHT_ROUNDING
            };
            let is_on_a_floor = self.navmesh.floors.iter().any(holds);
            return Err(if is_on_a_floor { WalkError::InObstacle } else { WalkError::OffFloor });
        };
        let can_step_to = |_, at: DVec3| {
            let stop = self.uneroded.follow(foot, at.xz(), |_, _| ());
            stop.wall.is_none() && self.uneroded.floor(stop.cell).rise_of(at).abs() <= STEP
        };
        // This is far enough to leave a corner of 40 degrees. From further in, the walker would squeeze
        // down a passage that is too narrow.
        let max_distance = 3.0 * f64::from(self.walker.radius()) + STEP + touch;
        let foot = self.uneroded.in_world(foot);
        let location = self.navmesh.nearest(foot, max_distance, can_step_to);
        Ok((location.ok_or(WalkError::NoRoom)?, Some(foot)))
    }
}

/// A finite point in `f64`. One that is further out than any floor is brought nearer, in the same
/// direction.
fn checked(point: Vec3) -> Result<DVec3, WalkError> {
    let nearer = || point.as_dvec3().clamp_length_max(16.0 * MAX_COORD);
    point.is_finite().then(nearer).ok_or(WalkError::NotFinite)
}

impl std::fmt::Debug for WalkArea {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WalkArea").field("walker", &self.walker).finish_non_exhaustive()
    }
}

/// [`WalkArea::path`] by the search alone, with no look along the straight line first.
pub fn searched_path(area: &WalkArea, from: Vec3, to: Vec3) -> Result<Path, WalkError> {
    area.find_path(from, to, Shortcut::None)
}
