//! Part of step 9 of the build: simplifies a loop of wall edges into straight walls. The contours of other
//! layers cut one wall into many edges, and the bands eroded along those would all overlap each other.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use crate::walk::navmesh::NavMesh;
use crate::walk::polygon;
use crate::walk::tile::HalfEdge;

/// The most edges in one straight wall. Adding an edge checks all before it, so the cost is quadratic.
const MAX_EDGES: usize = 128;

/// Consecutive wall edges that stay close to the line between their ends.
pub struct StraightWall<'a> {
    pub edges: &'a [HalfEdge],
    pub ends: [DVec2; 2],
    /// The unit vector from the first end to the second.
    pub direction: DVec2,
    /// Whether this is the first wall of a run. A run is the consecutive walls that are all inside one tile,
    /// or all on one side of it.
    pub starts_run: bool,
}

/// The straight walls of a loop of edges, which may stray `max_notch` from them.
///
/// No wall is in more than one run, and the loop is rotated to start at a run, or else at its least corner.
/// So the walls of a tile do not depend on the tiles around it.
pub fn straight_walls<'a>(
    navmesh: &NavMesh,
    edges: &'a mut [HalfEdge],
    max_notch: f64,
) -> Vec<StraightWall<'a>> {
    let tile_and_side = |edge: &HalfEdge| {
        let tile = navmesh.tile_stack(edge.cell()).tile;
        (tile, navmesh.tiles[tile].rect.side_of(navmesh.ends(*edge)))
    };
    let in_same_run = |a: &HalfEdge, b: &HalfEdge| tile_and_side(a) == tile_and_side(b);
    let by_position = |a: &usize, b: &usize| {
        let [a_start, a_end] = navmesh.ends(edges[*a]);
        let [b_start, b_end] = navmesh.ends(edges[*b]);
        polygon::compare_points(&a_start, &b_start).then(polygon::compare_points(&a_end, &b_end))
    };
    let last_of_a_run = polygon::edges(edges).position(|[a, b]| !in_same_run(&a, &b));
    let first = match last_of_a_run {
        Some(last) => last + 1,
        None => (0..edges.len()).min_by(by_position).unwrap_or(0),
    };
    edges.rotate_left(first);

    let mut walls = Vec::new();
    for run in edges.chunk_by(in_same_run) {
        let mut rest = run;
        while let Some(&first) = rest.first() {
            // Greedily take edges for as long as all their corners stay near the chord.
            let chord_to = |last: usize| [navmesh.start(first), navmesh.start(rest[last].next())];
            let is_straight_to = |&last: &usize| {
                let chord = chord_to(last);
                let mut corners = rest[1..=last].iter().map(|&edge| navmesh.start(edge));
                chord[0] != chord[1]
                    && corners
                        .all(|corner| polygon::distance_to_segment(chord, corner) <= max_notch)
            };
            let last =
                (1..rest.len().min(MAX_EDGES)).take_while(is_straight_to).last().unwrap_or(0);
            let ends @ [from, to] = chord_to(last);
            let direction = (to - from).normalize();
            let starts_run = rest.len() == run.len();
            walls.push(StraightWall { edges: &rest[..=last], ends, direction, starts_run });
            rest = &rest[last + 1..];
        }
    }
    walls
}

impl StraightWall<'_> {
    /// The index of the edge that covers the most of the wall. The others may be the sides of notches, which
    /// point in any direction.
    fn main_edge(&self, navmesh: &NavMesh) -> usize {
        let covered = |index: usize| {
            let [from, to] = navmesh.ends(self.edges[index]);
            self.direction.dot(to - from)
        };
        (0..self.edges.len()).max_by(|&a, &b| covered(a).total_cmp(&covered(b))).unwrap_or(0)
    }

    /// The angle, in radians, by which the next wall turns away from the walkable area.
    pub fn angle_to(&self, next: &Self, navmesh: &NavMesh) -> f64 {
        // The two directions give the angle only up to a multiple of 2π. The angles of the cells around the
        // corner give that multiple, which matters at the tip of a thin wall.
        let by_directions =
            next.direction.perp_dot(self.direction).atan2(next.direction.dot(self.direction));
        let before_corner = &self.edges[self.main_edge(navmesh)..];
        let after_corner = &next.edges[..next.main_edge(navmesh)];
        let between = before_corner.iter().chain(after_corner);
        let by_cells: f64 = between.map(|&edge| navmesh.angle_after(edge) - PI).sum();
        by_directions + TAU * ((by_cells - by_directions) / TAU).round()
    }
}
