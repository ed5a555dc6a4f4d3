//! Step 9 of the build: finds the walls of the uneroded navmesh, and the layers that each of them erodes.
//!
//! A wall erodes the layers that a flood fill from it reaches within the walker's radius, going from cell to
//! cell. So it spares the storey above it, and a ramp that passes over it. The flood only ever moves away
//! from its wall, so it cannot circle up a spiral stair.

use std::collections::BTreeSet;

use glam::DVec2;

use super::simplify::{self, StraightWall};
use super::tile_set::{TileChanges, TileSet};
use super::wall_offset::{ErodingWall, OffsetSize};
use crate::bvh::Bounds;
use crate::walk::navmesh::{NavMesh, TileStack};
use crate::walk::polygon;
use crate::walk::rect::Rect;
use crate::walk::tile::HalfEdge;

/// For each layer of a tile, the walls that erode it. The list ends at the last layer that has any.
pub type WallsByLayer = Vec<Vec<ErodingWall>>;

/// A layer of a tile.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct LayerId {
    tile: usize,
    layer: usize,
}

/// The part of a straight wall that erodes one layer.
struct LayerSpan {
    layer: LayerId,
    /// Distances along the wall.
    start: f64,
    end: f64,
}

/// The index and the walls of each tile whose erosion some changes may affect.
pub fn near_changes(
    tile_set: &TileSet,
    changes: &TileChanges,
    size: OffsetSize,
) -> Vec<(usize, WallsByLayer)> {
    let with_neighbours = |tiles: &BTreeSet<usize>, more_bounds: &[Bounds]| {
        if tiles.len() == tile_set.tiles.len() {
            return tiles.clone();
        }
        let bounds = tiles.iter().map(|&tile| tile_set.tiles[tile].bounds());
        tile_set.tiles_near(bounds.chain(more_bounds.iter().copied()), size.reach())
    };
    let affected = with_neighbours(&changes.added, &changes.removed);
    // The walls of an affected tile's neighbours erode it too. Where this partial navmesh ends it has false
    // walls, but those are too far out to reach an affected tile.
    let stitched = with_neighbours(&affected, &[]);
    let walls = walls_by_tile(&tile_set.stitch_uneroded(&stitched), size);
    stitched.into_iter().zip(walls).filter(|(tile, _)| affected.contains(tile)).collect()
}

/// The walls that erode each tile of a navmesh.
fn walls_by_tile(navmesh: &NavMesh, size: OffsetSize) -> Vec<WallsByLayer> {
    let mut walls_by_tile = vec![WallsByLayer::new(); navmesh.tiles.len()];
    let mut add = |LayerId { tile, layer }, wall| {
        let by_layer = &mut walls_by_tile[tile];
        by_layer.resize(by_layer.len().max(layer + 1), Vec::new());
        by_layer[layer].push(wall);
    };
    let mut flood =
        WallFlood { navmesh, size, last_flood_of_cell: vec![0; navmesh.cells.len()], count: 0 };
    let mut run = 0;
    for mut edges in navmesh.wall_loops() {
        let straight_walls = simplify::straight_walls(navmesh, &mut edges, size.max_notch);
        for [wall, next] in polygon::edges(&Vec::from_iter(&straight_walls)) {
            let StraightWall { ends: [from, to], direction, starts_run, .. } = *wall;
            if starts_run {
                run += 1;
            }
            // Where the wall turns away from the walkable area, the layers around its end need an arc.
            let arc = wall.angle_to(next, navmesh);
            let mut needing_arc =
                if arc > 0.0 { flood.layers_around_corner(wall, next) } else { Vec::new() };

            for LayerSpan { layer, start, end } in flood.layers_beside(wall) {
                let reaches_corner = end >= from.distance(to);
                let span_start = from + direction * start;
                let span_end = if reaches_corner { to } else { from + direction * end };
                let mut span =
                    ErodingWall { ends: [span_start, span_end], direction, arc: 0.0, run };
                if reaches_corner
                    && let Some(index) = needing_arc.iter().position(|&id| id == layer)
                {
                    needing_arc.remove(index);
                    span.arc = arc;
                }
                add(layer, span);
            }
            // The remaining layers are near the corner only, and get its arc on a wall of no length.
            for layer in needing_arc {
                add(layer, ErodingWall { ends: [to; 2], direction, arc, run });
            }
        }
    }
    walls_by_tile
}

/// Runs flood fills from walls.
struct WallFlood<'a> {
    navmesh: &'a NavMesh,
    size: OffsetSize,
    /// For each cell, the number of the last flood that reached it. This saves clearing marks between floods.
    last_flood_of_cell: Vec<u32>,
    /// How many floods have been started.
    count: u32,
}

