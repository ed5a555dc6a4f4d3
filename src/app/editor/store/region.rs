//! Which pieces lie in a rectangle or a lasso of a view.

use std::collections::BTreeMap;

use glam::{Vec2, uvec2};

use crate::app::document::{Crossing, Document, Piece, PieceId, Surfaces, section};
use crate::app::draw::View;
use crate::app::editor::outline::Outline;
use crate::app::jobs;
use crate::inspect::ext::*;
use crate::progress::{Cancelled, Progress};
use crate::{ObjectId, Ray, inspect};

/// What has been dragged out to select with.
pub struct Region {
    pub view: View,
    pub outline: Outline,
    /// Whether it takes what is behind other objects too, and not only what is drawn at one of its pixels.
    pub x_ray: bool,
    /// Whether what was selected before stays so.
    pub adds: bool,
}

/// For each object that rays have met, whether any was stopped by it.
type Met = BTreeMap<ObjectId, bool>;

/// Whether a ray may meet the piece and pass through.
fn may_be_passed(document: &Document, piece: &Piece) -> bool {
    let has_gaps = piece.surfaces == Surfaces::Drawn
        && piece.placed.is_some_and(|it| it.surface.geometry.has_gaps());
    has_gaps || document.section().is_some()
}

/// Whether the section leaves nothing of the piece's bounds.
fn is_cut_away(document: &Document, piece: &Piece) -> bool {
    let both = document.section().zip(inspect::quick_bounds(piece.shape));
    both.is_some_and(|(plane, bounds)| {
        bounds.corners().iter().all(|&at| section::height(&plane, at.into()) > 0.0)
    })
}

impl Region {
    pub(super) fn pieces(
        &self,
        document: &Document,
        progress: &Progress,
    ) -> Result<Vec<PieceId>, Cancelled> {
        if !self.x_ray {
            let met = self.cast(progress, |cursor, _, met| {
                met.extend(self.view.pick(document, cursor).map(|hit| (hit.object, true)))
            })?;
            return Ok(met.into_keys().map(|id| document.piece_with(id).id).collect());
        }
        let (View { camera, viewport, .. }, scene) = (&self.view, document.scene());
        let is_drawn = |id| document.piece_with(id).is_drawn;
        let mut touched = match &self.outline {
            Outline::Rectangle(corners) => {
                scene.pick_rectangle_where(camera, *viewport, *corners, is_drawn)
            }
            Outline::Lasso(points) => scene.pick_lasso_where(camera, *viewport, points, is_drawn),
        };
        let mut met = Met::new();
        if touched.iter().any(|&id| may_be_passed(document, &document.piece_with(id))) {
            met = self.cast(progress, |_, ray, met| {
                for Crossing { hit, passed } in document.crossings(ray) {
                    *met.entry(hit.object).or_default() |= passed.is_none();
                }
            })?;
        }
        if document.wires() != [0; 2] {
            let wires = self.cast(progress, |cursor, _, met| {
                let all =
                    self.view.cone_cast(document, cursor).map(|it| document.pick_all_wires(&it));
                met.extend(all.into_iter().flatten().map(|found| (found.hit.object, true)));
            })?;
            touched.extend(wires.keys());
            met.extend(wires);
        }
        // What is too small for any pixel's ray to meet is taken, unless it is plainly gone.
        let shows = |id: &ObjectId| {
            met.get(id)
                .copied()
                .unwrap_or_else(|| !is_cut_away(document, &document.piece_with(*id)))
        };
        Ok(touched.into_iter().filter(shows).map(|id| document.piece_with(id).id).collect())
    }

    /// Has `note` look along the ray of each pixel, on all cores.
    fn cast(
        &self,
        progress: &Progress,
        note: impl Fn(Vec2, &Ray, &mut Met) + Sync,
    ) -> Result<Met, Cancelled> {
        let View { camera, viewport, .. } = self.view;
        let [min, max] = self.outline.bounds().map(|corner| corner.as_uvec2());
        let in_rows = |core, cores| {
            let mut met = Met::new();
            for y in (min.y..=max.y).skip(core).step_by(cores) {
                progress.set("Casting rays", (y - min.y) as f32 / (max.y - min.y + 1) as f32)?;
                let pixels = |[left, right]: [f32; 2]| left.round() as u32..right.round() as u32;
                for x in self.outline.spans(y as f32 + 0.5).into_iter().flat_map(pixels) {
                    let cursor = uvec2(x, y).as_vec2() + 0.5;
                    camera.ray(cursor, viewport).inspect(|ray| note(cursor, ray, &mut met));
                }
            }
            Ok(met)
        };
        let mut all = Met::new();
        for met in jobs::on_all_cores(in_rows) {
            met?.into_iter().for_each(|(id, stops)| *all.entry(id).or_default() |= stops);
        }
        Ok(all)
    }
}
