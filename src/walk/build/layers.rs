//! Step 6 of the build: groups a chunk's floors into layers, and traces the boundary of each.
//!
//! A layer grows by a flood fill from one floor, and takes every floor that is near it in XZ unless that
//! would give it two heights at one point. Neighbours need share no corner or edge, so T-junctions, overlaps
//! and doubled faces are merged like any other floors.

use std::collections::VecDeque;
use std::iter::successors;

use glam::DVec2;

use super::tiling::is_overstacked;
use crate::bvh::{Bounds, Bvh};
use crate::walk::floor::Floor;
use crate::walk::polygon::{self, Polygon};
use crate::walk::sizes::{HEIGHT_ROUNDING, LAYER_MARGIN, OVERLAP};
use crate::walk::{Walker, boxes};

/// The distance in XZ, in world units, within which two floors of a layer have to be at one height. Further
/// apart, neither their contours nor the footprints cut from them reach each other.
const NEIGHBOUR_DISTANCE: f64 = 3.0 * LAYER_MARGIN;

/// How far the heights of such neighbours may differ, in world units.
pub const FLUSH_TOLERANCE: f64 = HEIGHT_ROUNDING / 2.0;

/// The floors of one layer.
pub struct LayerFloors<'a> {
    pub floors: Vec<&'a Floor>,
    bounds: Bounds,
    /// Loops around the floors, [`OVERLAP`] outside them. Layers that only abut then overlap, and the higher
    /// one is walked on there.
    pub boundary: Vec<Polygon>,
}

/// The floors of a chunk, grouped into layers.
pub struct ChunkLayers<'a> {
    pub layers: Vec<LayerFloors<'a>>,
    floors: Vec<&'a Floor>,
    layer_of_floor: Vec<usize>,
    floor_bvh: Bvh,
}

impl<'a> ChunkLayers<'a> {
    pub fn new(floors: Vec<&'a Floor>, walker: Walker) -> Self {
        let unlimited = Self::flood_fill(floors, f64::INFINITY);
        if !is_overstacked(unlimited.layers.iter().map(|layer| layer.bounds), walker) {
            return unlimited;
        }
        // Step 8 will have to part these layers by height. A layer that made a whole turn of a spiral ramp
        // would link each storey to the next in every tile, so keep each layer much lower than a storey.
        Self::flood_fill(unlimited.floors, walker.min_storey_height() / 4.0)
    }

    /// No layer of more than one floor spans more than `max_height_span` in height.
    fn flood_fill(floors: Vec<&'a Floor>, max_height_span: f64) -> Self {
        const NO_LAYER: usize = usize::MAX;
        let floor_bvh = boxes::bvh_of(floors.iter().map(|floor| floor.bounds()));
        let mut layer_of_floor = vec![NO_LAYER; floors.len()];
        let mut last_queued_for = vec![NO_LAYER; floors.len()];
        let mut layers = Vec::new();
        let mut neighbours = Vec::new();
        for seed in 0..floors.len() {
            if layer_of_floor[seed] != NO_LAYER {
                continue;
            }
            let layer = layers.len();
            let mut members = Vec::new();
            let mut heights = floors[seed].heights;
            let mut queue = VecDeque::from([seed]);
            while let Some(candidate) = queue.pop_front() {
                let floor = floors[candidate];
                let [low, high] = boxes::height_range(heights.into_iter().chain(floor.heights));
                if candidate != seed && high - low > max_height_span {
                    continue;
                }
                let neighbourhood = boxes::over_rect(
                    floor.rect.grown(NEIGHBOUR_DISTANCE),
                    [low - HEIGHT_ROUNDING, high + HEIGHT_ROUNDING],
                );
                neighbours.clear();
                neighbours.extend(boxes::touching(&floor_bvh, neighbourhood));
                let conflicts = |&neighbour: &usize| {
                    layer_of_floor[neighbour] == layer && heights_conflict(floor, floors[neighbour])
                };
                if neighbours.iter().any(conflicts) {
                    continue;
                }

                layer_of_floor[candidate] = layer;
                heights = [low, high];
                members.push(floor);
                neighbours.sort_unstable();
                for &neighbour in &neighbours {
                    if layer_of_floor[neighbour] == NO_LAYER && last_queued_for[neighbour] != layer
                    {
                        last_queued_for[neighbour] = layer;
                        queue.push_back(neighbour);
                    }
                }
            }
            let bounds =
                members.iter().map(|floor| floor.bounds()).fold(Bounds::EMPTY, Bounds::union);
            layers.push(LayerFloors {
                boundary: boundary_loops(&members),
                floors: members,
                bounds,
            });
        }
        Self { layers, floors, layer_of_floor, floor_bvh }
    }

