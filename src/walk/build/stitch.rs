//! Step 11 of the build: stitches tiles into one navmesh. Step 9 does the same with uneroded tiles.
//!
//! Where the border edges of two tiles overlap within a step, they make a portal. Each edge is split at the ends
//! of its portals, and the two pieces at a portal become twins. Borders run along the axes, so a corner from one
//! side lies exactly on the other side's edge, and the pieces fit with no tolerance.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use glam::DVec2;

use super::connectivity;
use crate::bvh::Bvh;
use crate::walk::navmesh::{NavMesh, TileCells, TileStack};
use crate::walk::rect::Rect;
use crate::walk::tile::{BorderEdge, Cell, ConnectivityCounts, HalfEdge, Tile};
use crate::walk::{Walker, boxes};

/// An edge, numbered within its tile.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TileEdge {
    tile: usize,
    edge: HalfEdge,
}

/// An interval of the border between two tiles, along which a cell of each is within a step of the other.
struct Portal {
    /// The edge on each side.
    edges: [TileEdge; 2],
    /// The axis that the portal runs along.
    axis: usize,
    /// The least and the greatest coordinate on that axis.
    span: [f64; 2],
    /// The difference in height between the two sides, in the middle.
    step_height: f64,
}

/// One of the two sides of a portal.
#[derive(Clone, Copy)]
struct PortalSide {
    portal: usize,
    /// The index into the portal's `edges`.
    side: usize,
}

/// The parts of a border edge below and above some coordinate.
struct SplitEdge {
    below: Option<HalfEdge>,
    above: Option<HalfEdge>,
}

pub fn stitch_tiles(tiles: &[&Tile], walker: Walker) -> NavMesh {
    let tile_bvh = boxes::bvh_of(tiles.iter().map(|tile| tile.bounds));
    let portals = find_portals(tiles, &tile_bvh, walker);

    // Group the sides of the portals by their edges, and sort each group along its edge.
    let edge_of = |side: &PortalSide| portals[side.portal].edges[side.side];
    let start_of = |side: &PortalSide| portals[side.portal].span[0];
    let both_sides = |portal| [0, 1].map(|side| PortalSide { portal, side });
    let mut sides = Vec::from_iter((0..portals.len()).flat_map(both_sides));
    sides.sort_by(|a, b| edge_of(a).cmp(&edge_of(b)).then(start_of(a).total_cmp(&start_of(b))));
    let mut sides_by_edge = sides.chunk_by(|a, b| edge_of(a) == edge_of(b)).peekable();

    // Copy each tile's cells, and split its border edges so that each side of a portal is a whole edge.
    let max_cell_count = tiles.iter().map(|tile| tile.cells.len()).sum::<usize>() + 2 * sides.len();
    let mut cells = Vec::with_capacity(max_cell_count);
    let mut stacks = Vec::new();
    let mut tile_cells = Vec::new();
    let mut counts = ConnectivityCounts::default();
    let mut edges_of_portal = vec![[None; 2]; portals.len()];
    for (index, tile) in tiles.iter().enumerate() {
        let first_cell = cells.len();
        append_cells(&mut cells, tile, stacks.len() as u32, &mut counts);
        stacks.extend(
            tile.stacks.iter().map(|stack| TileStack { tile: index, stack: stack.clone() }),
        );
        while let Some(sides) = sides_by_edge.next_if(|sides| edge_of(&sides[0]).tile == index) {
            let mut rest = Some(renumbered(edge_of(&sides[0]).edge, first_cell));
            for &PortalSide { portal, side } in sides {
                let Portal { axis, span: [low, high], .. } = portals[portal];
                let Some(edge) = rest else { break };
                let at_low = split_edge(&mut cells, edge, tile.rect, axis, low);
                let Some(above_low) = at_low.above else { break };
                let at_high = split_edge(&mut cells, above_low, tile.rect, axis, high);
                edges_of_portal[portal][side] = at_high.below;
                rest = at_high.above;
            }
        }
        let range = first_cell..cells.len();
        tile_cells.push(TileCells { rect: tile.rect, cells: range, bvh: OnceLock::new() });
    }

    // Link the cells across the portals, which connects their islands.
    let mut island_links = Vec::with_capacity(portals.len());
    for edges in edges_of_portal {
        if let [Some(a), Some(b)] = edges {
            set_twin(&mut cells, a, Some(b));
            island_links.push([a, b].map(|edge| cells[edge.cell()].island));
        }
    }
    let component_of_island =
        connectivity::connected_components(counts.islands, island_links.into_iter());

    for (tile, tile_cells) in tiles.iter().zip(&tile_cells) {
        mark_tile_border(&mut cells, tile, tile_cells, &mut counts.turning_points);
    }
    NavMesh {
        cells,
        stacks,
        tiles: tile_cells,
        tile_bvh,
        component_of_island,
        turning_point_count: counts.turning_points as usize,
    }
}

