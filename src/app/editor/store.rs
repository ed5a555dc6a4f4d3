//! The document, all that has to change with it, and the way back.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::app::document::{Body, Document, Proxy, Revision, SceneFile, State, Unit, Viewpoint};
use crate::app::draw::{Meshes, Solids};
use crate::app::progress::Progress;
use crate::app::{limits, text};

/// Some objects' slots, each with a state.
pub type Change = Vec<(usize, State)>;

/// One edit: the states that its objects would go back, or forward, to.
struct Step {
    change: Change,
    /// The units that it did not move. They stay wherever they have walked to since.
    unmoved: Vec<usize>,
}

pub struct Store {
    /// As it is drawn and saved.
    original: Arc<Document>,
    /// As it is picked, if a proxy makes that another.
    proxied: Option<Arc<Document>>,
    pub solids: Solids,
    pub meshes: Arc<Meshes>,
    done: Vec<Step>,
    undone: Vec<Step>,
    /// How many steps were done at the last save; `None` if there is no way back to that.
    saved_at: Option<usize>,
    /// The document's revision when a step was last done, undone or redone.
    last_edit: Revision,
    /// How often anything but a unit has changed.
    scenery: u64,
}

impl Store {
    pub fn new(document: Document) -> Self {
        Self {
            solids: Solids::new(document.pieces()),
            meshes: Arc::new(Meshes::new(&document)),
            last_edit: document.revision(),
            original: Arc::new(document),
            proxied: None,
            done: Vec::new(),
            undone: Vec::new(),
            saved_at: Some(0),
            scenery: 0,
        }
    }

    pub fn original(&self) -> &Arc<Document> {
        &self.original
    }

    pub fn picked(&self) -> &Arc<Document> {
        self.proxied.as_ref().unwrap_or(&self.original)
    }

    /// While it stays the same, so does where units can walk.
    pub fn scenery(&self) -> u64 {
        self.scenery
    }

    pub fn pick_by(&mut self, proxy: Proxy) {
        self.proxied = Some(self.original.with_proxy(proxy))
            .filter(|proxied| !Arc::ptr_eq(proxied, &self.original));
    }

    /// A document is copied only if another thread is still reading it.
    fn documents(&mut self) -> impl Iterator<Item = &mut Document> {
        [&mut self.original].into_iter().chain(&mut self.proxied).map(Arc::make_mut)
    }

    pub fn states(&self, slots: impl Iterator<Item = usize>) -> Change {
        slots.map(|slot| (slot, self.original.state(slot))).collect()
    }

    /// For each step of a drag. [`Self::commit`] ends it.
    pub fn show(&mut self, change: &Change) {
        self.scenery += u64::from(change.iter().any(|(_, state)| state.body.unit().is_none()));
        for document in self.documents() {
            change.iter().for_each(|(slot, state)| _ = document.set(*slot, state.clone()));
        }
        let mut meshes_hold = true;
        for piece in change
            .iter()
            .flat_map(|&(slot, _)| self.original.pieces_of(slot))
            .map(|number| self.original.piece(number))
        {
            match &piece.part {
                Some(part) => meshes_hold &= Arc::make_mut(&mut self.meshes).update(&piece, part),
                None => self.solids.set(piece),
            }
        }
        if !meshes_hold {
            self.meshes = Arc::new(Meshes::new(&self.original));
        }
    }

    /// For the overlays, which find what they show through the tree.
    pub fn land(&mut self) {
        self.documents().for_each(Document::land);
    }

    /// Makes one step of what has changed since `before`, if anything has.
    pub fn commit(&mut self, before: Change) {
        self.documents().for_each(Document::settle);
        self.record(before);
    }

    fn record(&mut self, mut before: Change) {
        before.retain(|(slot, state)| *state != self.original.state(*slot));
        if !before.is_empty() {
            self.saved_at.take_if(|steps| *steps > self.done.len());
            self.undone.clear();
            self.last_edit = self.original.revision();
            let place = |state: &State| state.body.unit().map(|unit| (unit.position, unit.facing));
            let stays = |(slot, state): &&(usize, State)| {
                place(state).is_some() && place(state) == place(&self.original.state(*slot))
            };
            let unmoved = before.iter().filter(stays).map(|&(slot, _)| slot).collect();
            self.done.push(Step { change: before, unmoved });
        }
    }

