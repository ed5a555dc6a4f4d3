//! The toolbar and the status line.

use egui::{Align, Button, Label, Layout, RichText, Ui};

use super::style::{self, muted};
use super::{Requests, Status};
use crate::app::editor::Editor;
use crate::app::editor::commands::{Control, TOOLBAR};
use crate::app::text;
use crate::app::verify::{Outcome, Tally};

pub fn toolbar(ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
    for row in TOOLBAR {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = 7.0;
            for group in row {
                group.iter().for_each(|each| control(ui, each, editor, requests));
                ui.add_space(7.0);
            }
        });
    }
}

pub fn control(ui: &mut Ui, control: &Control, editor: &Editor, requests: &mut Requests) {
    let (cx, Control { label, key, about, action, lit_when, enabled_when }) =
        (editor.context(), *control);
    let is_lit = lit_when.is_some_and(|condition| cx.holds(condition));
    let button = Button::new(label).selected(is_lit).wrap_mode(egui::TextWrapMode::Extend);
    let button = ui.add_enabled(enabled_when.is_none_or(|condition| cx.holds(condition)), button);
    let tip = if key.is_empty() { about.to_owned() } else { format!("{about} ({key})") };
    if button.on_hover_text(&tip).on_disabled_hover_text(tip).clicked() {
        requests.actions.push(action);
    }
}

/// The selection, and the counts of what the scene has.
fn contents(editor: &Editor) -> String {
    let document = editor.document();
    let mut line = match &editor.selection().pieces()[..] {
        [] => String::new(),
        &[piece] => {
            let name = text::printable(&document.piece(piece).name());
            format!("Selected: {}  ·  ", text::excerpt(&name))
        }
        many => format!("{} selected  ·  ", text::grouped(many.len())),
    };
    line += &text::count(document.objects().len(), "object");
    let ([points, segments], units) = (document.wires(), document.units().len());
    let triangles = (document.triangles(), "triangle");
    for (count, what) in [(units, "unit"), triangles, (segments, "segment"), (points, "point")] {
        line.extend((count > 0).then(|| format!(", {}", text::count(count, what))));
    }
    line
}

pub fn status_line(ui: &mut Ui, status: &Status) {
    let (editor, document) = (status.editor, status.editor.document());
    let summary = match (editor.verify_shift(), status.report) {
        (None, _) => muted(contents(editor)),
        _ if let Some(Tally { poses: poses @ 1.., proved, wrong_pixels }) = status.tally => {
            let (all, wrong) =
                (text::count(poses, "pose"), text::count(wrong_pixels, "wrong pixel"));
            let words = format!("{} of {all} proved, {wrong}", text::grouped(proved));
            RichText::new(words).color(style::good_if(proved == poses))
        }
        (Some(_), None) => muted("Verifying every pixel…"),
        (Some(_), Some(report)) => {
            let doubt = if report.doubts.is_empty() { "" } else { "Cannot tell  ·  " };
            let color = style::good_if(report.outcome() == Outcome::Proved);
            RichText::new(format!("{doubt}{}", report.counts)).color(color)
        }
    };
    let hit = editor.hover().and_then(|probe| probe.pick.hit);
    let message = match (status.notice, hit) {
        (Some(notice), _) => RichText::new(notice).color(style::ACCENT),
        (None, _) if editor.context().navmeshes.borrow().is_slow() => {
            muted("Building the navmesh…")
        }
        (None, Some(hit)) => {
            let (piece, place) =
                (document.piece_of(&hit), document.world_origin.text(hit.point, style::DIGITS));
            let triangle = piece.part.and(hit.triangle).map(|on| ("triangle", on.index));
            let which = triangle.or(hit.element.map(text::element));
            let which = which.map(|(noun, index)| format!(", {noun} {index},")).unwrap_or_default();
            RichText::new(format!("{}{which} at {place}", text::printable(&piece.name())))
        }
        (None, None) => {
            let middle = match document.units().len() {
                0 => "drag to orbit  ·  right-drag to pan",
                _ => "right-click to walk  ·  drag to orbit",
            };
            muted(format!("Point to pick  ·  click to select  ·  {middle}  ·  scroll to zoom"))
        }
    };
    // A fixed height, or a change of text could move the viewport.
    let size = egui::vec2(ui.available_width(), 18.0);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        ui.add(Label::new(summary).truncate());
        ui.add_space(16.0);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(message).truncate())
        });
    });
}