/// An edge of a tile as an edge of the navmesh, in which the tile's cells start at `first_cell`.
fn renumbered(edge: HalfEdge, first_cell: usize) -> HalfEdge {
    HalfEdge::new(first_cell + edge.cell(), edge.side())
}

/// Appends a tile's cells, with all their indices offset past those of the earlier tiles.
fn append_cells(
    cells: &mut Vec<Cell>,
    tile: &Tile,
    first_stack: u32,
    counts: &mut ConnectivityCounts,
) {
    let first_cell = cells.len();
    let renumber = |edge| renumbered(edge, first_cell);
    cells.extend(tile.cells.iter().map(|cell| Cell {
        corners: cell.corners,
        twins: cell.twins.map(|twin| twin.map(renumber)),
        turning_points:
            cell.turning_points.map(|number| Some(number?.saturating_add(counts.turning_points))),
        dead_end_exit: cell.dead_end_exit.map(renumber),
        stack: first_stack + cell.stack,
        island: counts.islands + cell.island,
    }));
    counts.islands += tile.counts.islands;
    counts.turning_points += tile.counts.turning_points;
}

/// Marks the dead ends and turning points along a tile's border.
fn mark_tile_border(
    cells: &mut [Cell],
    tile: &Tile,
    tile_cells: &TileCells,
    turning_point_count: &mut u32,
) {
    let range = &tile_cells.cells;
    let borders = tile.borders.iter().flatten().flatten();
    let original_edges = borders.map(|border| renumbered(border.edge, range.start));
    let cells_from_splits = range.start + tile.cells.len()..range.end;
    for edge in original_edges.chain(cells_from_splits.flat_map(HalfEdge::of_cell)) {
        if tile.rect.side_of(edge.ends(cells)).is_some() {
            connectivity::mark_border(cells, edge, tile.rect, turning_point_count);
        }
    }
}

fn find_portals(tiles: &[&Tile], tile_bvh: &Bvh, walker: Walker) -> Vec<Portal> {
    let mut portals = Vec::new();
    for (index, tile) in tiles.iter().enumerate() {
        let within_step = boxes::grown(tile.bounds, 0.0, walker.max_join_height());
        for neighbour in boxes::touching(tile_bvh, within_step) {
            add_portals_between(tiles, index, neighbour, walker, &mut portals);
        }
    }
    // For a walker less than two steps tall, two storeys can both be within a step of a third.
    if walker.min_storey_height() <= 2.0 * walker.max_join_height() {
        drop_overlapping_portals(&mut portals);
    }
    portals
}

