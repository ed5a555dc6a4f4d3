//! Spans: the heights at which there is floor over each square, and which of them the walker can step between.
//! They are those of Recast's compact heightfield (Mononen, 2009), except that a span keeps its fragments, so that
//! contours can come from the faces themselves.

use std::f64::consts::SQRT_2;
use std::ops::Range;

use glam::IVec2;

use super::raster::{Fragment, Raster};
use crate::walk::Walker;
use crate::walk::face::FaceKind;
use crate::walk::sizes::HEIGHT_ROUNDING;

/// The offsets to a square's neighbours. Each axis has its two directions side by side.
pub const DIRECTIONS: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];

/// The difference below which two heights of fragments are the same, in world units.
pub const SAME_HEIGHT: f32 = HEIGHT_ROUNDING as f32 / 2.0;

/// How far the heights within one level floor may differ, in world units. It allows for a careless export.
pub const LEVEL_TOLERANCE: f32 = 4.0 * HEIGHT_ROUNDING as f32;

/// The highest floor over a square, with the floors that it covers within a step.
#[derive(Clone)]
pub struct Span {
    pub square: IVec2,
    /// The range of heights of the highest surface, above the raster's base.
    pub low: f32,
    pub top: f32,
    /// The part of the square's column that holds the span's floors, among other fragments.
    fragments: Range<u32>,
    /// What the span is made of: floors, or else steep faces that are stepped over.
    kind: FaceKind,
    /// Whether anything over the square is between step height and head height.
    pub is_obstructed: bool,
}

impl Span {
    /// Whether the walker can step to a span of a neighbouring square, or walk there up a slope.
    pub fn joins(&self, other: &Self, max_step: f32) -> bool {
        self.jump_to(other) <= SAME_HEIGHT || (self.top - other.top).abs() <= max_step
    }

    /// The gap between two spans' ranges of heights. It is negative if they overlap, as they do on one slope.
    pub fn jump_to(&self, other: &Self) -> f32 {
        self.low.max(other.low) - self.top.min(other.top)
    }

    /// The fragments that are walked on.
    pub fn floors<'a>(&self, raster: &'a Raster) -> impl Iterator<Item = &'a Fragment> + use<'a> {
        let kind = self.kind;
        let range = self.fragments.start as usize..self.fragments.end as usize;
        raster.column(self.square)[range].iter().filter(move |fragment| fragment.kind == kind)
    }

    pub fn is_stepped_over(&self) -> bool {
        self.kind == FaceKind::Steep
    }
}

/// For each span, whether it is in some set.
pub type SpanSet = Vec<bool>;

/// The spans of a raster, in the order of their squares and then from the highest down.
pub struct Spans {
    pub spans: Vec<Span>,
    /// The spans that have floor all around them.
    pub is_interior: SpanSet,
    /// For each span and each of the [`DIRECTIONS`], the highest span there that it joins.
    links: Vec<[Option<u32>; 4]>,
}

impl Spans {
    pub fn new(raster: &Raster, walker: Walker) -> Self {
        let finder = SpanFinder::new(raster, walker);
        let mut spans = Vec::new();
        for square in raster.range.iter() {
            finder.add_floor_spans(square, &mut spans);
        }
        let mut linked = finder.link(spans);
        let steep_spans = finder.steep_spans(&linked);
        if steep_spans.is_empty() {
            return linked;
        }
        let spans = &mut linked.spans;
        spans.extend(steep_spans);
        spans.sort_by(|a, b| {
            (a.square.y, a.square.x).cmp(&(b.square.y, b.square.x)).then(b.top.total_cmp(&a.top))
        });
        spans.dedup_by(|lower, upper| {
            lower.square == upper.square && lower.joins(upper, finder.max_step)
        });
        finder.link(linked.spans)
    }

    /// The span that one joins in one of the [`DIRECTIONS`].
    pub fn neighbour(&self, span: usize, direction: usize) -> Option<usize> {
        self.links[span][direction].map(|index| index as usize)
    }

