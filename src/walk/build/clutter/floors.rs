//! Wraps floors. Spans that join become a layer with a [`Heightfield`], however many faces they are made of.
//!
//! Inside such a layer every square is whole. At its rim, a square has the convex hull of the floors in and around
//! it, so a straight edge of the floor stays where it is.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::sync::Arc;

use glam::{DVec2, IVec2, Vec3Swizzles};

use super::layer_clearance::LayerClearance;
use super::raster::Raster;
use super::selection::SpanFloors;
use super::space_polygon::SpacePolygon;
use super::spans::{DIRECTIONS, SAME_HEIGHT, Span, SpanSet, Spans};
use crate::bvh::Bounds;
use crate::scene::Shape;
use crate::walk::Walker;
use crate::walk::build::contours::{Contours, LayerContours};
use crate::walk::build::footprint::inflate;
use crate::walk::heightfield::{CornerHeights, Heightfield};
use crate::walk::layer::Layer;
use crate::walk::polygon::{self, Polygon};
use crate::walk::rect::Rect;
use crate::walk::sizes::OVERLAP;

/// The corners of a square, in the order of [`Rect::corners`], each as two of the [`DIRECTIONS`].
const CORNERS: [[usize; 2]; 4] = [[1, 3], [0, 3], [0, 2], [1, 2]];

/// The highest step that a heightfield smooths over, in squares. A path would otherwise have a waypoint at every
/// cobble.
const MAX_SMOOTHED_STEP: f64 = 0.5;

pub struct WrappedFloors<'a> {
    raster: &'a Raster,
    span_floors: SpanFloors<'a>,
    spans: &'a Spans,
    walker: Walker,
    /// [`MAX_SMOOTHED_STEP`] in world units.
    max_smoothed_step: f32,
    /// For each span, the convex hull of its highest surface, found on first use.
    hulls: Vec<OnceCell<Polygon>>,
}

impl<'a> WrappedFloors<'a> {
    pub fn new(span_floors: SpanFloors<'a>, spans: &'a Spans, walker: Walker) -> Self {
        let raster = span_floors.raster;
        let max_smoothed_step = (MAX_SMOOTHED_STEP * raster.grid.side) as f32;
        let hulls = vec![OnceCell::new(); spans.spans.len()];
        Self { raster, span_floors, spans, walker, max_smoothed_step, hulls }
    }

