//! Every change of the store, as plain data: what it does, and about how long that takes.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::history::{Change, Direction, Saved};
use super::restyle::{self, Entered};
use super::{Region, Selection, Store, reselect};
use crate::Plane;
use crate::app::document::{
    Animation, Body, ClipName, Document, Motion, PieceId, Proxy, Slot, State, Surfaces,
};
use crate::app::draw::Meshes;
use crate::app::text;
use crate::progress::Progress;

/// Changing one piece takes as long as copying this many, or as counting and measuring that many.
const PIECES_PER_CHANGE: (usize, usize) = (20, 200);

/// Posing this many triangles takes as long as changing one piece.
const TRIANGLES_PER_CHANGE: usize = 100;

/// What a drag of the gizmo moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Selection,
    Section,
}

pub enum Edit {
    Select(Option<PieceId>),
    ToggleSelected(PieceId),
    SelectAll,
    SelectIn(Box<Region>),
    /// Selects what was selected in an older reading of the same file.
    Reselect(Selection, Arc<Document>),
    ToggleHidden,
    ShowAll,
    Duplicate,
    Delete,
    Add(Body),
    Enter(PieceId, Entered),
    Undo,
    Redo,
    SetSection(Option<Plane>),
    FlipSection,
    /// A step of a drag. What moves stays out of the BVH unless something reads that.
    Drag {
        subject: Subject,
        motion: Motion,
        updates_bvh: bool,
    },
    EndDrag,
    CancelDrag,
    /// Where units have walked to. Like a move of the camera, that is not undone and needs no save.
    MoveUnits(Vec<(Slot, Body)>),
    /// The clips and times that models have come to, which is no step either.
    Animate(Vec<(Slot, Option<Animation>)>),
    /// The last unit or clip has come to rest.
    Settle,
    PickBy(Proxy),
    ToggleSurfaces,
    MarkSaved(Box<Saved>),
}

impl Edit {
    /// For a model that is opened by itself, and read again: back to the clip and time that it had.
    pub fn keeping_clip(old: &Document, new: &Document) -> Option<Self> {
        let (was, object) = (old.objects().next()?.model?, new.objects().next()?);
        let animation = was.animation.filter(|_| new.file.is_none())?;
        let clip = match animation.clip_of(&was.model).name() {
            "" => ClipName::Number(animation.clip),
            name => ClipName::Text(name.to_owned()),
        };
        let found = clip.find(&object.model?.model, animation.time).ok()?;
        Some(Self::Animate(vec![(object.slot, Some(found))]))
    }
}

/// What is known of an edit before it is made.
pub struct Forecast {
    /// What the user is told is happening; `None` for an edit that cannot be cancelled.
    pub title: Option<&'static str>,
    /// The time that it takes, in changes of one piece.
    pub cost: usize,
}

impl Store {
    pub(super) fn forecast(&self, edit: &Edit) -> Forecast {
        let (all, selected) = (self.original.pieces().len(), self.selection.object_pieces);
        let (copy, count) = (all / PIECES_PER_CHANGE.0, all / PIECES_PER_CHANGE.1);
        let is_shared = self.original.is_shared() || self.picked().is_shared();
        let moving = selected + if is_shared { copy } else { 0 };
        let (change, step) = (moving + count, |way| self.history.next(way).map_or(0, |s| s.pieces));
        let (title, cost) = match edit {
            Edit::Select(_) => (Some("Selecting"), 0),
            Edit::ToggleSelected(_) => (Some("Selecting"), selected),
            Edit::SelectAll => (Some("Selecting"), all),
            Edit::Reselect(_, old) => (Some("Selecting"), all + old.pieces().len()),
            Edit::SelectIn(_) => (Some("Selecting"), usize::MAX),
            Edit::ToggleHidden => (Some("Hiding or showing"), change),
            Edit::ShowAll => (Some("Showing all"), change + copy + self.original.hidden()),
            Edit::Duplicate | Edit::Add(_) => (Some("Adding"), change + copy),
            Edit::Delete => (Some("Deleting"), change),
            Edit::Enter(..) => (Some("Changing"), change),
            Edit::Undo => (Some("Undoing"), change + step(Direction::Undo)),
            Edit::Redo => (Some("Redoing"), change + step(Direction::Redo)),
            Edit::SetSection(_) | Edit::FlipSection => (Some("Cutting"), 0),
            Edit::Drag { subject: Subject::Section, .. } => (None, 0),
            Edit::Drag { subject: Subject::Selection, .. } => (None, moving),
            Edit::MoveUnits(units) if self.selects_any(units) => (None, moving + units.len()),
            Edit::MoveUnits(units) => (None, moving - selected + units.len()),
            Edit::Animate(poses) => {
                let models = poses.iter().filter_map(|&(slot, _)| self.original.object(slot).model);
                let cost =
                    models.map(|it| it.parts().len() + it.model.elements() / TRIANGLES_PER_CHANGE);
                (None, moving + cost.sum::<usize>())
            }
            Edit::EndDrag | Edit::CancelDrag | Edit::Settle => (None, change),
            Edit::PickBy(_) | Edit::ToggleSurfaces => (None, all),
            Edit::MarkSaved(_) => (None, 0),
        };
        Forecast { title, cost }
    }

