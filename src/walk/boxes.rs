//! BVHs over things that are numbered from 0.

use glam::DVec3;

use crate::bvh::{Bounds, Builder, Bvh, PrimRef};
use crate::geometry::aabb_holding;

/// The box around some points and a margin, rounded outwards.
pub fn around(points: impl IntoIterator<Item = DVec3>, margin: DVec3) -> Bounds {
    let widen = |(min, max): (DVec3, DVec3), point| (min.min(point), max.max(point));
    let (min, max) = points.into_iter().fold((DVec3::INFINITY, DVec3::NEG_INFINITY), widen);
    let rounded = aabb_holding(min - margin, max + margin);
    Bounds { min: rounded.min().into(), max: rounded.max().into() }
}

pub fn bvh_of(boxes: impl Iterator<Item = Bounds>) -> Bvh {
    let prims = Vec::from_iter(boxes.enumerate().map(|(item, bounds)| PrimRef::new(item, bounds)));
    Builder::<1>::new(prims, 0).finish(0, |leaf| leaf[0].item())
}

/// Whether two boxes have a point in common.
pub fn overlap(a: Bounds, b: Bounds) -> bool {
    (a.min.cmple(b.max) & a.max.cmpge(b.min)).all()
}

pub fn touching(bvh: &Bvh, wanted: Bounds) -> impl Iterator<Item = usize> {
    bvh.items_in(move |bounds| overlap(bounds, wanted))
}
