//! The status line: a message on the left, and a summary of the scene or its verification on the
//! right.

use egui::{Align, Label, Layout, RichText, Ui};

use super::Status;
use super::style::{self, muted};
use crate::Hit;
use crate::app::editor::Editor;
use crate::app::picking::Picker;
use crate::app::text;
use crate::app::verify::{PoseTally, VerifyOutcome};
use crate::model::PrimitiveCounts;

/// `hint` is the description of the menu item under the cursor.
pub fn show(ui: &mut Ui, status: &Status, hint: Option<&str>) {
    let is_verifying = status.editor.verify_shift().is_some();
    let summary =
        if is_verifying { verify_summary(status) } else { muted(scene_summary(status.editor)) };
    let message = message(status, hint);
    // A hint or a notice may need the whole line, so it hides the scene's summary.
    let needs_whole_line = hint.is_some() || status.notice.is_some();
    // The height is fixed, so that a change of text cannot move the viewport.
    let size = egui::vec2(ui.available_width(), 18.0);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        if is_verifying || !needs_whole_line {
            ui.add(Label::new(summary).truncate());
            ui.add_space(16.0);
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(message).truncate())
        });
    });
}

/// The selection, and the counts of what the scene contains.
fn scene_summary(editor: &Editor) -> String {
    let document = editor.document();
    let mut line = match &editor.selection().pieces()[..] {
        [] => String::new(),
        &[piece] => {
            let name = text::printable(&document.piece(piece).label());
            format!("Selected: {}  ·  ", text::excerpt(&name))
        }
        many => format!("{} selected  ·  ", text::grouped(many.len())),
    };
    line += &text::count(document.objects().len(), "object");
    let PrimitiveCounts { triangles, segments, points, .. } = document.primitives();
    let units = document.units().len();
    for (count, noun) in
        [(units, "unit"), (triangles, "triangle"), (segments, "segment"), (points, "point")]
    {
        if count > 0 {
            line += &format!(", {}", text::count(count, noun));
        }
    }
    line
}

/// The totals over a playing clip's poses, or else the report on the current picture.
fn verify_summary(status: &Status) -> RichText {
    if let Some(PoseTally { poses, proved, wrong_pixels }) = status.tally
        && poses > 0
    {
        let total = text::count(poses, "pose");
        let wrong = text::count(wrong_pixels, "wrong pixel");
        let words = format!("{} of {total} proved, {wrong}", text::grouped(proved));
        return RichText::new(words).color(style::good_if(proved == poses));
    }
    let Some(report) = status.report else { return muted("Verifying every pixel…") };
    let prefix = if report.inconclusive_reasons.is_empty() { "" } else { "Cannot tell  ·  " };
    let color = style::good_if(report.outcome() == VerifyOutcome::Proved);
    RichText::new(format!("{prefix}{}", report.counts)).color(color)
}

/// The most important thing there is to say.
fn message(status: &Status, hint: Option<&str>) -> RichText {
    let editor = status.editor;
    if let Some(hint) = hint {
        return RichText::new(hint);
    }
    if let Some(notice) = status.notice {
        let color = if notice.is_warning { style::ACCENT } else { style::GOOD };
        return RichText::new(&notice.text).color(color);
    }
    if let Some(hit) = editor.hover().and_then(|view_pick| view_pick.pick.hit) {
        return RichText::new(describe_hit(editor.picker(), &hit));
    }
    let dragging = match editor.document().units().len() {
        0 => "drag to orbit  ·  right-drag to pan",
        _ => "right-click to walk  ·  drag to orbit",
    };
    let click = editor.context().settings.tool.own_click().unwrap_or("select");
    muted(format!("Point to pick  ·  click to {click}  ·  {dragging}  ·  scroll to zoom"))
}

fn describe_hit(picker: Picker, hit: &Hit) -> String {
    let piece = picker.piece_of(hit);
    let position = picker.document.world_origin.text(hit.point, style::DIGITS);
    let triangle = piece.part.and(hit.triangle).map(|triangle| ("triangle", triangle.index));
    let primitive = match (triangle.or(hit.element.map(text::element)), piece.joint) {
        (Some((noun, index)), _) => format!(", {noun} {index},"),
        (None, Some(joint)) => format!(", {},", text::excerpt(&joint.name)),
        (None, None) => String::new(),
    };
    format!("{}{primitive} at {position}", text::printable(&piece.label()))
}
