//! Convex polygons in plan, counter-clockwise. One may have shrunk to a segment, a point or nothing.

use std::cmp::Ordering;

use glam::DVec2;

pub use crate::geometry::edge::{edges, margins, span};
use crate::geometry::predicates::orient2d;

pub type Polygon = Vec<DVec2>;

pub fn rectangle(min: DVec2, max: DVec2) -> [DVec2; 4] {
    [min, min.with_x(max.x), max, min.with_y(max.y)]
}

/// The order of points by x and then by y. Adding zero makes -0 and 0 sort as one.
pub fn by_x_then_y(a: &DVec2, b: &DVec2) -> Ordering {
    (a.x + 0.0).total_cmp(&(b.x + 0.0)).then((a.y + 0.0).total_cmp(&(b.y + 0.0)))
}

pub fn convex_hull(mut points: Vec<DVec2>) -> Polygon {
    points.sort_unstable_by(by_x_then_y);
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    let mut corners = Polygon::new();
    for _half in ["lower", "upper"] {
        let first = corners.len();
        for &point in &points {
            while matches!(corners[first..], [.., a, b] if orient2d(a, b, point).is_le()) {
                corners.pop();
            }
            corners.push(point);
        }
        corners.pop();
        points.reverse();
    }
    corners
}

/// The convex hull after each corner is moved out `by` so much on each axis.
pub fn grown(corners: &[DVec2], by: impl Fn(DVec2) -> DVec2) -> Polygon {
    convex_hull(corners.iter().flat_map(|&at| rectangle(at - by(at), at + by(at))).collect())
}

/// The part of a polygon in which `depth`, which is linear, is not negative.
fn clipped(corners: &[DVec2], depth: impl Fn(DVec2) -> f64) -> Polygon {
    let mut kept = Polygon::new();
    for [from, to] in edges(corners) {
        let (before, after) = (depth(from), depth(to));
        kept.extend((before >= 0.0).then_some(from));
        if before.min(after) < 0.0 && before.max(after) > 0.0 {
            kept.push(from + (to - from) * (before / (before - after)));
        }
    }
    kept
}

/// The part of a polygon in which `value`, which is linear, is from `min` to `max`.
pub fn between(corners: &[DVec2], value: impl Fn(DVec2) -> f64, min: f64, max: f64) -> Polygon {
    clipped(&clipped(corners, |at| value(at) - min), |at| max - value(at))
}

pub fn within(corners: &[DVec2], min: DVec2, max: DVec2) -> Polygon {
    let mut kept = corners.to_vec();
    for axis in 0..2 {
        if kept.iter().any(|at| at[axis] < min[axis] || at[axis] > max[axis]) {
            kept = between(&kept, |at| at[axis], min[axis], max[axis]);
        }
    }
    kept
}

pub fn nearest_on_segment([from, to]: [DVec2; 2], point: DVec2) -> DVec2 {
    let along = to - from;
    match (point - from).dot(along) / along.length_squared() {
        1.0.. => to,
        share @ 0.0.. => from + along * share,
        _ => from,
    }
}

pub fn distance_to_segment(segment: [DVec2; 2], point: DVec2) -> f64 {
    nearest_on_segment(segment, point).distance(point)
}

/// The nearest point of a polygon that has an area.
pub fn nearest(corners: &[DVec2], point: DVec2) -> DVec2 {
    let facing = edges(corners).filter(|&[from, to]| orient2d(from, to, point).is_lt());
    let nearest_on_each = facing.map(|edge| nearest_on_segment(edge, point));
    let distance = |at: &DVec2| at.distance_squared(point);
    nearest_on_each.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(point)
}
