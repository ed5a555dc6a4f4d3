//! The read-only rows of the Selection tab: the size of the selection, and what its parts are made of.

use egui::{Label, RichText, Ui};

use super::style::{self, muted};
use crate::app::document::{Document, Piece, PieceId};
use crate::app::editor::Selection;
use crate::app::explain::material_in_words;
use crate::app::text;
use crate::model::PrimitiveCounts;

/// The most materials that are listed.
const MAX_MATERIALS: usize = 4;
/// The most selected pieces that are measured. More would take too long in every frame.
const MAX_MEASURED: usize = 1000;
const SIZE_DIGITS: usize = 5;

/// Adds rows to a grid with two columns, of which the second is `width` wide. `piece` was selected last.
pub fn show(ui: &mut Ui, document: &Document, selection: &Selection, piece: Piece, width: f32) {
    let mut row = |label: &str, about: &str, value: RichText| {
        ui.label(muted(label)).on_hover_text(about);
        ui.scope(|ui| {
            ui.set_width(width);
            ui.add(Label::new(value).wrap());
        });
        ui.end_row();
    };
    let selected = selection.pieces();
    let model = piece.object.model;
    let file = model.and_then(|model| model.source.file()).map(|file| text::path(&file.name));
    if model.is_some_and(|model| model.is_placeholder) {
        let error = RichText::new(format!("{} cannot be read", file.unwrap_or_default()));
        row("file", "A save keeps all that the scene says of it", error.color(style::BAD));
        return;
    }

    if selected.len() <= MAX_MEASURED {
        // A single volume's size is among its numbers.
        if (selected.len() > 1 || model.is_some())
            && selection.bounds.is_some()
            && let Some(size) = size_text(document, selected)
        {
            row("size", "Of all that is selected, along the world's x, y and z", size);
        }
        let parts = Vec::from_iter(selected.iter().filter_map(|&id| document.piece(id).part));
        if !parts.is_empty() {
            let counts: PrimitiveCounts =
                parts.iter().map(|part| part.placed.surface.geometry.counts()).sum();
            row("made of", "What the selected parts have", text::primitives(counts).into());
            let materials =
                parts.iter().flat_map(|part| part.placed.materials()).map(material_in_words);
            row("material", "As the model's file has it", first_distinct(materials).into());
        }
    } else if let Some(model) = model.filter(|_| selection.is_whole_object(document)) {
        row(
            "made of",
            "What the model has",
            text::primitives(model.model.drawn_primitives()).into(),
        );
    }
    if let Some(file) = file {
        row("file", "It is read again when it changes", file.into());
    }
}

/// The first few materials without repeats, a line each.
fn first_distinct(materials: impl Iterator<Item = String>) -> String {
    let mut lines = Vec::new();
    for material in materials {
        if lines.contains(&material) {
            continue;
        }
        if lines.len() == MAX_MATERIALS {
            lines.push("and more".to_owned());
            break;
        }
        lines.push(material);
    }
    if lines.is_empty() { "none".to_owned() } else { lines.join("\n") }
}

/// The size of the pieces' bounding box, as "1 x 2 x 3".
fn size_text(document: &Document, pieces: &[PieceId]) -> Option<RichText> {
    let bounds = document.bounds_of(pieces)?;
    let size = bounds.max().as_dvec3() - bounds.min().as_dvec3();
    Some(RichText::new(size.to_array().map(|side| text::number(side, SIZE_DIGITS)).join(" x ")))
}
