//! The list of objects and parts, and the row that other lists share with it.

use egui::{Align2, FontId, Rect, Sense, Ui, vec2};

use super::Requests;
use super::rows::{ROW_HEIGHT, Rows};
use super::style::{self, bright, muted};
use crate::app::document::{Piece, PieceId};
use crate::app::editor::{Command, Editor};
use crate::app::text;

#[derive(Default)]
pub struct ObjectList {
    /// The selection that the list last scrolled to.
    revealed: Option<PieceId>,
    rows: Rows,
}

impl ObjectList {
    pub fn show(&mut self, ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
        let document = editor.document();
        let count = document.rows();
        let active = editor.selection().active();
        ui.horizontal(|ui| {
            ui.label(bright(if count > document.objects().len() + document.units().len() {
                "Objects and parts"
            } else if document.units().len() > 0 {
                "Objects and units"
            } else {
                "Objects"
            }));
            ui.label(muted(text::grouped(count)));
        });
        if std::mem::replace(&mut self.revealed, active) != active
            && let Some(piece) = active
        {
            self.rows.reveal(document.row_of(piece));
        }
        self.rows.show(ui, count, |ui, index| {
            let piece = document.in_row(index);
            let note = match piece.part {
                _ if piece.is_hidden => "hidden".to_owned(),
                _ if !piece.is_drawn => "hidden by its file".to_owned(),
                Some(part) => part.placed.contents(),
                None => piece.object.kind.name().to_owned(),
            };
            row(ui, editor, piece, &note, requests);
        });
    }
}

/// Pointing at a row lights the piece up, a click selects it, and a double click frames it.
pub fn row(ui: &mut Ui, editor: &Editor, piece: Piece, note: &str, requests: &mut Requests) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let (painter, visuals) = (ui.painter(), ui.visuals());
    if editor.selection().contains(piece.id) {
        painter.rect_filled(rect, 3, visuals.selection.bg_fill);
    } else if response.hovered() || editor.context().hovered() == Some(piece.id) {
        painter.rect_filled(rect, 3, visuals.widgets.inactive.bg_fill);
    }
    let swatch = Rect::from_center_size(rect.left_center() + vec2(10.0, 0.0), vec2(10.0, 10.0));
    painter.rect_filled(swatch, 2, style::rgb(piece.color()));
    let (at, font) = (rect.right_center() - vec2(8.0, 0.0), FontId::monospace(11.0));
    let note = painter.text(at, Align2::RIGHT_CENTER, note, font, style::MUTED);
    let (at, font) = (rect.left_center() + vec2(22.0, 0.0), FontId::proportional(13.0));
    let color = if piece.is_drawn { style::TEXT } else { style::MUTED };
    let beside_note = painter.with_clip_rect(rect.with_max_x(note.left() - 6.0));
    beside_note.text(at, Align2::LEFT_CENTER, text::printable(&piece.name()), font, color);
    if response.hovered() {
        requests.preview = Some(piece.id);
    }
    if response.clicked() {
        let adds = ui.input(|input| input.modifiers.shift || input.modifiers.command);
        let select = if adds { Command::ToggleSelected } else { Command::Select };
        requests.command(select(piece.id));
    }
    if response.double_clicked() {
        requests.command(Command::Frame);
    }
}
