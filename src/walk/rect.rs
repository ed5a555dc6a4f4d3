//! An axis-aligned rectangle in XZ.

use glam::DVec2;

use crate::geometry::edge::margins;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub min: DVec2,
    pub max: DVec2,
}

/// One of a rectangle's four sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RectSide {
    /// The axis whose coordinate is constant on this side.
    pub axis: usize,
    /// 0 for the side at `min`, and 1 for the side at `max`.
    pub end: usize,
}

impl Rect {
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        let widen =
            |Self { min, max }, point: DVec2| Self { min: min.min(point), max: max.max(point) };
        points.into_iter().fold(Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY }, widen)
    }

    /// The corners, counter-clockwise.
    pub fn corners(self) -> [DVec2; 4] {
        [self.min, self.min.with_x(self.max.x), self.max, self.min.with_y(self.max.y)]
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn touches(self, other: Self) -> bool {
        (self.min.cmple(other.max) & self.max.cmpge(other.min)).all()
    }

    /// The intersection of two rectangles, which must touch.
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// For [`span`](crate::geometry::edge::span): how far a segment's ends are inside each side.
    pub fn margins(self, ends: [DVec2; 2]) -> impl Iterator<Item = [f64; 2]> {
        (0..2).flat_map(move |axis| {
            margins(ends.map(|end| end[axis]), self.min[axis], self.max[axis])
        })
    }

    pub fn center(self) -> DVec2 {
        self.min.midpoint(self.max)
    }

    pub fn area(self) -> f64 {
        (self.max - self.min).element_product()
    }

    pub fn longer_side(self) -> f64 {
        (self.max - self.min).max_element()
    }

    /// The two halves of the rectangle, cut across its longer side.
    pub fn halves(self) -> [Self; 2] {
        let axis = (self.max - self.min).max_position();
        let mut halves = [self; 2];
        let middle = self.min[axis].midpoint(self.max[axis]);
        halves[0].max[axis] = middle;
        halves[1].min[axis] = middle;
        halves
    }

    /// The side that a segment lies exactly on, if any.
    pub fn side_of(self, [from, to]: [DVec2; 2]) -> Option<RectSide> {
        let sides = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(axis, end)| RectSide { axis, end });
        sides.into_iter().find(|&RectSide { axis, end }| {
            from[axis] == to[axis] && from[axis] == [self.min, self.max][end][axis]
        })
    }
}
