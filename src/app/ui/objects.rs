//! The list of objects, and the row that other lists share with it.

use egui::{Align2, FontId, Rect, Sense, Ui, vec2};

use super::Requests;
use super::rows::{ROW_HEIGHT, Rows};
use super::style::{self, bright, muted};
use crate::app::document::Object;
use crate::app::editor::{Command, Editor};
use crate::app::text;

#[derive(Default)]
pub struct ObjectList {
    /// The selection that the list last scrolled to.
    revealed: Option<usize>,
    rows: Rows,
}

impl ObjectList {
    pub fn show(&mut self, ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
        let document = editor.document();
        let count = document.objects().len();
        ui.horizontal(|ui| {
            ui.label(bright("Objects"));
            ui.label(muted(text::grouped(count)));
        });
        if std::mem::replace(&mut self.revealed, editor.selection()) != editor.selection()
            && let Some(index) = editor.selection()
        {
            self.rows.reveal(index);
        }
        self.rows.show(ui, count, |ui, rows| {
            for object in rows.map(|index| document.object(index)) {
                let note = if object.properties.hidden { "hidden" } else { object.kind().name() };
                row(ui, editor, object, note, requests);
            }
        });
    }
}

/// Pointing at it lights the object up, a click selects it, and a double click frames it.
pub fn row(ui: &mut Ui, editor: &Editor, object: Object, note: &str, requests: &mut Requests) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let (painter, visuals) = (ui.painter(), ui.visuals());
    if editor.selection() == Some(object.index) {
        painter.rect_filled(rect, 3, visuals.selection.bg_fill);
    } else if response.hovered() || editor.hovered() == Some(object.index) {
        painter.rect_filled(rect, 3, visuals.widgets.inactive.bg_fill);
    }
    let swatch = Rect::from_center_size(rect.left_center() + vec2(10.0, 0.0), vec2(10.0, 10.0));
    painter.rect_filled(swatch, 2, style::rgb(object.color()));
    let note = painter.text(
        rect.right_center() - vec2(8.0, 0.0),
        Align2::RIGHT_CENTER,
        note,
        FontId::monospace(11.0),
        style::MUTED,
    );
    let color = if object.properties.hidden { style::MUTED } else { style::TEXT };
    painter.with_clip_rect(rect.with_max_x(note.left() - 6.0)).text(
        rect.left_center() + vec2(22.0, 0.0),
        Align2::LEFT_CENTER,
        text::printable(&object.name()),
        FontId::proportional(13.0),
        color,
    );
    if response.hovered() {
        requests.preview = Some(object.index);
    }
    if response.clicked() {
        requests.command(Command::Select(object.index));
    }
    if response.double_clicked() {
        requests.command(Command::Frame);
    }
}
