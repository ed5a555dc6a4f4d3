//! The overlay of bounding volumes: the best volume around each mesh, or the proxies that it is picked by, and the wireframe
//! and world AABB of each other volume.
//!
//! Meshes that have not been fitted yet are fitted in a job, unless that is quick. Until it ends, such a mesh shows the
//! volumes that the last job gave it, so a large skin's follow its clip a few frames behind.

use std::collections::HashMap;
use std::sync::Arc;

use super::nearest::NearestBoxes;
use super::{MAX_IMMEDIATE_FIT, Overlay};
use crate::app::document::{Kind, Piece, PieceId, PlacedSurface, Revision, Volume};
use crate::app::editor::card::{Card, CardRow};
use crate::app::editor::commands::{Command, Toggle};
use crate::app::editor::context::Context;
use crate::app::editor::lines::{self, CIRCLE_SEGMENTS, WHITE};
use crate::app::jobs::{self, Job, Latest};
use crate::app::picking::Proxy;
use crate::app::render::draw_list::{OverlayShape, Rgba, overlay};
use crate::app::wireframe;
use crate::fit::Fit;
use crate::scene::visits::BvhBox;

/// The segments of a circle are this divided by the number of volumes drawn, to bound the total.
const SEGMENT_BUDGET: usize = 8000;
const MIN_CIRCLE_SEGMENTS: usize = 20;
const WORLD_AABB_COLOR: Rgba = [255, 235, 150, 255];

type Fits = HashMap<PieceId, Fit>;

#[derive(Default)]
pub struct BoundsOverlay {
    /// `None` while the overlay is off.
    boxes: Option<NearestBoxes>,
    slow_fits: Latest<FitRequest, Fits>,
}

#[derive(PartialEq)]
struct FitRequest {
    geometry: Revision,
    numbering: Revision,
    pieces: Vec<PieceId>,
}

fn is_kind_shown(cx: &Context, kind: Kind) -> bool {
    !cx.settings.is_on(Toggle::NoBoundsOf(kind))
}

/// Whether a mesh shows the volumes of its own fit, and not the proxies that it is picked by.
fn shows_fits(cx: &Context) -> bool {
    cx.picker().proxy() == Proxy::Triangles || cx.settings.is_on(Toggle::AllFits)
}

impl BoundsOverlay {
    fn draw_pieces(&mut self, cx: &Context, pieces: &[Piece]) -> Vec<OverlayShape> {
        let fits = if shows_fits(cx) { self.fits_of(cx, pieces) } else { Fits::new() };
        let mut list = Vec::new();
        let mut volumes = Vec::new();
        for piece in pieces {
            if piece.placed.is_none() {
                draw_world_aabb(cx, &mut list, piece);
                volumes.extend(Volume::of(piece.shape));
            } else if !shows_fits(cx) {
                volumes.extend(
                    cx.picker().proxies_of(piece.id).filter_map(|proxy| Volume::of(proxy.shape)),
                );
            } else if let Some(fit) = fits.get(&piece.id) {
                if cx.settings.is_on(Toggle::AllFits) {
                    // The simpler volumes come last, so the AABB is on top where the OBB is the same box.
                    volumes.extend(fit.volumes().into_iter().rev().map(Volume::from));
                } else {
                    volumes.push(fit.best().into());
                }
            }
        }
        volumes.retain(|volume| is_kind_shown(cx, volume.kind()));

        let segments_each = SEGMENT_BUDGET / volumes.len().max(1);
        let segments = segments_each.clamp(MIN_CIRCLE_SEGMENTS, CIRCLE_SEGMENTS.into()) as u16;
        for volume in volumes {
            lines::volume(&mut list, volume, segments);
        }
        list
    }

    /// The fits of the meshes among some pieces, as far as they can be had without a wait.
    fn fits_of(&mut self, cx: &Context, pieces: &[Piece]) -> Fits {
        let mut quick = Vec::new();
        let mut slow = Vec::new();
        let mut total_cost = 0;
        for piece in pieces {
            let Some(placed) = piece.placed else { continue };
            let cost = placed.fit_cost();
            total_cost += cost;
            if cost == 0 {
                quick.push((piece.id, placed));
            } else {
                slow.push((piece.id, placed));
            }
        }
        let mut fits = Fits::new();
        if total_cost <= MAX_IMMEDIATE_FIT {
            quick.extend(slow);
        } else {
            fits = self.fits_from_job(cx, &slow);
        }
        fits.extend(quick.into_iter().filter_map(|(id, placed)| Some((id, placed.fit()?))));
        fits
    }

