//! A constrained Delaunay triangulation of the plan, in which no floor's outline crosses a triangle. Each
//! gets a cell for every storey there. Neighbours then share whole edges, whichever floors they are on.

use glam::{DVec2, DVec3};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::outline::{self, Outline};
use crate::bvh::{Bounds, Bvh};
use crate::geometry::predicates::orient2d;
use crate::walk::floor::Floor;
use crate::walk::navmesh::{Cell, Edge};
use crate::walk::sizes::{MAX_CELLS, MAX_COORD, MAX_JOIN_STEP};
use crate::walk::{WalkError, Walker, boxes};

struct Triangle {
    corners: [DVec2; 3],
    /// For each edge: the neighbour, and whether an outline runs between them.
    across: [Option<(usize, bool)>; 3],
}

pub fn cells(
    outlines: &[Outline],
    floors: &[Floor],
    walker: Walker,
) -> Result<Vec<Cell>, WalkError> {
    let triangles = triangles(&outline::uncrossed(outlines))?;
    let (patch_of, samples) = patches(&triangles);
    let locator = Locator::new(outlines);
    let floors_in: Vec<_> = samples.into_iter().map(|sample| locator.floors_at(sample)).collect();

    let (mut cells, mut firsts, mut stack) = (Vec::new(), vec![0], Vec::new());
    for (&Triangle { corners, .. }, patch) in triangles.iter().zip(patch_of) {
        let height = |floor: u32| floors[floor as usize].height_at(middle(corners));
        stack.clear();
        stack.extend(floors_in[patch].iter().map(|&floor| (height(floor), floor)));
        stack.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut above = f64::INFINITY;
        for &(height, floor) in &stack {
            if std::mem::replace(&mut above, height) - height > walker.storey() {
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
    let order = |a: &DVec2, b: &DVec2| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y));
    let mut points = edges.as_flattened().to_vec();
    points.sort_unstable_by(order);
    points.dedup();
    let number = |end: DVec2| points.partition_point(|point| order(point, &end).is_lt());
    let mut has_crossing = false;
    let mesh = ConstrainedDelaunayTriangulation::<Point2<f64>>::try_bulk_load_cdt(
        points.iter().map(|point| Point2::new(point.x, point.y)).collect(),
        edges.iter().map(|ends| ends.map(number)).collect(),
        |_| has_crossing = true,
    );
    let mesh = mesh.ok().filter(|_| !has_crossing).ok_or(WalkError::TooIntricate)?;
    let triangles = mesh.inner_faces().map(|face| {
        let edges = face.adjacent_edges();
        Triangle {
            corners: edges.map(|edge| <[f64; 2]>::from(edge.from().position()).into()),
            // Face 0 is the outside.
            across: edges.map(|edge| {
                Some((edge.rev().face().as_inner()?.index() - 1, edge.is_constraint_edge()))
            }),
        }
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
            fattest = std::cmp::max_by(fattest, (inradius(triangles[at].corners), at), |a, b| {
                a.0.total_cmp(&b.0)
            });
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

/// Point location: which floors' outlines hold a point.
struct Locator {
    /// The BVH over the floors.
    bvh: Bvh,
    /// For each floor, its edges and a BVH of them.
    edges: Vec<(Vec<[DVec2; 2]>, Bvh)>,
}

fn flat(points: &[DVec2]) -> Bounds {
    boxes::around(points.iter().map(|point| point.extend(0.0)), DVec3::ZERO)
}

impl Locator {
    fn new(outlines: &[Outline]) -> Self {
        let of_floor = |outline: &Outline| {
            let edges: Vec<_> = outline.edges().collect();
            let bvh = boxes::bvh_of(edges.iter().map(|ends| flat(ends)));
            (edges, bvh)
        };
        let edges: Vec<_> = outlines.iter().map(of_floor).collect();
        let bounds = |(edges, bvh): &(Vec<_>, Bvh)| {
            if edges.is_empty() { flat(&[DVec2::ZERO]) } else { bvh.bounds() }
        };
        Self { bvh: boxes::bvh_of(edges.iter().map(bounds)), edges }
    }

    /// The floors whose outline a ray from the point crosses an odd number of times, in order.
    fn floors_at(&self, point: DVec2) -> Vec<u32> {
        let ray = flat(&[point, point.with_x(2.0 * MAX_COORD)]);
        let crosses = |[a, b]: [DVec2; 2]| {
            (a.y > point.y) != (b.y > point.y) && orient2d(a, b, point).is_gt() == (b.y > a.y)
        };
        let holds = |&floor: &usize| {
            let (edges, bvh) = &self.edges[floor];
            boxes::touching(bvh, ray).filter(|&edge| crosses(edges[edge])).count() % 2 == 1
        };
        let candidates = boxes::touching(&self.bvh, flat(&[point]));
        let mut floors: Vec<_> = candidates.filter(holds).map(|floor| floor as u32).collect();
        floors.sort_unstable();
        floors
    }
}

/// Gives cells their neighbours. `firsts` has where each triangle's cells start.
fn link(cells: &mut [Cell], triangles: &[Triangle], firsts: &[usize], floors: &[Floor]) {
    for (at, triangle) in triangles.iter().enumerate() {
        for (side, across) in triangle.across.into_iter().enumerate() {
            let Some((other, _)) = across.filter(|&(other, _)| other > at) else { continue };
            let end = triangle.corners[(side + 1) % 3];
            let Some(back) = triangles[other].corners.iter().position(|&corner| corner == end)
            else {
                continue;
            };
            let height = |cell: &Cell| {
                floors[cell.floor as usize].height_at(end.midpoint(triangle.corners[side]))
            };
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
