//! Part of steps 8 and 10 of the build: turns the contours of a tile's layers into linked cells.
//!
//! The whole tile gets one constrained Delaunay triangulation in XZ (Chew, "Constrained Delaunay
//! Triangulations", 1989; computed by the crate `spade`), with the contours of all layers as its constraints.
//! No contour crosses a triangle, so each triangle is wholly inside or outside each layer, and gets one cell for
//! every storey over it. Neighbouring cells then share whole edges, whichever layers they are on, and are linked
//! if they are within a step of each other.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::contours::{self, Contours};
use super::{check_cell_count, connectivity};
use crate::bvh::Bounds;
use crate::walk::layer::Layer;
use crate::walk::rect::Rect;
use crate::walk::sizes::MAX_COORD;
use crate::walk::tile::{Cell, HalfEdge, LayerStack, Tile};
use crate::walk::{WalkError, Walker, boxes, polygon};

/// A triangle of the triangulation, which the cells of all storeys over it share.
struct PlanTriangle {
    corners: [DVec2; 3],
    /// The neighbour across each edge.
    neighbours: [Option<AdjacentTriangle>; 3],
}

#[derive(Clone, Copy)]
struct AdjacentTriangle {
    index: usize,
    is_across_contour: bool,
}

/// The regions that the contours divide a tile into. All triangles of a region are in the same layers.
struct TileRegions {
    region_of_triangle: Vec<usize>,
    /// For each region, a point well inside it.
    inner_points: Vec<DVec2>,
}

/// The cells of a tile before they are linked.
struct UnlinkedCells {
    cells: Vec<Cell>,
    stacks: Vec<LayerStack>,
    /// The cells of triangle `i` are those from `first_cells[i]` up to `first_cells[i + 1]`.
    first_cells: Vec<usize>,
}

/// Builds a tile from its layers, and the contours of each.
pub fn build_tile(
    rect: Rect,
    bounds: Bounds,
    layers: &[Arc<Layer>],
    contours: &[Contours],
    walker: Walker,
) -> Result<Tile, WalkError> {
    let triangles = constrained_delaunay(&contours::split_edges(contours))?;
    let UnlinkedCells { mut cells, stacks, first_cells } =
        make_cells(&triangles, layers, contours, walker)?;
    link_cells(&mut cells, &triangles, &first_cells, &stacks, walker);
    cells.shrink_to_fit();
    let counts = connectivity::mark_interior(&mut cells, rect);
    Ok(Tile::new(rect, bounds, cells, stacks, counts))
}

fn centroid([a, b, c]: [DVec2; 3]) -> DVec2 {
    (a + b + c) / 3.0
}

/// Triangulates the ends of some edges, with the edges as constraints. It fails if two of them cross.
fn constrained_delaunay(constraints: &[[DVec2; 2]]) -> Result<Vec<PlanTriangle>, WalkError> {
    let mut points = constraints.as_flattened().to_vec();
    points.sort_unstable_by(polygon::compare_points);
    points.dedup();
    let index_of =
        |end| points.partition_point(|point| polygon::compare_points(point, &end).is_lt());
    let mut has_crossing = false;
    let triangulation = ConstrainedDelaunayTriangulation::<Point2<f64>>::try_bulk_load_cdt(
        points.iter().map(|point| Point2::new(point.x, point.y)).collect(),
        constraints.iter().map(|ends| ends.map(index_of)).collect(),
        |_| has_crossing = true,
    )
    .map_err(|_| WalkError::TooIntricate)?;
    if has_crossing {
        return Err(WalkError::TooIntricate);
    }
    let triangles = triangulation.inner_faces().map(|face| {
        let edges = face.adjacent_edges();
        let corners = edges.map(|edge| <[f64; 2]>::from(edge.from().position()).into());
        let neighbours = edges.map(|edge| {
            // Face 0 is the outside, so the triangles' faces count from 1.
            let index = edge.rev().face().as_inner()?.index() - 1;
            Some(AdjacentTriangle { index, is_across_contour: edge.is_constraint_edge() })
        });
        PlanTriangle { corners, neighbours }
    });
    Ok(triangles.collect())
}

/// Makes a cell for each storey over each triangle. Of two layers that the walker does not fit between, only the
/// upper one gets a cell.
fn make_cells(
    triangles: &[PlanTriangle],
    layers: &[Arc<Layer>],
    contours: &[Contours],
    walker: Walker,
) -> Result<UnlinkedCells, WalkError> {
    struct LayerHeight {
        layer: u32,
        height: f64,
    }
    let regions = find_regions(triangles);
    let layers_of_region = layers_containing(&regions.inner_points, contours);
    let is_same_storey = |above: &LayerHeight, below: &LayerHeight| {
        above.height - below.height <= walker.min_storey_height()
    };

    let mut cells = Vec::new();
    let mut first_cells = vec![0];
    let mut stacks = Vec::new();
    let mut index_of_stack = BTreeMap::<Arc<[u32]>, u32>::new();
    let mut top_down = Vec::new();
    let mut stack = Vec::new();
    for (&PlanTriangle { corners, .. }, region) in triangles.iter().zip(regions.region_of_triangle)
    {
        let layers_here = &layers_of_region[region];
        top_down.clear();
        for &layer in layers_here {
            // The heights only order the layers, so a single layer saves the lookup.
            let height = match layers_here.len() {
                1 => 0.0,
                _ => layers[layer as usize].height_at(centroid(corners)),
            };
            top_down.push(LayerHeight { layer, height });
        }
        top_down.sort_by(|a, b| b.height.total_cmp(&a.height));

        for storey in top_down.chunk_by(is_same_storey) {
            stack.clear();
            stack.extend(storey.iter().map(|member| member.layer));
            let stack_index = match index_of_stack.get(&stack[..]) {
                Some(&index) => index,
                None => {
                    let index = stacks.len() as u32;
                    let top = layers[stack[0] as usize].clone();
                    let members = Arc::<[u32]>::from(&stack[..]);
                    index_of_stack.insert(members.clone(), index);
                    stacks.push(LayerStack { top, layers: members });
                    index
                }
            };
            cells.push(Cell::new(corners, stack_index));
        }
        check_cell_count(cells.len())?;
        first_cells.push(cells.len());
    }
    Ok(UnlinkedCells { cells, stacks, first_cells })
}

