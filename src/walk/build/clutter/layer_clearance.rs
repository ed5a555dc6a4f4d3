//! What is in the way over a layer of wrapped floors. Each square has a clearance of its own, over its highest floor.

use std::collections::BTreeMap;

use glam::{DVec2, Vec3Swizzles};

use super::hulls::Hulls;
use super::raster::Fragment;
use super::selection::SpanFloors;
use super::spans::Span;
use crate::bvh::Bounds;
use crate::scene::Shape;
use crate::walk::build::footprint::Clearance;
use crate::walk::build::merge::merge_convex;
use crate::walk::floor::Floor;
use crate::walk::polygon::Polygon;
use crate::walk::rect::Rect;
use crate::walk::sizes::OVERLAP;
use crate::walk::{Walker, boxes};

/// The space over a layer that has to be free of obstacles.
pub struct LayerClearance<'a> {
    pub floors: SpanFloors<'a>,
    pub spans: &'a [&'a Span],
    pub walker: Walker,
}

impl LayerClearance<'_> {
    fn top_of(&self, span: &Span) -> f64 {
        self.floors.raster.base + f64::from(span.top)
    }

    /// The heights between which a span has to be free of obstacles.
    fn heights_over(&self, span: &Span) -> [f64; 2] {
        self.walker.clearance().map(|rise| self.top_of(span) + rise)
    }

    fn bounds_over(&self, span: &Span) -> Bounds {
        let rect = self.floors.raster.grid.rect_of(span.square);
        boxes::over_rect(rect.grown(OVERLAP), self.heights_over(span))
    }

    pub fn bounds(&self) -> Bounds {
        self.spans.iter().map(|span| self.bounds_over(span)).fold(Bounds::EMPTY, Bounds::union)
    }

    /// The hulls of the faces that are in the way. An exact face shares no hull with any other.
    pub fn face_footprints(&self) -> Vec<Polygon> {
        let raster = self.floors.raster;
        let is_exact = |fragment: &&Fragment| self.floors.is_exact(fragment);
        let mut clutter_hulls = Hulls::new(raster);
        let mut hulls_of_face = BTreeMap::new();
        for span in self.spans.iter().filter(|span| span.is_obstructed) {
            let heights = self.heights_over(span);
            let [bottom, top] = heights.map(|height| (height - raster.base) as f32);
            let above_bottom =
                raster.column(span.square).iter().take_while(|fragment| fragment.high >= bottom);
            let fragments = above_bottom.filter(|fragment| fragment.low <= top);
            let wrapped = fragments.clone().filter(|fragment| !is_exact(fragment));
            clutter_hulls.add_fragments(span.square, wrapped, |point| point.y, heights);
            for fragment in fragments.filter(is_exact) {
                let hulls =
                    hulls_of_face.entry(fragment.face).or_insert_with(|| Hulls::new(raster));
                hulls.add_fragments(span.square, [fragment].into_iter(), |point| point.y, heights);
            }
        }
        let mut footprints =
            merge_convex(hulls_of_face.into_values().flat_map(Hulls::finish).collect());
        footprints.extend(clutter_hulls.finish());
        footprints
    }

    /// The hulls of the parts of a shape that are in the way. The shape must not be a mesh.
    pub fn volume_footprints(&self, volume: &Shape, chunk_rect: Rect) -> Vec<Polygon> {
        let bounds = boxes::of_shape(volume);
        let mut hulls = Hulls::new(self.floors.raster);
        for span in self.spans.iter().filter(|span| boxes::overlap(bounds, self.bounds_over(span)))
        {
            let rect = self.floors.raster.grid.rect_of(span.square);
            let anchor = rect.min.extend(self.top_of(span)).xzy();
            if let Some(floor) = Floor::new(anchor, DVec2::ZERO, rect.corners().into())
                && let Some(clearance) = Clearance::over(&floor, chunk_rect, self.walker)
            {
                let footprints = clearance.clip(clearance.volume_footprints(volume));
                hulls.add_points(span.square, footprints.flatten());
            }
        }
        hulls.finish()
    }
}
