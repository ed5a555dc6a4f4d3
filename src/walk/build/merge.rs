//! Part of step 7 of the build: merges convex footprints whose union is convex. The triangles of an upright
//! wall all lie on one line in XZ, and cutting them out one by one would make every pair of their edges cross.

use glam::DVec2;

use crate::walk::polygon::{self, Polygon};
use crate::walk::rect::Rect;
use crate::walk::sizes::{OVERLAP, f32_spacing_at};

/// The most polygons that are merged, which is quadratic. More are left as they are.
const MAX_POLYGONS: usize = 1024;

/// A polygon, and the rectangle around it.
struct BoundedPolygon {
    corners: Polygon,
    rect: Rect,
}

impl BoundedPolygon {
    fn new(corners: Polygon) -> Self {
        Self { rect: Rect::around(corners.iter().copied()), corners }
    }
}

/// The merged polygons. A merge adds no more area than the rounding of their corners could.
pub fn merge_convex(polygons: Vec<Polygon>) -> Vec<Polygon> {
    if polygons.len() > MAX_POLYGONS {
        return polygons;
    }
    let polygons = polygons.into_iter().filter(|corners| !corners.is_empty());
    let mut pieces = Vec::from_iter(polygons.map(BoundedPolygon::new));
    // Large pieces come first, since they swallow small ones.
    pieces.sort_by(|a, b| {
        let by_size = b.rect.longer_side().total_cmp(&a.rect.longer_side());
        by_size.then_with(|| polygon::compare_polygons(&a.corners, &b.corners))
    });
    let mut merged = Vec::new();
    for piece in pieces {
        merge_into(&mut merged, piece);
    }
    merged.into_iter().map(|piece| piece.corners).collect()
}

/// Adds a piece to some others. It is merged with one after another of them, for as long as any union is convex.
fn merge_into(merged: &mut Vec<BoundedPolygon>, mut piece: BoundedPolygon) {
    let furthest = piece.rect.min.abs().max(piece.rect.max.abs());
    let tolerance = OVERLAP + 2.0 * f32_spacing_at(furthest).max_element();
    loop {
        let reach = piece.rect.grown(tolerance);
        let mut neighbours =
            merged.iter().enumerate().filter(|(_, neighbour)| neighbour.rect.touches(reach));
        let covers_piece = |neighbour: &BoundedPolygon| {
            piece.corners.iter().all(|&corner| contains(&neighbour.corners, corner, tolerance))
        };
        if neighbours.clone().any(|(_, neighbour)| covers_piece(neighbour)) {
            return;
        }
        let first_union = neighbours.find_map(|(index, neighbour)| {
            Some((index, convex_union(&piece, neighbour, tolerance)?))
        });
        let Some((index, union)) = first_union else {
            merged.push(piece);
            return;
        };
        merged.swap_remove(index);
        piece = BoundedPolygon::new(union);
    }
}

/// Whether a point is inside a polygon, or within `tolerance` of it.
fn contains(corners: &[DVec2], point: DVec2, tolerance: f64) -> bool {
    let mut facing_edges = polygon::edges(corners)
        .filter(|&[from, to]| (to - from).perp_dot(point - from) <= 0.0)
        .peekable();
    facing_edges.peek().is_none()
        || facing_edges.any(|edge| polygon::distance_to_segment(edge, point) <= tolerance)
}

/// The union of two polygons if it is convex, which is when they cover every edge of their hull.
fn convex_union(a: &BoundedPolygon, b: &BoundedPolygon, tolerance: f64) -> Option<Polygon> {
    let has_separating_edge = |corners: &[DVec2], points: &[DVec2]| {
        polygon::edge_half_planes(corners, tolerance)
            .any(|depth| points.iter().all(|&point| depth(point) < 0.0))
    };
    if has_separating_edge(&a.corners, &b.corners) || has_separating_edge(&b.corners, &a.corners) {
        return None;
    }
    let is_covered = |edge: [DVec2; 2]| {
        let has_both_ends =
            |piece: &BoundedPolygon| edge.iter().all(|end| piece.corners.contains(end));
        if has_both_ends(a) || has_both_ends(b) {
            return true;
        }
        // The edge runs from one polygon to the other, so their parts of it have to meet.
        let spans =
            [a, b].map(|piece| polygon::clip_segment(&piece.corners, piece.rect, edge, tolerance));
        let [Some([a_start, a_end]), Some([b_start, b_end])] = spans else { return false };
        a_start.max(b_start) <= a_end.min(b_end)
    };
    let hull = polygon::convex_hull([&a.corners[..], &b.corners[..]].concat());
    let is_convex = polygon::edges(&hull).all(is_covered);
    is_convex.then_some(hull)
}
