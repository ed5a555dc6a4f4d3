//! The state behind the outliner panel: the scene's objects with the hierarchies of their models,
//! which of them are unfolded, and the search by name.

mod hierarchy;
mod listing;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::app::document::{Document, PieceId, Revision, Slot};
use crate::app::jobs::{Job, Latest};
use crate::progress::Progress;
use hierarchy::Hierarchy;
pub use listing::{Item, OutlinerListing, RowAction, RowRange};
use listing::{ListedRows, ModelRows, TreeRows};

/// The state of the document that a listing was made for.
#[derive(Clone, Copy, PartialEq)]
struct DocumentVersion {
    last_edit: Revision,
    /// The numbering of the pieces, which changes when a model is replaced.
    numbering: Revision,
}

struct UnfoldedModel {
    hierarchy: Arc<Hierarchy>,
    folded_groups: BTreeSet<u32>,
    /// The entries that are not inside a folded group, in ascending order.
    visible_entries: Arc<[u32]>,
}

impl UnfoldedModel {
    /// The model in `slot` with all its groups unfolded; `None` unless it has several parts.
    fn new(document: &Document, slot: Slot) -> Option<Self> {
        if slot.0 >= document.slots() {
            return None;
        }
        let placed = document.object(slot).model?;
        if placed.parts().len() <= 1 {
            return None;
        }
        let hierarchy = Arc::new(Hierarchy::new(&placed.model));
        let visible_entries = (0..hierarchy.entries.len() as u32).collect();
        Some(Self { hierarchy, folded_groups: BTreeSet::new(), visible_entries })
    }

    fn toggle_group(&mut self, group: u32) {
        if !self.folded_groups.remove(&group) {
            self.folded_groups.insert(group);
        }
        self.update_visible_entries();
    }

    /// Unfolds the groups that contain an entry. Returns whether any of them was folded.
    fn unfold_down_to(&mut self, entry: u32) -> bool {
        let mut was_folded = false;
        let mut next = Some(entry);
        while let Some(index) = next {
            was_folded |= self.folded_groups.remove(&index);
            next = self.hierarchy.entries[index as usize].parent;
        }
        if was_folded {
            self.update_visible_entries();
        }
        was_folded
    }

    fn update_visible_entries(&mut self) {
        let mut visible = Vec::new();
        let mut index = 0u32;
        while let Some(entry) = self.hierarchy.entries.get(index as usize) {
            visible.push(index);
            index = if self.folded_groups.contains(&index) { entry.subtree_end } else { index + 1 };
        }
        self.visible_entries = visible.into();
    }
}

/// How many rows an object has when all of it is unfolded.
pub fn unfolded_row_count(document: &Document, slot: Slot) -> usize {
    1 + UnfoldedModel::new(document, slot).map_or(0, |model| model.visible_entries.len())
}

#[derive(Default)]
pub struct Outliner {
    /// The version of the document that was listed last.
    version: Option<DocumentVersion>,
    unfolded: BTreeMap<Slot, UnfoldedModel>,
    /// `None` after an edit, a fold or an unfold.
    cached_tree: Option<Arc<OutlinerListing>>,
    /// The results for the latest query and version.
    search: Latest<(String, DocumentVersion), Arc<OutlinerListing>>,
}

impl Outliner {
    /// The rows to show: the tree if `query` is blank, or else the items whose names contain all
    /// its words. `last_edit` is the position in the undo history.
    ///
    /// A search runs as a job. If it takes longer than `timeout`, the previous rows are returned.
    pub fn listing(
        &mut self,
        document: &Arc<Document>,
        last_edit: Revision,
        query: &str,
        timeout: Duration,
    ) -> Arc<OutlinerListing> {
        let numbering = document.revisions().numbering;
        let version = DocumentVersion { last_edit, numbering };
        if self.version.is_none_or(|old| old.numbering != numbering) {
            self.rebuild_unfolded_models(document);
        }
        if self.version != Some(version) {
            self.cached_tree = None;
            self.version = Some(version);
        }

        if query.trim().is_empty() {
            self.search = Latest::default();
            return self.tree(document);
        }
        self.search.ask((query.to_owned(), version), || {
            let document = document.clone();
            let query = query.to_lowercase();
            Job::start("Searching", move |progress| search(&document, &query, progress))
        });
        self.search.wait(timeout);
        match self.search.last() {
            Some((_, Ok(results))) if results.numbering == numbering => results.clone(),
            _ => self.tree(document),
        }
    }

    pub fn is_searching(&self) -> bool {
        self.search.is_busy()
    }

