//! Selecting with a marquee: the pieces that lie in a rectangle or a lasso of a view.

use glam::{Vec2, Vec3};

use super::Picker;
use crate::app::document::PieceId;
use crate::app::view::View;
use crate::app::{jobs, section};
use crate::filter::on_both;
use crate::progress::{Cancelled, Progress};
use crate::{ObjectId, Plane, Region, Shape};

/// The rows of pixels that a core takes at a time, and between which the work can be cancelled.
const BAND_HEIGHT: f32 = 32.0;

/// The most points that a lasso keeps. A longer lasso drops every second point.
const MAX_LASSO_POINTS: usize = 4096;

/// The shape that the user drags out, in physical pixels.
#[derive(Clone, Debug, PartialEq)]
pub enum MarqueeShape {
    /// Two opposite corners.
    Rectangle([Vec2; 2]),
    /// Where the cursor has been. All that this winds around is inside.
    Lasso(Vec<Vec2>),
}

impl MarqueeShape {
    pub fn extend_to(&mut self, cursor: Vec2) {
        match self {
            Self::Rectangle([_, reached]) => *reached = cursor,
            Self::Lasso(points) if points.last() == Some(&cursor) => {}
            Self::Lasso(points) => {
                if points.len() == MAX_LASSO_POINTS {
                    *points = points.iter().copied().step_by(2).collect();
                }
                points.push(cursor);
            }
        }
    }

    /// The library's region for the shape. A rectangle takes all the pixels that it touches.
    pub fn region(&self) -> Region {
        match *self {
            Self::Rectangle([a, b]) => {
                Region::rectangle([a.min(b).floor(), a.max(b).floor() + 1.0])
            }
            Self::Lasso(ref points) => Region::lasso(points),
        }
    }
}

/// A finished marquee, and how it selects.
pub struct Marquee {
    pub view: View,
    pub shape: MarqueeShape,
    /// Whether occluded pieces are selected too, and not only those that are drawn at a pixel inside the shape.
    pub x_ray: bool,
    /// Whether the pieces are added to the selection, or replace it.
    pub adds: bool,
}

impl Marquee {
    /// The pieces in the marquee, found in bands of rows on all cores. A piece may be listed several times.
    pub fn pieces(&self, picker: Picker, progress: &Progress) -> Result<Vec<PieceId>, Cancelled> {
        let region = self.shape.region();
        let region = if self.x_ray { region } else { region.visible_only() };
        let Some([min, max]) = region.bounds() else { return Ok(Vec::new()) };
        let [_, view_top, _, view_height] = self.view.rectangle();
        let top = min.y.max(view_top).floor();
        let bands = ((max.y.min(view_top + view_height) - top) / BAND_HEIGHT).ceil() as usize;
        let in_bands = |core, cores| {
            let mut pieces = Vec::new();
            for nth in (0..bands).skip(core).step_by(cores) {
                progress.set("Casting rays", nth as f32 / bands as f32)?;
                let start = top + nth as f32 * BAND_HEIGHT;
                let objects = self.objects_in(picker, &region.band(start, start + BAND_HEIGHT));
                pieces.extend(objects.into_iter().map(|id| picker.piece_id(id)));
            }
            Ok(pieces)
        };
        let per_core: Result<Vec<_>, _> = jobs::on_all_cores(in_bands).into_iter().collect();
        Ok(per_core?.concat())
    }

    fn objects_in(&self, picker: Picker, region: &Region) -> Vec<ObjectId> {
        let View { camera, viewport, .. } = self.view;
        let sizes = self.view.pixel_sizes();
        let scene = picker.scene();
        let is_drawn = picker.drawn_filter();
        let Some(plane) = picker.document.section() else {
            return scene.pick_region_where(&camera, viewport, region, sizes, is_drawn);
        };
        // A region has no single ray to clip, so here the section is a filter on hits.
        let is_candidate =
            |id| is_drawn(id) && scene.get(id).is_some_and(|shape| !is_cut_away(&plane, shape));
        let filter = on_both(is_candidate, |hit| section::keeps(&plane, camera.eye().into(), hit));
        scene.pick_region_where(&camera, viewport, region, sizes, filter)
    }
}

/// Whether the section leaves nothing of a shape's bounds, so that none of its pixels has to be tried.
fn is_cut_away(plane: &Plane, shape: &Shape) -> bool {
    let is_past = |corner: &Vec3| {
        section::height(plane, (*corner).into()) > section::position_tolerance(plane)
    };
    shape.loose_bounds().is_some_and(|bounds| bounds.corners().iter().all(is_past))
}
