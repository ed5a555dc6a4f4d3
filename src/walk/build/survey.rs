//! What queries need to know of linked cells: islands, dead ends, corners to bend around, and a BVH.

use std::f64::consts::PI;
use std::sync::Arc;

use crate::walk::floor::Floor;
use crate::walk::navmesh::{Cell, Edge, NavMesh};

/// The error bound of a sum of angles, in radians. A wall this near to straight may bend outwards.
const ANGLE_ROUNDING: f64 = 1e-6;

/// A navmesh that is ready for every query but a search.
pub fn with_islands(mut cells: Vec<Cell>, floors: Arc<[Floor]>) -> NavMesh {
    let (mut is_marked, mut stack) = (vec![false; cells.len()], Vec::new());
    for seed in 0..cells.len() {
        stack.push(seed);
        while let Some(at) = stack.pop() {
            if !std::mem::replace(&mut is_marked[at], true) {
                cells[at].island = seed as u32;
                stack.extend(cells[at].across.into_iter().flatten().map(Edge::cell));
            }
        }
    }
    NavMesh { cells, floors, turn_count: 0, bvh: Default::default() }
}

/// Makes a navmesh ready for searches too.
pub fn for_searches(mut navmesh: NavMesh) -> NavMesh {
    mark_dead_ends(&mut navmesh.cells);
    mark_turns(&mut navmesh);
    // The BVH is built here, so that the first query is as quick as any.
    navmesh.bvh();
    navmesh
}

/// Takes away cells that have one neighbour left, until only those on loops remain.
fn mark_dead_ends(cells: &mut [Cell]) {
    for leaf in 0..cells.len() {
        let mut at = leaf;
        while cells[at].exit_edge.is_none() {
            let neighbour = |edge: Edge| Some((edge, cells[at].across[edge.side()]?.cell()));
            let neighbours = Edge::of(at).into_iter().filter_map(neighbour);
            let mut left = neighbours.filter(|&(_, other)| cells[other].exit_edge.is_none());
            let (Some((edge, other)), None) = (left.next(), left.next()) else { break };
            cells[at].exit_edge = Some(edge);
            at = other;
        }
    }
}

fn mark_turns(navmesh: &mut NavMesh) {
    let outward = navmesh.walls().filter(|&wall| navmesh.angle_after(wall) > PI - ANGLE_ROUNDING);
    for wall in outward.collect::<Vec<_>>() {
        for corner in navmesh.to_the_right(wall.next()).collect::<Vec<_>>() {
            navmesh.cells[corner.cell()].turns[corner.side()] = Some(navmesh.turn_count as u32);
        }
        navmesh.turn_count += 1;
    }
}
