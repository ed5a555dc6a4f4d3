//! What is highlighted: the piece that the pick under the cursor has hit, and the selection. The draw list carries
//! both to `render/highlight.rs`, which draws them.

use super::context::Context;
use super::gesture::Target;
use crate::app::document::{Piece, PieceId};
use crate::app::render::draw_list::{Highlight, HoverStyle};

impl Context {
    /// The piece under the cursor, or else the one that a row of a panel points at.
    pub fn hovered(&self) -> Option<PieceId> {
        if let Some(hover) = &self.picks.hover
            && let Some(hit) = &hover.pick.hit
            && !self.is_over_handle
        {
            return Some(self.picker().piece_of(hit).id);
        }
        self.document().try_piece(self.preview?).map(|piece| piece.id)
    }
}

/// The hover's highlight and its style. `draw_list::build` calls this and [`selection`] for every frame.
///
/// The pieces that are `in_the_way` of a unit are lit up instead, for as long as the cursor is on a floor, on one of
/// them or on nothing. A floor's highlight is faint anyway.
pub fn hover(cx: &Context, in_the_way: &[PieceId]) -> (Option<Highlight>, HoverStyle) {
    let hovered = cx.hovered().map(|id| cx.document().piece(id));
    let is_free = hovered.is_none_or(|piece| piece.is_floor() || in_the_way.contains(&piece.id));
    if is_free && !in_the_way.is_empty() {
        return (Some(Highlight { pieces: in_the_way.into(), bounds: None }), HoverStyle::InTheWay);
    }
    let highlight =
        |piece: Piece| Highlight { pieces: [piece.id].into(), bounds: piece.shape.loose_bounds() };
    (hovered.map(highlight), hovered.map_or(HoverStyle::Plain, |piece| hover_style(cx, piece)))
}

fn hover_style(cx: &Context, piece: Piece) -> HoverStyle {
    if cx.picks.hover.is_none() {
        // The cursor is on a panel's row, whose piece may be hidden behind others.
        HoverStyle::ShowsThrough
    } else if piece.has_varying_color() {
        HoverStyle::Untinted
    } else if piece.is_floor() {
        HoverStyle::Faint
    } else {
        HoverStyle::Plain
    }
}

/// The selection's highlight; `None` if nothing is selected.
pub fn selection(cx: &Context) -> Option<Highlight> {
    let selection = cx.selection();
    if selection.active().is_none() {
        // The table of proxies may be about a model that is not selected, and its tint needs that model's silhouette.
        cx.pointed_proxy?;
        return Some(Highlight { pieces: cx.pieces_to_fit()?, bounds: None });
    }
    // The selection's bounds are not kept up to date during a drag.
    let bounds = if cx.gesture.drags(Target::Handle) { None } else { selection.bounds };
    Some(Highlight { pieces: selection.pieces().clone(), bounds })
}
