//! 2D polygons, as seen from above: hulls, clipping, offsets and distances. A polygon is convex and counter-clockwise
//! unless a function says that it takes any loop. It may have degenerated to a segment, a point or nothing.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Sub};

use glam::DVec2;

pub use crate::geometry::edge::{edges, margins, span};
use crate::geometry::predicates::orient2d;
use crate::walk::rect::Rect;

pub type Polygon = Vec<DVec2>;

/// The cosine between two edges' directions, below which an offset bevels their corner instead of
/// mitring it. A mitre there would be a long spike.
pub const MIN_MITRE_COSINE: f64 = -0.5;

/// The most points whose hull is found by sorting them all.
const MAX_UNFILTERED_POINTS: usize = 32;

/// The order of points by x and then by y. Adding zero makes -0 and 0 sort as one.
pub fn compare_points(a: &DVec2, b: &DVec2) -> Ordering {
    (a.x + 0.0).total_cmp(&(b.x + 0.0)).then((a.y + 0.0).total_cmp(&(b.y + 0.0)))
}

/// An arbitrary order of polygons that depends only on their corners, to make builds deterministic.
pub fn compare_polygons(a: &[DVec2], b: &[DVec2]) -> Ordering {
    a.iter().copied().map(point_key).cmp(b.iter().copied().map(point_key))
}