    /// Returns what the user is to be told. A refused edit changes nothing, but a cancelled one may leave
    /// the store half changed, so only a copy is ever cancelled.
    pub(super) fn apply(&mut self, edit: Edit, progress: &Progress) -> Result<Option<String>> {
        let (document, selection) = (&*self.original, &self.selection);
        match edit {
            Edit::Select(piece) => self.selection = Selection::new(document, piece, None),
            Edit::ToggleSelected(piece) => self.selection = selection.toggled(document, piece),
            Edit::SelectAll => {
                let shown = document.pieces().filter(|piece| piece.is_drawn).map(|p| p.id);
                self.selection = Selection::new(document, shown, selection.active());
            }
            Edit::SelectIn(region) => {
                let kept = selection.pieces().iter().copied().filter(|_| region.adds);
                let pieces = kept.chain(region.pieces(self.picked(), progress)?);
                self.selection = Selection::new(document, pieces, selection.active());
            }
            Edit::Reselect(then, old) => self.selection = reselect::reselect(&then, &old, document),
            Edit::ToggleHidden => {
                let hidden = !selection.is_hidden;
                self.commit(restyle::with_hidden(document, selection.pieces(), hidden), progress)?;
            }
            Edit::ShowAll => {
                let hidden = document.pieces().filter(|p| p.is_hidden && !p.object.is_deleted);
                let hidden: Vec<_> = hidden.map(|piece| piece.id).collect();
                self.commit(restyle::with_hidden(document, &hidden, false), progress)?;
            }
            Edit::Duplicate => {
                let slots = selection.slots(document).into_iter();
                let copies: Vec<_> = slots.map(|slot| restyle::copy_of(document, slot)).collect();
                if let count @ 1.. = copies.len() {
                    self.add(copies, progress).context("Nothing was added")?;
                    return Ok(Some(format!("Copied {} in place", text::count(count, "object"))));
                }
            }
            Edit::Delete => {
                let mut states = self.states(selection.slots(document));
                states.iter_mut().for_each(|(_, state)| state.is_deleted = true);
                self.commit(states, progress)?;
            }
            Edit::Add(body) => {
                let added = vec![State::new(body, Default::default())];
                self.add(added, progress).context("Nothing was added")?;
            }
            Edit::Enter(piece, entered) => {
                let changed = restyle::with_entered(document, selection, piece, entered);
                let (states, notice) = changed.context("Not changed")?;
                self.commit(states, progress)?;
                return Ok(notice);
            }
            Edit::Undo => self.retrace(Direction::Undo, progress)?,
            Edit::Redo => self.retrace(Direction::Redo, progress)?,
            Edit::SetSection(section) => self.commit_section(section),
            Edit::FlipSection => {
                let flipped =
                    |old: Plane| Plane::new(old.point(), glam::Vec3::ZERO - old.normal()).ok();
                self.commit_section(document.section().and_then(flipped));
            }
            Edit::Drag { subject: Subject::Section, motion, .. } => {
                self.section_before_drag = self.section_before_drag.or(document.section());
                let moved = |old: Plane| {
                    Plane::new(motion.point(old.point().into()).as_vec3(), old.normal()).ok()
                };
                if let Some(moved) = self.section_before_drag.and_then(moved) {
                    self.swap_section(Some(moved));
                }
            }
            Edit::EndDrag | Edit::CancelDrag if self.section_before_drag.is_some() => {
                let before = self.section_before_drag.take();
                let dragged = self.swap_section(before);
                if matches!(edit, Edit::EndDrag) {
                    self.commit_section(dragged);
                }
            }
            Edit::Drag { subject: Subject::Selection, motion, updates_bvh } => {
                self.drag(&motion, progress)?;
                self.documents().filter(|_| updates_bvh).for_each(Document::land);
            }
            Edit::EndDrag | Edit::CancelDrag => {
                let before = self.before_drag.take().map(Arc::unwrap_or_clone).unwrap_or_default();
                if matches!(edit, Edit::CancelDrag) {
                    self.set(before, progress)?;
                } else {
                    self.history.record(before, &self.original);
                }
                self.settle(progress)?;
                self.selection.measure(&self.original);
            }
            Edit::MoveUnits(units) => {
                self.move_on(units, progress)?;
            }
            Edit::Animate(poses) => {
                let posed = |(slot, animation)| {
                    Some(
                        document
                            .object(slot)
                            .model?
                            .animated(animation)
                            .map(|it| (slot, Body::Model(it))),
                    )
                };
                self.move_on(
                    poses.into_iter().filter_map(posed).collect::<Result<_>>()?,
                    progress,
                )?;
            }
            Edit::Settle => self.settle(progress)?,
            Edit::PickBy(proxy) => self.pick_by(proxy),
            Edit::ToggleSurfaces => {
                let other = if document.surfaces() == Surfaces::Solid {
                    Surfaces::Drawn
                } else {
                    Surfaces::Solid
                };
                self.documents().for_each(|document| document.set_surfaces(other));
                self.meshes = Arc::new(Meshes::new(&self.original));
            }
            Edit::MarkSaved(saved) => {
                self.history.saved = Some(saved.position);
                for document in self.documents() {
                    document.set_file(saved.title.clone(), saved.file.clone());
                    document.camera = saved.camera;
                }
            }
        }
        Ok(None)
    }

