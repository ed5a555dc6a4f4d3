//! Estimates how long an edit will take, so that the queue can run a slow one as a job.
//!
//! The unit of cost is the time to change one piece, about 4 µs. The estimate is made from counts
//! that are already at hand. An edit that costs more than 8,000 becomes a job, and one whose cost
//! cannot be known beforehand, such as an import or a marquee selection, always does.

use super::history::HistoryDirection;
use super::{DragSubject, Edit, Store};
use crate::app::document::{Animation, Motion, PlacedModel, Slot};
use crate::app::editor::outliner::RowAction;
use crate::app::picking::{Proxy, ProxyScene};

/// The time to change one piece.
const MICROSECONDS_PER_CHANGE: usize = 4;

/// Copying this many pieces takes as long as changing one.
const PIECES_COPIED_PER_CHANGE: usize = 20;

/// Recomputing the counts and bounds of this many pieces takes as long as changing one.
const PIECES_SETTLED_PER_CHANGE: usize = 200;

/// Posing this many triangles takes as long as changing one piece.
const TRIANGLES_POSED_PER_CHANGE: usize = 100;

/// Dropping a piece onto what is below takes as long as changing this many pieces.
const CHANGES_PER_DROP: usize = 2000;

/// The cost of an edit that is always run as a job.
const UNKNOWN_COST: usize = usize::MAX;

impl Edit {
    /// What the user is told while the edit runs as a job; `None` if it cannot be cancelled.
    pub(super) fn job_title(&self) -> Option<&'static str> {
        match self {
            Self::ToggleHidden | Self::ActOnRows(_, RowAction::ToggleHidden) => {
                Some("Hiding or showing")
            }
            Self::Select(_)
            | Self::ToggleSelected(_)
            | Self::SelectAll
            | Self::SelectIn(_)
            | Self::InheritSelection(_)
            | Self::ActOnRows(..) => Some("Selecting"),
            Self::ToggleIsolated => Some("Isolating"),
            Self::ShowAll => Some("Showing all"),
            Self::Add(_) | Self::Duplicate => Some("Adding"),
            Self::Delete => Some("Deleting"),
            Self::Drop => Some("Dropping"),
            Self::Enter(..) => Some("Changing"),
            Self::Import(_) => Some("Importing"),
            Self::Relink(_) => Some("Linking"),
            Self::SetSection(_) | Self::FlipSection => Some("Cutting"),
            Self::Undo => Some("Undoing"),
            Self::Redo => Some("Redoing"),
            Self::PickBy(proxy) => proxy.needs_fit().then_some("Fitting volumes"),
            Self::Reload(_)
            | Self::AddMeasurement(_)
            | Self::RemoveMeasurements(_)
            | Self::Drag { .. }
            | Self::EndDrag
            | Self::CancelDrag
            | Self::MarkSaved(_)
            | Self::MoveUnits(_)
            | Self::Animate(_)
            | Self::Settle
            | Self::ToggleSurfaces => None,
        }
    }

    pub(super) fn can_be_cancelled(&self) -> bool {
        self.job_title().is_some()
    }
}

