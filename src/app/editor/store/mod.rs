//! The document and all that must change with it: selection, undo history, proxies and draw data.
//! Only an [`Edit`] changes any of these, by way of the [`EditQueue`].
//!
//! **Edits.** Most edits swap the [`ObjectState`] of some objects, or the section plane, or the
//! measurements, and the [`History`] keeps the other side of the swap. A deleted object leaves the
//! BVH but keeps its slot. So nothing is renumbered, and after an undo the object wins the same
//! ties between equally near hits as before.
//!
//! **Revisions.** Setting an object's state returns a [`ChangeSet`], which says which of three
//! revisions have advanced: objects, geometry and scenery. Derived data, such as an overlay or a
//! navmesh, keeps the revision that it was made for and compares it with the current one. So no
//! edit has to know of that data, and a rename rebuilds neither the BVH nor the navmesh.
//!
//! **Drags.** A step of a drag touches only the dragged objects. They are taken out of the BVH for
//! the length of the drag, unless an overlay shows the BVH. The scene's counts and bounds are
//! recomputed when the drag ends, which is called *settling*.
//!
//! **Reloading a model** rebuilds the document. Every object keeps its slot, so the history stays
//! valid, but the pieces are renumbered, and a fourth revision (numbering) says so.
//!
//! **Walking units and playing clips** are edits that the history does not record. A model's new
//! pose is a new surface, which replaces the old one in the draw data.

mod capacity;
mod drag;
mod dropping;
mod edit;
mod forecast;
mod history;
mod models;
mod properties;
mod queue;
mod reselect;
mod selecting;
mod selection;
mod snapshot;
mod typed_numbers;

use std::sync::Arc;

use anyhow::Result;

use crate::Plane;
use crate::app::document::{ChangeSet, Document, Measurement, ObjectState, PieceId, Slot};
use crate::app::picking::{Picker, Proxy, ProxyScene};
use crate::app::render::draw_list::{Drawable, Meshes, Solids};
use crate::progress::{Cancelled, Progress};
pub use edit::{DragSubject, Edit};
pub use history::History;
use history::UndoableChange;
pub use models::{Import, Replacement};
pub use properties::PanelValue;
pub use queue::EditQueue;
pub use selection::Selection;
pub use snapshot::{Saved, Snapshot};
use typed_numbers::TypedFields;

/// The fraction of an edit's progress bar that is filled when only settling remains.
const PROGRESS_BEFORE_SETTLING: f32 = 0.7;

/// Some objects, each with a state.
type States = Vec<(Slot, ObjectState)>;

/// Cloning a store is cheap, so a job can edit a clone while the window shows the original.
#[derive(Clone)]
pub struct Store {
    pub document: Arc<Document>,
    /// What the user has chosen to pick in place of meshes.
    pub proxy: Proxy,
    /// The scene of those proxies; `None` if the document's own scene serves. Like `solids` and
    /// `meshes`, it is derived from the document.
    proxies: Option<ProxyScene>,
    pub solids: Solids,
    pub meshes: Arc<Meshes>,
    pub selection: Selection,
    /// The only pieces that are shown, while some are isolated.
    pub isolated: Option<Selection>,
    pub history: History,
    typed_fields: TypedFields,
    /// The dragged objects as they were before the drag. Each step starts again from these.
    states_before_drag: Option<Arc<States>>,
    /// The section plane as it was before the drag, while it is being dragged.
    section_before_drag: Option<Plane>,
}

impl Store {
    pub fn new(document: Document) -> Self {
        Self {
            solids: Solids::new(document.pieces()),
            meshes: Arc::new(Meshes::new(document.pieces())),
            document: Arc::new(document),
            proxies: None,
            proxy: Proxy::Triangles,
            selection: Selection::default(),
            isolated: None,
            typed_fields: TypedFields::default(),
            history: History::new(),
            states_before_drag: None,
            section_before_drag: None,
        }
    }

