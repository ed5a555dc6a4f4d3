//! The Selection tab of the side panel, where the selection's name, colour and numbers are edited.

use egui::{Button, Checkbox, Grid, Id, Key, Label, RichText, TextEdit, TextStyle, Ui, vec2};

use super::style::{self, bright, muted};
use super::{Requests, buttons, number_field, part_facts};
use crate::app::document::{Document, PALETTE, Piece, PieceId, format_color, parse_color};
use crate::app::editor::controls::{CHANGING, Control, HIDING, LOCATE};
use crate::app::editor::{AXIS_COLORS, Action, Command, Editor, PanelValue};
use crate::app::explain::AXIS_NAMES;
use crate::app::notice::Notice;
use crate::app::text;

/// Logical pixels.
const LABEL_WIDTH: f32 = 56.0;
/// The most selected pieces that a checkbox compares. More would take too long in every frame.
const MAX_COMPARED: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum PropertyField {
    Name,
    PartName,
    Color,
    /// One component of the property with this key.
    Number {
        key: &'static str,
        axis: usize,
    },
}

/// Text that is being typed. It is committed when its field loses the focus, which also happens
/// when the field is no longer shown.
struct Typing {
    piece: PieceId,
    field: PropertyField,
    text: String,
}

#[derive(Default)]
pub struct SelectionTab {
    typing: Option<Typing>,
}

fn field_id(piece: PieceId, field: PropertyField) -> Id {
    Id::unique(("property", piece, field))
}

fn has_focus(ui: &Ui, piece: PieceId, field: PropertyField) -> bool {
    ui.memory(|memory| memory.has_focus(field_id(piece, field)))
}

impl SelectionTab {
    /// Commits the typed text if its field has lost the focus, or drops it if Esc did that. Call
    /// this in every frame, after `show` if the tab is shown.
    pub fn finish_typing(&mut self, ui: &Ui, requests: &mut Requests) {
        let ended = self.typing.take_if(|typing| !has_focus(ui, typing.piece, typing.field));
        if let Some(typing) = ended
            && !ui.input(|input| input.key_pressed(Key::Escape))
        {
            typing.commit(requests);
        }
    }

    /// Commits the typed text now, whether or not its field has the focus.
    pub fn take_typing(&mut self, requests: &mut Requests) {
        if let Some(typing) = self.typing.take() {
            typing.commit(requests);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
        let document = editor.document();
        let selection = editor.selection();
        ui.spacing_mut().item_spacing = vec2(4.0, 5.0);
        if let Some(piece) = selection.active().map(|piece| document.piece(piece)) {
            if selection.pieces().len() > 1 {
                let count = text::grouped(selection.pieces().len());
                ui.label(muted(if selection.is_whole_object(document) {
                    format!("The whole model is selected, with its {count} parts.")
                } else {
                    format!(
                        "{count} are selected. A change applies to all of them, except a new name."
                    )
                }));
            }
            let width = (ui.available_width() - LABEL_WIDTH - 12.0).max(60.0);
            let mut form = PieceForm {
                document,
                selected: selection.pieces(),
                piece,
                typing: &mut self.typing,
                requests,
            };
            Grid::new("properties").min_col_width(LABEL_WIDTH).spacing([4.0, 5.0]).show(ui, |ui| {
                form.names_and_color(ui, width);
                part_facts::show(ui, document, selection, piece, width);
                form.numbers(ui, editor.context().edits.store().fields(piece.object.slot), width);
                form.walkable(ui);
                form.solid(ui);
            });
        } else {
            ui.heading(bright("Nothing is selected"));
            ui.label(muted(
                "Click an object. Shift+click adds more, and so does a rectangle: Shift+drag.",
            ));
        }
        ui.add_space(4.0);
        show_buttons(ui, editor, requests);
    }
}

/// The buttons that locate, hide, duplicate and delete the selection.
fn show_buttons(ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
    let active_model =
        editor.selection().active().and_then(|id| editor.document().piece(id).object.model);
    let is_part_of_model = active_model.is_some_and(|model| model.parts().len() > 1);
    let mut show_row = |controls: &[Control]| {
        ui.horizontal_wrapped(|ui| {
            for mut control in controls.iter().copied() {
                if is_part_of_model && control.action == Action::Command(Command::Delete) {
                    control.label = "Delete whole model";
                }
                buttons::show(ui, &control, editor, requests);
            }
        });
    };
    if editor.context().missing_model().is_some() {
        show_row(&[LOCATE]);
    }
    show_row(HIDING);
    show_row(CHANGING);
}

/// The rows of one piece, in one frame.
struct PieceForm<'a> {
    document: &'a Document,
    selected: &'a [PieceId],
    /// The piece that was selected last, whose values are shown.
    piece: Piece<'a>,
    typing: &'a mut Option<Typing>,
    requests: &'a mut Requests,
}