    pub fn neighbours(&self, span: usize) -> impl Iterator<Item = usize> {
        (0..DIRECTIONS.len()).filter_map(move |direction| self.neighbour(span, direction))
    }

    /// The spans around one corner of a span's square, which is given as a direction along each axis.
    pub fn around_corner(
        &self,
        span: usize,
        [along_x, along_z]: [usize; 2],
    ) -> impl Iterator<Item = usize> {
        let beside = self.neighbour(span, along_x);
        let ahead = self.neighbour(span, along_z);
        let diagonal = beside
            .and_then(|beside| self.neighbour(beside, along_z))
            .or_else(|| self.neighbour(ahead?, along_x));
        [Some(span), beside, ahead, diagonal].into_iter().flatten()
    }

    /// The spans around which all spans within some squares exist and are in a set.
    pub fn eroded(&self, set: SpanSet, squares: usize) -> SpanSet {
        self.filtered(set, squares, |own, [a, b]| own && a && b)
    }

    /// The spans within some squares of a set.
    pub fn dilated(&self, set: SpanSet, squares: usize) -> SpanSet {
        self.filtered(set, squares, |own, [a, b]| own || a || b)
    }

    /// Applies a filter of three squares along x and then along z, some number of times.
    fn filtered(
        &self,
        mut set: SpanSet,
        passes: usize,
        filter: impl Fn(bool, [bool; 2]) -> bool,
    ) -> SpanSet {
        for axis in (0..passes).flat_map(|_| 0..2) {
            let is_member = |link: Option<u32>| link.is_some_and(|index| set[index as usize]);
            let filter_span = |(links, &own): (&[Option<u32>; 4], &bool)| {
                filter(own, [is_member(links[2 * axis]), is_member(links[2 * axis + 1])])
            };
            set = self.links.iter().zip(&set).map(filter_span).collect();
        }
        set
    }
}

struct SpanFinder<'a> {
    raster: &'a Raster,
    max_step: f32,
    head_height: f32,
    /// The most that one surface rises within a square. Leaves that overlap each other in height are no surface.
    max_relief: f32,
    /// The most squares in a row whose steep faces are stepped over.
    max_stride: usize,
}

impl<'a> SpanFinder<'a> {
    fn new(raster: &'a Raster, walker: Walker) -> Self {
        let [max_step, head_height] = walker.clearance().map(|height| height as f32);
        let max_stride = (walker.max_stride() / raster.grid.side) as usize;
        let max_relief =
            (walker.max_gradient() * raster.grid.side * SQRT_2) as f32 + LEVEL_TOLERANCE;
        Self { raster, max_step, head_height, max_relief, max_stride }
    }

    /// Adds the spans of a square's floors, the highest first.
    fn add_floor_spans(&self, square: IVec2, spans: &mut Vec<Span>) {
        let column = self.raster.column(square);
        let mut ceiling = Ceiling::over(column);
        let mut next = 0;
        while let Some(offset) =
            column[next..].iter().position(|fragment| fragment.kind == FaceKind::Floor)
        {
            let first = next + offset;
            let top = column[first].high;
            let mut low = column[first].low;
            next = first + 1;
            while let Some(fragment) = column.get(next)
                && fragment.high >= (top - self.max_step).min(low - SAME_HEIGHT)
            {
                if fragment.kind == FaceKind::Floor && fragment.high >= low - SAME_HEIGHT {
                    low = low.min(fragment.low).max(top - self.max_relief);
                }
                next += 1;
            }
            let is_obstructed =
                ceiling.lowest_reaching_above(top + self.max_step) < top + self.head_height;
            let fragments = first as u32..next as u32;
            spans.push(Span { square, low, top, fragments, kind: FaceKind::Floor, is_obstructed });
        }
    }

    fn link(&self, spans: Vec<Span>) -> Spans {
        let columns = SpanColumns::new(self.raster, &spans);
        let links_of = |span: &Span| {
            DIRECTIONS.map(|direction| {
                let mut candidates = columns.at(span.square + direction);
                candidates
                    .find(|&other| span.joins(&spans[other], self.max_step))
                    .map(|index| index as u32)
            })
        };
        let links = spans.iter().map(links_of).collect();
        let all = vec![true; spans.len()];
        let mut linked = Spans { spans, is_interior: Vec::new(), links };
        linked.is_interior = linked.eroded(all, 1);
        linked
    }

