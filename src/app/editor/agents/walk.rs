//! Moves one unit along a path. Its position and facing depend only on the distance covered, so
//! they are the same at any frame rate.

use std::collections::VecDeque;

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use crate::app::document::{Document, Revision, Unit};
use crate::app::editor::navmeshes::CachedNavMesh;
use crate::walk::Walker;

/// How fast units walk, in world units per second.
pub const SPEED: f64 = 4.0;
/// How fast units rotate, in degrees per second.
const ROTATION_SPEED: f64 = 720.0;
/// In world units. A move that is shorter than this in the XZ plane, such as the rise of a stair
/// step, has no direction to face.
const MIN_HORIZONTAL_MOVE: f64 = 1e-3;

/// The part of a path that a unit has yet to walk.
#[derive(Clone, Debug)]
pub struct PathFollower {
    /// False if the path only leads as near to the goal as the unit can get.
    pub reaches_goal: bool,
    /// The unit's position, followed by the remaining waypoints.
    points: VecDeque<DVec3>,
    /// The [key](NavMesh::key) of the navmesh that the path was found on.
    pub navmesh_key: (Walker, Revision),
}

/// A unit's facing, in degrees, after rotating for `seconds` towards a direction in the XZ plane.
pub fn rotate_towards(facing: f32, direction: DVec2, seconds: f64) -> f32 {
    if direction.length() < MIN_HORIZONTAL_MOVE {
        return facing;
    }
    let facing = f64::from(facing);
    let target_facing = direction.x.atan2(direction.y).to_degrees();
    let remaining = f64::from(Unit::angle(target_facing - facing));
    let max_rotation = ROTATION_SPEED * seconds;
    Unit::angle(facing + remaining.clamp(-max_rotation, max_rotation))
}

impl PathFollower {
    /// Plans the unit's path to `goal`. The error says why the unit cannot walk at all.
    pub fn new(
        document: &Document,
        navmesh: &CachedNavMesh,
        unit: Unit,
        goal: Vec3,
    ) -> Result<Self, String> {
        let area = navmesh.area.as_ref()?;
        let path = area
            .path(unit.position, goal)
            .map_err(|error| document.explain_walk_error(error, unit.position, unit.walker))?;
        let points = [unit.position].into_iter().chain(path.points).map(DVec3::from).collect();
        Ok(Self { reaches_goal: path.reached, points, navmesh_key: navmesh.key })
    }

    /// The unit's position, followed by the remaining waypoints.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.points.iter().map(|point| point.as_vec3())
    }

    pub fn has_arrived(&self) -> bool {
        self.points.len() == 1
    }

    /// Walks for `seconds`, and returns the unit with its new position and facing.
    pub fn advance(&mut self, mut unit: Unit, seconds: f64) -> Unit {
        let mut distance_left = SPEED * seconds;
        while distance_left > 0.0
            && let Some(&waypoint) = self.points.get(1)
        {
            let segment = waypoint - self.points[0];
            let covered = distance_left.min(segment.length());
            unit.facing = rotate_towards(unit.facing, segment.xz(), covered / SPEED);
            if covered < segment.length() {
                self.points[0] += segment.normalize() * covered;
            } else {
                self.points.pop_front();
            }
            distance_left -= covered;
        }
        Unit { position: self.points[0].as_vec3(), ..unit }
    }
}
