//! A floor: one flat, convex face that is walked on.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::polygon::{self, Polygon};
use super::rect::Rect;
use super::sizes::MAX_COORD;
use super::walker::MAX_GRADIENT;
use super::{Walker, boxes};
use crate::bvh::Bounds;
use crate::geometry::BOX_FACES;
use crate::scene::Shape;

/// The part of the world that floors are clipped to, in XZ.
const WORLD_RECT: Rect = Rect { min: DVec2::splat(-MAX_COORD), max: DVec2::splat(MAX_COORD) };

/// How far above or below the origin a floor extends, in world units.
const MAX_HEIGHT: f64 = 4.0 * MAX_COORD;

#[derive(Clone, Debug)]
pub struct Floor {
    /// The floor in XZ.
    pub polygon: Polygon,
    /// The rectangle around `polygon`.
    pub rect: Rect,
    /// The heights of the lowest and the highest corner.
    pub heights: [f64; 2],
    /// Any point of the floor's plane.
    anchor: DVec3,
    /// The height gained per unit along x and along z.
    pub gradient: DVec2,
}

impl Floor {
    /// The faces of a plane or a box that face up, however steeply. A mesh has [faces](super::face::Face) instead.
    pub fn upward_faces_of(shape: &Shape) -> Vec<Self> {
        let from_face = |anchor: DVec3, normal: DVec3, corners: &[DVec2]| {
            let gradient = -normal.xz() / normal.y;
            let faces_up = normal.y > 0.0 && gradient.length() <= MAX_GRADIENT;
            if faces_up { Self::new(anchor, gradient, corners.to_vec()) } else { None }
        };
        match shape {
            Shape::Plane(plane) => {
                let up = plane.normal() * plane.normal().y.signum();
                Vec::from_iter(from_face(plane.point().into(), up.into(), &WORLD_RECT.corners()))
            }
            Shape::Aabb(_) | Shape::Obb(_) => {
                let Some((corners, axes)) = clamped_box(shape) else { return Vec::new() };
                let normals = axes.into_iter().flat_map(|axis| [-axis, axis]);
                let from_box_face = |(face, normal): ([usize; 4], DVec3)| {
                    let center = corners[face[0]].midpoint(corners[face[2]]);
                    from_face(center, normal, &face.map(|corner| corners[corner].xz()))
                };
                BOX_FACES.into_iter().zip(normals).filter_map(from_box_face).collect()
            }
            Shape::Mesh(_) | Shape::Sphere(_) | Shape::Capsule(_) => Vec::new(),
        }
    }

    /// Whether the face is not too steep for a walker.
    pub fn is_walkable_by(&self, walker: Walker) -> bool {
        self.gradient.length() <= walker.max_gradient()
    }

    /// `None` if no area is left within [`WORLD_RECT`] and [`MAX_HEIGHT`].
    pub fn new(anchor: DVec3, gradient: DVec2, corners: Polygon) -> Option<Self> {
        let height_at = |point: DVec2| anchor.y + gradient.dot(point - anchor.xz());
        let corners = polygon::clip_to_rect(corners, WORLD_RECT);
        let corners = polygon::clip_to_range(corners, height_at, -MAX_HEIGHT, MAX_HEIGHT);
        let polygon = polygon::convex_hull(corners);
        let rect = Rect::around(polygon.iter().copied());
        let heights = boxes::height_range(polygon.iter().copied().map(height_at));
        (polygon.len() >= 3).then_some(Self { polygon, rect, heights, anchor, gradient })
    }

    /// Another floor in this one's plane, over the convex hull of some points.
    pub fn coplanar_over(&self, points: Polygon) -> Option<Self> {
        Self::new(self.anchor, self.gradient, points)
    }

    /// The height of the floor's plane, also outside the floor's polygon.
    pub fn height_at(&self, point: DVec2) -> f64 {
        self.anchor.y + self.gradient.dot(point - self.anchor.xz())
    }

    /// The point of the floor's plane above or below a point in XZ.
    pub fn point_at(&self, point: DVec2) -> DVec3 {
        DVec3::new(point.x, self.height_at(point), point.y)
    }

    /// How far a point is above the floor's plane.
    pub fn rise_of(&self, point: DVec3) -> f64 {
        point.y - self.height_at(point.xz())
    }

    /// Bounds on the height of the floor's plane, within `margin` of the floor's part in `rect`. The floor
    /// must touch `rect`.
    pub fn heights_near(&self, rect: Rect, margin: f64) -> [f64; 2] {
        let Rect { min, max } = self.rect.intersection(rect);
        let [low, high] = self.heights;
        let middle = self.height_at(min.midpoint(max));
        let spread = self.gradient.abs().dot(max - min) / 2.0;
        let beyond = self.gradient.abs().element_sum() * margin;
        [(middle - spread).clamp(low, high) - beyond, (middle + spread).clamp(low, high) + beyond]
    }

    pub fn bounds(&self) -> Bounds {
        boxes::over_rect(self.rect, self.heights)
    }

    /// How far a point is from the floor, in XZ.
    pub fn distance_to(&self, point: DVec2) -> f64 {
        polygon::nearest(&self.polygon, point).distance(point)
    }

    /// A conservative overlap test: `false` if all the points are more than about `margin` outside one edge.
    pub fn may_touch(&self, points: &[DVec2], margin: f64) -> bool {
        polygon::edge_half_planes(&self.polygon, margin)
            .all(|depth| points.iter().any(|&point| depth(point) >= 0.0))
    }

    /// The part of a polygon that is over the floor or within about `margin` of that.
    pub fn clip(&self, corners: Polygon, margin: f64) -> Polygon {
        polygon::clip_to_polygon(&self.polygon, self.rect, corners, margin)
    }

    /// [`Self::clip`] for a segment: the range of `t` that is kept.
    pub fn clip_segment(&self, ends: [DVec2; 2], margin: f64) -> Option<[f64; 2]> {
        polygon::clip_segment(&self.polygon, self.rect, ends, margin)
    }
}

/// The corners and axes of a shape that is a box. An AABB is clamped to a size that covers the navmesh.
pub fn clamped_box(shape: &Shape) -> Option<([DVec3; 8], [DVec3; 3])> {
    // Clamping an AABB is exact, whereas clipping an edge of length 1e30 later would lose every digit.
    let limit = if let Shape::Aabb(_) = shape { DVec3::splat(2.0 * MAX_COORD) } else { DVec3::MAX };
    shape.as_box().map(|(corners, axes)| (corners.map(|corner| corner.clamp(-limit, limit)), axes))
}
