//! Contours, which bound the walkable part of a layer, and the polygon booleans that steps 7 and 10 of the build
//! apply to them. Contours lie on an integer grid, where the booleans are robust, and within the rectangle of a
//! tile. Only this file uses `i_overlay`, the crate that does the booleans.

use std::borrow::Cow;
use std::sync::Arc;

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::integer::OverlayInt;
use i_overlay::core::overlay::{Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use i_overlay::string::clip::ClipRule;
use i_overlay::string::overlay::StringOverlay;

use crate::geometry::segment::{Intersection, intersect};
use crate::walk::layer::Layer;
use crate::walk::polygon::{self, Polygon};
use crate::walk::rect::Rect;
use crate::walk::sizes::GRID;

/// A point in XZ, in units of [`GRID`].
type GridPoint = IntPoint<i64>;
type GridLoop = Vec<GridPoint>;

/// How near a corner has to be to a side of the tile to be snapped onto it, in world units. Otherwise a boolean
/// would bend the side to pass through that corner, and the next tile would no longer fit.
const BORDER_SNAP: f64 = 4.0 * GRID;

/// The size of contours, in world units, below which booleans run in `i32`, which is a fifth faster. It is 2^29
/// steps of the grid.
const MAX_I32_SIDE: f64 = 128.0;

/// How many cuts may lie over each other, on average, and still be subtracted at once.
const MAX_OVERLAP_DEPTH: f64 = 4.0;

/// About how many cuts are subtracted first when they overlap more than that. Each later batch is twice as large.
const FIRST_BATCH_SIZE: usize = 8;

/// Closed loops that have the walkable area to their left.
#[derive(Clone)]
pub struct Contours {
    tile_rect: Rect,
    loops: Vec<GridLoop>,
}

/// A layer, and the contours of its part that is free of obstacles.
pub struct LayerContours {
    pub layer: Arc<Layer>,
    pub contours: Contours,
}

/// A polygon to subtract, and the rectangle around it.
struct BoundedCut<'a> {
    corners: &'a Polygon,
    rect: Rect,
}

impl Contours {
    /// The union of some loops, within a tile. They may still overlap until [`Self::subtract`] or
    /// [`Self::resolve_overlaps`] is called.
    pub fn new<'a>(loops: impl IntoIterator<Item = &'a Polygon>, tile_rect: Rect) -> Self {
        let loops = loops.into_iter().map(|corners| clip_and_snap(corners, tile_rect, tile_rect));
        Self { tile_rect, loops: loops.collect() }
    }

    /// The same area, with loops that do not overlap.
    pub fn resolve_overlaps(&self) -> Self {
        self.subtract(&[])
    }

    /// The area without some polygons. The loops of the result do not overlap.
    pub fn subtract(&self, cuts: &[Polygon]) -> Self {
        let mut cuts =
            Vec::from_iter(cuts.iter().map(|corners| BoundedCut {
                corners,
                rect: Rect::around(corners.iter().copied()),
            }));
        // A boolean pays for every crossing of two edges, and where cuts pile up most crossings are buried under
        // other cuts. So a sample from all over is subtracted first, and the cuts that it buries are dropped.
        let mut remainder = Cow::Borrowed(self);
        let mut batch_size = FIRST_BATCH_SIZE;
        while cuts.len() > 2 * batch_size
            && overlap_depth(&cuts, Rect::around(remainder.corners())) > MAX_OVERLAP_DEPTH
        {
            cuts.sort_by(|a, b| polygon::compare_polygons(a.corners, b.corners));
            let stride = cuts.len() / batch_size;
            let mut phases = (0..stride).cycle();
            let batch = cuts.extract_if(.., |_| phases.next() == Some(0));
            remainder = Cow::Owned(remainder.subtract_at_once(batch));
            cuts.retain(|cut| remainder.may_overlap(cut.corners));
            batch_size *= 2;
        }
        remainder.subtract_at_once(cuts.into_iter())
    }

    /// `false` if a cut would certainly remove nothing.
    pub fn may_overlap(&self, cut: &[DVec2]) -> bool {
        let cut_rect = Rect::around(cut.iter().copied());
        let cut_edges = || polygon::edges(cut);
        let meets_cut = |edge: [DVec2; 2]| {
            polygon::encloses(cut_edges(), edge[0])
                || cut_edges().any(|cut_edge| intersect(cut_edge, edge) != Intersection::Apart)
        };
        if self.edges().filter(|&edge| Rect::around(edge).touches(cut_rect)).any(meets_cut) {
            return true;
        }
        // No contour meets the cut, so the cut is wholly inside the area or wholly outside it.
        cut.first().is_some_and(|&corner| polygon::encloses(self.edges(), corner))
    }

    fn subtract_at_once<'a>(&self, cuts: impl Iterator<Item = BoundedCut<'a>>) -> Self {
        let snap_loop = |corners: &GridLoop| {
            Vec::from_iter(corners.iter().map(|&corner| self.snap_to_border(corner)))
        };
        let subject = Vec::from_iter(self.loops.iter().map(snap_loop));
        // Outside the rectangle around the contours, the cuts would only cross each other, at a cost.
        let rect =
            Rect::around(self.corners()).grown(2.0 * BORDER_SNAP).intersection(self.tile_rect);
        let cuts = cuts.map(|cut| clip_and_snap(cut.corners, rect, self.tile_rect));
        let cuts = Vec::from_iter(cuts.filter(|corners| corners.len() >= 3));
        let loops = match subject.iter().flatten().next() {
            Some(&origin) if rect.longer_side() < MAX_I32_SIDE => {
                difference::<i32>(&subject, &cuts, origin)
            }
            Some(_) => difference::<i64>(&subject, &cuts, GridPoint::ZERO),
            None => Vec::new(),
        };
        Self { tile_rect: self.tile_rect, loops }
    }

    /// The area's part in a smaller tile.
    pub fn clip_to_rect(&self, tile_rect: Rect) -> Self {
        Self::new(&Vec::from_iter(self.loops()), tile_rect).resolve_overlaps()
    }

    /// Snaps a corner onto a side of the tile that it is near. A boolean's new corners have not been yet.
    fn snap_to_border(&self, corner: GridPoint) -> GridPoint {
        to_grid(from_grid(corner), self.tile_rect)
    }

    pub fn is_empty(&self) -> bool {
        self.loops.is_empty()
    }

    pub fn loops(&self) -> impl Iterator<Item = Polygon> {
        self.loops.iter().map(|corners| corners.iter().copied().map(from_grid).collect())
    }

    pub fn corners(&self) -> impl Iterator<Item = DVec2> {
        self.loops.iter().flatten().copied().map(from_grid)
    }

    pub fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.loops
            .iter()
            .flat_map(|corners| polygon::edges(corners))
            .map(|ends| ends.map(from_grid))
    }
}

