//! The navmesh: the walkable area as triangles, called cells. Storeys lie over one another in plan, and a
//! cell knows only the neighbours that can be stepped to, so no query has to think about heights.

use std::iter::successors;
use std::mem::replace;
use std::sync::{Arc, OnceLock};

use glam::{DVec2, DVec3};

use super::boxes;
use super::floor::Floor;
use crate::bvh::Bvh;

/// A half-edge of a cell, or the corner at which that starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge(u32);

impl Edge {
    pub fn of(cell: usize) -> [Self; 3] {
        [0, 1, 2].map(|side| Self((cell as u32) << 2 | side))
    }

    pub fn cell(self) -> usize {
        self.0 as usize >> 2
    }

    pub fn side(self) -> usize {
        self.0 as usize & 3
    }

    pub fn next(self) -> Self {
        Self(if self.side() == 2 { self.0 - 2 } else { self.0 + 1 })
    }

    pub fn previous(self) -> Self {
        self.next().next()
    }
}

#[derive(Clone, Debug)]
pub struct Cell {
    /// The triangle's corners, counter-clockwise.
    pub corners: [DVec2; 3],
    /// For each edge, its twin in the neighbour; `None` at a wall or a drop.
    pub across: [Option<Edge>; 3],
    /// For each corner that a path can bend around, a number that the cells around it share.
    pub turns: [Option<u32>; 3],
    /// The one edge that leads out of the cell, if that is in a dead end.
    pub exit_edge: Option<Edge>,
    pub floor: u32,
    /// The connected component: cells that can be walked between have the same.
    pub island: u32,
}

#[derive(Clone, Debug)]
pub struct NavMesh {
    pub cells: Vec<Cell>,
    pub floors: Arc<[Floor]>,
    pub turn_count: usize,
    pub bvh: OnceLock<Bvh>,
}

impl NavMesh {
    /// The BVH over the cells, built on first use.
    pub fn bvh(&self) -> &Bvh {
        let bounds = |cell| boxes::around(self.corners_in_world(cell), DVec3::ZERO);
        self.bvh.get_or_init(|| boxes::bvh_of((0..self.cells.len()).map(bounds)))
    }

    pub fn start(&self, edge: Edge) -> DVec2 {
        self.cells[edge.cell()].corners[edge.side()]
    }

    pub fn ends(&self, edge: Edge) -> [DVec2; 2] {
        [self.start(edge), self.start(edge.next())]
    }

    /// The unit normal from an edge into its cell.
    pub fn inward(&self, edge: Edge) -> DVec2 {
        let [from, to] = self.ends(edge);
        (to - from).normalize().perp()
    }

    pub fn across(&self, edge: Edge) -> Option<Edge> {
        self.cells[edge.cell()].across[edge.side()]
    }

    /// The number of a corner that a path can bend around.
    pub fn turn_at(&self, corner: Edge) -> Option<usize> {
        self.cells[corner.cell()].turns[corner.side()].map(|turn| turn as usize)
    }

    /// Whether there is any way between two cells.
    pub fn joins(&self, cell: usize, other: usize) -> bool {
        self.cells[cell].island == self.cells[other].island
    }

    pub fn floor(&self, cell: usize) -> &Floor {
        &self.floors[self.cells[cell].floor as usize]
    }

    pub fn corners_in_world(&self, cell: usize) -> [DVec3; 3] {
        self.cells[cell].corners.map(|corner| self.floor(cell).lift(corner))
    }

    /// The edges with nothing across them. The area is to their left.
    pub fn walls(&self) -> impl Iterator<Item = Edge> {
        (0..self.cells.len()).flat_map(Edge::of).filter(|&edge| self.across(edge).is_none())
    }

    /// The walls in loops, each followed by the one that starts at its end.
    pub fn wall_loops(&self) -> Vec<Vec<Edge>> {
        let mut is_taken = vec![[false; 3]; self.cells.len()];
        let mut take = |wall: &Edge| !replace(&mut is_taken[wall.cell()][wall.side()], true);
        let onward = |wall: &Edge| self.to_the_right(wall.next()).last();
        let from = |first| Vec::from_iter(successors(Some(first), onward).take_while(&mut take));
        self.walls().map(from).filter(|walls| !walls.is_empty()).collect()
    }

    /// A corner in each cell around it, from this one counter-clockwise. There has to be a wall at it.
    pub fn to_the_left(&self, corner: Edge) -> impl Iterator<Item = Edge> {
        successors(Some(corner), |corner| self.across(corner.previous()))
    }

    /// [`Self::to_the_left`], but clockwise.
    pub fn to_the_right(&self, corner: Edge) -> impl Iterator<Item = Edge> {
        successors(Some(corner), |&corner| self.across(corner).map(Edge::next))
    }

    /// Radians of floor around the end of a wall, up to the next wall.
    pub fn angle_after(&self, wall: Edge) -> f64 {
        let angle = |corner: Edge| {
            let [at, first] = self.ends(corner);
            let (first, last) = (first - at, self.start(corner.previous()) - at);
            first.perp_dot(last).abs().atan2(first.dot(last))
        };
        self.to_the_right(wall.next()).map(angle).sum()
    }
}