/// Flood-fills the triangles, without crossing a contour. A region's inner point is the centroid of its fattest
/// triangle, which rounding is least likely to move out of it.
fn find_regions(triangles: &[PlanTriangle]) -> TileRegions {
    const NO_REGION: usize = usize::MAX;
    let inradius = |[a, b, c]: [DVec2; 3]| {
        (b - a).perp_dot(c - a) / (a.distance(b) + b.distance(c) + c.distance(a))
    };
    let mut region_of_triangle = vec![NO_REGION; triangles.len()];
    let mut inner_points = Vec::new();
    for seed in 0..triangles.len() {
        if region_of_triangle[seed] != NO_REGION {
            continue;
        }
        let region = inner_points.len();
        let mut fattest = seed;
        let mut max_inradius = f64::NEG_INFINITY;
        let mut pending = vec![seed];
        region_of_triangle[seed] = region;
        while let Some(index) = pending.pop() {
            let radius = inradius(triangles[index].corners);
            if radius.total_cmp(&max_inradius).is_ge() {
                max_inradius = radius;
                fattest = index;
            }
            for neighbour in triangles[index].neighbours.into_iter().flatten() {
                if !neighbour.is_across_contour && region_of_triangle[neighbour.index] == NO_REGION
                {
                    region_of_triangle[neighbour.index] = region;
                    pending.push(neighbour.index);
                }
            }
        }
        inner_points.push(centroid(triangles[fattest].corners));
    }
    TileRegions { region_of_triangle, inner_points }
}

/// For each point, the sorted indices of the layers whose contours enclose it, by the even-odd test.
fn layers_containing(points: &[DVec2], contours: &[Contours]) -> Vec<Vec<u32>> {
    // The BVHs are 3D, so a segment in XZ gets a box with no depth.
    let segment_bounds =
        |ends: &[DVec2; 2]| boxes::around(ends.map(|end| end.extend(0.0)), DVec3::ZERO);
    let edges: Vec<Vec<_>> = contours.iter().map(|contours| contours.edges().collect()).collect();
    let edge_bvhs =
        Vec::from_iter(edges.iter().map(|edges| boxes::bvh_of(edges.iter().map(segment_bounds))));
    // Erosion may leave a layer no edges, but the BVH needs a box for each layer.
    let placeholder = segment_bounds(&[DVec2::ZERO; 2]);
    let layer_bounds = |layer: usize| {
        if edges[layer].is_empty() { placeholder } else { edge_bvhs[layer].bounds() }
    };
    let layer_bvh = boxes::bvh_of((0..contours.len()).map(layer_bounds));

    let layers_at = |&point: &DVec2| {
        let ray = segment_bounds(&[point, point.with_x(2.0 * MAX_COORD)]);
        let encloses_point = |&layer: &usize| {
            let near_ray = boxes::touching(&edge_bvhs[layer], ray);
            polygon::encloses(near_ray.map(|edge| edges[layer][edge]), point)
        };
        let candidates = boxes::touching(&layer_bvh, segment_bounds(&[point; 2]));
        let mut layers =
            Vec::from_iter(candidates.filter(encloses_point).map(|layer| layer as u32));
        layers.sort_unstable();
        layers
    };
    points.iter().map(layers_at).collect()
}

/// Links each cell to a cell within a step of it over each neighbouring triangle.
fn link_cells(
    cells: &mut [Cell],
    triangles: &[PlanTriangle],
    first_cells: &[usize],
    stacks: &[LayerStack],
    walker: Walker,
) {
    let cells_over = |triangle: usize| first_cells[triangle]..first_cells[triangle + 1];
    let are_within_step = |a: &Cell, b: &Cell, point: DVec2| {
        let [a, b] = [a, b].map(|cell| &stacks[cell.stack as usize].top);
        Arc::ptr_eq(a, b) || a.step_to(b, point, walker).is_some()
    };
    for (index, triangle) in triangles.iter().enumerate() {
        for (side, neighbour) in triangle.neighbours.into_iter().enumerate() {
            // Each pair of triangles is linked once, from the one with the lower index.
            let Some(neighbour) = neighbour.filter(|neighbour| neighbour.index > index) else {
                continue;
            };
            // The twin edge starts where this one ends.
            let end = triangle.corners[(side + 1) % 3];
            let neighbour_corners = triangles[neighbour.index].corners;
            let Some(twin_side) = neighbour_corners.iter().position(|&corner| corner == end) else {
                continue;
            };
            let midpoint = end.midpoint(triangle.corners[side]);
            for cell in cells_over(index) {
                let can_link = |&twin_cell: &usize| {
                    cells[twin_cell].twins[twin_side].is_none()
                        && are_within_step(&cells[cell], &cells[twin_cell], midpoint)
                };
                if let Some(twin_cell) = cells_over(neighbour.index).find(can_link) {
                    cells[cell].twins[side] = Some(HalfEdge::new(twin_cell, twin_side));
                    cells[twin_cell].twins[twin_side] = Some(HalfEdge::new(cell, side));
                }
            }
        }
    }
}
