//! A card for each mode that is on: its legend and its settings.

use egui::{
    Align2, Area, Button, ComboBox, Context, Id, Rect, RichText, Slider, SliderClamping, Ui, vec2,
};
use glam::Vec2;

use super::style::{self, bright, muted};
use super::{Requests, Status, axes, buttons, number_field, proxy_table};
use crate::app::editor::card::{Card, CardRow};
use crate::app::editor::commands::Condition;
use crate::app::editor::controls::Control;
use crate::app::editor::{AXIS_COLORS, Command, Editor};
use crate::app::explain::AXIS_NAMES;
use crate::app::text;
use crate::app::verify::Verdict;
use crate::app::view::MAX_ELEMENT_SIZE;

/// Sizes in logical pixels.
const CARD_WIDTH: f32 = 196.0;
const INSET: f32 = 8.0;
/// Cards float only over a view that is at least this wide.
const MIN_VIEW_WIDTH: f32 = 600.0;
/// The least size of points and lines above 0 that their sliders stop at. A smaller one can be typed.
const MIN_SLIDER_SIZE: f64 = 0.5;

/// The legend of the Verify card: a verdict, its name, and its tooltip.
const VERDICTS: [(Verdict, &str, &str); 4] = [
    (
        Verdict::Same,
        "same",
        "The ray and the GPU agree on object, triangle and depth, and so do volumes drawn as plain triangles",
    ),
    (Verdict::Edge, "edge", "They differ only by a boundary within 1/16 pixel"),
    (Verdict::Tie, "tie", "Two surfaces lie at the same depth here"),
    (
        Verdict::WrongObject,
        "wrong",
        "Solid where the object differs, tinted where only the depth does",
    ),
];

/// Whether the cards go in the side panel, since they would cover much of a view.
pub fn are_docked(editor: &Editor, views_width: f32) -> bool {
    let has_panel = editor.context().holds(Condition::HasSidePanel);
    has_panel && (editor.views().count() > 1 || views_width < MIN_VIEW_WIDTH)
}

pub fn show_floating(context: &Context, status: &Status, views: Rect, requests: &mut Requests) {
    let editor = status.editor;
    let cards = cards_of_layers(status.editor);
    if cards.is_empty() && editor.verify_shift().is_none() {
        return;
    }
    let corner = views.right_top() + vec2(-INSET, axes::SIZE);
    let area = Area::new(Id::unique("cards")).pivot(Align2::RIGHT_TOP).fixed_pos(corner);
    area.constrain(false).show(context, |ui| {
        ui.shrink_clip_rect(views);
        let scroll = style::scroll_area((views.height() - axes::SIZE - INSET).max(0.0));
        scroll.show(ui, |ui| show_stack(ui, cards, status, CARD_WIDTH, requests));
    });
}

pub fn show_docked(ui: &mut Ui, status: &Status, requests: &mut Requests) {
    let width = ui.available_width() - style::card_frame().total_margin().sum().x;
    show_stack(ui, cards_of_layers(status.editor), status, width.max(0.0), requests);
}

fn cards_of_layers(editor: &Editor) -> Vec<Card> {
    editor.layers().rev().filter_map(|layer| layer.card(editor.context())).collect()
}

/// Shows `cards`, followed by the card for verification. That one is made here, because its
/// figures come from the window's job rather than from the editor.
fn show_stack(ui: &mut Ui, cards: Vec<Card>, status: &Status, width: f32, requests: &mut Requests) {
    let editor = status.editor;
    for Card { title, rows } in cards {
        show_card(ui, title, width, |ui| {
            for row in rows {
                show_row(ui, row, editor, requests);
            }
        });
    }
    if let Some(shift) = editor.verify_shift() {
        show_card(ui, "Verify", width, |ui| show_verify(ui, shift, status, requests));
    }
}

fn show_card(ui: &mut Ui, title: &str, width: f32, contents: impl FnOnce(&mut Ui)) {
    style::card_frame().show(ui, |ui| {
        ui.set_width(width);
        ui.label(bright(title));
        contents(ui);
    });
    ui.add_space(3.0);
}

