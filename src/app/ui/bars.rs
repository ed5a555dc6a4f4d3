//! The toolbar and the status line.

use egui::{Align, Button, Label, Layout, RichText, Ui};

use super::controls::{Action, CONTROLS};
use super::style::{self, muted};
use super::{Requests, Status};
use crate::app::editor::{Command, Editor};
use crate::app::text;

pub fn toolbar(ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for group in CONTROLS {
            for control in group {
                let is_on = control.is_on.is_some_and(|is_on| is_on(editor));
                let lacks_ray = control.action == Action::Edit(Command::ToggleFrozenRay)
                    && editor.inspected().is_none();
                let response = ui
                    .add_enabled(
                        !lacks_ray,
                        Button::new(control.label)
                            .selected(is_on)
                            .wrap_mode(egui::TextWrapMode::Extend),
                    )
                    .on_hover_text(format!("{} ({})", control.about, control.key))
                    .on_disabled_hover_text(
                        "Click in the scene first, or point at it and press Space",
                    );
                if response.clicked() {
                    requests.actions.push(control.action);
                }
            }
            ui.add_space(7.0);
        }
    });
}

pub fn status_line(ui: &mut Ui, editor: &Editor, status: &Status) {
    let document = editor.document();
    let name = |piece| text::printable(&document.piece(piece).name());
    let summary = match (editor.verify_shift(), status.report) {
        (None, _) => {
            let selected = editor
                .selection()
                .map(|index| format!("Selected: {}  ·  ", text::excerpt(&name(index))));
            let triangles = Some(document.triangles()).filter(|&count| count > 0);
            let triangles = triangles.map(|count| format!(", {}", text::count(count, "triangle")));
            muted(
                selected.unwrap_or_default()
                    + &text::count(document.objects().len(), "object")
                    + &triangles.unwrap_or_default(),
            )
        }
        (Some(_), None) => muted("Verifying every pixel…"),
        (Some(_), Some(report)) => RichText::new(report.counts.to_string())
            .color(if report.counts.wrong == 0 { style::GOOD } else { style::BAD }),
    };
    let hit = editor.hover().and_then(|probe| probe.pick.hit);
    let message = match (status.notice, hit) {
        (Some(notice), _) => RichText::new(notice).color(style::ACCENT),
        (None, Some(hit)) => {
            let place = text::vector(hit.point, style::DIGITS);
            let triangle = hit
                .triangle
                .map(|triangle| format!(", triangle {},", triangle.index))
                .unwrap_or_default();
            RichText::new(format!("{}{triangle} at {place}", name(document.piece_of(&hit).number)))
        }
        (None, None) => muted(
            "Point to pick  ·  click to select  ·  drag to orbit  ·  right-drag to pan  ·  scroll to zoom",
        ),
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