    pub fn apply(&mut self, change: &Change) {
        let before = self.swap(change);
        self.record(before);
    }

    /// Returns their slots.
    pub fn add(&mut self, added: Vec<State>) -> Result<Vec<usize>> {
        let models = || added.iter().filter_map(|state| state.body.model());
        let pieces = added.len()
            + models().map(|placed| placed.parts().len().saturating_sub(1)).sum::<usize>();
        let triangles = models().map(|placed| placed.model.triangles()).sum::<usize>();
        let units = added.iter().filter_map(|state| state.body.unit()).count();
        // Deleted ones count, since an undo may bring them back.
        let held = self
            .original
            .pieces()
            .filter_map(|piece| piece.part)
            .map(|part| part.mesh.triangle_count());
        for (count, most, what) in [
            (self.original.pieces().len() + pieces, limits::OBJECTS, "objects and parts"),
            (self.original.units().len() + units, limits::UNITS, "units"),
            (held.sum::<usize>() + triangles, limits::DRAWN_TRIANGLES, "triangles"),
        ] {
            ensure!(count <= most, "that would pass the limit of {} {what}", text::grouped(most));
        }
        self.scenery += u64::from(units < added.len());
        let slots: Vec<_> = (self.original.slots()..).take(added.len()).collect();
        for document in self.documents() {
            document.append(added.clone(), &Progress::default())?;
        }
        self.solids = Solids::new(self.original.pieces());
        self.meshes = Arc::new(Meshes::new(&self.original));
        let absent = added.into_iter().map(|state| State { is_deleted: true, ..state });
        self.commit(slots.iter().copied().zip(absent).collect());
        Ok(slots)
    }

    /// Returns the slots that it changed.
    pub fn undo(&mut self) -> Option<Vec<usize>> {
        let step = self.done.pop()?;
        let (back, slots) = self.retrace(step);
        self.undone.push(back);
        Some(slots)
    }

    pub fn redo(&mut self) -> Option<Vec<usize>> {
        let step = self.undone.pop()?;
        let (back, slots) = self.retrace(step);
        self.done.push(back);
        Some(slots)
    }

    fn retrace(&mut self, Step { mut change, unmoved }: Step) -> (Step, Vec<usize>) {
        for (slot, state) in change.iter_mut().filter(|(slot, _)| unmoved.contains(slot)) {
            let both = state.body.unit().zip(self.original.state(*slot).body.unit());
            if let Some(Ok(body)) =
                both.map(|(then, now)| Body::of_unit(Unit { walker: then.walker, ..now }))
            {
                state.body = body;
            }
        }
        let back = Step { change: self.swap(&change), unmoved };
        self.last_edit = self.original.revision();
        (back, change.into_iter().map(|(slot, _)| slot).collect())
    }

    /// Returns the way back.
    fn swap(&mut self, step: &Change) -> Change {
        let back = self.states(step.iter().map(|&(slot, _)| slot));
        self.show(step);
        self.documents().for_each(Document::settle);
        back
    }

    /// How many can be undone, and how many redone.
    pub fn steps(&self) -> (usize, usize) {
        (self.done.len(), self.undone.len())
    }

    pub fn is_unsaved(&self) -> bool {
        self.saved_at != Some(self.done.len())
    }

    /// For work that no file of the user's has.
    pub fn mark_unsaved(&mut self) {
        self.saved_at = None;
    }

    pub fn last_edit(&self) -> Revision {
        self.last_edit
    }

    pub fn save(&mut self, path: &Path, camera: Option<Viewpoint>) -> Result<()> {
        self.original.save(path, camera, &Progress::default())?;
        self.saved_at = Some(self.done.len());
        for document in self.documents() {
            document.set_file(text::file_name(path), SceneFile::at(path));
            document.camera = camera;
        }
        Ok(())
    }
}