    /// Asks for the fits of some meshes, and returns those of the last job that has ended.
    fn fits_from_job(&mut self, cx: &Context, meshes: &[(PieceId, PlacedSurface)]) -> Fits {
        let revisions = cx.document().revisions();
        let pieces = Vec::from_iter(meshes.iter().map(|&(id, _)| id));
        let request =
            FitRequest { geometry: revisions.geometry, numbering: revisions.numbering, pieces };
        self.slow_fits.follow(request, cx.timeout, || {
            let owned = meshes
                .iter()
                .map(|(id, placed)| (*id, placed.surface.clone(), placed.mesh.clone()));
            let owned = Vec::from_iter(owned);
            Job::start("Fitting volumes", move |progress| {
                let fits = jobs::map_on_all_cores(
                    &owned,
                    "Fitting volumes",
                    progress,
                    |(id, surface, mesh)| Some((*id, PlacedSurface { surface, mesh }.fit()?)),
                )?;
                Ok(fits.into_iter().flatten().collect())
            })
        });
        match self.slow_fits.last() {
            Some((request, Ok(fits))) if request.numbering == revisions.numbering => fits.clone(),
            Some(_) | None => Fits::new(),
        }
    }
}

fn draw_world_aabb(cx: &Context, list: &mut Vec<OverlayShape>, piece: &Piece) {
    if let Some(bounds) = piece.shape.bounds()
        && piece.object.kind != Kind::Aabb
        && !cx.settings.is_on(Toggle::NoWorldBounds)
    {
        for [from, to] in wireframe::box_edges(bounds.corners()) {
            list.push(overlay::line(from, to, WORLD_AABB_COLOR, 1.3).dashed());
        }
    }
}

impl Overlay for BoundsOverlay {
    fn update(&mut self, cx: &Context) {
        if !cx.settings.is_on(Toggle::Bounds) {
            *self = Self::default();
            return;
        }
        let has_new_fits = self.slow_fits.wait(cx.timeout);
        if has_new_fits || self.boxes.as_ref().is_none_or(|boxes| boxes.is_stale(cx)) {
            let document = cx.document();
            let shown_piece = |bvh_box: BvhBox| {
                let piece = document.piece_by_object_id(bvh_box.object?);
                let is_shown = piece.placed.is_some() || is_kind_shown(cx, piece.object.kind);
                (piece.is_drawn && is_shown).then_some(piece)
            };
            let search = |eye| document.scene().nearest_boxes(eye, usize::MAX).map(shown_piece);
            self.boxes = Some(NearestBoxes::new(cx, search, |pieces| self.draw_pieces(cx, pieces)));
        }
    }

    fn is_busy(&self) -> bool {
        self.slow_fits.is_busy()
    }

    fn reads_bvh(&self) -> bool {
        self.boxes.is_some()
    }

    fn retained(&self) -> Option<Arc<[OverlayShape]>> {
        Some(self.boxes.as_ref()?.lines.clone())
    }

    fn card(&self, cx: &Context) -> Option<Card> {
        let boxes = self.boxes.as_ref()?;
        let checkbox = |label, color, is_on, toggle| CardRow::Checkbox {
            label,
            color,
            is_on,
            command: Command::Toggle(toggle),
        };
        let unless_hidden =
            |label, color, toggle| checkbox(label, color, !cx.settings.is_on(toggle), toggle);
        let mut rows = Vec::new();
        for kind in Kind::ALL {
            if let Some((label, [r, g, b])) = kind.shape_type().and_then(|shape| shape.wireframe) {
                rows.push(unless_hidden(label, [r, g, b, 255], Toggle::NoBoundsOf(kind)));
            }
        }
        rows.push(unless_hidden(
            "Their world AABBs, dashed",
            WORLD_AABB_COLOR,
            Toggle::NoWorldBounds,
        ));
        if cx.document().has_meshes() {
            let is_on = cx.settings.is_on(Toggle::AllFits);
            rows.push(checkbox("All four around models", WHITE, is_on, Toggle::AllFits));
        }
        if self.slow_fits.is_busy() && self.slow_fits.last().is_none() {
            rows.push(CardRow::note("Fitting…"));
        }
        rows.extend(boxes.note());
        Some(Card { title: "Bounding volumes", rows })
    }
}