impl PieceForm<'_> {
    fn names_and_color(&mut self, ui: &mut Ui, width: f32) {
        let piece = self.piece;
        ui.label(muted("name"));
        self.text_field(ui, PropertyField::Name, piece.object.label().into_owned(), width);
        ui.end_row();
        // The part of a missing model's placeholder is not a real part, so it cannot be renamed.
        let is_placeholder = piece.object.model.is_some_and(|model| model.is_placeholder);
        if let Some(part) = piece.part
            && !is_placeholder
            && self.selected.len() == 1
        {
            ui.label(muted("part"));
            self.text_field(ui, PropertyField::PartName, part.name.into(), width);
            ui.end_row();
        }
        ui.label(muted("colour"));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            self.text_field(ui, PropertyField::Color, format_color(piece.color()), 70.0);
            for color in PALETTE {
                let swatch = Button::new("").fill(style::rgb(color)).small();
                if ui.add_sized([17.0, 17.0], swatch).on_hover_text(format_color(color)).clicked() {
                    self.requests.entered.push((piece.id, PanelValue::Color(Some(color))));
                }
            }
        });
        ui.end_row();
    }

    fn numbers(&mut self, ui: &mut Ui, fields: Vec<(&'static str, Vec<f64>)>, width: f32) {
        ui.label(muted(self.piece.object.kind.name()));
        let column_width = (width - 8.0) / 3.0;
        ui.horizontal(|ui| {
            for (name, color) in AXIS_NAMES.into_iter().zip(AXIS_COLORS.map(style::rgba)) {
                ui.add_sized([column_width, 12.0], Label::new(RichText::new(name).color(color)));
            }
        });
        ui.end_row();
        for (key, numbers) in fields {
            let label = ui.label(muted(if key == "half_extents" { "half size" } else { key }));
            if let Some(about) = tooltip(key) {
                label.on_hover_text(about);
            }
            // Numbers that are too long to stand side by side get a line each.
            let shown = Vec::from_iter(
                numbers.iter().map(|&number| number_field::tidy_text(number, &numbers)),
            );
            let fit_in_one_row = shown.iter().all(|number| fits(ui, number, column_width));
            let field_width = if fit_in_one_row { column_width } else { width };
            let show_fields = |ui: &mut Ui| {
                for (axis, number) in shown.into_iter().enumerate() {
                    self.text_field(ui, PropertyField::Number { key, axis }, number, field_width);
                }
            };
            if fit_in_one_row {
                ui.horizontal_top(show_fields);
            } else {
                ui.vertical(show_fields);
            }
            ui.end_row();
        }
    }

    fn walkable(&mut self, ui: &mut Ui) {
        let is_object_walkable = |piece: Piece| {
            piece.object.kind.can_be_walkable().then(|| piece.object.properties.is_walkable())
        };
        if is_object_walkable(self.piece).is_none() {
            return;
        }
        ui.label("");
        ui.horizontal(|ui| {
            let about = "Units walk on it where it faces up";
            self.checkbox(ui, "walkable", about, is_object_walkable, PanelValue::Walkable);
            let has_own_setting = self.piece.part.is_some_and(|part| part.walkable.is_some());
            let has_several_parts =
                self.piece.object.model.is_some_and(|model| model.parts().len() > 1);
            if has_own_setting || has_several_parts {
                let label = if self.selected.len() > 1 { "these parts" } else { "this part" };
                let is_part_walkable = |piece: Piece| piece.part.map(|_| piece.is_floor());
                let about = "Units walk on just the parts that are selected";
                self.checkbox(ui, label, about, is_part_walkable, PanelValue::PartWalkable);
            }
        });
        ui.end_row();
    }

    fn solid(&mut self, ui: &mut Ui) {
        let is_solid = |piece: Piece| piece.object.model.map(|model| model.is_solid);
        if is_solid(self.piece).is_none() {
            return;
        }
        ui.label("");
        let about = "All of this model is drawn and picked opaque, from both sides";
        self.checkbox(ui, "always solid", about, is_solid, PanelValue::Solid);
        ui.end_row();
    }

    /// One checkbox for all selected pieces for which `value_of` returns a value. If their values
    /// differ, it shows a dash, and a click ticks them all.
    fn checkbox(
        &mut self,
        ui: &mut Ui,
        label: &str,
        about: &str,
        value_of: impl Fn(Piece) -> Option<bool>,
        entered: fn(bool) -> PanelValue,
    ) {
        let active_value = value_of(self.piece) == Some(true);
        let compared = self.selected.iter().take(MAX_COMPARED).map(|&id| self.document.piece(id));
        let is_mixed = compared.filter_map(value_of).any(|value| value != active_value);
        let mut is_on = active_value && !is_mixed;
        let checkbox = Checkbox::new(&mut is_on, label).indeterminate(is_mixed);
        if ui.add(checkbox).on_hover_text(about).changed() {
            self.requests.entered.push((self.piece.id, entered(is_on)));
        }
    }

    fn text_field(&mut self, ui: &mut Ui, field: PropertyField, shown: String, width: f32) {
        let piece = self.piece.id;
        let is_this_field = |typing: &&Typing| (typing.piece, typing.field) == (piece, field);
        let mut text =
            self.typing.as_ref().filter(is_this_field).map_or(shown, |typing| typing.text.clone());
        let font = if let PropertyField::Number { .. } = field {
            TextStyle::Monospace
        } else {
            TextStyle::Body
        };
        let edit = TextEdit::singleline(&mut text)
            .id(field_id(piece, field))
            .font(font)
            .align(egui::Align2::LEFT_CENTER);
        let response = ui.add_sized([width, 20.0], edit);
        if response.gained_focus() {
            style::select_all(ui, response.id);
        }
        // Typing may have moved here from another field within one frame. That text is committed.
        if response.changed()
            && let Some(earlier) = self.typing.replace(Typing { piece, field, text })
            && !is_this_field(&&earlier)
        {
            earlier.commit(self.requests);
        }
    }
}

