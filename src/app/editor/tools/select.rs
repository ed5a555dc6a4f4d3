//! The select tool, which is the default one. With Ctrl, its clicks cycle through the objects along the ray.

use super::Tool;
use crate::app::document::PieceId;
use crate::app::editor::context::Context;
use crate::app::editor::hover::ViewPick;
use crate::app::editor::overlays::Overlay;
use crate::app::editor::store::Edit;

pub struct SelectTool;

impl Overlay for SelectTool {}

impl Tool for SelectTool {
    fn click(&mut self, cx: &Context, view_pick: &ViewPick) -> Option<Edit> {
        if cx.modifiers.ctrl && !cx.modifiers.shift {
            Some(Edit::Select(next_piece_along_ray(cx, view_pick)))
        } else {
            select_hit(cx, view_pick)
        }
    }
}

/// The edit that selects the piece which a click has hit, or with Shift adds it to the selection or removes it.
/// `Store::apply`, in `store/edit.rs`, carries the edit out.
pub fn select_hit(cx: &Context, view_pick: &ViewPick) -> Option<Edit> {
    let piece = view_pick.pick.hit.map(|hit| cx.picker().piece_of(&hit).id);
    if cx.modifiers.shift { piece.map(Edit::ToggleSelected) } else { Some(Edit::Select(piece)) }
}

/// The piece behind the active one along the ray, wrapping round to the first. If the active piece
/// is not on the ray, this is the piece behind the first.
fn next_piece_along_ray(cx: &Context, view_pick: &ViewPick) -> Option<PieceId> {
    let hits = view_pick.pick.all_hits(cx.picker());
    let pieces = hits.iter().map(|hit| cx.picker().piece_of(hit).id);
    let active = cx.selection().active();
    let active_index = pieces.clone().position(|id| Some(id) == active).unwrap_or(0);
    pieces.cycle().nth(active_index + 1)
}
