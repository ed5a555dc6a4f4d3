//! Chooses the spans that matter: those that a walker can come near, and of those the ones that have to become
//! floors of their own.

use glam::{DVec3, Vec3Swizzles};

use super::raster::{Fragment, Raster};
use super::space_polygon::SpacePolygon;
use super::spans::{LEVEL_TOLERANCE, Span, SpanSet, Spans};
use crate::walk::face::FaceKind;

/// The fraction of a square's area by which rounding may change it.
const AREA_ROUNDING: f64 = 1e-6;

/// The least fraction of a square that steep faces cover, for them to be more than a crack. Any that are wider than a
/// square cover more of some square.
const MIN_STEEP_AREA: f64 = 0.25;

/// The spans that may be under a walker. It is an opening: the spans on which the walker's centre may be, and all
/// within its radius of those. Leaves, ledges and the floor under a bed are left out.
pub fn within_reach(raster: &Raster, spans: &Spans) -> SpanSet {
    let is_open = |(span, &is_interior): (&Span, &bool)| is_interior && !span.is_obstructed;
    let open = spans.spans.iter().zip(&spans.is_interior).map(is_open).collect();
    // The walker wholly covers the squares that are one nearer than those it touches.
    let centres = spans.eroded(open, raster.grid.squares_touched() - 1);
    spans.dilated(centres, raster.grid.squares_reached())
}

/// How a span's wrapped floors lie to its exact ones.
#[derive(Clone, Copy, PartialEq)]
enum Support {
    /// No wrapped floor is higher than the exact floors, or needed beside them.
    OnlyExact,
    /// The wrapped floors lie on an exact floor, within a step.
    OnExact {
        /// The height of the exact floor.
        height: f32,
        /// Whether a wrapped floor is level, and is the span's highest.
        is_level: bool,
    },
    /// The wrapped floors are all that there is, in some of the square.
    Unsupported,
}

/// The spans that become wrapped floors. Litter on an exact floor, such as a cable or the foot of a chair, is
/// stepped over and needs none.
pub fn wrapped_floors(
    floors: SpanFloors,
    spans: &Spans,
    within_reach: &SpanSet,
    max_step: f32,
) -> SpanSet {
    let support_of = |index: usize| match &spans.spans[index] {
        _ if !within_reach[index] => Support::OnlyExact,
        span if span.is_stepped_over() => Support::Unsupported,
        span if spans.is_interior[index] && floors.has_steep_gap(span, max_step) => {
            Support::Unsupported
        }
        span => floors.support(span),
    };
    let supports = Vec::from_iter((0..spans.spans.len()).map(support_of));
    let has_wrapped_floor =
        Vec::from_iter(supports.iter().map(|&support| support != Support::OnlyExact));
    if !has_wrapped_floor.contains(&true) {
        return has_wrapped_floor;
    }
    let is_broad = spans.dilated(spans.eroded(has_wrapped_floor, 1), 1);

    let is_needed = |index: usize| match supports[index] {
        Support::OnlyExact => false,
        Support::Unsupported => true,
        // What leads on to a higher floor is no litter. Nor is a sliver of the top of a slab, over its underside.
        Support::OnExact { height, is_level } => {
            let leads_on = |neighbour: usize| {
                let top = spans.spans[neighbour].top;
                let continues_exact_floor = is_level
                    && supports[neighbour] == Support::OnlyExact
                    && (top - spans.spans[index].top).abs() <= LEVEL_TOLERANCE;
                within_reach[neighbour] && (continues_exact_floor || top > height + max_step)
            };
            is_broad[index] || spans.neighbours(index).any(leads_on)
        }
    };
    let needed = Vec::from_iter((0..supports.len()).map(is_needed));

    // A crack between a wrapped floor and an exact one may lie in the next square.
    let is_beside_needed = spans.dilated(needed.clone(), 1);
    let may_have_crack =
        |index: usize| within_reach[index] && floors.exact_cover(&spans.spans[index]).is_none();
    (0..needed.len())
        .map(|index| needed[index] || is_beside_needed[index] && may_have_crack(index))
        .collect()
}

