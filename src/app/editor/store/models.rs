//! Importing models, reloading one whose file has changed, and relinking one whose file is missing.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::DVec3;

use super::reselect::transfer_selection;
use super::{States, Store};
use crate::app::document::{Body, LoadedModel, ModelSource, Motion, ObjectState, Slot, Up};
use crate::app::editor::resting::{Footing, Hull};
use crate::app::notice::Notice;
use crate::app::text;
use crate::model::extent::FAR;
use crate::progress::{Cancelled, Progress};

/// The gap between models that are imported together, as a fraction of a model's width.
const SPACING: f64 = 0.25;
/// The significant digits of a size in a notice.
const SIZE_DIGITS: usize = 3;
/// The most remarks about a replaced model that fit into a notice.
const MAX_REMARKS: usize = 3;

pub struct Import {
    pub models: Vec<LoadedModel>,
    pub up: Up,
    /// Where the first model is to stand.
    pub footing: Footing,
}

/// A loaded model that is to replace every model that came from `old`.
pub struct Replacement {
    pub old: Arc<ModelSource>,
    pub model: LoadedModel,
}

impl Replacement {
    /// `state` with the new model; `None` if it does not use the old one. Settings that do not
    /// apply to the new model are reported in `remarks`.
    fn apply_to(
        &self,
        state: &ObjectState,
        remarks: &mut Vec<String>,
    ) -> Result<Option<ObjectState>> {
        let Some(placed) = state.body.model() else { return Ok(None) };
        if !Arc::ptr_eq(&placed.source, &self.old) {
            return Ok(None);
        }
        let body = Body::Model(placed.with_loaded_model(&self.model, remarks)?);
        Ok(Some(ObjectState { body, ..state.clone() }))
    }

    fn notice(&self, verb: &str, remarks: &[String]) -> Notice {
        let file = self.model.source.file();
        let name = file.map(|file| text::file_name(file.path())).unwrap_or_default();
        if remarks.is_empty() {
            return Notice::done(format!("{verb} {name}"));
        }
        // Copies of the model repeat the same remarks.
        let mut seen = HashSet::new();
        let distinct = remarks.iter().map(String::as_str).filter(|remark| seen.insert(*remark));
        let listed = Vec::from_iter(distinct.take(MAX_REMARKS)).join("; ");
        Notice::warning(format!("{verb} {name}, but {listed}"))
    }
}

impl Store {
    /// Adds the models in a row along x, as one step of the history.
    pub(super) fn import(&mut self, import: Import, progress: &Progress) -> Result<Notice> {
        let Import { models, up, mut footing } = import;
        self.check_stored_triangles(&models, None)?;
        let mut added = Vec::new();
        let mut descriptions = Vec::new();
        for model in models {
            let mut state = model.object(up, self.document.world_origin)?;
            let name = text::excerpt(state.properties.name.as_deref().unwrap_or_default());
            let hull_of =
                |body: &Body| Hull::of_model(body).context(format!("{name} has nothing to pick"));
            let hull = hull_of(&state.body)?;
            let size = hull.size();
            if added.is_empty() {
                footing = footing.floor_position_for(&self.document, size);
            } else {
                footing.point.x += size.x * (0.5 + SPACING);
            }

            let offset = hull.offset_onto(footing);
            state.body = state.body.after(&Motion::Move(offset))?;
            // The `f32` bounds of a distant model are coarse, so it is measured again once it is
            // near.
            if offset.length() >= FAR {
                let correction = hull_of(&state.body)?.offset_onto(footing);
                state.body = state.body.after(&Motion::Move(correction))?;
            }
            footing.point += DVec3::X * size.x / 2.0;

            let sides = size.to_array().map(|side| text::number(side, SIZE_DIGITS)).join(" x ");
            descriptions.push(format!("{name} ({sides})"));
            added.push(state);
        }
        self.add_objects(added, progress)?;
        Ok(Notice::done(format!("Imported {}", descriptions.join(", "))))
    }

    /// Replaces a model whose file has changed. The scene file has not changed, so this is no step
    /// of the history, and the states in the existing steps get the new model too.
    pub(super) fn reload(
        &mut self,
        replacement: &Replacement,
        progress: &Progress,
    ) -> Result<Notice> {
        let mut remarks = Vec::new();
        let states = self.replaced_states(replacement, &mut remarks)?;
        let mut history = self.history.clone();
        history.replace_states(|state| replacement.apply_to(state, &mut Vec::new()))?;

        // If the scene file refers to parts by number, its numbers may now lead to other parts.
        // It then needs a save, which writes names instead.
        let has_renumbered_parts = |(slot, state): &(Slot, ObjectState)| {
            let old = self.document.object(*slot).model.map(|placed| placed.part_edits.numbered());
            let new = state.body.model().map(|placed| placed.part_edits.numbered());
            old != new
        };
        if self.document.file_numbers_parts && states.iter().any(has_renumbered_parts) {
            history.mark_unsaved();
        }
        self.swap_states(states, progress)?;
        self.history = history;
        Ok(replacement.notice("Reloaded", &remarks))
    }

    /// Replaces a missing model by one from another file, as one step of the history.
    pub(super) fn relink(
        &mut self,
        replacement: &Replacement,
        progress: &Progress,
    ) -> Result<Notice> {
        let mut remarks = Vec::new();
        let states = self.replaced_states(replacement, &mut remarks)?;
        self.commit_states(states, progress)?;
        Ok(replacement.notice("Linked to", &remarks))
    }

    /// The new states of the objects that use the old model, if the scene's limits allow them.
    fn replaced_states(
        &self,
        replacement: &Replacement,
        remarks: &mut Vec<String>,
    ) -> Result<States> {
        let new_model = std::slice::from_ref(&replacement.model);
        self.check_stored_triangles(new_model, Some(&replacement.old))?;
        let mut new_states = Vec::new();
        let mut old_states = Vec::new();
        for slot in (0..self.document.slots()).map(Slot) {
            let old = self.document.state(slot);
            if let Some(new) = replacement.apply_to(&old, remarks)? {
                new_states.push((slot, new));
                old_states.push(old);
            }
        }
        self.check_limits(new_states.iter().map(|(_, state)| state), &old_states)?;
        Ok(new_states)
    }

    /// Sets the states of objects whose models may have other parts, which renumbers all pieces.
    pub(super) fn rebuild_document(
        &mut self,
        states: States,
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        let old = self.document.clone();
        let new = old.rebuilt(states, progress)?;
        // Every object keeps its slot.
        let transfer = |selection| transfer_selection(selection, &old, &new, Some);
        let selection = transfer(&self.selection);
        let isolated = self.isolated.as_ref().map(transfer);
        self.selection = selection;
        self.document = new.into();
        self.proxies = None;
        self.isolate(isolated);
        self.set_proxy(self.proxy, progress)
    }
}
