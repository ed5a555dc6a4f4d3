//! Point location: finds the cell that a point in the world is in, or the nearest one.

use std::iter::successors;

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::bvh::{Branch, Bvh, Child};
use crate::geometry::edge::nearest_t;
use crate::geometry::predicates::orient2d;
use crate::walk::floor::Floor;
use crate::walk::navmesh::NavMesh;
use crate::walk::sizes::{GRID, OVERLAP};
use crate::walk::tile::HalfEdge;
use crate::walk::{boxes, polygon};

/// A point strictly inside a cell, so that no line from it starts along an edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Location {
    pub cell: usize,
    pub point: DVec2,
}

impl NavMesh {
    /// The location of a point of a cell, moved by as little as takes it off the cell's edges. A sliver may
    /// have no `f64` point inside it there, and then a neighbouring cell takes the point.
    pub fn location_in(&self, cell: usize, point: DVec2) -> Location {
        // A breadth-first search over the cells that the point is on or next to.
        let mut candidates = vec![cell];
        let mut next = 0;
        while let Some(&candidate) = candidates.get(next) {
            if let Some(point) = self.nudge_inside(candidate, point) {
                return Location { cell: candidate, point };
            }
            for edge in HalfEdge::of_cell(candidate) {
                if polygon::distance_to_segment(self.ends(edge), point) <= OVERLAP
                    && let Some(twin) = self.twin(edge)
                    && !candidates.contains(&twin.cell())
                {
                    candidates.push(twin.cell());
                }
            }
            next += 1;
        }
        Location { cell, point }
    }

    /// A point strictly inside a cell, within [`OVERLAP`] of the cell's nearest point to `point`.
    fn nudge_inside(&self, cell: usize, point: DVec2) -> Option<DVec2> {
        let corners = self.cells[cell].corners;
        let is_inside =
            |&point: &DVec2| polygon::edges(&corners).all(|[a, b]| orient2d(a, b, point).is_gt());
        if is_inside(&point) {
            return Some(point);
        }
        // Try ever longer moves, along each edge's normal and towards the centroid.
        let on_edge = polygon::nearest(&corners, point);
        let to_centroid = (corners.iter().sum::<DVec2>() / 3.0 - on_edge).normalize();
        let [a, b, c] = HalfEdge::of_cell(cell).map(|edge| self.inward_normal(edge));
        let directions = [a, b, c, to_centroid];
        let min_distance = f64::EPSILON * on_edge.length().max(GRID);
        successors(Some(min_distance), |distance| Some(distance * 8.0))
            .take_while(|&distance| distance < OVERLAP)
            .flat_map(|distance| directions.map(|direction| on_edge + direction * distance))
            .find(is_inside)
    }

    pub fn world_point(&self, location: Location) -> DVec3 {
        self.layer(location.cell).point_at(location.point)
    }

    /// The nearest locations within `max_vertical` above or below a point, and within `max_horizontal` of
    /// it in XZ. There are several if they tie, as in the middle of a wall that has no thickness.
    pub fn locate(
        &self,
        point: DVec3,
        max_horizontal: f64,
        max_vertical: f64,
        accepts_cell: impl Fn(usize) -> bool,
    ) -> Vec<Location> {
        struct NearCell {
            cell: usize,
            nearest: DVec2,
            distance: f64,
        }
        let extent = DVec3::new(max_horizontal, max_vertical, max_horizontal);
        let mut near_cells = Vec::new();
        for cell in self.cells_at(boxes::around([point], extent)) {
            let nearest = polygon::nearest(&self.cells[cell].corners, point.xz());
            let horizontal = nearest.distance(point.xz());
            if horizontal <= max_horizontal && accepts_cell(cell) {
                let vertical = (self.layer(cell).height_at(nearest) - point.y).abs();
                if vertical <= max_vertical.max(self.layer(cell).height_error()) {
                    near_cells.push(NearCell { cell, nearest, distance: horizontal + vertical });
                }
            }
        }
        near_cells.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        near_cells
            .iter()
            .take_while(|near| near.distance <= near_cells[0].distance + OVERLAP)
            .map(|near| self.location_in(near.cell, near.nearest))
            .collect()
    }

