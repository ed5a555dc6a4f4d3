//! Changes to the document that are done at once, each as one step.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::store::Change;
use super::{Editor, Selection};
use crate::app::document::{Body, Document, Properties, Rgb, State};
use crate::app::{limits, text};

/// A value that is typed or chosen in a panel.
#[derive(Clone, Debug, PartialEq)]
pub enum Entered {
    /// An empty one stands for the default.
    Name(String),
    PartName(String),
    /// For all of the selection, if the piece is in it.
    Color(Option<Rgb>),
    Walkable(bool),
    /// One of [`Body::fields`].
    Number {
        key: &'static str,
        axis: usize,
        text: String,
    },
}

/// Changes the properties of some pieces, which are in order. If they are all of an object, it is the
/// object's that change, and `clear` takes what would override that off its parts.
fn of_pieces(
    document: &Document,
    pieces: &[usize],
    change: impl Fn(&mut Properties),
    clear: impl Fn(&mut Properties),
) -> Change {
    let slot_of = |piece: usize| document.piece(piece).object.slot;
    let changed = |pieces: &[usize]| {
        let slot = slot_of(pieces[0]);
        let (mut state, all) = (document.state(slot), document.pieces_of(slot));
        let (parts, is_whole) =
            (pieces.iter().map(|piece| piece - all.start), pieces.len() == all.len());
        if is_whole {
            change(&mut state.properties);
        }
        if let Body::Model(model) = &mut state.body {
            if is_whole {
                Arc::make_mut(model).change_parts(parts, &clear)
            } else {
                Arc::make_mut(model).change_parts(parts, &change)
            }
        }
        (slot, state)
    };
    pieces.chunk_by(|&a, &b| slot_of(a) == slot_of(b)).map(changed).collect()
}

fn name(typed: &str) -> Result<Option<Box<str>>> {
    ensure!(
        typed.len() <= limits::NAME_BYTES,
        "a name has at most {}",
        text::count(limits::NAME_BYTES, "byte")
    );
    Ok((!typed.is_empty()).then(|| typed.into()))
}

impl Editor {
    /// A value that will not do changes nothing, and leaves a notice.
    pub fn enter(&mut self, piece: usize, entered: Entered) {
        self.cancel_press();
        match self.change_for(piece, entered) {
            Ok(change) => self.store.apply(&change),
            Err(error) => self.notice = Some(format!("Not changed: {error:#}")),
        }
        self.after_edit();
        self.derive();
    }

    fn change_for(&self, number: usize, entered: Entered) -> Result<Change> {
        let document = self.store.original();
        let Some(piece) = document.try_piece(number).filter(|piece| !piece.object.is_deleted)
        else {
            return Ok(Vec::new());
        };
        let mut state = document.state(piece.object.slot);
        match entered {
            Entered::Name(typed) => state.properties.name = name(typed.trim())?,
            Entered::Walkable(walkable) => {
                state.properties.walkable = walkable && matches!(state.body, Body::Volume(_))
            }
            Entered::PartName(typed) => {
                if let (Body::Model(model), Some(part), name) =
                    (&mut state.body, piece.model_part(), name(typed.trim())?)
                {
                    (Arc::make_mut(model).change_parts([part.index].into_iter(), |given| {
                        given.name.clone_from(&name)
                    }));
                }
            }
            Entered::Color(color) => {
                let pieces = if self.selection.contains(number) {
                    self.selection.pieces()
                } else {
                    &[number][..]
                };
                return Ok(of_pieces(
                    document,
                    pieces,
                    |given| given.color = color,
                    |given| given.color = None,
                ));
            }
            Entered::Number { key, axis, text } => {
                // A decimal comma is as good as a point.
                let value = text.trim().replace(',', ".").parse();
                let value = value
                    .map_err(|_| anyhow::anyhow!("\"{}\" is not a number", text::excerpt(&text)))?;
                state.body =
                    state.body.with_typed(crate::app::document::Typed { key, axis, value })?;
            }
        }
        Ok(vec![(piece.object.slot, state)])
    }

    /// Whether there is a selection, and all of it is hidden.
    pub fn is_selection_hidden(&self) -> bool {
        let mut pieces = self.selection.pieces().iter();
        pieces.len() > 0 && pieces.all(|&piece| self.original().piece(piece).is_hidden)
    }

    pub(super) fn hide(&mut self, pieces: &[usize], hidden: bool) {
        // Hiding a whole model keeps which of its parts were hidden before.
        let mut change = of_pieces(
            self.store.original(),
            pieces,
            |given| given.hidden = hidden,
            |given| given.hidden &= hidden,
        );
        // A part cannot show while its model is hidden.
        change.iter_mut().for_each(|(_, state)| state.properties.hidden &= hidden);
        self.store.apply(&change);
    }

    pub(super) fn show_all(&mut self) {
        let hidden =
            self.original().pieces().filter(|piece| piece.is_hidden && !piece.object.is_deleted);
        self.hide(&hidden.map(|piece| piece.number).collect::<Vec<_>>(), false);
    }

    pub(super) fn delete(&mut self) {
        let mut change = self.store.states(self.selection.slots(self.original()).into_iter());
        change.iter_mut().for_each(|(_, state)| state.is_deleted = true);
        self.store.apply(&change);
    }

    /// The copies lie where their originals do, and are selected.
    pub(super) fn duplicate(&mut self) {
        let document = self.original();
        let copy = |slot: usize| {
            let (mut state, piece) =
                (document.state(slot), document.piece(document.pieces_of(slot).start));
            let original = piece.object.name();
            let original = original.strip_suffix(" copy").unwrap_or(&original);
            state.properties.name =
                name(&format!("{original} copy")).unwrap_or(state.properties.name);
            state.properties.color =
                state.properties.color.or(piece.model_part().is_none().then(|| piece.color()));
            state
        };
        let copies: Vec<_> = self.selection.slots(document).into_iter().map(copy).collect();
        if !copies.is_empty() {
            self.notice = Some(format!("Copied {} in place", text::count(copies.len(), "object")));
            self.add(copies);
        }
    }

    pub(super) fn add_body(&mut self, body: Body) {
        self.add(vec![State { body, properties: Properties::default(), is_deleted: false }]);
    }

    fn add(&mut self, states: Vec<State>) {
        match self.store.add(states) {
            Ok(slots) => self.selection = Selection::of_objects(self.original(), slots),
            Err(error) => self.notice = Some(format!("Nothing was added: {error:#}")),
        }
    }
}