    /// Builds the hierarchies again, since a model may have been replaced. A model that is the
    /// scene's only object starts unfolded.
    fn rebuild_unfolded_models(&mut self, document: &Document) {
        let mut slots = BTreeSet::from_iter(self.unfolded.keys().copied());
        if document.objects().len() == 1 {
            slots.extend(document.objects().map(|object| object.slot));
        }
        self.unfolded.clear();
        for slot in slots {
            self.unfold_model(document, slot);
        }
    }

    fn unfold_model(&mut self, document: &Document, slot: Slot) {
        if let Some(model) = UnfoldedModel::new(document, slot) {
            self.unfolded.insert(slot, model);
        }
    }

    fn tree(&mut self, document: &Document) -> Arc<OutlinerListing> {
        self.cached_tree.get_or_insert_with(|| list_tree(document, &self.unfolded)).clone()
    }

    pub fn is_unfolded(&self, item: &Item) -> bool {
        let Some(model) = self.unfolded.get(&item.slot) else { return false };
        item.entry_index().is_none_or(|group| !model.folded_groups.contains(&group))
    }

    pub fn toggle_folded(&mut self, document: &Document, item: &Item) {
        self.cached_tree = None;
        match item.entry_index() {
            Some(group) => {
                if let Some(model) = self.unfolded.get_mut(&item.slot) {
                    model.toggle_group(group);
                }
            }
            None => {
                if self.unfolded.remove(&item.slot).is_none() {
                    self.unfold_model(document, item.slot);
                }
            }
        }
    }

    /// Unfolds the tree down to a piece, and returns its row. With `is_whole_object`, it unfolds
    /// nothing and returns the row of the piece's object.
    pub fn reveal(&mut self, document: &Document, piece: PieceId, is_whole_object: bool) -> usize {
        let piece = document.piece(piece);
        let slot = piece.object.slot;
        let mut entry = None;
        if !is_whole_object && let Some(part) = piece.part {
            if !self.unfolded.contains_key(&slot) {
                self.toggle_folded(document, &Item::for_object(slot));
            }
            if let Some(model) = self.unfolded.get_mut(&slot) {
                let entry_of_part = model.hierarchy.entry_of(part.id);
                if model.unfold_down_to(entry_of_part) {
                    self.cached_tree = None;
                }
                entry = Some(entry_of_part);
            }
        }
        self.tree(document).row_of(slot, entry)
    }
}

fn list_tree(document: &Document, models: &BTreeMap<Slot, UnfoldedModel>) -> Arc<OutlinerListing> {
    let deleted = document.deleted().clone();
    let mut unfolded = Vec::new();
    let mut entry_rows_above = 0;
    for (&slot, model) in models {
        if document.object(slot).is_deleted {
            continue;
        }
        unfolded.push(ModelRows {
            row: deleted.rank(slot.0) + entry_rows_above,
            slot,
            hierarchy: model.hierarchy.clone(),
            visible_entries: model.visible_entries.clone(),
        });
        entry_rows_above += model.visible_entries.len();
    }
    let rows = ListedRows::Tree(TreeRows { slot_count: document.slots(), deleted, unfolded });
    Arc::new(OutlinerListing { numbering: document.revisions().numbering, rows })
}

/// Lists the objects, groups and parts whose names contain every word of the query.
fn search(
    document: &Document,
    lowercase_query: &str,
    progress: &Progress,
) -> Result<Arc<OutlinerListing>> {
    let mut results = Vec::new();
    let mut add_if_matching = |item: Item| {
        let name = item.name(document).to_lowercase();
        if lowercase_query.split_whitespace().all(|word| name.contains(word)) {
            results.push(item);
        }
    };
    // Copies of a model share one hierarchy.
    let mut hierarchies = HashMap::new();
    for slot in (0..document.slots()).map(Slot) {
        let object = document.object(slot);
        if object.is_deleted {
            continue;
        }
        progress.step("Reading names", slot.0, document.slots())?;
        add_if_matching(Item::for_object(slot));

        let Some(placed) = object.model.filter(|model| model.parts().len() > 1) else { continue };
        let hierarchy = hierarchies
            .entry(Arc::as_ptr(&placed.source))
            .or_insert_with(|| Arc::new(Hierarchy::new(&placed.model)));
        for entry in 0..hierarchy.entries.len() {
            progress.step("Reading names", entry, hierarchy.entries.len())?;
            add_if_matching(Item::for_entry(slot, hierarchy, entry as u32));
        }
    }
    let rows = ListedRows::SearchResults(results);
    Ok(Arc::new(OutlinerListing { numbering: document.revisions().numbering, rows }))
}