/// The edges of the contours of all layers, split wherever they meet, so that none crosses another.
pub fn split_edges(layers: &[Contours]) -> Vec<[DVec2; 2]> {
    if let [only] = layers {
        return only.edges().collect();
    }
    let mut overlay = StringOverlay::<i64>::new(0);
    for contours in layers {
        for edge in contours.loops.iter().flat_map(|corners| polygon::edges(corners)) {
            overlay.add_string_line(edge.map(|end| contours.snap_to_border(end)));
        }
    }
    // The overlay has no shape, so keeping what is outside its shapes keeps every line.
    let keep_all = ClipRule { invert: true, boundary_included: true };
    let lines = overlay.clip_string_lines(FillRule::NonZero, keep_all);
    lines.iter().flat_map(|line| line.array_windows()).map(|ends| ends.map(from_grid)).collect()
}

fn from_grid(point: GridPoint) -> DVec2 {
    DVec2::new(point.x as f64, point.y as f64) * GRID
}

/// The nearest grid point, or the nearest on a side of the tile if that is within [`BORDER_SNAP`].
fn to_grid(point: DVec2, tile_rect: Rect) -> GridPoint {
    let snap = |point: DVec2, corner: DVec2| {
        let is_near = (point - corner).abs().cmple(DVec2::splat(BORDER_SNAP));
        DVec2::select(is_near, corner, point)
    };
    let steps = (snap(snap(point, tile_rect.min), tile_rect.max) / GRID).round();
    GridPoint::new(steps.x as i64, steps.y as i64)
}

/// A loop's part within `clip_rect`, on the grid of a tile.
fn clip_and_snap(corners: &Polygon, clip_rect: Rect, tile_rect: Rect) -> GridLoop {
    let clipped = polygon::clip_to_rect(corners.clone(), clip_rect);
    clipped.into_iter().map(|corner| to_grid(corner, tile_rect)).collect()
}

/// The boolean difference, computed in the integer type `I`, which must hold every corner relative to `origin`.
fn difference<I>(subject: &[GridLoop], cuts: &[GridLoop], origin: GridPoint) -> Vec<GridLoop>
where
    I: OverlayInt + TryFrom<i64> + Into<i64>,
{
    let narrow = |coordinate: i64| I::try_from(coordinate).ok().expect("the type holds it");
    let to_local =
        |point: &GridPoint| IntPoint::new(narrow(point.x - origin.x), narrow(point.y - origin.y));
    let from_local =
        |point: IntPoint<I>| GridPoint::new(origin.x + point.x.into(), origin.y + point.y.into());
    let mut overlay = Overlay::<I>::new(subject.iter().chain(cuts).map(Vec::len).sum());
    for (loops, shape_type) in [(subject, ShapeType::Subject), (cuts, ShapeType::Clip)] {
        for corners in loops {
            overlay.add_path_iter(corners.iter().map(to_local), shape_type);
        }
    }
    let shapes = overlay.overlay(OverlayRule::Difference, FillRule::NonZero);
    shapes
        .into_iter()
        .flatten()
        .map(|corners| corners.into_iter().map(from_local).collect())
        .collect()
}

/// How many of the cuts' rectangles cover a point on average, in the part of `within` that they span.
fn overlap_depth(cuts: &[BoundedCut], within: Rect) -> f64 {
    let rects = || {
        cuts.iter().filter(|cut| cut.rect.touches(within)).map(|cut| cut.rect.intersection(within))
    };
    let spanned_area = Rect::around(rects().flat_map(|rect| [rect.min, rect.max])).area();
    // The sum is of whole thousandths, which is exact and so does not depend on the order of the cuts.
    rects().map(|rect| (1e3 * rect.area() / spanned_area).round()).sum::<f64>() / 1e3
}
