//! The navmesh as plain triangles and edges, to be drawn or compared.

use glam::{DVec3, Vec3Swizzles};

use super::navmesh::Edge;
use super::{WalkArea, boxes, polygon};
use crate::geometry::Aabb;

/// The part of one cell that is within some bounds.
#[derive(Clone, Debug, PartialEq)]
pub struct Patch {
    /// The corners of a convex polygon.
    pub corners: Vec<DVec3>,
    /// Those of its edges that are walls or drops.
    pub walls: Vec<[DVec3; 2]>,
    /// The height in the middle of its floor.
    pub level: f64,
}

/// The navmesh's cells, cut to `bounds`, of which only x and z count.
pub fn patches(area: &WalkArea, bounds: Aabb) -> impl Iterator<Item = Patch> {
    let navmesh = &area.navmesh;
    let [min, max] = [bounds.min(), bounds.max()].map(DVec3::from);
    let column = boxes::around([min, max], DVec3::Y * f64::from(f32::MAX));
    let (min, max) = (min.xz(), max.xz());
    boxes::touching(navmesh.bvh(), column).map(move |cell| {
        let floor = navmesh.floor(cell);
        let wall = |edge: Edge| {
            let ends @ [from, to] = navmesh.ends(edge);
            let margins = |axis| polygon::margins(ends.map(|end| end[axis]), min[axis], max[axis]);
            let shares = polygon::span((0..2).flat_map(margins))?;
            Some(shares.map(|share| floor.lift(from.lerp(to, share))))
        };
        let walls = Edge::of(cell).into_iter().filter(|&edge| navmesh.across(edge).is_none());
        let inside = polygon::within(&navmesh.cells[cell].corners, min, max);
        Patch {
            corners: inside.into_iter().map(|at| floor.lift(at)).collect(),
            walls: walls.filter_map(wall).collect(),
            level: floor.corners().map(|corner| corner.y).sum::<f64>() / floor.outline.len() as f64,
        }
    })
}