    fn span(&self, index: usize) -> &'a Span {
        &self.spans.spans[index]
    }

    /// Groups a set of spans into layers by flood fill, each sorted by square. A layer has one span over a square,
    /// and those of neighbouring squares join, because its cells have no wall within it.
    pub fn layers(&self, mut remaining: SpanSet) -> Vec<Vec<usize>> {
        let range = self.raster.range;
        let max_step = self.walker.max_step() as f32;
        // A wall erodes all of a layer that is near it in XZ. If a layer went on up a stair and round a bend, the walls
        // of one storey would erode the other.
        let max_height_span = self.walker.min_storey_height() as f32 / 2.0;
        // For each square, the span of the layer that is being filled.
        let mut member_over = vec![None; range.count()];
        let slot_of = |index: usize| {
            range.index_of(self.span(index).square).expect("spans are in the raster")
        };
        let mut layers = Vec::new();
        for seed in 0..remaining.len() {
            if !remaining[seed] {
                continue;
            }
            let mut members = Vec::new();
            let mut heights = [self.span(seed).top; 2];
            let mut pending = VecDeque::from([seed]);
            while let Some(index) = pending.pop_front() {
                let span = self.span(index);
                let with_span = [heights[0].min(span.top), heights[1].max(span.top)];
                let joins_member = |direction: IVec2| {
                    let member =
                        range.index_of(span.square + direction).and_then(|slot| member_over[slot]);
                    member.is_none_or(|member| span.joins(self.span(member), max_step))
                };
                if remaining[index]
                    && with_span[1] - with_span[0] <= max_height_span
                    && member_over[slot_of(index)].is_none()
                    && DIRECTIONS.into_iter().all(joins_member)
                {
                    remaining[index] = false;
                    member_over[slot_of(index)] = Some(index);
                    heights = with_span;
                    members.push(index);
                    pending.extend(self.spans.neighbours(index));
                }
            }
            for &member in &members {
                member_over[slot_of(member)] = None;
            }
            members.sort_unstable();
            layers.push(members);
        }
        layers
    }

    /// A layer, and its part that is free of obstacles. `volumes_at` gives the shapes near a box that are no meshes.
    pub fn free_part<'s, Volumes: Iterator<Item = &'s Shape>>(
        &self,
        members: &[usize],
        chunk_rect: Rect,
        volumes_at: impl Fn(Bounds) -> Volumes,
    ) -> LayerContours {
        let spans = Vec::from_iter(members.iter().map(|&index| self.span(index)));
        let over_layer =
            LayerClearance { floors: self.span_floors, spans: &spans, walker: self.walker };
        let mut footprints = over_layer.face_footprints();
        for volume in volumes_at(over_layer.bounds()) {
            footprints.extend(over_layer.volume_footprints(volume, chunk_rect));
        }
        let cuts = Vec::from_iter(footprints.iter().map(|footprint| inflate(footprint)));
        let contours = Contours::new(&self.regions(members), chunk_rect).subtract(&cuts);

        let with_heights = |&index: &usize| (self.span(index).square, self.corner_heights(index));
        let squares = Vec::from_iter(members.iter().map(with_heights));
        let reliefs = spans.iter().map(|span| span.top - span.low);
        let error = f64::from(reliefs.fold(0.0, f32::max) / 2.0).min(self.raster.grid.side);
        let heightfield = Heightfield::new(self.raster.grid, &squares, error);
        LayerContours { layer: Arc::new(Layer::from_heightfield(heightfield)), contours }
    }

    /// The height at each corner is the mean of the spans around it that have no step between them. That is exact
    /// on a plane, and keeps a stair's steps.
    fn corner_heights(&self, index: usize) -> CornerHeights {
        CORNERS.map(|corner| {
            let mut sum = 0.0;
            let mut count = 0.0;
            for span in self.spans.around_corner(index, corner).map(|index| self.span(index)) {
                if span.jump_to(self.span(index)) <= self.max_smoothed_step {
                    sum += f64::from(span.low.midpoint(span.top));
                    count += 1.0;
                }
            }
            self.raster.base + sum / count
        })
    }

    /// The spans around a span's corners, itself among them. Some come more than once.
    fn around(&self, index: usize) -> impl Iterator<Item = usize> {
        CORNERS.into_iter().flat_map(move |corner| self.spans.around_corner(index, corner))
    }

    /// Whether a span's highest surface fills its square: there is floor all around it, and none a step lower.
    fn fills_square(&self, index: usize) -> bool {
        let min_top = self.span(index).low - self.max_smoothed_step;
        self.spans.is_interior[index]
            && self.around(index).all(|other| self.span(other).top >= min_top)
    }

    /// Convex polygons that together cover a layer, and overlap their neighbours.
    fn regions(&self, members: &[usize]) -> Vec<Polygon> {
        let rect_of = |index: usize| self.raster.grid.rect_of(self.span(index).square);
        let parts =
            Vec::from_iter(members.iter().map(|&index| (index, self.part_of_square(index))));
        let are_one_run = |(a, a_part): &(usize, Option<Polygon>),
                           (b, b_part): &(usize, Option<Polygon>)| {
            a_part.is_none()
                && b_part.is_none()
                && self.span(*b).square == self.span(*a).square + IVec2::X
        };
        let region_of = |run: &[(usize, Option<Polygon>)]| match run[0] {
            (_, Some(ref part)) => polygon::grown(part, |_| DVec2::splat(OVERLAP)),
            (first, None) => {
                let (last, _) = run[run.len() - 1];
                Rect { min: rect_of(first).min, max: rect_of(last).max }
                    .grown(OVERLAP)
                    .corners()
                    .into()
            }
        };
        parts.chunk_by(are_one_run).map(region_of).collect()
    }

    /// The part of its square that a span's floors are wrapped in; `None` if that is all of it.
    fn part_of_square(&self, index: usize) -> Option<Polygon> {
        if self.fills_square(index) {
            return None;
        }
        let span = self.span(index);
        let min_height = self.min_wrapped_height(index);
        let mut points = self.corners_above(span, min_height);
        for other in
            self.around(index).filter(|&other| other != index && self.span(other).top >= min_height)
        {
            points.extend(self.hull_of(other));
        }
        let hull = polygon::convex_hull(points);
        let rect = self.raster.grid.rect_of(span.square);
        let is_in_hull = |corner: DVec2| {
            polygon::edge_half_planes(&hull, OVERLAP).all(|depth| depth(corner) >= 0.0)
        };
        if hull.len() >= 3 && rect.corners().into_iter().all(is_in_hull) {
            return None;
        }
        Some(polygon::clip_to_rect(hull, rect))
    }

    /// The height from which floors are wrapped together with a span's highest surface. An exact floor shows beside
    /// what lies on it, but a lower wrapped floor has no span of its own to show in. Between floors, a crack may have
    /// to be covered too.
    fn min_wrapped_height(&self, index: usize) -> f32 {
        let span = self.span(index);
        if let Some(height) = self.span_floors.exact_cover(span) {
            return (height + SAME_HEIGHT).min(span.top);
        }
        let surface_bottom = span.low - self.max_smoothed_step;
        let mut lower_floors = span.floors(self.raster).filter(|floor| floor.high < surface_bottom);
        if !self.spans.is_interior[index]
            && lower_floors.any(|floor| self.span_floors.is_exact(floor))
        {
            return surface_bottom;
        }
        surface_bottom.min(span.top - self.walker.max_step() as f32)
    }

    /// The convex hull of a span's highest surface.
    fn hull_of(&self, index: usize) -> &Polygon {
        self.hulls[index].get_or_init(|| {
            let span = self.span(index);
            if self.fills_square(index) {
                return self.raster.grid.rect_of(span.square).corners().into();
            }
            polygon::convex_hull(self.corners_above(span, span.low - self.max_smoothed_step))
        })
    }

    /// The corners of a span's floors that reach up to a height.
    fn corners_above(&self, span: &Span, height: f32) -> Vec<DVec2> {
        let mut clipped = SpacePolygon::default();
        let mut corners = Vec::new();
        for floor in span.floors(self.raster).take_while(|floor| floor.high >= height) {
            self.raster.clip_to_square(floor, span.square, &mut clipped);
            corners.extend(clipped.corners.iter().map(|corner| corner.xz()));
        }
        corners
    }
}