    pub fn picker(&self) -> Picker<'_> {
        Picker { document: &self.document, proxies: self.proxies.as_ref() }
    }

    fn set_proxy(&mut self, proxy: Proxy, progress: &Progress) -> Result<(), Cancelled> {
        self.proxies = ProxyScene::new(&self.document, proxy, progress)?;
        self.proxy = proxy;
        Ok(())
    }

    fn document_mut(&mut self) -> &mut Document {
        Arc::make_mut(&mut self.document)
    }

    fn rebuild_meshes(&mut self) {
        self.meshes = Arc::new(Meshes::new(self.document.pieces()));
    }

    fn rebuild_draw_data(&mut self) {
        self.solids = Solids::new(self.document.pieces());
        self.rebuild_meshes();
    }

    /// Puts the objects that [`Self::set_states`] took out of the BVH back into it.
    fn reinsert_into_bvh(&mut self) {
        self.document_mut().reinsert_into_bvh();
        if let Some(proxies) = &mut self.proxies
            && !self.document.is_settled()
        {
            proxies.reinsert_into_bvh();
        }
    }

    fn states_of(&self, slots: impl IntoIterator<Item = Slot>) -> States {
        slots.into_iter().map(|slot| (slot, self.document.state(slot))).collect()
    }

    /// The states of the objects that have a selected piece.
    fn selected_states(&self) -> States {
        self.states_of(self.selection.slots(&self.document))
    }

    /// Sets the states of objects, and updates their proxies and draw data. [`Self::settle`] must
    /// follow the last of a run of calls.
    fn set_states(&mut self, states: States, progress: &Progress) -> Result<ChangeSet, Cancelled> {
        let count = states.len();
        let mut changes = ChangeSet::default();
        let mut meshes_are_valid = true;
        for (done, (slot, state)) in states.into_iter().enumerate() {
            progress.part(0.0, PROGRESS_BEFORE_SETTLING).step("Changing objects", done, count)?;
            let object_changes = self.document_mut().set(slot, state);
            changes |= object_changes;
            if let Some(proxies) = &mut self.proxies
                && object_changes.geometry
            {
                proxies.update_object(&self.document, slot);
            }
            for id in self.document.pieces_of(slot) {
                let piece = Drawable::from(self.document.piece(id));
                if piece.mesh.is_some() {
                    meshes_are_valid &= Arc::make_mut(&mut self.meshes).update(&piece);
                } else {
                    self.solids.set(piece);
                }
            }
        }
        if !meshes_are_valid {
            self.rebuild_meshes();
        }
        Ok(changes)
    }

    /// Puts changed objects back into the BVH, and recomputes the scene's counts and bounds.
    fn settle(&mut self, progress: &Progress) -> Result<(), Cancelled> {
        progress.set("Updating the BVH", PROGRESS_BEFORE_SETTLING)?;
        // Models in the same pose may share a surface again, which the pool should hold only once.
        if self.document.has_new_pose() {
            self.rebuild_meshes();
        }
        self.reinsert_into_bvh();
        self.document_mut().settle();
        Ok(())
    }

    /// Sets the states of objects and settles the scene. Returns the states that they had.
    fn swap_states(&mut self, states: States, progress: &Progress) -> Result<States, Cancelled> {
        let before = self.states_of(states.iter().map(|&(slot, _)| slot));
        if states.iter().any(|(slot, state)| self.document.is_reloaded(*slot, state)) {
            self.rebuild_document(states, progress)?;
        } else {
            let changes = self.set_states(states, progress)?;
            if changes.geometry {
                self.settle(progress)?;
                self.selection.refresh(&self.document);
            }
        }
        // Isolation ends with the last isolated piece, or else the view would be left empty.
        let is_deleted = |&id: &PieceId| self.document.try_piece(id).is_none();
        if self.isolated.as_ref().is_some_and(|shown| shown.pieces().iter().all(is_deleted)) {
            self.isolate(None);
        }
        Ok(before)
    }

    /// Changes objects as one step of the history.
    fn commit_states(&mut self, states: States, progress: &Progress) -> Result<(), Cancelled> {
        let before = self.swap_states(states, progress)?;
        self.history.record_objects(before, &self.document);
        Ok(())
    }

    /// Shows only the given pieces. `None`, or an empty selection, ends the isolation.
    fn isolate(&mut self, shown: Option<Selection>) {
        self.isolated = shown.filter(|shown| shown.active().is_some());
        let pieces = self.isolated.as_ref().map(|shown| shown.pieces().clone());
        self.document_mut().isolate(pieces.as_deref());
        self.rebuild_draw_data();
    }

    /// Sets the section plane, and returns the previous one.
    fn swap_section(&mut self, section: Option<Plane>) -> Option<Plane> {
        let before = self.document.section();
        self.document_mut().set_section(section);
        before
    }

    /// Changes the section plane as one step of the history.
    fn commit_section(&mut self, section: Option<Plane>) {
        let before = self.swap_section(section);
        if before != section {
            self.history.record_non_object(UndoableChange::Section(before));
        }
    }

    /// Sets the measurements, and returns the previous ones.
    fn swap_measurements(&mut self, measurements: Arc<[Measurement]>) -> Arc<[Measurement]> {
        let before = self.document.measurements().clone();
        self.document_mut().set_measurements(measurements);
        before
    }

    /// Changes the measurements as one step of the history.
    fn commit_measurements(&mut self, change: impl FnOnce(&mut Vec<Measurement>)) {
        let mut measurements = self.document.measurements().to_vec();
        change(&mut measurements);
        if measurements[..] != self.document.measurements()[..] {
            let before = self.swap_measurements(measurements.into());
            self.history.record_non_object(UndoableChange::Measurements(before));
        }
    }

    /// Adds objects as one step of the history, and selects them.
    fn add_objects(&mut self, added: Vec<ObjectState>, progress: &Progress) -> Result<()> {
        self.check_limits(added.iter(), &[])?;
        let slots: Vec<_> = (self.document.slots()..).take(added.len()).map(Slot).collect();
        self.document_mut().append(added.clone(), progress)?;
        match &mut self.proxies {
            Some(proxies) => proxies.add_new_pieces(&self.document, progress)?,
            // The document may have got its first mesh, and so need proxies from now on.
            None => self.set_proxy(self.proxy, progress)?,
        }
        self.rebuild_draw_data();

        // An undo deletes the new objects, so the history records them as deleted before.
        let deleted = added.into_iter().map(|state| ObjectState { is_deleted: true, ..state });
        self.history.record_objects(slots.iter().copied().zip(deleted).collect(), &self.document);

        self.selection = Selection::of_objects(&self.document, slots);
        if let Some(isolated) = &mut self.isolated {
            let shown = isolated.pieces().iter().chain(&self.selection.pieces()[..]);
            *isolated = Selection::from_sorted_ids(shown.copied().collect());
        }
        Ok(())
    }
}
