//! Helpers for axis-aligned bounding boxes, and for BVHs whose items are indices into a list.

use glam::{DVec3, Vec3A, Vec3Swizzles};

use super::rect::Rect;
use crate::bvh::{Bounds, Builder, Bvh, PrimRef};
use crate::geometry::aabb_holding;
use crate::scene::Shape;

/// The box around some points, grown by `margin` and rounded outwards to `f32`.
pub fn around(points: impl IntoIterator<Item = DVec3>, margin: DVec3) -> Bounds {
    let widen = |(min, max): (DVec3, DVec3), point| (min.min(point), max.max(point));
    let (min, max) = points.into_iter().fold((DVec3::INFINITY, DVec3::NEG_INFINITY), widen);
    let rounded = aabb_holding(min - margin, max + margin);
    Bounds { min: rounded.min().into(), max: rounded.max().into() }
}

/// A loose box around a shape. A plane's is all of space.
pub fn of_shape(shape: &Shape) -> Bounds {
    match shape.loose_bounds() {
        Some(aabb) => Bounds { min: aabb.min().into(), max: aabb.max().into() },
        None => Bounds { min: Vec3A::MIN, max: Vec3A::MAX },
    }
}

/// A BVH whose item `i` is the `i`th box.
pub fn bvh_of(boxes: impl Iterator<Item = Bounds>) -> Bvh {
    let prims = Vec::from_iter(boxes.enumerate().map(|(item, bounds)| PrimRef::new(item, bounds)));
    Builder::<1>::new(prims, 0).finish(0, |leaf| leaf[0].item())
}

/// Whether two boxes have a point in common.
pub fn overlap(a: Bounds, b: Bounds) -> bool {
    (a.min.cmple(b.max) & a.max.cmpge(b.min)).all()
}

/// The items of a BVH whose boxes overlap `query`.
pub fn touching(bvh: &Bvh, query: Bounds) -> impl Iterator<Item = usize> {
    bvh.items_in(move |bounds| overlap(bounds, query))
}

/// The box over a rectangle, between two heights.
pub fn over_rect(Rect { min, max }: Rect, [low, high]: [f64; 2]) -> Bounds {
    around([DVec3::new(min.x, low, min.y), DVec3::new(max.x, high, max.y)], DVec3::ZERO)
}

/// The box over a rectangle, at all heights.
pub fn column(rect: Rect) -> Bounds {
    over_rect(rect, [f32::MIN, f32::MAX].map(f64::from))
}

/// A box seen from above.
pub fn plan_rect(Bounds { min, max }: Bounds) -> Rect {
    Rect { min: min.xz().into(), max: max.xz().into() }
}

/// The heights of a box's bottom and top.
pub fn heights(Bounds { min, max }: Bounds) -> [f64; 2] {
    [min.y.into(), max.y.into()]
}

/// The least and the greatest of some heights.
pub fn height_range(heights: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let widen = |[low, high]: [f64; 2], height| [low.min(height), high.max(height)];
    heights.into_iter().fold([f64::INFINITY, f64::NEG_INFINITY], widen)
}

/// A box grown on all sides, by one distance horizontally and another vertically.
pub fn grown(bounds: Bounds, horizontal: f64, vertical: f64) -> Bounds {
    let corners = [bounds.min.as_dvec3(), bounds.max.as_dvec3()];
    around(corners, DVec3::new(horizontal, vertical, horizontal))
}
