//! The heights of a layer of wrapped floors: four at the corners of each square of the [`Grid`].

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::boxes;
use super::floor::Floor;
use super::grid::{Grid, SquareRange};
use super::rect::Rect;

/// The heights at a square's corners, in the order of [`Rect::corners`].
pub type CornerHeights = [f64; 4];

#[derive(Debug)]
pub struct Heightfield {
    grid: Grid,
    range: SquareRange,
    /// For each square of `range`, its heights if it belongs to the layer.
    heights: Vec<Option<CornerHeights>>,
    /// How far the heights may be from those of the floors that were wrapped, away from steps.
    pub error: f64,
}

impl Heightfield {
    /// `squares` must not be empty.
    pub fn new(grid: Grid, squares: &[(IVec2, CornerHeights)], error: f64) -> Self {
        let range = SquareRange::around(squares.iter().map(|&(square, _)| square));
        let mut heights = vec![None; range.count()];
        for &(square, corner_heights) in squares {
            let index = range.index_of(square).expect("the range is around the squares");
            heights[index] = Some(corner_heights);
        }
        Self { grid, range, heights, error }
    }

    fn squares_in(&self, range: SquareRange) -> impl Iterator<Item = (IVec2, CornerHeights)> {
        let with_heights = |square| Some((square, self.heights[self.range.index_of(square)?]?));
        range.intersection(self.range).iter().filter_map(with_heights)
    }

    /// The height over a point, or else at the nearest point of the layer. A square is two triangles, which meet
    /// on the diagonal through its first corner.
    pub fn height_at(&self, point: DVec2) -> f64 {
        let position = self.grid.in_squares(point);
        let fractions_in =
            |square: IVec2| (position - square.as_dvec2()).clamp(DVec2::ZERO, DVec2::ONE);
        let distance_to =
            |square: IVec2| (square.as_dvec2() + fractions_in(square)).distance_squared(position);
        let nearest_in = |range| {
            self.squares_in(range)
                .min_by(|(a, _), (b, _)| distance_to(*a).total_cmp(&distance_to(*b)))
        };
        let own_square = self.grid.squares_over(Rect::around([point]));
        let (square, [first, along_x, last, along_z]) = self
            .squares_in(own_square)
            .next()
            .or_else(|| nearest_in(own_square.grown(1)))
            .or_else(|| nearest_in(self.range))
            .expect("a heightfield has a square");
        let DVec2 { x, y: z } = fractions_in(square);
        if x >= z {
            first + x * (along_x - first) + z * (last - along_x)
        } else {
            first + z * (along_z - first) + x * (last - along_z)
        }
    }

    /// Bounds on the heights within a rectangle.
    pub fn heights_over(&self, rect: Rect) -> [f64; 2] {
        let near = self.squares_in(self.grid.squares_over(rect).grown(1));
        let heights = near.flat_map(|(_, heights)| heights);
        let [low, high] = boxes::height_range(heights.chain([self.height_at(rect.min)]));
        [low - self.error, high + self.error]
    }

    /// The same surface as floors. Level squares that follow each other in a row become one.
    pub fn to_floors(&self) -> Vec<Floor> {
        let squares = Vec::from_iter(self.squares_in(self.range));
        let is_level = |heights: &CornerHeights| heights.iter().all(|&height| height == heights[0]);
        let are_one_floor = |(a, a_heights): &(IVec2, CornerHeights),
                             (b, b_heights): &(IVec2, CornerHeights)| {
            *b == *a + IVec2::X && a_heights == b_heights && is_level(a_heights)
        };
        let mut floors = Vec::new();
        for run in squares.chunk_by(are_one_floor) {
            let (first_square, heights) = run[0];
            let (last_square, _) = run[run.len() - 1];
            let rect = Rect {
                min: self.grid.rect_of(first_square).min,
                max: self.grid.rect_of(last_square).max,
            };
            let corners = rect.corners();
            let anchor = corners[0].extend(heights[0]).xzy();
            if is_level(&heights) {
                floors.extend(Floor::new(anchor, DVec2::ZERO, corners.into()));
                continue;
            }
            let [first, along_x, last, along_z] = heights;
            let triangle = |anchor: DVec3, rises: DVec2, side_corner: DVec2| {
                Floor::new(
                    anchor,
                    rises / self.grid.side,
                    vec![corners[0], side_corner, corners[2]],
                )
            };
            floors.extend(triangle(
                anchor,
                DVec2::new(along_x - first, last - along_x),
                corners[1],
            ));
            floors.extend(triangle(
                anchor,
                DVec2::new(last - along_z, along_z - first),
                corners[3],
            ));
        }
        floors
    }
}
