//! A floor: one flat surface that is walked on.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::boxes;
use super::polygon::{self, Polygon};
use super::sizes::{MAX_COORD, MAX_SLOPE};
use crate::bvh::Bounds;
use crate::geometry::BOX_FACES;
use crate::scene::{ObjectId, Shape, as_box};

const EXTENT: DVec2 = DVec2::splat(MAX_COORD);

#[derive(Clone, Debug)]
pub struct Floor {
    pub object: ObjectId,
    pub outline: Polygon,
    /// Any point of the floor's plane.
    anchor: DVec3,
    /// Height gained along x and along z.
    pub slope: DVec2,
}

impl Floor {
    pub fn all_of(object: ObjectId, shape: &Shape) -> Vec<Self> {
        let new = |anchor: DVec3, normal: DVec3, outline: Polygon| {
            let slope = -normal.xz() / normal.y;
            let outline = polygon::convex_hull(polygon::within(&outline, -EXTENT, EXTENT));
            let is_floor = slope.length() <= MAX_SLOPE && outline.len() >= 3;
            let floor = is_floor.then_some(Self { object, outline, anchor, slope })?;
            let is_in_range = floor.corners().all(|corner| corner.y.abs() < 4.0 * MAX_COORD);
            is_in_range.then_some(floor)
        };

        if let Shape::Plane(plane) = shape {
            let outline = polygon::rectangle(-EXTENT, EXTENT).into();
            return Vec::from_iter(new(plane.point().into(), plane.normal().into(), outline));
        }
        let Some((corners, axes)) = walked_box(shape) else { return Vec::new() };
        let normals = axes.into_iter().flat_map(|axis| [-axis, axis]);
        let upward = BOX_FACES.into_iter().zip(normals).filter(|(_, normal)| normal.y > 0.0);
        let floor = |(face, normal): ([usize; 4], DVec3)| {
            let middle = corners[face[0]].midpoint(corners[face[2]]);
            new(middle, normal, face.map(|corner| corners[corner].xz()).into())
        };
        upward.filter_map(floor).collect()
    }

    /// The height of the floor's plane, past its outline too.
    pub fn height_at(&self, point: DVec2) -> f64 {
        self.anchor.y + self.slope.dot(point - self.anchor.xz())
    }

    pub fn lift(&self, point: DVec2) -> DVec3 {
        DVec3::new(point.x, self.height_at(point), point.y)
    }

    /// How far a point is above the floor's plane.
    pub fn rise_of(&self, point: DVec3) -> f64 {
        point.y - self.height_at(point.xz())
    }

    pub fn corners(&self) -> impl Iterator<Item = DVec3> {
        self.outline.iter().map(|&corner| self.lift(corner))
    }

    pub fn bounds(&self, margin: DVec3) -> Bounds {
        boxes::around(self.corners(), margin)
    }
}

/// [`as_box`], within the coordinates that are walked in.
pub fn walked_box(shape: &Shape) -> Option<([DVec3; 8], [DVec3; 3])> {
    // An AABB is cut here, where that is exact: a cut along an edge of 1e30 would keep no digit.
    let limit = if let Shape::Aabb(_) = shape { DVec3::splat(2.0 * MAX_COORD) } else { DVec3::MAX };
    as_box(shape).map(|(corners, axes)| (corners.map(|corner| corner.clamp(-limit, limit)), axes))
}
