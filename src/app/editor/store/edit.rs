//! Every change of the store as plain data, and [`Store::apply`], which carries one out.

use anyhow::{Context, Result, ensure};
use glam::Vec3;

use super::history::{HistoryDirection, UndoableChange};
use super::properties::{self, PanelValue};
use super::{Import, Replacement, Saved, Selection, Store};
use crate::Plane;
use crate::app::document::{
    Animation, Body, Measurement, Motion, ObjectState, PieceId, Slot, Surfaces,
};
use crate::app::editor::outliner::{RowAction, RowRange};
use crate::app::notice::Notice;
use crate::app::picking::{Marquee, Proxy};
use crate::app::{limits, text};
use crate::progress::{Cancelled, Progress};

/// What a drag of the gizmo moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DragSubject {
    Selection,
    Section,
}

pub enum Edit {
    /// Selects one piece, or nothing.
    Select(Option<PieceId>),
    ToggleSelected(PieceId),
    SelectAll,
    SelectIn(Box<Marquee>),
    /// Selects and isolates what was selected and isolated before the scene file was reopened.
    InheritSelection(Box<Store>),
    /// Selects or hides the pieces of some rows of the outliner.
    ActOnRows(RowRange, RowAction),
    ToggleIsolated,
    AddMeasurement(Measurement),
    /// Removes the measurement with this index, or else all measurements.
    RemoveMeasurements(Option<usize>),
    /// Drops the selected objects onto the surfaces below them.
    Drop,
    Import(Box<Import>),
    /// Replaces a model whose file has changed on disk.
    Reload(Replacement),
    /// Replaces a model whose file is missing by one from another file.
    Relink(Replacement),
    ToggleHidden,
    ShowAll,
    Duplicate,
    Delete,
    Add(Body),
    /// Applies a value from the properties panel.
    Enter(PieceId, PanelValue),
    Undo,
    Redo,
    SetSection(Option<Plane>),
    FlipSection,
    /// A step of a drag.
    Drag {
        subject: DragSubject,
        /// The whole motion since the press.
        motion: Motion,
        /// Whether the dragged objects are put back into the BVH at once, for an overlay to read.
        updates_bvh: bool,
    },
    EndDrag,
    CancelDrag,
    /// Moves units to where they have walked. Like a camera move, this cannot be undone and does
    /// not make the document unsaved.
    MoveUnits(Vec<(Slot, Body)>),
    /// Sets the clips and times of models. The history does not record this.
    Animate(Vec<(Slot, Option<Animation>)>),
    /// Recomputes the scene's counts and bounds, once the last unit or clip has come to rest.
    Settle,
    PickBy(Proxy),
    /// Switches between picking the models' triangles as they are drawn, and as solid.
    ToggleSurfaces,
    MarkSaved(Box<Saved>),
}

