//! The tree of boxes, for things that are numbered from 0.

use glam::DVec3;

use crate::bvh::{Bounds, Draft, Entry, Tree};
use crate::geometry::Aabb;

/// Rounded outwards.
pub fn around(points: impl IntoIterator<Item = DVec3>, margin: DVec3) -> Bounds {
    let widen = |(min, max): (DVec3, DVec3), point| (min.min(point), max.max(point));
    let (min, max) = points.into_iter().fold((DVec3::INFINITY, DVec3::NEG_INFINITY), widen);
    let rounded = Aabb::holding(min - margin, max + margin);
    Bounds { min: rounded.min().into(), max: rounded.max().into() }
}

pub fn tree_of(boxes: impl Iterator<Item = Bounds>) -> Tree {
    let entries: Vec<_> =
        boxes.enumerate().map(|(item, bounds)| Entry::new(item, bounds)).collect();
    if entries.is_empty() {
        return Tree::default();
    }
    Draft::<1>::new(entries, 0).finish(0, |leaf| leaf[0].item())
}

pub fn touching(tree: &Tree, wanted: Bounds) -> impl Iterator<Item = usize> {
    tree.items_in(move |bounds| (bounds.min.cmple(wanted.max) & bounds.max.cmpge(wanted.min)).all())
}