fn show_row(ui: &mut Ui, row: CardRow, editor: &Editor, requests: &mut Requests) {
    match row {
        CardRow::Note(note) => _ = ui.small(muted(note)),
        CardRow::Heading(heading) => _ = ui.heading(bright(heading)),
        CardRow::Formula(line, color) => {
            _ = ui.monospace(RichText::new(line).color(style::rgba(color)))
        }
        CardRow::Legend(color, label, about) => {
            ui.horizontal(|ui| {
                style::swatch(ui, style::rgba(color));
                let label = ui.add(egui::Label::new(label).truncate());
                if !about.is_empty() {
                    label.on_hover_text(about);
                }
            });
        }
        CardRow::Buttons(controls) => {
            ui.horizontal(|ui| show_buttons(ui, controls, editor, requests));
        }
        CardRow::Copy { text, about, beside } => {
            ui.horizontal(|ui| {
                if ui.button("Copy").on_hover_text(about).clicked() {
                    ui.copy_text(text);
                }
                show_buttons(ui, beside, editor, requests);
            });
        }
        CardRow::Removable(line, command) => {
            let remove = Button::new("×").small();
            let caption = RichText::new(line).monospace();
            if style::row_with_button(ui, caption, remove, "Remove this one") {
                requests.command(command);
            }
        }
        CardRow::Radio { label, is_on, command } => {
            if ui.radio(is_on, label).clicked() {
                requests.command(command);
            }
        }
        CardRow::Choice { chosen, choices } => {
            let list =
                ComboBox::from_id_salt("choice").selected_text(chosen).width(ui.available_width());
            list.height(ui.ctx().content_rect().height() * 0.7).show_ui(ui, |ui| {
                for (label, about, command) in choices {
                    let item = ui.selectable_label(label == chosen, label).on_hover_text(about);
                    if item.clicked() {
                        requests.command(command);
                    }
                }
            });
        }
        CardRow::Checkbox { label, color, mut is_on, command } => {
            let label = RichText::new(label).color(style::rgba(color));
            if ui.checkbox(&mut is_on, label).changed() {
                requests.command(command);
            }
        }
        CardRow::Slider { label, value, max, command } => {
            let mut moved = value;
            ui.spacing_mut().slider_width = 104.0;
            ui.add(Slider::new(&mut moved, 0..=max).text(label));
            if moved != value {
                requests.command(command(moved));
            }
        }
        CardRow::Point { coordinates, command } => {
            for (axis, coordinate) in coordinates.into_iter().enumerate() {
                ui.horizontal(|ui| {
                    ui.monospace(
                        RichText::new(AXIS_NAMES[axis]).color(style::rgba(AXIS_COLORS[axis])),
                    );
                    let shown = number_field::tidy_text(coordinate, &coordinates);
                    let id = Id::unique(("point on a card", axis));
                    if let Some(entered) = number_field::show(ui, id, shown, requests) {
                        requests.command(command(axis, entered));
                    }
                });
            }
        }
        CardRow::Proxies(rows) => proxy_table::show(ui, rows, requests),
        CardRow::Size { label, pixels, command } => {
            let mut moved = pixels;
            ui.spacing_mut().slider_width = 96.0;
            let slider = Slider::new(&mut moved, 0.0..=MAX_ELEMENT_SIZE)
                .logarithmic(true)
                .smallest_positive(MIN_SLIDER_SIZE)
                // Otherwise merely showing the slider would round a size from the command line.
                .clamping(SliderClamping::Edits)
                .max_decimals(1);
            if ui.add(slider.text(label)).changed() {
                requests.command(command(moved));
            }
        }
    }
}

fn show_buttons(ui: &mut Ui, controls: &[Control], editor: &Editor, requests: &mut Requests) {
    ui.spacing_mut().item_spacing.x = 3.0;
    for control in controls {
        buttons::show(ui, control, editor, requests);
    }
}

fn show_verify(ui: &mut Ui, shift: Vec2, status: &Status, requests: &mut Requests) {
    let counts = status.report.map(|report| report.counts);
    let counts = counts.map(|counts| [counts.same, counts.edge, counts.tie, counts.wrong]);
    for (index, (verdict, name, about)) in VERDICTS.into_iter().enumerate() {
        let count = counts.map(|counts| counts[index]);
        ui.horizontal(|ui| {
            style::swatch(ui, verdict.color().map_or(style::RULE, style::rgb));
            ui.label(name).on_hover_text(about);
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                ui.label(count.map_or("…".to_owned(), text::grouped));
            });
        });
    }
    ui.small(muted("Make it fail: shift the ray, in pixels."));
    let mut moved = shift;
    ui.spacing_mut().slider_width = 118.0;
    for (axis, name) in ["x", "y"].into_iter().enumerate() {
        let slider = Slider::new(&mut moved[axis], -1.0..=1.0).step_by(0.05);
        ui.add(slider.fixed_decimals(2).text(name));
    }
    if moved != shift {
        requests.command(Command::ShiftVerify(moved));
    }
    // The reasons for an inconclusive result come last. Above the sliders, they would move them
    // during a drag as they appear and disappear.
    for reason in status.report.iter().flat_map(|report| &report.inconclusive_reasons) {
        ui.small(RichText::new(format!("Cannot tell: {reason}.")).color(style::BAD));
    }
}