/// What a field means, where its name does not say.
fn tooltip(key: &str) -> Option<&'static str> {
    match key {
        "rotation" => Some("Degrees about the world's z, then x, then y. It makes an AABB an OBB."),
        "step" => Some("The highest step that it takes, up or down"),
        "slope" => Some("The steepest floor that it walks on, in degrees"),
        _ => None,
    }
}

/// Whether a field of this width shows all of a number.
fn fits(ui: &Ui, number: &str, width: f32) -> bool {
    /// Logical pixels, on both sides of a field's text together.
    const MARGINS: f32 = 8.0;
    let font = TextStyle::Monospace.resolve(ui.style());
    ui.painter().layout_no_wrap(number.to_owned(), font, style::TEXT).size().x <= width - MARGINS
}

impl Typing {
    fn commit(self, requests: &mut Requests) {
        let Self { piece, field, text } = self;
        let entered = match field {
            PropertyField::Name => PanelValue::Name(text),
            PropertyField::PartName => PanelValue::PartName(text),
            PropertyField::Number { key, axis } => PanelValue::Number { key, axis, text },
            PropertyField::Color if text.trim().is_empty() => PanelValue::Color(None),
            PropertyField::Color => {
                let color = parse_color(&format!("#{}", text.trim().trim_start_matches('#')));
                if color.is_none() {
                    requests.notice =
                        Some(Notice::warning("Not changed: a colour is written as #c87137"));
                    return;
                }
                PanelValue::Color(color)
            }
        };
        requests.entered.push((piece, entered));
    }
}
