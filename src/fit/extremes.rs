//! A few hundred points that extend nearly as far as all points do, in every direction.
//!
//! The points are scaled to fill a cube, so that a needle or a sheet is treated as evenly as a ball, and the extreme ones
//! in many directions are kept. This is the "kernel" of Agarwal, Har-Peled and Varadarajan, "Approximating Extent
//! Measures of Points", 2004.

use glam::{DMat3, DVec3, Vec3};

use super::Points;
use super::sampling::{even_fractions, on_unit_sphere};

/// The cells along a side of the cube map that thins out many points. Of two points of a ball in one cell, either reaches
/// within 0.3% as far in the other's direction.
const CELLS_PER_SIDE: usize = 32;
const CELLS: usize = 6 * CELLS_PER_SIDE * CELLS_PER_SIDE;
/// The least thickness of a [`RoughBox`], as a fraction of its length. It keeps the rounding errors of flat points from
/// being scaled up into a shape.
const MIN_THICKNESS: f64 = 1e-5;

/// A box around some points whose first axis is nearly their longest diameter. It is at most a few times too large on
/// each axis (Barequet and Har-Peled, "Efficiently Approximating the Minimum-Volume Bounding Box of a Point Set in Three
/// Dimensions", 2001).
pub struct RoughBox {
    pub axes: DMat3,
    pub center: DVec3,
    /// None is zero.
    pub half_extents: DVec3,
}

impl RoughBox {
    pub fn new(points: &Points) -> Self {
        let first = points.first();
        let (start, _) = points.farthest(|point| point.distance_squared(first));
        let (end, _) = points.farthest(|point| point.distance_squared(start));
        let x = (end - start).normalize_or(DVec3::X);

        // The second axis points to what is furthest from the first. It is put together from two exact perpendiculars,
        // so it is square to the first even if the points are collinear.
        let (u, v) = x.any_orthonormal_pair();
        let across = |point: DVec3| u * u.dot(point - start) + v * v.dot(point - start);
        let (widest, _) = points.farthest(|point| across(point).length_squared());
        let y = across(widest).normalize_or(u);

        let axes = DMat3::from_cols(x, y, x.cross(y));
        let extents = points.extents(axes, start);
        let half_extents = (extents.max - extents.min) / 2.0;
        let length = if end == start { 1.0 } else { half_extents.max_element() };
        Self {
            axes,
            center: start + axes * extents.min.midpoint(extents.max),
            half_extents: half_extents.max(DVec3::splat(length * MIN_THICKNESS)),
        }
    }

    /// The function that takes the box to the cube from -1 to 1.
    fn to_cube(&self) -> impl Fn(DVec3) -> Vec3 {
        let matrix = DMat3::from_diagonal(self.half_extents.recip()) * self.axes.transpose();
        move |point| (matrix * (point - self.center)).as_vec3()
    }
}

/// The points that are extreme along any of a number of evenly spread lines, without repeats.
pub fn extreme_points(points: &Points, rough_box: &RoughBox, lines: usize) -> Vec<DVec3> {
    let mut candidates = Vec::new();
    if points.count() <= CELLS {
        points.for_each(|point| candidates.push(point));
    } else {
        candidates = outermost_in_cells(points, rough_box);
    }
    let in_cube = Vec::from_iter(candidates.iter().copied().map(rough_box.to_cube()));
    let mut is_extreme = vec![false; candidates.len()];
    for index in 0..lines {
        let [height, turn] = even_fractions(index);
        let direction = on_unit_sphere(height / 2.0, turn).as_vec3();
        for end in lowest_and_highest(&in_cube, direction) {
            is_extreme[end] = true;
        }
    }
    let kept = candidates.into_iter().zip(is_extreme).filter(|&(_, is_extreme)| is_extreme);
    kept.map(|(point, _)| point).collect()
}

/// The indices of the two points that are extreme along a direction.
fn lowest_and_highest(points: &[Vec3], direction: Vec3) -> [usize; 2] {
    let mut min = f32::INFINITY;
    let mut max = f32::NEG_INFINITY;
    let mut ends = [0; 2];
    for (index, point) in points.iter().enumerate() {
        let height = point.dot(direction);
        if height < min {
            min = height;
            ends[0] = index;
        }
        if height > max {
            max = height;
            ends[1] = index;
        }
    }
    ends
}

/// Thins the points out in one pass: seen from the box's centre, only the furthest in each cell of a cube map is kept.
fn outermost_in_cells(points: &Points, rough_box: &RoughBox) -> Vec<DVec3> {
    let mut kept = Vec::new();
    let mut squared_distances = Vec::new();
    let mut index_in_cell = [None::<u16>; CELLS];
    let to_cube = rough_box.to_cube();
    points.for_each(|point| {
        let in_cube = to_cube(point);
        let squared_distance = in_cube.length_squared();
        let index = *index_in_cell[cell_of(in_cube)].get_or_insert_with(|| {
            kept.push(point);
            squared_distances.push(squared_distance);
            (kept.len() - 1) as u16
        }) as usize;
        if squared_distance > squared_distances[index] {
            kept[index] = point;
            squared_distances[index] = squared_distance;
        }
    });
    kept
}

/// The cell of the cube map that a direction goes through. The zero vector gets the first.
fn cell_of(direction: Vec3) -> usize {
    let axis = direction.abs().max_position();
    let face = 2 * axis + usize::from(direction[axis] < 0.0);
    let scale = 0.5 / direction[axis];
    let [column, row] = [1, 2].map(|offset| {
        let fraction = direction[(axis + offset) % 3] * scale + 0.5;
        ((fraction * CELLS_PER_SIDE as f32) as usize).min(CELLS_PER_SIDE - 1)
    });
    (face * CELLS_PER_SIDE + row) * CELLS_PER_SIDE + column
}