    /// The nearest location within `max_distance` that `accepts_point`. Of each flat piece of a cell, only the
    /// nearest point is put to that filter.
    pub fn nearest(
        &self,
        point: DVec3,
        max_distance: f64,
        accepts_point: impl Fn(DVec3) -> bool,
    ) -> Option<Location> {
        let near = self.nearest_pieces(point, max_distance, 0.0, |_| true, accepts_point);
        near.first().map(|piece| self.location_in(piece.cell, piece.nearest.xz()))
    }

    /// The locations on accepted cells that are nearest to a point, to within `tolerance`. Each is in a different
    /// place, such as the middle of each side of a block.
    pub fn equally_near(
        &self,
        point: DVec3,
        tolerance: f64,
        accepts_cell: impl Fn(usize) -> bool,
    ) -> Vec<Location> {
        let mut kept = Vec::<NearPiece>::new();
        for piece in self.nearest_pieces(point, f64::INFINITY, tolerance, accepts_cell, |_| true) {
            // A straight wall stays within the tolerance for this far beside its nearest point. The two sides of a
            // thin wall are closer than that, but lie in different directions.
            let same_place = (2.0 * piece.distance * tolerance).sqrt();
            let is_beside = |nearer: &NearPiece| {
                nearer.nearest.distance(piece.nearest) <= same_place
                    && (nearer.nearest - point).xz().dot((piece.nearest - point).xz()) >= 0.0
            };
            if !kept.iter().any(is_beside) {
                kept.push(piece);
            }
        }
        kept.iter().map(|piece| self.location_in(piece.cell, piece.nearest.xz())).collect()
    }

    /// The flat pieces of cells that are within `tolerance` of being the nearest to a point, the nearest first.
    fn nearest_pieces(
        &self,
        point: DVec3,
        mut max_distance: f64,
        tolerance: f64,
        accepts_cell: impl Fn(usize) -> bool,
        accepts_point: impl Fn(DVec3) -> bool,
    ) -> Vec<NearPiece> {
        let mut pieces = Vec::new();
        for (tile_distance, tile) in nearest_first(&self.tile_bvh, point) {
            if tile_distance > max_distance {
                break;
            }
            let (bvh, first_cell) = self.cell_bvh(tile);
            for (cell_distance, item) in nearest_first(bvh, point) {
                if cell_distance > max_distance {
                    break;
                }
                let cell = first_cell + item;
                if !accepts_cell(cell) {
                    continue;
                }
                for (floor, corners) in self.layer(cell).flat_pieces(&self.cells[cell].corners) {
                    let nearest = nearest_on_floor(floor, &corners, point);
                    let distance = nearest.distance(point);
                    if distance < max_distance && accepts_point(nearest) {
                        max_distance = max_distance.min(distance + tolerance);
                        pieces.push(NearPiece { cell, nearest, distance });
                    }
                }
            }
        }
        pieces.retain(|piece| piece.distance <= max_distance);
        pieces.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        pieces
    }
}

/// The point of a flat piece of a cell that is nearest to some other point.
struct NearPiece {
    cell: usize,
    nearest: DVec3,
    distance: f64,
}

/// A BVH's items with the distances from a point to their boxes, nearest first.
fn nearest_first(bvh: &Bvh, point: DVec3) -> impl Iterator<Item = (f64, usize)> {
    let distance = move |branch: &Branch| Some(branch.bounds.nearest_to(point).distance(point));
    bvh.best_first(distance).filter_map(|(distance, branch)| match branch.child {
        Child::Item(item) => Some((distance, item)),
        Child::Node(_) => None,
    })
}

/// The nearest point of a convex polygon in a floor's plane.
fn nearest_on_floor(floor: &Floor, corners: &[DVec2], point: DVec3) -> DVec3 {
    let projected = point.xz()
        + floor.gradient * floor.rise_of(point) / (1.0 + floor.gradient.length_squared());
    if polygon::nearest(corners, projected) == projected {
        return floor.point_at(projected);
    }
    let on_edge = |ends: [DVec2; 2]| {
        let [from, to] = ends.map(|end| floor.point_at(end));
        from.lerp(to, nearest_t(from - point, to - point))
    };
    let distance = |candidate: DVec3| candidate.distance_squared(point);
    let nearer = |a, b| if distance(b) < distance(a) { b } else { a };
    polygon::edges(corners).map(on_edge).fold(floor.point_at(corners[0]), nearer)
}
