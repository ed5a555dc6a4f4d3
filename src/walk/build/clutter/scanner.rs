//! Conservative scan conversion: finds every square that a triangle touches, and its range of heights there.
//!
//! The part of a triangle over a square is convex, so its extreme heights are at its corners. Those lie on the
//! triangle's edges, or on the chords in which the lines between the rows cut it. So only those are followed.

use glam::{DVec3, IVec2, Vec3Swizzles};

use super::space_polygon::SpacePolygon;
use crate::walk::polygon;

const NO_HEIGHTS: [f32; 2] = [f32::INFINITY, f32::NEG_INFINITY];

/// Scans triangles whose x and z are in units of squares, from the corner of the raster.
pub struct Scanner {
    /// The number of squares along x and along z.
    size: IVec2,
    clipped: SpacePolygon,
    /// For each square, the range of heights of the current triangle.
    heights: Vec<[f32; 2]>,
    /// For each row, the first and the last square that the current triangle touches.
    touched: Vec<Option<[usize; 2]>>,
    /// For each line between two rows, where one edge of the current triangle has crossed it.
    crossings: Vec<Option<DVec3>>,
}

impl Scanner {
    pub fn new(size: IVec2) -> Self {
        Self {
            size,
            clipped: SpacePolygon::default(),
            heights: vec![NO_HEIGHTS; size.element_product() as usize],
            touched: vec![None; size.y as usize],
            crossings: vec![None; size.y as usize],
        }
    }

    /// Calls `emit` with the index of each square that a triangle touches, and its range of heights there.
    pub fn scan(
        &mut self,
        triangle @ [a, b, c]: [DVec3; 3],
        mut emit: impl FnMut(usize, [f32; 2]),
    ) {
        let min = a.min(b).min(c);
        let max = a.max(b).max(c);
        let size = self.size.as_dvec2();
        let row_length = self.size.x as usize;
        let is_inside = min.xz().min_element() >= 0.0 && max.xz().cmplt(size).all();
        if is_inside && min.xz().as_ivec2() == max.xz().as_ivec2() {
            emit(self.row_of(min) * row_length + self.column_of(min), [min.y as f32, max.y as f32]);
            return;
        }

        let mut clipped = std::mem::take(&mut self.clipped);
        clipped.set(triangle);
        if !is_inside {
            clipped.clip_to_range(|point| point.x, [0.0, size.x]);
            clipped.clip_to_range(|point| point.z, [0.0, size.y]);
        }
        for ends in polygon::edges(&clipped.corners) {
            self.add_edge(ends);
        }
        self.clipped = clipped;

        for row in self.row_of(min)..=self.row_of(max) {
            self.crossings[row] = None;
            let Some([first, last]) = self.touched[row].take() else { continue };
            for square in row * row_length + first..=row * row_length + last {
                emit(square, std::mem::replace(&mut self.heights[square], NO_HEIGHTS));
            }
        }
    }

    fn column_of(&self, point: DVec3) -> usize {
        (point.x as i32).clamp(0, self.size.x - 1) as usize
    }

    fn row_of(&self, point: DVec3) -> usize {
        (point.z as i32).clamp(0, self.size.y - 1) as usize
    }

    fn add_edge(&mut self, [a, b]: [DVec3; 2]) {
        let [from, to] = if a.z <= b.z { [a, b] } else { [b, a] };
        let per_row = (to - from) / (to.z - from.z);
        let mut entry = from;
        for row in self.row_of(from)..self.row_of(to) {
            let exit = from + per_row * (row as f64 + 1.0 - from.z);
            self.add_segment(row, [entry, exit]);
            if let Some(other_end) = self.crossings[row].replace(exit) {
                self.add_segment(row, [exit, other_end]);
                self.add_segment(row + 1, [exit, other_end]);
            }
            entry = exit;
        }
        self.add_segment(self.row_of(to), [entry, to]);
    }

    /// Adds a segment that is within one row.
    #[inline]
    fn add_segment(&mut self, row: usize, [a, b]: [DVec3; 2]) {
        let [from, to] = if a.x <= b.x { [a, b] } else { [b, a] };
        let first = self.column_of(from);
        let last = self.column_of(to);
        let [touched_first, touched_last] = self.touched[row].unwrap_or([first, last]);
        self.touched[row] = Some([touched_first.min(first), touched_last.max(last)]);

        let gradient = (to.y - from.y) / (to.x - from.x);
        let row_start = row * self.size.x as usize;
        let mut entry = from.y as f32;
        for (column, [low, high]) in
            (first..).zip(&mut self.heights[row_start + first..=row_start + last])
        {
            let exit = if column == last {
                to.y
            } else {
                from.y + gradient * (column as f64 + 1.0 - from.x)
            } as f32;
            *low = low.min(entry).min(exit);
            *high = high.max(entry).max(exit);
            entry = exit;
        }
    }
}
