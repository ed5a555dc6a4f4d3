//! Rasterises faces: finds the squares of the grid that each face passes over, and its range of heights in each.

use glam::{IVec2, Vec3Swizzles};

use super::scanner::Scanner;
use super::space_polygon::SpacePolygon;
use crate::progress::Progress;
use crate::walk::WalkError;
use crate::walk::build::{BuildError, CUTTING};
use crate::walk::face::{Face, FaceKind};
use crate::walk::grid::{Grid, SquareRange};
use crate::walk::sizes::MAX_FRAGMENTS;

/// The part of a face over one square.
#[derive(Clone, Copy)]
pub struct Fragment {
    /// The index of the face.
    pub face: u32,
    /// The heights of the lowest and the highest point, above [`Raster::base`].
    pub low: f32,
    pub high: f32,
    pub kind: FaceKind,
}

pub struct Raster {
    pub grid: Grid,
    pub range: SquareRange,
    /// The height that fragments are measured from, which keeps `f32` precise on a mountain.
    pub base: f64,
    faces: Vec<Face>,
    /// The fragments, in the order of their squares and then from the highest down.
    fragments: Vec<Fragment>,
    /// The fragments of square `i` are those from `first_fragments[i]` up to `first_fragments[i + 1]`.
    first_fragments: Vec<usize>,
}

impl Raster {
    pub fn new(
        grid: Grid,
        range: SquareRange,
        base: f64,
        faces: Vec<Face>,
        progress: &Progress,
    ) -> Result<Self, BuildError> {
        let mut unsorted = Vec::with_capacity(2 * faces.len() + range.count());
        let mut first_fragments = vec![0; range.count() + 1];
        let mut scanner = Scanner::new(range.size());
        for (index, face) in faces.iter().enumerate() {
            progress.step(CUTTING, index, faces.len())?;
            let corners = face.corners.map(|corner| {
                (grid.in_squares(corner.xz()) - range.min.as_dvec2()).extend(corner.y - base).xzy()
            });
            scanner.scan(corners, |square, [low, high]| {
                unsorted.push((
                    square as u32,
                    Fragment { face: index as u32, low, high, kind: face.kind },
                ));
                first_fragments[square] += 1;
            });
            if unsorted.len() > MAX_FRAGMENTS {
                return Err(WalkError::TooManyTriangles.into());
            }
        }

        // A counting sort by square. Each count becomes the end of its square's fragments, and then their start.
        for square in 0..range.count() {
            first_fragments[square + 1] += first_fragments[square];
        }
        let mut fragments = Vec::from_iter(unsorted.iter().map(|&(_, fragment)| fragment));
        for (square, fragment) in unsorted {
            first_fragments[square as usize] -= 1;
            fragments[first_fragments[square as usize]] = fragment;
        }
        for &[first, end] in first_fragments.array_windows() {
            fragments[first..end].sort_unstable_by(|a, b| b.high.total_cmp(&a.high));
        }
        Ok(Self { grid, range, base, faces, fragments, first_fragments })
    }

    pub fn faces(&self) -> &[Face] {
        &self.faces
    }

    /// The fragments over a square, the highest first.
    pub fn column(&self, square: IVec2) -> &[Fragment] {
        let Some(index) = self.range.index_of(square) else { return &[] };
        &self.fragments[self.first_fragments[index]..self.first_fragments[index + 1]]
    }

    /// Sets `clipped` to a fragment's polygon in world space.
    pub fn clip_to_square(&self, fragment: &Fragment, square: IVec2, clipped: &mut SpacePolygon) {
        let rect = self.grid.rect_of(square);
        clipped.set(self.faces[fragment.face as usize].corners);
        clipped.clip_to_range(|point| point.x, [rect.min.x, rect.max.x]);
        clipped.clip_to_range(|point| point.z, [rect.min.y, rect.max.y]);
    }
}
