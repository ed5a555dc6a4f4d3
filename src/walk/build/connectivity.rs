//! Part of steps 8, 10 and 11 of the build: marks on linked cells what the path search needs to know.
//!
//! - Islands tell at once that there is no path, where a search would visit every cell.
//! - A dead end is a branch of cells with only one exit. A search enters it only if the goal is in it.
//! - Turning points are the only corners at which a shortest path bends.
//!
//! The interior of a tile is marked when the tile is built, so that stitching, which every update repeats for all
//! tiles, has only their borders left to do.

use std::iter::successors;
use std::num::NonZeroU32;

use crate::geometry::predicates::orient2d;
use crate::walk::rect::Rect;
use crate::walk::tile::{Cell, ConnectivityCounts, HalfEdge, clockwise_fan};

/// Marks all that does not depend on the neighbouring tiles.
pub fn mark_interior(cells: &mut [Cell], tile_rect: Rect) -> ConnectivityCounts {
    let mut counts = ConnectivityCounts { islands: mark_islands(cells), turning_points: 0 };
    let touches_border =
        |cell: &Cell| (0..3).any(|side| tile_rect.side_of(cell.ends(side)).is_some());
    for cell in 0..cells.len() {
        mark_dead_end(cells, cell, touches_border);
        for edge in HalfEdge::of_cell(cell) {
            // An edge on the border may yet get a twin, so this wall and the next must both be interior.
            let is_interior = |edge: HalfEdge| tile_rect.side_of(edge.ends(cells)).is_none();
            let is_interior_wall = edge.twin(cells).is_none() && is_interior(edge);
            if is_interior_wall && clockwise_fan(cells, edge.next()).last().is_some_and(is_interior)
            {
                mark_turning_point(cells, edge, &mut counts.turning_points);
            }
        }
    }
    counts
}

/// Marks what [`mark_interior`] had to leave at an edge on a tile's border, once all tiles are linked.
pub fn mark_border(
    cells: &mut [Cell],
    edge: HalfEdge,
    tile_rect: Rect,
    turning_point_count: &mut u32,
) {
    mark_dead_end(cells, edge.cell(), |_| false);

    // Of the tile's interior edges that end where this one starts, only the last can be a wall.
    let is_interior = |edge: &HalfEdge| tile_rect.side_of(edge.ends(cells)).is_none();
    let arriving = successors(Some(edge.previous()), |edge| Some(edge.twin(cells)?.previous()));
    let last_arriving = arriving.take_while(is_interior).last();
    for candidate in [edge].into_iter().chain(last_arriving) {
        if candidate.twin(cells).is_none() {
            mark_turning_point(cells, candidate, turning_point_count);
        }
    }
}

/// Numbers the connected components of the cells, and returns how many there are.
fn mark_islands(cells: &mut [Cell]) -> u32 {
    let mut is_marked = vec![false; cells.len()];
    let mut pending = Vec::new();
    let mut count = 0;
    for seed in 0..cells.len() {
        if is_marked[seed] {
            continue;
        }
        pending.push(seed);
        while let Some(cell) = pending.pop() {
            if !is_marked[cell] {
                is_marked[cell] = true;
                cells[cell].island = count;
                pending.extend(cells[cell].twins.into_iter().flatten().map(HalfEdge::cell));
            }
        }
        count += 1;
    }
    count
}

/// For each island, the lowest-numbered island that some links connect it to. This is union-find with path halving.
pub fn connected_components(island_count: u32, links: impl Iterator<Item = [u32; 2]>) -> Vec<u32> {
    let mut parents = Vec::from_iter(0..island_count);
    for link in links {
        let [a, b] = link.map(|island| find_root(&mut parents, island));
        parents[a.max(b) as usize] = a.min(b);
    }
    // No parent comes after its child, so one pass in order points every island at its root.
    for island in 0..parents.len() {
        parents[island] = parents[parents[island] as usize];
    }
    parents
}

fn find_root(parents: &mut [u32], mut island: u32) -> u32 {
    while parents[island as usize] != island {
        let grandparent = parents[parents[island as usize] as usize];
        parents[island as usize] = grandparent;
        island = grandparent;
    }
    island
}

/// Marks a cell as a dead end if it has exactly one unmarked neighbour, then tries that neighbour, and so on.
/// It stops at a cell that `may_gain_neighbours`.
fn mark_dead_end(cells: &mut [Cell], mut cell: usize, may_gain_neighbours: impl Fn(&Cell) -> bool) {
    while cells[cell].dead_end_exit.is_none() {
        let mut exits = HalfEdge::of_cell(cell)
            .into_iter()
            .filter_map(|edge| Some((edge, edge.twin(cells)?.cell())))
            .filter(|&(_, neighbour)| cells[neighbour].dead_end_exit.is_none());
        let Some((exit, neighbour)) = exits.next() else { break };
        if exits.next().is_some() || may_gain_neighbours(&cells[cell]) {
            break;
        }
        cells[cell].dead_end_exit = Some(exit);
        cell = neighbour;
    }
}

/// Marks the end of a wall as a turning point if the walkable area around it spans 180 degrees or more.
fn mark_turning_point(cells: &mut [Cell], wall: HalfEdge, count: &mut u32) {
    let [from, to] = wall.ends(cells);
    let reaches_straight_ahead = |edge: HalfEdge| orient2d(from, to, edge.ends(cells)[1]).is_le();
    if clockwise_fan(cells, wall.next()).any(reaches_straight_ahead) {
        *count += 1;
        for corner in Vec::from_iter(clockwise_fan(cells, wall.next())) {
            cells[corner.cell()].turning_points[corner.side()] = NonZeroU32::new(*count);
        }
    }
}