impl Store {
    /// Carries out an edit, and returns the notice for the user, if there is one.
    ///
    /// A refused edit changes nothing. A cancelled one may leave the store half changed, so only
    /// edits of a copy are ever cancelled.
    pub(super) fn apply(&mut self, edit: Edit, progress: &Progress) -> Result<Option<Notice>> {
        let mut notice = None;
        match edit {
            // Selection and visibility.
            Edit::Select(piece) => self.selection = Selection::new(&self.document, piece, None),
            Edit::ToggleSelected(piece) => {
                self.selection = self.selection.toggled(&self.document, piece);
            }
            Edit::SelectAll => self.select_all(),
            Edit::SelectIn(marquee) => self.select_in_marquee(&marquee, progress)?,
            Edit::InheritSelection(old) => self.inherit_selection(&old),
            Edit::ActOnRows(rows, action) => self.apply_row_action(&rows, action, progress)?,
            Edit::ToggleIsolated => self.toggle_isolated(),
            Edit::ToggleHidden => self.toggle_hidden(progress)?,
            Edit::ShowAll => self.show_all(progress)?,

            // Objects.
            Edit::Add(body) => {
                let added = vec![ObjectState::new(body, Default::default())];
                self.add_objects(added, progress).context("Nothing was added")?;
            }
            Edit::Duplicate => notice = self.duplicate_selection(progress)?,
            Edit::Delete => notice = self.delete_selection(progress)?,
            Edit::Drop => notice = self.drop_selection(progress)?,
            Edit::Enter(piece, entered) => {
                notice = self.enter_value(piece, entered, progress).context("Not changed")?;
            }

            // Model files.
            Edit::Import(import) => {
                notice = Some(self.import(*import, progress).context("Nothing was imported")?);
            }
            Edit::Reload(replacement) => {
                notice = Some(self.reload(&replacement, progress).context("Not reloaded")?);
            }
            Edit::Relink(replacement) => {
                notice = Some(self.relink(&replacement, progress).context("Not linked")?);
            }

            // Measurements and the section plane.
            Edit::AddMeasurement(measurement) => self.add_measurement(measurement)?,
            Edit::RemoveMeasurements(Some(index)) => self.remove_measurement(index),
            Edit::RemoveMeasurements(None) => self.commit_measurements(Vec::clear),
            Edit::SetSection(section) => self.commit_section(section),
            Edit::FlipSection => self.flip_section(),

            // Drags.
            Edit::Drag { subject: DragSubject::Section, motion, .. } => self.drag_section(&motion),
            Edit::Drag { subject: DragSubject::Selection, motion, updates_bvh } => {
                self.drag_selection(&motion, progress)?;
                if updates_bvh {
                    self.reinsert_into_bvh();
                }
            }
            Edit::EndDrag => self.end_drag(progress)?,
            Edit::CancelDrag => self.cancel_drag(progress)?,

            // The history.
            Edit::Undo => self.undo_or_redo(HistoryDirection::Undo, progress)?,
            Edit::Redo => self.undo_or_redo(HistoryDirection::Redo, progress)?,
            Edit::MarkSaved(saved) => self.mark_saved(*saved),

            // The passing of time.
            Edit::MoveUnits(units) => self.set_bodies_unrecorded(units, progress)?,
            Edit::Animate(animations) => self.animate(animations, progress)?,
            Edit::Settle => self.settle(progress)?,

            // What rays are cast against.
            Edit::PickBy(proxy) => self.set_proxy(proxy, progress)?,
            Edit::ToggleSurfaces => self.toggle_surfaces(),
        }
        Ok(notice)
    }

    fn toggle_isolated(&mut self) {
        if self.isolated.is_some() {
            self.isolate(None);
        } else {
            self.isolate(Some(self.selection.clone()));
        }
    }

    fn toggle_hidden(&mut self, progress: &Progress) -> Result<(), Cancelled> {
        let hidden = !self.selection.is_hidden;
        let states = properties::with_hidden(&self.document, self.selection.pieces(), hidden);
        self.commit_states(states, progress)
    }

    fn show_all(&mut self, progress: &Progress) -> Result<(), Cancelled> {
        let hidden: Vec<_> = self
            .document
            .pieces()
            .filter(|piece| piece.is_hidden && !piece.object.is_deleted)
            .map(|piece| piece.id)
            .collect();
        self.commit_states(properties::with_hidden(&self.document, &hidden, false), progress)?;
        if self.isolated.is_some() {
            self.isolate(None);
        }
        Ok(())
    }

    fn duplicate_selection(&mut self, progress: &Progress) -> Result<Option<Notice>> {
        let slots = self.selection.slots(&self.document);
        if slots.is_empty() {
            return Ok(None);
        }
        let copies = slots.iter().map(|&slot| properties::copy_of(&self.document, slot)).collect();
        self.add_objects(copies, progress).context("Nothing was added")?;
        Ok(Some(Notice::done(format!("Copied {} in place", text::count(slots.len(), "object")))))
    }

