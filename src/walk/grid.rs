//! The grid that clutter is wrapped on, and the sizes that follow from it. One grid covers the whole world, so
//! neighbouring chunks agree on it.

use std::f64::consts::SQRT_2;

use glam::{DVec2, IVec2};

use super::Walker;
use super::rect::Rect;
use super::sizes::{MAX_COORD, MAX_GAP, TOUCH_DISTANCE};

/// How many squares make up the walker's radius, unless its step needs smaller ones, and the most that may.
const SQUARES_PER_RADIUS: f64 = 3.0;
const MAX_SQUARES_PER_RADIUS: f64 = 12.0;

/// How many squares make up the walker's step, at least. On a stair of up to 45 degrees, the tops of neighbouring
/// squares are then within a step.
const SQUARES_PER_STEP: f64 = 2.0;

/// The least side of a square, in world units. It is more than the widest gap that is stepped over, so such a gap
/// leaves no square empty.
const MIN_SIDE: f64 = MAX_GAP + 2.0 * TOUCH_DISTANCE;

/// Where the world's origin is in its square, as a fraction of the side. It keeps the lines of the grid off the
/// round numbers that people build at.
const ORIGIN_FRACTION: f64 = 0.383;

/// The width below which a face is narrow, in radii. For the default walker a stair's tread is wider.
const NARROW_WIDTH: f64 = 2.0 / 3.0;

/// The width from which a face is large, in radii.
const LARGE_WIDTH: f64 = 2.0;

/// The longest side of a chunk whose clutter is wrapped, in radii. A larger one has less margin to rasterise, and
/// more to build again at a change.
const MAX_WRAPPED_SIDE: f64 = 13.4;

/// The longest diagonal of a block, in radii. A block is so small that it cannot reach across a passage which the
/// walker fits through.
const MAX_BLOCK_DIAGONAL: f64 = 1.5;

/// Squares in XZ, which are named by their integer coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// The side of a square, in world units.
    pub side: f64,
    /// The walker's radius, in squares.
    radius: f64,
}

impl Grid {
    pub fn for_walker(walker: Walker) -> Self {
        let radius = f64::from(walker.radius()).min(MAX_COORD);
        let for_step =
            (f64::from(walker.step()) / SQUARES_PER_STEP).max(radius / MAX_SQUARES_PER_RADIUS);
        let side = (radius / SQUARES_PER_RADIUS).min(for_step).max(MIN_SIDE);
        Self { side, radius: radius / side }
    }

    /// A number of radii in world units. A thin walker counts as one whose radius is three squares.
    fn radii(self, count: f64) -> f64 {
        count * self.radius.max(SQUARES_PER_RADIUS) * self.side
    }

    /// A point in units of squares, in which the square `(i, j)` runs from `(i, j)` to `(i + 1, j + 1)`.
    pub fn in_squares(self, point: DVec2) -> DVec2 {
        point / self.side + ORIGIN_FRACTION
    }

    pub fn square_at(self, point: DVec2) -> IVec2 {
        self.in_squares(point).floor().as_ivec2()
    }

    pub fn rect_of(self, square: IVec2) -> Rect {
        let corner = |square: IVec2| (square.as_dvec2() - ORIGIN_FRACTION) * self.side;
        Rect { min: corner(square), max: corner(square + 1) }
    }

    /// The squares that touch a rectangle.
    pub fn squares_over(self, rect: Rect) -> SquareRange {
        SquareRange { min: self.square_at(rect.min), max: self.square_at(rect.max) }
    }

    /// The width, in world units, from which a face is large.
    pub fn large_width(self) -> f32 {
        self.radii(LARGE_WIDTH) as f32
    }

    /// The width, in world units, below which a face is narrow.
    pub fn narrow_width(self) -> f32 {
        self.radii(NARROW_WIDTH) as f32
    }

    /// Whether a chunk is small enough for its clutter to be wrapped.
    pub fn can_wrap(self, chunk_rect: Rect) -> bool {
        chunk_rect.longer_side() <= self.radii(MAX_WRAPPED_SIDE)
    }

    /// How many squares away the walker touches every square, wherever its centre is in its own. Even a walker with no
    /// radius needs so much floor, or every leaf would be one.
    pub fn squares_touched(self) -> usize {
        ((self.radius / SQRT_2) as usize).max(1)
    }

    /// How many squares away the walker may touch any square.
    pub fn squares_reached(self) -> usize {
        ((self.radius - TOUCH_DISTANCE / self.side).ceil() as usize).max(1)
    }

    /// The side, in squares, of the blocks in which obstacles get one hull each.
    pub fn block_side(self) -> i32 {
        ((MAX_BLOCK_DIAGONAL * self.radius / SQRT_2) as i32).max(1)
    }
}

/// A rectangle of squares, from `min` to `max` inclusive.
#[derive(Clone, Copy, Debug)]
pub struct SquareRange {
    pub min: IVec2,
    pub max: IVec2,
}

impl SquareRange {
    pub fn around(squares: impl IntoIterator<Item = IVec2>) -> Self {
        let widen =
            |Self { min, max }, square: IVec2| Self { min: min.min(square), max: max.max(square) };
        squares.into_iter().fold(Self { min: IVec2::MAX, max: IVec2::MIN }, widen)
    }

    pub fn size(self) -> IVec2 {
        (self.max + 1 - self.min).max(IVec2::ZERO)
    }

    pub fn count(self) -> usize {
        self.size().element_product() as usize
    }

    pub fn grown(self, margin: i32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// The squares, row by row.
    pub fn iter(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..=self.max.y)
            .flat_map(move |y| (self.min.x..=self.max.x).map(move |x| IVec2::new(x, y)))
    }

    /// A square's position in [`Self::iter`]; `None` if it is outside the range.
    pub fn index_of(self, square: IVec2) -> Option<usize> {
        let is_inside = (square.cmpge(self.min) & square.cmple(self.max)).all();
        is_inside.then(|| {
            let offset = square - self.min;
            (offset.y * self.size().x + offset.x) as usize
        })
    }
}
