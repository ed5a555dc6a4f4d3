//! The selected pieces, with their pivot, axes and bounds.

use std::sync::Arc;

use glam::{DMat3, DVec3};

use crate::Aabb;
use crate::app::document::{Document, PieceId, Slot};

#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// The selected pieces, sorted.
    pieces: Arc<[PieceId]>,
    /// The piece that was selected last; `None` only if the selection is empty.
    active: Option<PieceId>,
    /// The mean of the objects' centres, which does not move when they are rotated about it.
    pub pivot: DVec3,
    /// The active object's local axes.
    pub axes: DMat3,
    /// Loose bounds of the pieces; `None` if there is a plane among them.
    pub bounds: Option<Aabb>,
    /// Whether there are pieces, and all are hidden.
    pub is_hidden: bool,
    /// The number of pieces, selected or not, in the objects that have a selected piece.
    pub(super) object_piece_count: usize,
}

impl Selection {
    /// Deleted pieces are left out. If `active` is not among the pieces, the last one is active.
    pub fn new(
        document: &Document,
        pieces: impl IntoIterator<Item = PieceId>,
        active: Option<PieceId>,
    ) -> Self {
        let mut pieces = Vec::from_iter(pieces);
        pieces.retain(|&id| document.try_piece(id).is_some());
        pieces.sort_unstable();
        pieces.dedup();
        let active =
            active.filter(|id| pieces.binary_search(id).is_ok()).or(pieces.last().copied());
        let mut selection = Self { pieces: pieces.into(), active, ..Self::default() };

        let slots = selection.slots(document);
        for &slot in &slots {
            let body = document.state(slot).body;
            selection.pivot += body.center() / slots.len() as f64;
            selection.object_piece_count += body.piece_count();
        }
        selection.axes = match active {
            Some(id) => document.state(document.piece(id).object.slot).body.axes(),
            None => DMat3::IDENTITY,
        };

        let selected = || selection.pieces.iter().map(|&id| document.piece(id));
        selection.is_hidden = active.is_some() && selected().all(|piece| piece.is_hidden);
        let bounds = selected().map(|piece| piece.shape.loose_bounds());
        selection.bounds = bounds.reduce(|a, b| Some(a?.union(&b?))).flatten();
        selection
    }

    /// A bare set of pieces, which may include deleted ones. Its pivot, axes and bounds are not
    /// computed.
    pub(super) fn from_sorted_ids(pieces: Arc<[PieceId]>) -> Self {
        Self { active: pieces.last().copied(), pieces, ..Self::default() }
    }

    pub(super) fn of_objects(document: &Document, slots: impl IntoIterator<Item = Slot>) -> Self {
        Self::new(document, slots.into_iter().flat_map(|slot| document.pieces_of(slot)), None)
    }

    pub(super) fn toggled(&self, document: &Document, piece: PieceId) -> Self {
        let pieces = self.pieces.iter().copied();
        if self.contains(piece) {
            Self::new(document, pieces.filter(|&id| id != piece), self.active)
        } else {
            Self::new(document, pieces.chain([piece]), Some(piece))
        }
    }

    /// Recomputes the selection after the document's geometry has changed.
    pub(super) fn refresh(&mut self, document: &Document) {
        *self = Self::new(document, self.pieces.iter().copied(), self.active);
    }

    pub fn pieces(&self) -> &Arc<[PieceId]> {
        &self.pieces
    }

    pub fn active(&self) -> Option<PieceId> {
        self.active
    }

    pub fn contains(&self, piece: PieceId) -> bool {
        self.pieces.binary_search(&piece).is_ok()
    }

    /// Whether the pieces are all those of one object.
    pub fn is_whole_object(&self, document: &Document) -> bool {
        let Some(active) = self.active else { return false };
        let of_object = document.pieces_of(document.piece(active).object.slot);
        self.pieces.len() == self.object_piece_count && self.pieces.len() == of_object.len()
    }

    /// Whether any piece of the object is selected.
    pub fn touches(&self, document: &Document, slot: Slot) -> bool {
        document.pieces_of(slot).any(|piece| self.contains(piece))
    }

    /// The objects that the pieces belong to, sorted.
    pub fn slots(&self, document: &Document) -> Vec<Slot> {
        let mut slots =
            Vec::from_iter(self.pieces.iter().map(|&id| document.piece(id).object.slot));
        slots.dedup();
        slots
    }
}