impl Store {
    /// The estimated time of an edit, in changes of one piece.
    pub(super) fn forecast_cost(&self, edit: &Edit) -> usize {
        let all_pieces = self.document.pieces().len();
        let selected_pieces = self.selection.object_piece_count;
        let copy_scene = all_pieces / PIECES_COPIED_PER_CHANGE;
        let settle_scene = all_pieces / PIECES_SETTLED_PER_CHANGE;
        let copy_on_write = if self.is_scene_shared() { copy_scene } else { 0 };
        let move_selection = copy_on_write + selected_pieces;
        let change_selection = move_selection + settle_scene;

        match edit {
            // Selection and visibility.
            Edit::Select(_) => 0,
            Edit::ToggleSelected(_) => selected_pieces,
            Edit::SelectAll | Edit::ToggleIsolated => all_pieces,
            Edit::SelectIn(_) => UNKNOWN_COST,
            Edit::InheritSelection(old)
                if old.selection.active().is_none() && old.isolated.is_none() =>
            {
                0
            }
            Edit::InheritSelection(old) => all_pieces + old.document.pieces().len(),
            Edit::ActOnRows(rows, RowAction::ToggleHidden) => {
                change_selection + rows.cost(&self.document)
            }
            Edit::ActOnRows(rows, _) => self.selection.pieces().len() + rows.cost(&self.document),
            Edit::ToggleHidden => change_selection,
            Edit::ShowAll => {
                let end_isolation = if self.isolated.is_some() { all_pieces } else { 0 };
                change_selection + copy_scene + self.document.hidden() + end_isolation
            }

            // Objects and model files.
            Edit::Add(_) | Edit::Duplicate => change_selection + copy_scene,
            Edit::Delete => change_selection,
            Edit::Enter(..) => change_selection + self.cost_of_stretching_selection(),
            Edit::Drop => change_selection + selected_pieces * CHANGES_PER_DROP,
            Edit::Import(_) | Edit::Reload(_) | Edit::Relink(_) => UNKNOWN_COST,

            // Measurements and the section plane.
            Edit::AddMeasurement(_)
            | Edit::RemoveMeasurements(_)
            | Edit::SetSection(_)
            | Edit::FlipSection => 0,

            // Drags.
            Edit::Drag { subject: DragSubject::Section, .. } => 0,
            Edit::Drag { motion: Motion::Scale { .. }, .. } => {
                move_selection + self.cost_of_stretching_selection()
            }
            Edit::Drag { subject: DragSubject::Selection, .. } => move_selection,
            Edit::EndDrag | Edit::CancelDrag => change_selection,

            // The history.
            Edit::Undo => change_selection + self.pieces_in_next_step(HistoryDirection::Undo),
            Edit::Redo => change_selection + self.pieces_in_next_step(HistoryDirection::Redo),
            Edit::MarkSaved(_) => 0,

            // The passing of time.
            Edit::MoveUnits(units) if self.is_any_selected(units) => move_selection + units.len(),
            Edit::MoveUnits(units) => copy_on_write + units.len(),
            Edit::Animate(animations) => move_selection + self.posing_cost(animations),
            Edit::Settle => change_selection,

            // What rays are cast against.
            Edit::PickBy(proxy) if proxy.needs_fit() => UNKNOWN_COST,
            Edit::PickBy(_) | Edit::ToggleSurfaces => all_pieces,
        }
    }

    /// Whether a job is reading the scene too, so that the first change has to copy it.
    fn is_scene_shared(&self) -> bool {
        self.document.is_shared() || self.proxies.as_ref().is_some_and(ProxyScene::is_shared)
    }

    fn pieces_in_next_step(&self, direction: HistoryDirection) -> usize {
        self.history.next_step(direction).map_or(0, |step| step.piece_count)
    }

    /// The cost of the new proxies that the selected models may need when they are scaled.
    fn cost_of_stretching_selection(&self) -> usize {
        if !self.proxy.needs_fit() {
            return 0;
        }
        let slots = self.selection.slots(&self.document).into_iter();
        let models = slots.filter_map(|slot| self.document.object(slot).model);
        models.map(|placed| self.cost_of_fitting(placed)).sum()
    }

    /// The cost of fitting new proxies to all of a model's parts.
    fn cost_of_fitting(&self, placed: &PlacedModel) -> usize {
        if !self.proxy.needs_fit() {
            return 0;
        }
        placed.parts().map(|part| part.placed.new_fit_cost() / MICROSECONDS_PER_CHANGE).sum()
    }

    fn posing_cost(&self, animations: &[(Slot, Option<Animation>)]) -> usize {
        let cost_of_model = |placed: &PlacedModel| {
            let primitives = placed.model.drawn_primitives().total();
            // Joints follow a pose for nothing, but any other proxy of a skin is fitted again.
            let is_refitted = placed.model.deforms() && self.proxy != Proxy::Joints;
            let fitting = if is_refitted { self.cost_of_fitting(placed) } else { 0 };
            placed.parts().len() + primitives / TRIANGLES_POSED_PER_CHANGE + fitting
        };
        let models = animations.iter().filter_map(|&(slot, _)| self.document.object(slot).model);
        models.map(cost_of_model).sum()
    }
}