/// The convex hull, by the monotone chain (Andrew, "Another efficient algorithm for convex hulls in two
/// dimensions", 1979). Collinear points are dropped.
pub fn convex_hull(mut points: Vec<DVec2>) -> Polygon {
    if points.len() > MAX_UNFILTERED_POINTS {
        drop_inner_points(&mut points);
    }
    points.sort_unstable_by(compare_points);
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    let mut corners = Polygon::with_capacity(points.len().min(MAX_UNFILTERED_POINTS) + 1);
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

/// Drops the points that are strictly inside the polygon of the extreme points in eight directions (Akl and
/// Toussaint, "A fast convex hull algorithm", 1978).
fn drop_inner_points(points: &mut Vec<DVec2>) {
    let mut extremes = [(f64::NEG_INFINITY, DVec2::ZERO); 8];
    for &point @ DVec2 { x, y } in points.iter() {
        let supports = [x, x + y, y, y - x, -x, -x - y, -y, x - y];
        for (extreme, support) in extremes.iter_mut().zip(supports) {
            if support > extreme.0 {
                *extreme = (support, point);
            }
        }
    }
    let octagon = convex_hull(extremes.map(|(_, point)| point).into());
    if octagon.len() >= 3 {
        points.retain(|&point| edges(&octagon).any(|[a, b]| orient2d(a, b, point).is_le()));
    }
}

/// The convex hull of a rectangle around each corner. With a constant `half_size`, this is the Minkowski
/// sum of the polygon and that rectangle.
pub fn grown(corners: &[DVec2], half_size: impl Fn(DVec2) -> DVec2) -> Polygon {
    let square = |&point: &DVec2| {
        Rect { min: point - half_size(point), max: point + half_size(point) }.corners()
    };
    convex_hull(corners.iter().flat_map(square).collect())
}

/// The part of a polygon in which the linear function `depth` is not negative (Sutherland and Hodgman,
/// "Reentrant Polygon Clipping", 1974). The polygon need not be convex: each point that is
/// kept has the same winding number as before.
pub fn clip_to_half_plane(corners: Polygon, depth: impl Fn(DVec2) -> f64) -> Polygon {
    if corners.iter().all(|&point| depth(point) >= 0.0) {
        return corners;
    }
    let mut kept = Polygon::with_capacity(corners.len() + 1);
    extend_with_clipped(&mut kept, &corners, depth);
    kept
}

/// Adds the corners of [`clip_to_half_plane`] to `kept`, for a polygon in any number of dimensions.
pub fn extend_with_clipped<Point>(
    kept: &mut Vec<Point>,
    corners: &[Point],
    depth: impl Fn(Point) -> f64,
) where
    Point: Copy + Add<Output = Point> + Sub<Output = Point> + Mul<f64, Output = Point>,
{
    for [from, to] in edges(corners) {
        let before = depth(from);
        let after = depth(to);
        if before >= 0.0 {
            kept.push(from);
        }
        if before.min(after) < 0.0 && before.max(after) > 0.0 {
            kept.push(from + (to - from) * (before / (before - after)));
        }
    }
}

/// The part of a polygon in which the linear function `value` is from `min` to `max`.
pub fn clip_to_range(
    corners: Polygon,
    value: impl Fn(DVec2) -> f64,
    min: f64,
    max: f64,
) -> Polygon {
    let above_min = clip_to_half_plane(corners, |point| value(point) - min);
    clip_to_half_plane(above_min, |point| max - value(point))
}

pub fn clip_to_rect(corners: Polygon, Rect { min, max }: Rect) -> Polygon {
    (0..2)
        .fold(corners, |kept, axis| clip_to_range(kept, |point| point[axis], min[axis], max[axis]))
}

/// For each edge, its inner half-plane as a linear function. The function is not negative up to `margin`
/// outside the edge, and is negative from `margin` times the square root of 2 outside it. The margin is scaled by
/// the edge's L1 length, which spares a square root.
pub fn edge_half_planes(
    corners: &[DVec2],
    margin: f64,
) -> impl Iterator<Item = impl Fn(DVec2) -> f64> {
    edges(corners).map(move |[from, to]| {
        let scaled_margin = margin * (to - from).abs().element_sum();
        move |point: DVec2| (to - from).perp_dot(point - from) + scaled_margin
    })
}

/// The part of `subject` within about `margin` of a polygon. `rect` is the rectangle around the polygon.
/// It cuts off the spike that the margin would add to a sharp corner.
pub fn clip_to_polygon(corners: &[DVec2], rect: Rect, subject: Polygon, margin: f64) -> Polygon {
    let clipped = edge_half_planes(corners, margin).fold(subject, clip_to_half_plane);
    clip_to_rect(clipped, rect.grown(margin))
}

/// [`clip_to_polygon`] for a segment: the part that is kept, as fractions of the way from its start to its end.
pub fn clip_segment(
    corners: &[DVec2],
    rect: Rect,
    ends: [DVec2; 2],
    margin: f64,
) -> Option<[f64; 2]> {
    let depths = edge_half_planes(corners, margin).map(|depth| ends.map(depth));
    span(depths.chain(rect.grown(margin).margins(ends)))
}

/// Twice the area of a loop, which is negative if it runs clockwise.
pub fn doubled_signed_area(corners: &[DVec2]) -> f64 {
    edges(corners).map(|[from, to]| (from - corners[0]).perp_dot(to - corners[0])).sum()
}

/// Offsets any loop to its right, which is outwards if it is counter-clockwise. The result may cross
/// itself, but the winding number of no point decreases.
pub fn offset(corners: &[DVec2], distance: f64) -> Polygon {
    #[derive(Clone, Copy)]
    struct DirectedEdge {
        end: DVec2,
        direction: DVec2,
        length: f64,
    }
    let directed_edges = Vec::from_iter(edges(corners).map(|[start, end]| {
        let (direction, length) = (end - start).normalize_and_length();
        DirectedEdge { end, direction, length }
    }));
    let mut moved = Polygon::with_capacity(directed_edges.len());
    for [incoming, outgoing] in edges(&directed_edges) {
        let corner = incoming.end;
        let before = incoming.direction;
        let after = outgoing.direction;
        let cosine = before.dot(after);
        let is_convex = before.perp_dot(after) >= 0.0;
        let has_long_edges = incoming.length.min(outgoing.length) > 4.0 * distance;
        let incoming_end = corner - before.perp() * distance;
        let outgoing_start = corner - after.perp() * distance;
        if cosine > MIN_MITRE_COSINE && (is_convex || has_long_edges) {
            moved.push(corner - (before + after).perp() * distance / (1.0 + cosine));
        } else if is_convex {
            moved.extend([incoming_end + before * distance, outgoing_start - after * distance]);
        } else {
            // A mitre could overshoot the edges of this concave corner, so pass through the corner itself.
            moved.extend([incoming_end, corner, outgoing_start]);
        }
    }
    moved
}

/// The even-odd test for a point in any loops: whether a ray along x crosses an odd number of edges.
/// The caller may leave out edges that the ray cannot cross.
pub fn encloses(edges: impl Iterator<Item = [DVec2; 2]>, point: DVec2) -> bool {
    let crosses = |&[a, b]: &[DVec2; 2]| {
        (a.y > point.y) != (b.y > point.y) && orient2d(a, b, point).is_gt() == (b.y > a.y)
    };
    edges.filter(crosses).count() % 2 == 1
}

pub fn nearest_on_segment([from, to]: [DVec2; 2], point: DVec2) -> DVec2 {
    let along = to - from;
    match (point - from).dot(along) / along.length_squared() {
        1.0.. => to,
        t @ 0.0.. => from + along * t,
        _ => from,
    }
}

pub fn distance_to_segment(segment: [DVec2; 2], point: DVec2) -> f64 {
    nearest_on_segment(segment, point).distance(point)
}

/// The nearest point of a polygon that has an area.
pub fn nearest(corners: &[DVec2], point: DVec2) -> DVec2 {
    let facing = edges(corners).filter(|&[from, to]| orient2d(from, to, point).is_lt());
    let candidates = facing.map(|edge| nearest_on_segment(edge, point));
    let distance = |candidate: &DVec2| candidate.distance_squared(point);
    candidates.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(point)
}

/// A key for sorting edges, which puts an edge next to its reverse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct EdgeKey {
    /// The keys of the two ends, the lesser first. An edge and its reverse have the same.
    pub undirected: [[u64; 2]; 2],
    /// Whether the edge runs from the first of those ends to the second.
    pub is_forward: bool,
}

pub fn edge_key(ends: [DVec2; 2]) -> EdgeKey {
    let [from, to] = ends.map(point_key);
    EdgeKey { undirected: [from.min(to), from.max(to)], is_forward: from < to }
}

/// A key for hashing and sorting that equal points share. Adding zero makes -0 and 0 equal.
pub fn point_key(point: DVec2) -> [u64; 2] {
    (point + 0.0).to_array().map(f64::to_bits)
}
