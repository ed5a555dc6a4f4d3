//! What queries need to know of linked cells: islands, dead ends, corners to bend around, and a tree.

use std::f64::consts::PI;
use std::sync::Arc;

use crate::walk::floor::Floor;
use crate::walk::navmesh::{Cell, Cells, Edge};

/// Radians. A wall that is this near to straight may bend outwards, for all that a sum of angles tells.
const ANGLE_ROUNDING: f64 = 1e-6;

/// Enough for all but a search.
pub fn with_islands(mut all: Vec<Cell>, floors: Arc<[Floor]>) -> Cells {
    mark_islands(&mut all);
    Cells { all, floors, turn_count: 0, tree: Default::default() }
}

pub fn for_searches(mut cells: Cells) -> Cells {
    mark_dead_ends(&mut cells.all);
    mark_turns(&mut cells);
    // Now, so that the first query is as quick as any.
    cells.tree();
    cells
}

fn mark_islands(cells: &mut [Cell]) {
    let (mut is_marked, mut waiting) = (vec![false; cells.len()], Vec::new());
    for seed in 0..cells.len() {
        waiting.push(seed);
        while let Some(at) = waiting.pop() {
            if !std::mem::replace(&mut is_marked[at], true) {
                cells[at].island = seed as u32;
                waiting.extend(cells[at].across.into_iter().flatten().map(Edge::cell));
            }
        }
    }
}

/// Takes away cells that have one neighbour left, until only those on loops remain.
fn mark_dead_ends(cells: &mut [Cell]) {
    for tip in 0..cells.len() {
        let mut at = tip;
        while cells[at].way_out.is_none() {
            let neighbours = Edge::of(at).into_iter().zip(cells[at].across);
            let mut left = neighbours
                .filter_map(|(edge, across)| Some((edge, across?.cell())))
                .filter(|&(_, other)| cells[other].way_out.is_none());
            let (Some((edge, other)), None) = (left.next(), left.next()) else { break };
            cells[at].way_out = Some(edge);
            at = other;
        }
    }
}

fn mark_turns(cells: &mut Cells) {
    let outward = cells.walls().filter(|&wall| cells.angle_after(wall) > PI - ANGLE_ROUNDING);
    for wall in outward.collect::<Vec<_>>() {
        for corner in cells.to_the_right(wall.next()).collect::<Vec<_>>() {
            cells.all[corner.cell()].turns[corner.side()] = Some(cells.turn_count as u32);
        }
        cells.turn_count += 1;
    }
}