    /// The spans on steep faces that lie between two floors, with all three within one step of height.
    fn steep_spans(&self, floors: &Spans) -> Vec<Span> {
        let columns = SpanColumns::new(self.raster, &floors.spans);
        let mut steep_spans = Vec::new();
        for (index, start) in
            floors.spans.iter().enumerate().filter(|(_, span)| !span.is_obstructed)
        {
            for (direction, offset) in DIRECTIONS.into_iter().enumerate() {
                if floors.neighbour(index, direction).is_some() {
                    continue;
                }
                let first_crossed = steep_spans.len();
                let mut lowest = start.top;
                let mut highest = start.top;
                let mut square = start.square + offset;
                let mut has_landed = false;
                for _ in 0..self.max_stride {
                    let allowed = highest - self.max_step..lowest + self.max_step;
                    let Some(span) = self.steep_span(square, allowed) else { break };
                    lowest = lowest.min(span.low);
                    highest = highest.max(span.top);
                    steep_spans.push(span);
                    square += offset;
                    let allowed = highest - self.max_step..=lowest + self.max_step;
                    has_landed =
                        columns.at(square).any(|end| allowed.contains(&floors.spans[end].top));
                    if has_landed {
                        break;
                    }
                }
                if !has_landed {
                    steep_spans.truncate(first_crossed);
                }
            }
        }
        steep_spans
    }

    /// The span on the highest steep face of a square that is wholly within a range of heights.
    fn steep_span(&self, square: IVec2, allowed: Range<f32>) -> Option<Span> {
        let column = self.raster.column(square);
        let first = column.partition_point(|fragment| fragment.high > allowed.end);
        let end = column.partition_point(|fragment| fragment.high >= allowed.start);
        let highest =
            column.get(first..end)?.iter().find(|fragment| fragment.kind == FaceKind::Steep)?;
        let &Fragment { low, high: top, .. } = highest;
        let ceiling = Ceiling::over(column).lowest_reaching_above(top + self.max_step);
        (low >= allowed.start).then_some(Span {
            square,
            low,
            top,
            fragments: first as u32..end as u32,
            kind: FaceKind::Steep,
            is_obstructed: ceiling < top + self.head_height,
        })
    }
}

/// Finds the spans of a square in a list that is sorted by square.
struct SpanColumns<'a> {
    raster: &'a Raster,
    /// The spans of the raster's square `i` are those from `first_spans[i]` up to `first_spans[i + 1]`.
    first_spans: Vec<usize>,
}

impl<'a> SpanColumns<'a> {
    fn new(raster: &'a Raster, spans: &[Span]) -> Self {
        let mut first_spans = vec![0];
        let mut next = 0;
        for square in raster.range.iter() {
            next += spans[next..].iter().take_while(|span| span.square == square).count();
            first_spans.push(next);
        }
        Self { raster, first_spans }
    }

    fn at(&self, square: IVec2) -> Range<usize> {
        let index = self.raster.range.index_of(square);
        index.map_or(0..0, |index| self.first_spans[index]..self.first_spans[index + 1])
    }
}

/// Moves down a column, and keeps the lowest point of the fragments that it has passed.
struct Ceiling<'a> {
    remaining: &'a [Fragment],
    lowest: f32,
}

impl<'a> Ceiling<'a> {
    fn over(column: &'a [Fragment]) -> Self {
        Self { remaining: column, lowest: f32::INFINITY }
    }

    /// The lowest point of the fragments that reach above a height, which must not be above an earlier one.
    fn lowest_reaching_above(&mut self, height: f32) -> f32 {
        while let [fragment, rest @ ..] = self.remaining
            && fragment.high > height
        {
            self.lowest = self.lowest.min(fragment.low);
            self.remaining = rest;
        }
        self.lowest
    }
}
