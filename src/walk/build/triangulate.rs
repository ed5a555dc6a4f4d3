//! A constrained Delaunay triangulation of the plan, in which no floor's outline crosses a triangle. Each
//! gets a cell for every storey there. Neighbours then share whole edges, whichever floors they are on.

use glam::{DVec2, DVec3};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::outline::{self, Outline};
use crate::geometry::predicates::orient2d;
use crate::walk::floor::Floor;
use crate::walk::navmesh::{Cell, Edge};
use crate::walk::sizes::{MAX_CELLS, MAX_COORD, MAX_JOIN_STEP};
use crate::walk::{WalkError, boxes, polygon};

struct Triangle {
    corners: [DVec2; 3],
    /// For each edge: the neighbour, and whether an outline runs between them.
    across: [Option<(usize, bool)>; 3],
}

/// The cells of all floors. Of two that are no more than `storey` apart, only the upper one is kept.
pub fn cells(outlines: &[Outline], floors: &[Floor], storey: f64) -> Result<Vec<Cell>, WalkError> {
    let triangles = triangles(&outline::uncrossed(outlines))?;
    let (patch_of, samples) = patches(&triangles);
    let floors_in = floors_at(&samples, outlines);

    let (mut cells, mut firsts, mut stack) = (Vec::new(), vec![0], Vec::new());
    for (&Triangle { corners, .. }, patch) in triangles.iter().zip(patch_of) {
        let height = |floor: u32| floors[floor as usize].height_at(middle(corners));
        stack.clear();
        stack.extend(floors_in[patch].iter().map(|&floor| (height(floor), floor)));
        stack.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut above = f64::INFINITY;
        for &(height, floor) in &stack {
            if std::mem::replace(&mut above, height) - height > storey {
                let (across, turns) = Default::default();
                cells.push(Cell { corners, across, turns, exit_edge: None, floor, island: 0 });
            }
        }
        if cells.len() > MAX_CELLS {
            return Err(WalkError::TooIntricate);
        }
        firsts.push(cells.len());
    }
    link(&mut cells, &triangles, &firsts, floors);
    Ok(cells)
}

fn middle([a, b, c]: [DVec2; 3]) -> DVec2 {
    (a + b + c) / 3.0
}

fn triangles(edges: &[[DVec2; 2]]) -> Result<Vec<Triangle>, WalkError> {
    let mut points = edges.as_flattened().to_vec();
    points.sort_unstable_by(polygon::by_x_then_y);
    points.dedup();
    let number = |end| points.partition_point(|point| polygon::by_x_then_y(point, &end).is_lt());
    let mut has_crossing = false;
    let mesh = ConstrainedDelaunayTriangulation::<Point2<f64>>::try_bulk_load_cdt(
        points.iter().map(|point| Point2::new(point.x, point.y)).collect(),
        edges.iter().map(|ends| ends.map(number)).collect(),
        |_| has_crossing = true,
    );
    let mesh = mesh.ok().filter(|_| !has_crossing).ok_or(WalkError::TooIntricate)?;
    let triangles = mesh.inner_faces().map(|face| {
        let edges = face.adjacent_edges();
        let corners = edges.map(|edge| <[f64; 2]>::from(edge.from().position()).into());
        // Face 0 is the outside.
        let neighbours = edges.map(|edge| Some(edge.rev().face().as_inner()?.index() - 1));
        let across = [0, 1, 2].map(|at| Some((neighbours[at]?, edges[at].is_constraint_edge())));
        Triangle { corners, across }
    });
    Ok(triangles.collect())
}

/// A patch is all that no outline parts. Returns each triangle's, and a point well inside each.
fn patches(triangles: &[Triangle]) -> (Vec<usize>, Vec<DVec2>) {
    let inradius = |[a, b, c]: [DVec2; 3]| {
        (b - a).perp_dot(c - a) / (a.distance(b) + b.distance(c) + c.distance(a))
    };
    let (mut patch_of, mut samples) = (vec![usize::MAX; triangles.len()], Vec::new());
    for seed in 0..triangles.len() {
        if patch_of[seed] != usize::MAX {
            continue;
        }
        let (mut stack, mut fattest) = (vec![seed], (f64::NEG_INFINITY, seed));
        patch_of[seed] = samples.len();
        while let Some(at) = stack.pop() {
            let found = (inradius(triangles[at].corners), at);
            fattest = std::cmp::max_by(fattest, found, |a, b| a.0.total_cmp(&b.0));
            for (next, is_parted) in triangles[at].across.into_iter().flatten() {
                if !is_parted && patch_of[next] == usize::MAX {
                    patch_of[next] = samples.len();
                    stack.push(next);
                }
            }
        }
        samples.push(middle(triangles[fattest.1].corners));
    }
    (patch_of, samples)
}

/// Point location: for each point, the floors whose outline a ray from it crosses an odd number of times,
/// in order.
fn floors_at(points: &[DVec2], outlines: &[Outline]) -> Vec<Vec<u32>> {
    let flat = |ends: &[DVec2; 2]| boxes::around(ends.map(|end| end.extend(0.0)), DVec3::ZERO);
    let edges: Vec<Vec<_>> = outlines.iter().map(|outline| outline.edges().collect()).collect();
    let edge_bvhs = Vec::from_iter(edges.iter().map(|edges| boxes::bvh_of(edges.iter().map(flat))));
    let at_origin = flat(&[DVec2::ZERO; 2]);
    let bounds = |at: usize| if edges[at].is_empty() { at_origin } else { edge_bvhs[at].bounds() };
    let floor_bvh = boxes::bvh_of((0..outlines.len()).map(bounds));
    let floors_holding = |&point: &DVec2| {
        let ray = flat(&[point, point.with_x(2.0 * MAX_COORD)]);
        let crosses = |[a, b]: [DVec2; 2]| {
            (a.y > point.y) != (b.y > point.y) && orient2d(a, b, point).is_gt() == (b.y > a.y)
        };
        let holds = |&floor: &usize| {
            let near = boxes::touching(&edge_bvhs[floor], ray);
            near.filter(|&edge| crosses(edges[floor][edge])).count() % 2 == 1
        };
        let candidates = boxes::touching(&floor_bvh, flat(&[point; 2]));
        let mut floors: Vec<_> = candidates.filter(holds).map(|floor| floor as u32).collect();
        floors.sort_unstable();
        floors
    };
    points.iter().map(floors_holding).collect()
}

/// Gives cells their neighbours. `firsts` has where each triangle's cells start.
fn link(cells: &mut [Cell], triangles: &[Triangle], firsts: &[usize], floors: &[Floor]) {
    for (at, triangle) in triangles.iter().enumerate() {
        for (side, across) in triangle.across.into_iter().enumerate() {
            let Some((other, _)) = across.filter(|&(other, _)| other > at) else { continue };
            let end = triangle.corners[(side + 1) % 3];
            let back = triangles[other].corners.iter().position(|&corner| corner == end);
            let Some(back) = back else { continue };
            let middle = end.midpoint(triangle.corners[side]);
            let height = |cell: &Cell| floors[cell.floor as usize].height_at(middle);
            for here in firsts[at]..firsts[at + 1] {
                let joins = |&there: &usize| {
                    cells[there].across[back].is_none()
                        && (height(&cells[here]) - height(&cells[there])).abs() <= MAX_JOIN_STEP
                };
                if let Some(there) = (firsts[other]..firsts[other + 1]).find(joins) {
                    cells[here].across[side] = Some(Edge::of(there)[back]);
                    cells[there].across[back] = Some(Edge::of(here)[side]);
                }
            }
        }
    }
}