    /// Gives objects the bodies that time has brought, outside the history.
    fn move_on(&mut self, bodies: Vec<(Slot, Body)>, progress: &Progress) -> Result<()> {
        let moves_selection = self.selects_any(&bodies);
        let placed = |(slot, body)| (slot, State { body, ..self.original.state(slot) });
        self.set(bodies.into_iter().map(placed).collect(), progress)?;
        self.documents().for_each(Document::land);
        if moves_selection {
            self.selection.measure(&self.original);
        }
        Ok(())
    }

    fn selects_any(&self, units: &[(Slot, Body)]) -> bool {
        units.iter().any(|&(slot, _)| self.selection.touches(&self.original, slot))
    }

    /// What the step changes is selected, to show where that was.
    fn retrace(&mut self, direction: Direction, progress: &Progress) -> Result<()> {
        let Some(step) = self.history.next(direction) else { return Ok(()) };
        let back = match step.change(&self.original) {
            Change::Objects(states) => {
                let back = self.swap(states, progress)?;
                self.selection =
                    Selection::of_objects(&self.original, back.iter().map(|&(slot, _)| slot));
                Change::Objects(back)
            }
            Change::Section(section) => Change::Section(self.swap_section(section)),
        };
        self.history.turn(direction, back);
        Ok(())
    }

    /// At the edge of what `f32` holds, the objects stay where the last step put them.
    fn drag(&mut self, motion: &Motion, progress: &Progress) -> Result<()> {
        let first = || Arc::new(self.states(self.selection.slots(&self.original)));
        let before = self.before_drag.clone().unwrap_or_else(first);
        let moved = |(slot, state): &(Slot, State)| {
            Some((*slot, State { body: state.body.after(motion).ok()?, ..state.clone() }))
        };
        self.set(before.iter().map(moved).collect::<Option<_>>().unwrap_or_default(), progress)?;
        self.before_drag = Some(before);
        Ok(())
    }
}
