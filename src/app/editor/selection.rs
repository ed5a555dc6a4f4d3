//! Which pieces are selected, and the ways of choosing them with the cursor.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DMat3, DVec3, Vec2};

use crate::app::document::Document;
use crate::app::draw::View;
use crate::inspect::ext::*;
use crate::{Aabb, Ray, inspect};

#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// In order.
    pieces: Arc<[usize]>,
    /// The one that was chosen last.
    active: Option<usize>,
    /// The mean of the objects' centres, which stays put when they turn about it.
    pub(super) pivot: DVec3,
    /// The active object's own.
    pub(super) axes: DMat3,
    /// Loose; `None` with a plane among them.
    pub(super) bounds: Option<Aabb>,
}

impl Selection {
    /// Those that are not in the document are left out.
    pub fn new(
        document: &Document,
        pieces: impl IntoIterator<Item = usize>,
        active: Option<usize>,
    ) -> Self {
        let exists = |&number: &usize| {
            document.try_piece(number).is_some_and(|piece| !piece.object.is_deleted)
        };
        let mut pieces: Vec<_> = pieces.into_iter().filter(exists).collect();
        pieces.sort_unstable();
        pieces.dedup();
        let active =
            active.filter(|active| pieces.binary_search(active).is_ok()).or(pieces.last().copied());
        let mut selection = Self { pieces: pieces.into(), active, ..Self::default() };
        let (slots, body) = (selection.slots(document), |slot| document.state(slot).body);
        selection.pivot = slots.iter().map(|&slot| body(slot).center() / slots.len() as f64).sum();
        selection.axes =
            active.map_or(DMat3::IDENTITY, |piece| body(document.piece(piece).object.slot).axes());
        let bounds = selection
            .pieces
            .iter()
            .map(|&piece| inspect::quick_bounds(document.piece(piece).shape));
        selection.bounds = bounds.reduce(|a, b| Some(a?.union(&b?))).flatten();
        selection
    }

    pub fn of_objects(document: &Document, slots: Vec<usize>) -> Self {
        Self::new(document, slots.into_iter().flat_map(|slot| document.pieces_of(slot)), None)
    }

    pub fn toggled(&self, document: &Document, piece: usize) -> Self {
        let others = self.pieces.iter().copied().filter(|&other| other != piece);
        let added = (!self.contains(piece)).then_some(piece);
        Self::new(document, others.chain(added), added.or(self.active))
    }

    /// After the document has changed.
    pub fn measured(&self, document: &Document) -> Self {
        Self::new(document, self.pieces.iter().copied(), self.active)
    }

    pub fn pieces(&self) -> &Arc<[usize]> {
        &self.pieces
    }

    pub fn active(&self) -> Option<usize> {
        self.active
    }

    pub fn contains(&self, piece: usize) -> bool {
        self.pieces.binary_search(&piece).is_ok()
    }

    /// Of the objects that they belong to.
    pub fn slots(&self, document: &Document) -> Vec<usize> {
        let mut slots: Vec<_> =
            self.pieces.iter().map(|&piece| document.piece(piece).object.slot).collect();
        slots.dedup();
        slots
    }
}

/// The piece after `active` along the ray, or else after the first. From the last it goes round.
pub fn behind(document: &Document, ray: &Ray, active: Option<usize>) -> Option<usize> {
    let along: Vec<_> =
        document.pick_all(ray).iter().map(|hit| document.piece_of(hit).number).collect();
    let place = along.iter().position(|&piece| Some(piece) == active).unwrap_or(0);
    along.iter().cycle().nth(place + 1).copied()
}

/// All that a rectangle touches, whatever is in front of it.
pub fn touched_in(document: &Document, view: &View, corners: [Vec2; 2]) -> Vec<usize> {
    let touched = document.scene().pick_rectangle(&view.camera, view.viewport, corners);
    touched
        .into_iter()
        .map(|id| document.piece_with(id))
        .filter(|piece| !piece.is_hidden)
        .map(|piece| piece.number)
        .collect()
}

/// What is drawn at any of a rectangle's pixels, and so is picked there.
pub fn visible_in(document: &Document, view: &View, [a, b]: [Vec2; 2]) -> Vec<usize> {
    let (first, last) = (view.viewport.top_left(), view.viewport.top_left() + view.viewport.size());
    let [min, max] = [a.min(b), a.max(b)].map(|corner| corner.clamp(first, last).as_uvec2());
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let in_rows = |core: usize| {
        let pixels = (min.y..=max.y)
            .skip(core)
            .step_by(cores)
            .flat_map(|y| (min.x..=max.x).map(move |x| Vec2::new(x as f32, y as f32)));
        let hits =
            pixels.filter_map(|pixel| document.pick(&view.camera.ray(pixel + 0.5, view.viewport)?));
        let mut found = BTreeSet::new();
        hits.for_each(|hit| _ = found.insert(hit.object));
        found
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..cores).map(|core| scope.spawn(move || in_rows(core))).collect();
        threads
            .into_iter()
            .flat_map(|thread| thread.join().unwrap_or_default())
            .map(|id| document.piece_with(id).number)
            .collect()
    })
}
