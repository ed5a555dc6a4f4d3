//! Polygon booleans on the grid. Only this file knows the crate that does them.

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use i_overlay::string::clip::ClipRule;
use i_overlay::string::overlay::StringOverlay;

use crate::walk::polygon::{self, Polygon};
use crate::walk::sizes::{GRID, MAX_COORD};

type Point = IntPoint<i64>;

/// Loops that have the area to their left.
pub struct Outline(Vec<Vec<Point>>);

fn on_grid(point: &DVec2) -> Point {
    // The limit is further out than any floor or margin, and far below where the cutting overflows.
    let limit = DVec2::splat(16.0 * MAX_COORD);
    let steps = (point.max(-limit).min(limit) / GRID).round();
    Point::new(steps.x as i64, steps.y as i64)
}

fn in_plan(point: Point) -> DVec2 {
    DVec2::new(point.x as f64, point.y as f64) * GRID
}

impl Outline {
    pub fn union(parts: &[Polygon]) -> Self {
        Self(parts.iter().map(|part| part.iter().map(on_grid).collect()).collect())
    }

    /// The outline less some polygons. The loops of the result do not overlap.
    pub fn without(self, cuts: &[Polygon]) -> Self {
        let mut overlay = Overlay::<i64>::new(cuts.iter().map(Vec::len).sum());
        overlay.add_source(&self.0, ShapeType::Subject);
        for cut in cuts.iter().filter(|cut| cut.len() >= 3) {
            overlay.add_path_iter(cut.iter().map(on_grid), ShapeType::Clip);
        }
        let shapes = overlay.overlay(OverlayRule::Difference, FillRule::NonZero);
        Self(shapes.into_iter().flatten().collect())
    }

    pub fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.0.iter().flat_map(|corners| polygon::edges(corners)).map(|ends| ends.map(in_plan))
    }
}

/// The edges of all the outlines, cut wherever they meet.
pub fn uncrossed(outlines: &[Outline]) -> Vec<[DVec2; 2]> {
    if let [only] = outlines {
        return only.edges().collect();
    }
    let mut overlay = StringOverlay::<i64>::new(0);
    for corners in outlines.iter().flat_map(|outline| &outline.0) {
        polygon::edges(corners).for_each(|edge| overlay.add_string_line(edge));
    }
    let outside_nothing = ClipRule { invert: true, boundary_included: true };
    let lines = overlay.clip_string_lines(FillRule::NonZero, outside_nothing);
    lines.iter().flat_map(|line| line.array_windows()).map(|ends| ends.map(in_plan)).collect()
}