/// Adds the portals from the `max` sides of the tile `near` to the `min` sides of the tile `far`.
fn add_portals_between(
    tiles: &[&Tile],
    near: usize,
    far: usize,
    walker: Walker,
    portals: &mut Vec<Portal>,
) {
    let near_tile = tiles[near];
    let far_tile = tiles[far];
    for normal_axis in 0..2 {
        if near_tile.rect.max[normal_axis] != far_tile.rect.min[normal_axis] {
            continue;
        }
        let axis = 1 - normal_axis;
        for &BorderEdge { edge, span: [low, high] } in &near_tile.borders[normal_axis][1] {
            let overlapping = far_tile.borders[normal_axis][0]
                .iter()
                .take_while(|border| border.span[0] < high)
                .filter(|border| border.span[1] > low);
            for &BorderEdge { edge: far_edge, span: [far_low, far_high] } in overlapping {
                let span = [low.max(far_low), high.min(far_high)];
                let mut middle = near_tile.rect.max;
                middle[axis] = span[0].midpoint(span[1]);
                let far_layer = far_tile.layer(far_edge.cell());
                if let Some(step_height) =
                    near_tile.layer(edge.cell()).step_to(far_layer, middle, walker)
                {
                    let edges =
                        [TileEdge { tile: near, edge }, TileEdge { tile: far, edge: far_edge }];
                    portals.push(Portal { edges, axis, span, step_height });
                }
            }
        }
    }
}

/// An edge can have only one twin, so of the portals that overlap on an edge, this keeps the one with the lowest
/// step.
fn drop_overlapping_portals(portals: &mut Vec<Portal>) {
    let mut taken_spans = BTreeMap::<TileEdge, Vec<[f64; 2]>>::new();
    portals.sort_by(|a, b| a.step_height.total_cmp(&b.step_height));
    portals.retain(|&Portal { edges, span: [low, high], .. }| {
        let mut taken = edges.iter().filter_map(|edge| taken_spans.get(edge)).flatten();
        let is_free = taken.all(|&[taken_low, taken_high]| taken_high <= low || taken_low >= high);
        if is_free {
            for edge in edges {
                taken_spans.entry(edge).or_default().push([low, high]);
            }
        }
        is_free
    });
}

/// Makes two edges each other's twins, or makes an edge a wall.
fn set_twin(cells: &mut [Cell], edge: HalfEdge, twin: Option<HalfEdge>) {
    cells[edge.cell()].twins[edge.side()] = twin;
    if let Some(twin) = twin {
        cells[twin.cell()].twins[twin.side()] = Some(edge);
    }
}

/// Splits a border edge at a coordinate on the axis that it runs along. If that is strictly inside the edge, its
/// cell is split in two, from there to the opposite corner.
fn split_edge(
    cells: &mut Vec<Cell>,
    edge: HalfEdge,
    tile_rect: Rect,
    axis: usize,
    coordinate: f64,
) -> SplitEdge {
    let old_cell = cells[edge.cell()];
    let [from, to] = old_cell.ends(edge.side());
    if coordinate <= from[axis].min(to[axis]) {
        return SplitEdge { below: None, above: Some(edge) };
    }
    if coordinate >= from[axis].max(to[axis]) {
        return SplitEdge { below: Some(edge), above: None };
    }
    let mut split_point: DVec2 = from;
    split_point[axis] = coordinate;

    // The new cell starts as a copy. If the old cell has another edge on the border, it keeps the half with
    // that edge, because portals refer to it.
    let new_edge = HalfEdge::new(cells.len(), edge.side());
    cells.push(Cell { twins: [None; 3], ..old_cell });
    let old_keeps_end = tile_rect.side_of(old_cell.ends(edge.next().side())).is_some();
    let [first, second] = if old_keeps_end { [new_edge, edge] } else { [edge, new_edge] };

    // The first part now ends at the split, and the second starts there.
    for corner in [first.next(), second] {
        let cell = &mut cells[corner.cell()];
        cell.corners[corner.side()] = split_point;
        cell.turning_points[corner.side()] = None;
    }

    // The new cell takes over one neighbour of the old one, and the two are linked along the split.
    let outer = if old_keeps_end { new_edge.previous() } else { new_edge.next() };
    set_twin(cells, outer, old_cell.twins[outer.side()]);
    set_twin(cells, first.next(), Some(second.previous()));

    let [below, above] = if from[axis] < to[axis] { [first, second] } else { [second, first] };
    SplitEdge { below: Some(below), above: Some(above) }
}
