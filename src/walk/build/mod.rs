//! From a scene to a navmesh, in two rounds.
//!
//! The first finds where a point can walk: each floor less what stands on it, joined to the others. The
//! second erodes that by the radius, along its walls. Where floors join there is no wall, so no stair or
//! ramp can block its own foot.

mod erode;
mod footprint;
mod joins;
mod outline;
mod survey;
mod triangulate;

use std::sync::Arc;

use glam::DVec3;

use super::floor::Floor;
use super::navmesh::NavMesh;
use super::polygon::Polygon;
use super::sizes::{MAX_CELLS, MAX_CORNERS, MAX_CRACK, STEP};
use super::{Role, WalkError, Walker, boxes};
use crate::scene::{ObjectId, Scene, objects_in};
use outline::Outline;

/// The margin around a floor in which another one may join it, or its cracks may be filled.
const NEARBY: DVec3 = DVec3::new(2.0 * MAX_CRACK, 2.0 * STEP, 2.0 * MAX_CRACK);

/// Two navmeshes: where a point can walk, and where the walker can.
pub fn navmeshes(
    scene: &Scene,
    walker: Walker,
    mut role: impl FnMut(ObjectId) -> Role,
) -> Result<[NavMesh; 2], WalkError> {
    let mut corners = 0;
    let mut count = |more: usize| {
        corners += more;
        if corners > MAX_CORNERS { Err(WalkError::TooIntricate) } else { Ok(()) }
    };
    let mut floors = Vec::new();
    for (id, shape) in scene.iter().filter(|&(id, _)| role(id) == Role::Floor) {
        for floor in Floor::all_of(id, shape) {
            count(floor.outline.len())?;
            floors.push(floor);
        }
    }
    if floors.is_empty() {
        return Err(WalkError::NoFloor);
    }
    let floors: Arc<[Floor]> = floors.into();
    let floor_bvh = boxes::bvh_of(floors.iter().map(|floor| floor.bounds(DVec3::ZERO)));

    // For each floor, the parts of its outline and what is cut from that.
    let (mut all_parts, mut all_cuts, mut pairs) = (Vec::new(), Vec::new(), 0);
    for (index, floor) in floors.iter().enumerate() {
        let (mut parts, mut cuts) = (vec![joins::inflated(&floor.outline)], Vec::new());
        for other in boxes::touching(&floor_bvh, floor.bounds(NEARBY)).filter(|&at| at != index) {
            pairs += 1;
            parts.extend(joins::crack_fillers(floor, &floors[other]));
            let covered = joins::covered_by(floor, &floors[other]);
            cuts.extend((!covered.is_empty()).then_some(covered));
        }
        if pairs > MAX_CELLS {
            return Err(WalkError::TooIntricate);
        }
        let room = footprint::Room::above(floor, walker, NEARBY.x);
        let wanted = room.bounds();
        for (id, shape) in objects_in(scene, |bounds| boxes::overlap(bounds, wanted)) {
            if id != floor.object && role(id) != Role::Ignored {
                let footprints = room.footprints(shape);
                count(footprints.iter().map(Vec::len).sum())?;
                cuts.extend(footprints);
            }
        }
        all_parts.push(parts);
        all_cuts.push(cuts);
    }
    let navmesh_of = |outlines: &[Outline]| {
        let cells = triangulate::cells(outlines, &floors, walker.storey())?;
        Ok(survey::with_islands(cells, floors.clone()))
    };
    let cut = |all_parts: &[Vec<Polygon>]| -> Vec<_> {
        let floors = all_parts.iter().zip(&all_cuts);
        floors.map(|(parts, cuts)| Outline::union(parts).without(cuts)).collect()
    };
    let mut outlines = cut(&all_parts);
    let mut uneroded = navmesh_of(&outlines)?;
    let is_cracked: Vec<_> = all_parts.iter().map(|parts| parts.len() > 1).collect();
    let holes = joins::holes_between_cracks(&uneroded, &is_cracked);
    if !holes.is_empty() {
        holes.into_iter().for_each(|(floor, hole)| all_parts[floor].push(hole));
        outlines = cut(&all_parts);
        uneroded = navmesh_of(&outlines)?;
    }

    let margins = erode::along_walls(&uneroded, &floor_bvh, walker);
    let eroded = outlines.into_iter().zip(&margins).map(|(outline, cuts)| outline.without(cuts));
    Ok([uneroded, survey::for_searches(navmesh_of(&Vec::from_iter(eroded))?)])
}