    /// Deletes whole objects, and warns if only some parts of one were selected.
    fn delete_selection(&mut self, progress: &Progress) -> Result<Option<Notice>> {
        let mut states = self.selected_states();
        let is_partly_selected =
            |&slot: &Slot| !self.document.pieces_of(slot).all(|id| self.selection.contains(id));
        let partly_selected = states.iter().map(|&(slot, _)| slot).find(is_partly_selected);
        let warning = partly_selected.map(|slot| {
            let name = text::excerpt(&self.document.object(slot).label());
            let undo_keys = text::keys("Ctrl+Z");
            Notice::warning(format!(
                "Deleted all of {name}: a part takes its whole model. \
                 {undo_keys} undoes that, and I hides a part"
            ))
        });
        for (_, state) in &mut states {
            state.is_deleted = true;
        }
        self.commit_states(states, progress)?;
        Ok(warning)
    }

    fn add_measurement(&mut self, measurement: Measurement) -> Result<()> {
        ensure!(
            self.document.measurements().len() < limits::MEASUREMENTS,
            "Not kept: the limit is {}",
            text::count(limits::MEASUREMENTS, "measurement")
        );
        self.commit_measurements(|measurements| measurements.push(measurement));
        Ok(())
    }

    fn remove_measurement(&mut self, index: usize) {
        if index < self.document.measurements().len() {
            self.commit_measurements(|measurements| {
                measurements.remove(index);
            });
        }
    }

    fn flip_section(&mut self) {
        // Subtracting from zero, unlike negating, does not turn a 0 into -0.
        let flip = |plane: Plane| Plane::new(plane.point(), Vec3::ZERO - plane.normal()).ok();
        self.commit_section(self.document.section().and_then(flip));
    }

    /// The objects that the step changes become the selection, to show the user what happened.
    fn undo_or_redo(&mut self, direction: HistoryDirection, progress: &Progress) -> Result<()> {
        let Some(step) = self.history.next_step(direction) else { return Ok(()) };
        let inverse = match step.change_for(&self.document) {
            UndoableChange::Objects(states) => {
                let before = self.swap_states(states, progress)?;
                let slots = before.iter().map(|&(slot, _)| slot);
                self.selection = Selection::of_objects(&self.document, slots);
                UndoableChange::Objects(before)
            }
            UndoableChange::Section(section) => UndoableChange::Section(self.swap_section(section)),
            UndoableChange::Measurements(measurements) => {
                UndoableChange::Measurements(self.swap_measurements(measurements))
            }
        };
        self.history.finish_step(direction, inverse);
        Ok(())
    }

    fn mark_saved(&mut self, saved: Saved) {
        self.history.saved = Some(saved.position);
        let document = self.document_mut();
        document.set_file(saved.title, saved.file);
        document.camera = saved.camera;
    }

    fn animate(
        &mut self,
        animations: Vec<(Slot, Option<Animation>)>,
        progress: &Progress,
    ) -> Result<()> {
        let mut bodies = Vec::new();
        for (slot, animation) in animations {
            if let Some(model) = self.document.object(slot).model {
                bodies.push((slot, Body::Model(model.animated(animation)?)));
            }
        }
        self.set_bodies_unrecorded(bodies, progress)
    }

    /// Gives walking units or animated models their new bodies, with no step in the history.
    fn set_bodies_unrecorded(
        &mut self,
        bodies: Vec<(Slot, Body)>,
        progress: &Progress,
    ) -> Result<()> {
        let moves_selection = self.is_any_selected(&bodies);
        let with_body = |(slot, body)| (slot, ObjectState { body, ..self.document.state(slot) });
        self.set_states(bodies.into_iter().map(with_body).collect(), progress)?;
        self.reinsert_into_bvh();
        if moves_selection {
            self.selection.refresh(&self.document);
        }
        Ok(())
    }

    pub(super) fn is_any_selected(&self, bodies: &[(Slot, Body)]) -> bool {
        bodies.iter().any(|&(slot, _)| self.selection.touches(&self.document, slot))
    }

    fn toggle_surfaces(&mut self) {
        let is_solid = self.document.surfaces() == Surfaces::Solid;
        self.document_mut().set_surfaces(if is_solid { Surfaces::Drawn } else { Surfaces::Solid });
        self.rebuild_meshes();
    }
}