    /// The floors that touch a box and belong to any layer but `layer`.
    pub fn floors_of_other_layers(
        &self,
        layer: usize,
        query: Bounds,
    ) -> impl Iterator<Item = &'a Floor> {
        // Terrain is often a single layer, and then needs no BVH query for each of its floors.
        let near = (self.layers.len() > 1).then(|| boxes::touching(&self.floor_bvh, query));
        near.into_iter()
            .flatten()
            .filter(move |&index| self.layer_of_floor[index] != layer)
            .map(|index| self.floors[index])
    }
}

/// Whether two floors come near each other in XZ at different heights.
fn heights_conflict(a: &Floor, b: &Floor) -> bool {
    let differ_at =
        |&point: &DVec2| (a.height_at(point) - b.height_at(point)).abs() > FLUSH_TOLERANCE;
    // The first test saves the clipping for floors in one plane.
    b.polygon.iter().any(differ_at)
        && a.clip(b.polygon.clone(), NEIGHBOUR_DISTANCE).iter().any(differ_at)
}

/// The boundary of some floors as loops, offset outwards by [`OVERLAP`]. The loops may overlap: they wind
/// around each point once for each floor there.
pub fn boundary_loops(floors: &[&Floor]) -> Vec<Polygon> {
    let mut edges = uncancelled_edges(floors);
    edges.sort_by_key(|&[from, _]| polygon::point_key(from));

    // The edges out of a corner are adjacent in `edges`, and the index of the first holds their count here.
    let mut taken_counts = vec![0; edges.len()];
    // Takes an unused edge out of a corner, and returns its end.
    let mut take_edge_from = |corner: DVec2| {
        let key = polygon::point_key(corner);
        let first = edges.partition_point(|&[from, _]| polygon::point_key(from) < key);
        let &[from, to] = edges.get(first + taken_counts[first])?;
        if from != corner {
            return None;
        }
        taken_counts[first] += 1;
        Some(to)
    };
    // Each corner has as many edges out as in, so a walk along them ends only where it began.
    let mut loops = Vec::new();
    for &[start, _] in &edges {
        let corners =
            Vec::from_iter(successors(take_edge_from(start), |&corner| take_edge_from(corner)));
        if !corners.is_empty() {
            loops.push(polygon::offset(&corners, OVERLAP));
        }
    }
    loops
}

/// The floors' edges, without each pair of an edge and its reverse.
fn uncancelled_edges(floors: &[&Floor]) -> Vec<[DVec2; 2]> {
    let edges = floors.iter().flat_map(|floor| polygon::edges(&floor.polygon));
    let mut keyed = Vec::from_iter(edges.map(|ends| (polygon::edge_key(ends), ends)));
    keyed.sort_unstable_by_key(|&(key, _)| key);
    let mut uncancelled = Vec::new();
    for coincident in keyed.chunk_by(|(a, _), (b, _)| a.undirected == b.undirected) {
        let backward_count = coincident.partition_point(|(key, _)| !key.is_forward);
        let (backward, forward) = coincident.split_at(backward_count);
        let pairs = backward.len().min(forward.len());
        uncancelled
            .extend(backward[pairs..].iter().chain(&forward[pairs..]).map(|&(_, ends)| ends));
    }
    uncancelled
}