/// Tells a span's exact floors from its wrapped ones.
#[derive(Clone, Copy)]
pub struct SpanFloors<'a> {
    pub raster: &'a Raster,
    /// For each face of the raster, whether it stays exact.
    pub is_exact: &'a [bool],
}

impl SpanFloors<'_> {
    pub fn is_exact(&self, fragment: &Fragment) -> bool {
        self.is_exact[fragment.face as usize]
    }

    /// Whether a low, steep face lies in a part of a span's square that has no exact floor, as a kerb does.
    fn has_steep_gap(&self, span: &Span, max_step: f32) -> bool {
        if span.is_obstructed {
            return false;
        }
        let mut clipped = SpacePolygon::default();
        let mut steep_area = 0.0;
        for fragment in self.raster.column(span.square) {
            let is_low =
                fragment.high <= span.top + max_step && fragment.low >= span.top - max_step;
            if is_low && fragment.kind == FaceKind::Steep {
                self.raster.clip_to_square(fragment, span.square, &mut clipped);
                steep_area += clipped.area_in_xz();
                if steep_area > MIN_STEEP_AREA * self.raster.grid.side.powi(2) {
                    return self.exact_cover(span).is_none();
                }
            }
        }
        false
    }

    fn support(&self, span: &Span) -> Support {
        let floors = || span.floors(self.raster);
        let Some(wrapped) = floors().find(|floor| !self.is_exact(floor)) else {
            return Support::OnlyExact;
        };
        // An exact floor that ends in an obstructed square is taken to end at the obstacle, as it does at a wall.
        let exact_height = if span.is_obstructed {
            floors().find(|floor| self.is_exact(floor)).map(|floor| floor.high)
        } else {
            self.exact_cover(span)
        };
        match exact_height {
            None if self.are_wrapped_floors_hidden(span) => Support::OnlyExact,
            None => Support::Unsupported,
            Some(height) if wrapped.high <= height + LEVEL_TOLERANCE => Support::OnlyExact,
            Some(height) => {
                Support::OnExact { height, is_level: wrapped.low >= span.top - LEVEL_TOLERANCE }
            }
        }
    }

    /// Whether the middle of each wrapped floor of a span is under an exact floor, as that of a tread's underside is.
    fn are_wrapped_floors_hidden(&self, span: &Span) -> bool {
        let mut clipped = SpacePolygon::default();
        span.floors(self.raster).filter(|floor| !self.is_exact(floor)).all(|wrapped| {
            let above = span
                .floors(self.raster)
                .take_while(|floor| floor.high >= wrapped.high - LEVEL_TOLERANCE);
            let mut exact_above = above.filter(|floor| self.is_exact(floor)).peekable();
            exact_above.peek().is_some() && {
                self.raster.clip_to_square(wrapped, span.square, &mut clipped);
                let middle = clipped.corners.iter().sum::<DVec3>() / clipped.corners.len() as f64;
                exact_above
                    .any(|exact| self.raster.faces()[exact.face as usize].is_over(middle.xz()))
            }
        })
    }

    /// The height of the highest surface of exact floors that covers a span's whole square. Floors may overlap, so
    /// their areas prove that only where they add up to just the square's.
    pub fn exact_cover(&self, span: &Span) -> Option<f32> {
        let mut clipped = SpacePolygon::default();
        let mut covered = 0.0;
        let mut surface_low = f32::INFINITY;
        let mut surface_top = span.top;
        for floor in span.floors(self.raster).filter(|floor| self.is_exact(floor)) {
            let starts_surface = floor.high < surface_low - LEVEL_TOLERANCE;
            if starts_surface {
                covered = 0.0;
                surface_top = floor.high;
            }
            surface_low = surface_low.min(floor.low);
            self.raster.clip_to_square(floor, span.square, &mut clipped);
            let fraction = clipped.area_in_xz() / self.raster.grid.side.powi(2);
            covered += fraction;
            if fraction > 1.0 - AREA_ROUNDING || (covered - 1.0).abs() < AREA_ROUNDING {
                return Some(surface_top);
            }
        }
        None
    }
}