impl WallFlood<'_> {
    /// Floods from some cells. `try_cross` is given each edge that leads out of a flooded cell and the cell
    /// beyond it, and returns whether the flood crosses that edge.
    fn fill(
        &mut self,
        seeds: impl Iterator<Item = usize>,
        mut try_cross: impl FnMut(HalfEdge, usize) -> bool,
    ) {
        self.count += 1;
        let mut pending = Vec::from_iter(seeds);
        while let Some(cell) = pending.pop() {
            if self.last_flood_of_cell[cell] == self.count {
                continue;
            }
            self.last_flood_of_cell[cell] = self.count;
            for edge in HalfEdge::of_cell(cell) {
                if let Some(twin) = self.navmesh.twin(edge)
                    && try_cross(edge, twin.cell())
                {
                    pending.push(twin.cell());
                }
            }
        }
    }

    /// The layers that are reached by moving straight away from a wall, and from which parts of the wall.
    fn layers_beside(&mut self, wall: &StraightWall) -> Vec<LayerSpan> {
        let navmesh = self.navmesh;
        let OffsetSize { width, margin, .. } = self.size;
        let &StraightWall { ends: [from, to], direction, .. } = wall;
        let length = from.distance(to);
        // In the wall's frame, x runs along the wall and y away from it, into the walkable area.
        let band = Rect { min: DVec2::new(0.0, -margin), max: DVec2::new(length, width) };
        let to_wall_frame = |point: DVec2| {
            DVec2::new(direction.dot(point - from), direction.perp_dot(point - from))
        };

        let mut spans = Vec::new();
        let mut add_spans = |cell: usize, [a, b]: [f64; 2]| {
            let start = (a.min(b) - margin).max(0.0);
            let end = (a.max(b) + margin).min(length);
            spans.extend(layers_of(navmesh, cell).map(|layer| LayerSpan { layer, start, end }));
        };
        for &edge in wall.edges {
            add_spans(edge.cell(), navmesh.ends(edge).map(|end| to_wall_frame(end).x));
        }
        self.fill(wall.edges.iter().map(|edge| edge.cell()), |edge, next_cell| {
            let [a, b] = navmesh.ends(edge).map(to_wall_frame);
            let leads_away = b.x < a.x;
            if leads_away && let Some(in_band) = polygon::span(band.margins([a, b])) {
                add_spans(next_cell, in_band.map(|t| a.lerp(b, t).x));
                true
            } else {
                false
            }
        });

        // Merge the spans of each layer that overlap.
        spans.sort_by(|a, b| a.layer.cmp(&b.layer).then(a.start.total_cmp(&b.start)));
        spans.dedup_by(|span, kept| {
            let overlaps = span.layer == kept.layer && span.start <= kept.end;
            if overlaps {
                kept.end = kept.end.max(span.end);
            }
            overlaps
        });
        spans
    }

    /// The layers that are reached by moving away from the corner between a wall and the next.
    fn layers_around_corner(&mut self, wall: &StraightWall, next: &StraightWall) -> Vec<LayerId> {
        let navmesh = self.navmesh;
        let size = self.size;
        let corner = wall.ends[1];
        let seeds = [wall.edges[wall.edges.len() - 1], next.edges[0]].map(HalfEdge::cell);
        let mut layers =
            Vec::from_iter(seeds.into_iter().flat_map(|cell| layers_of(navmesh, cell)));
        self.fill(seeds.into_iter(), |edge, next_cell| {
            let ends @ [from, to] = navmesh.ends(edge);
            // The corner may lie in a notch of the wall. So that the notch hides nothing from it, the flood
            // crosses the edges right beside the corner in any direction.
            let leads_away = (to - from).perp_dot(corner - from) > 0.0;
            let max_distance = if leads_away { size.reach() } else { 2.0 * size.margin };
            let is_crossed = polygon::distance_to_segment(ends, corner) <= max_distance;
            if is_crossed {
                layers.extend(layers_of(navmesh, next_cell));
            }
            is_crossed
        });
        layers.sort_unstable();
        layers.dedup();
        layers
    }
}

/// The layer that a cell lies on, and those that it hides.
fn layers_of(navmesh: &NavMesh, cell: usize) -> impl Iterator<Item = LayerId> {
    let TileStack { tile, stack } = navmesh.tile_stack(cell);
    stack.layers.iter().map(|&layer| LayerId { tile: *tile, layer: layer as usize })
}
