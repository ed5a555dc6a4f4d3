//! Instances whose transform has no inverse: a mesh that is flattened, or scaled to nothing.
//!
//! A ray cannot be carried back through such a transform. So it is cast against a stand-in, which lies at the same
//! place in the world under a transform that has an inverse.

use std::convert::Infallible;
use std::sync::Arc;

use glam::{Affine3A, DMat3, DVec3, Vec3};

use super::Surface;
use super::wires::{WireTree, Wires};
use crate::geometry::Placement;

/// What an instance with a stand-in was made from. Later instances and refits start from these.
#[derive(Clone)]
pub struct Singular {
    pub surface: Arc<Surface>,
    pub transform: Affine3A,
}

impl Singular {
    pub fn stand_in(&self) -> (Arc<Surface>, Placement) {
        if let Some(placement) = self.completed() {
            return (self.surface.clone(), placement);
        }
        let matrix = self.transform.matrix3.as_dmat3();
        let surface = if self.leaves_nothing(matrix) { nothing() } else { self.baked(matrix) };
        (Arc::new(surface), Placement::of_translation(self.transform.translation))
    }

    /// A mesh whose coordinates on an axis are all zero, as a sprite's z are, does not care where that axis goes. So
    /// it is given a direction, square to the others, and nothing is copied.
    fn completed(&self) -> Option<Placement> {
        let bounds = self.surface.bounds();
        let is_free = |axis: usize| bounds.min[axis] == 0.0 && bounds.max[axis] == 0.0;
        let axis = (0..3).find(|&axis| is_free(axis))?;
        let matrix = self.transform.matrix3.as_dmat3();
        let normal = matrix.col((axis + 1) % 3).cross(matrix.col((axis + 2) % 3));
        let mut transform = self.transform;
        *transform.matrix3.col_mut(axis) = normal.try_normalize()?.as_vec3a();
        Placement::new(transform).ok()
    }

    /// Triangles have no area once they are on one line. Points and lines show until all are at one place.
    fn leaves_nothing(&self, matrix: DMat3) -> bool {
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = matrix;
        if self.surface.wires.is_some() {
            matrix == DMat3::ZERO
        } else {
            [x.cross(y), y.cross(z), z.cross(x)] == [DVec3::ZERO; 3]
        }
    }

    /// A copy with the matrix applied to its corners.
    fn baked(&self, matrix: DMat3) -> Surface {
        let moved = |corner: DVec3| (matrix * corner).as_vec3().clamp(Vec3::MIN, Vec3::MAX);
        let positions = Vec::from_iter(self.surface.in_order().flatten().map(moved));
        let triangles = (0..self.surface.count as u32).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]);
        let wires = self.surface.wires.as_ref().map(|wires| {
            let points = baked_wires(&wires.points, moved);
            Arc::new(Wires { points, lines: baked_wires(&wires.lines, moved) })
        });
        Surface::new(&positions, &Vec::from_iter(triangles), wires)
    }
}

/// A triangle with no area: no query finds it, and its bounds are a point.
fn nothing() -> Surface {
    Surface::new(&[Vec3::ZERO], &[[0; 3]], None)
}

fn baked_wires<const N: usize, const LEAF_SIZE: usize>(
    tree: &WireTree<N, LEAF_SIZE>,
    moved: impl Fn(DVec3) -> Vec3,
) -> WireTree<N, LEAF_SIZE> {
    let count = tree.wires.iter().map(|wire| wire.index as usize + 1).max().unwrap_or(0);
    let mut in_order = vec![None; count];
    for wire in &tree.wires {
        in_order[wire.index as usize] = Some(wire.ends.map(|end| moved(end.into())));
    }
    let Ok(baked) = WireTree::new(in_order.into_iter(), &mut |_| Ok::<_, Infallible>(()));
    baked
}
