//! What tools, overlays and panels may read of the editor. Only the editor itself changes any of it.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use super::commands::{Condition, Toggle};
use super::gesture::{Gesture, Target};
use super::hover::Picks;
use super::input::Modifiers;
use super::navmeshes::{CachedNavMesh, NavMeshes};
use super::settings::Settings;
use super::store::{EditQueue, Selection, Store};
use super::views::Views;
use crate::app::document::{Document, ModelSource, PieceId, PlacedModel, Slot, Surfaces, Unit};
use crate::app::picking::{Picker, Proxy};
use crate::walk::Walker;

/// Logical pixels. In a narrower window the side panel would leave the view less than half, so it folds away.
const NARROW_WINDOW: f32 = 720.0;

pub struct Context {
    pub edits: EditQueue,
    pub settings: Settings,
    pub views: Views,
    pub picks: Picks,
    pub gesture: Gesture,
    pub modifiers: Modifiers,
    /// Whether a handle of the tool has the cursor, so that what is behind it does not.
    pub is_over_handle: bool,
    /// The piece that a panel points at.
    pub preview: Option<PieceId>,
    /// The row of the table of proxies that the cursor is on.
    pub pointed_proxy: Option<Proxy>,
    /// A cache, which is filled by whoever asks.
    pub navmeshes: RefCell<NavMeshes>,
    /// How long a job is waited for: to its end in commands and tests, and not at all in a window.
    pub timeout: Duration,
}

impl Context {
    pub(super) fn new(store: Store) -> Self {
        Self {
            views: Views::new(store.document.viewpoint()),
            edits: EditQueue::new(store),
            settings: Settings::default(),
            picks: Picks::default(),
            gesture: Gesture::default(),
            modifiers: Modifiers::default(),
            is_over_handle: false,
            preview: None,
            pointed_proxy: None,
            navmeshes: RefCell::default(),
            timeout: Duration::MAX,
        }
    }

    pub fn document(&self) -> &Arc<Document> {
        &self.edits.store().document
    }

    pub fn picker(&self) -> Picker<'_> {
        self.edits.store().picker()
    }

    pub fn selection(&self) -> &Selection {
        &self.edits.store().selection
    }

    /// What the table of proxies is about: the selection, or else a model that is the scene's only object.
    pub fn pieces_to_fit(&self) -> Option<Arc<[PieceId]>> {
        if self.selection().active().is_some() {
            return Some(self.selection().pieces().clone());
        }
        let document = self.document();
        let first = document.objects().next()?;
        let is_lone_model = document.objects().len() == 1 && first.model.is_some();
        is_lone_model.then(|| document.pieces_of(first.slot).collect())
    }

    /// The view that commands go to: the one under the cursor, or else the last one used.
    pub fn current_view(&self) -> usize {
        self.picks.hover.map_or(self.views.active, |view_pick| view_pick.view_index)
    }

    /// Whether a window of this logical width shows the side panel.
    pub fn has_side_panel(&self, width: f32) -> bool {
        if width < NARROW_WINDOW {
            self.settings.is_on(Toggle::SidePanelWhenNarrow)
        } else {
            !self.settings.is_on(Toggle::NoSidePanel)
        }
    }

    /// The toggle that folds or unfolds the side panel, at the window's present width.
    pub(super) fn side_panel_toggle(&self) -> Toggle {
        if self.logical_width() < NARROW_WINDOW {
            Toggle::SidePanelWhenNarrow
        } else {
            Toggle::NoSidePanel
        }
    }

    fn logical_width(&self) -> f32 {
        self.views.layout.size.x as f32 / self.views.layout.scale_factor
    }

    /// Ctrl turns snapping on, or off if it is on anyway.
    pub fn snaps(&self) -> bool {
        self.settings.is_on(Toggle::Snapping) != self.modifiers.ctrl
    }

    /// `None` if the object is no unit, or is hidden or deleted.
    pub fn unit(&self, slot: Slot) -> Option<Unit> {
        self.document().first_piece(slot).filter(|piece| !piece.is_hidden)?.object.unit
    }

    /// The piece that was selected last, if that is a unit.
    pub fn active_unit(&self) -> Option<Unit> {
        self.unit(self.document().piece(self.selection().active()?).object.slot)
    }

    /// Where the model was looked for, if the piece that was selected last is its placeholder.
    pub fn missing_model(&self) -> Option<&Arc<ModelSource>> {
        let model = self.document().piece(self.selection().active()?).object.model?;
        model.is_placeholder.then_some(&model.source)
    }

    /// The model that clip commands go to: the selected one if it has clips, or else the first that has.
    pub fn animated(&self) -> Option<(Slot, &PlacedModel)> {
        let document = self.document();
        let with_clips =
            |slot| Some((slot, document.object(slot).model.filter(|it| it.has_clips())?));
        let selected = self.selection().active().map(|piece| document.piece(piece).object.slot);
        selected.and_then(with_clips).or_else(|| with_clips(document.first_animated()?))
    }

    /// `None` while the navmesh is being built. During a drag the last one will do, as it may never rest.
    pub fn navmesh(&self, walker: Walker) -> Option<CachedNavMesh> {
        let newest = self.navmeshes.borrow_mut().get(self.document(), walker, self.timeout)?;
        let is_current = newest.key.1 == self.document().revisions().scenery;
        (is_current || self.gesture.drags(Target::Handle)).then_some(newest)
    }

    pub fn holds(&self, condition: Condition) -> bool {
        match condition {
            Condition::IsOn(toggle) => self.settings.is_on(toggle),
            Condition::IsOff(toggle) => !self.settings.is_on(toggle),
            Condition::Uses(tool) => self.settings.tool == tool,
            Condition::Snaps => self.snaps(),
            Condition::HasSelection => self.selection().active().is_some(),
            Condition::SelectionIsHidden => self.selection().is_hidden,
            Condition::HasHidden => {
                self.document().hidden() > 0 || self.holds(Condition::IsIsolated)
            }
            Condition::IsIsolated => self.edits.store().isolated.is_some(),
            Condition::CanIsolate => {
                self.holds(Condition::IsIsolated) || self.holds(Condition::HasSelection)
            }
            Condition::SelectsMissingModel => self.missing_model().is_some(),
            Condition::HasCameras => self.document().cameras().next().is_some(),
            Condition::HasClips => self.animated().is_some(),
            Condition::HasPointsOrLines => self.picker().has_points_or_lines(),
            Condition::CanUndo => self.edits.store().history.steps().0 > 0,
            Condition::CanRedo => self.edits.store().history.steps().1 > 0,
            Condition::HasRay => self.picks.inspected().is_some(),
            Condition::RayIsFrozen => self.picks.frozen.is_some(),
            Condition::IsOrthographic => {
                self.views.viewpoint(self.current_view()).ortho_height.is_some()
            }
            Condition::HasFourViews => self.views.count() > 1,
            Condition::HasSidePanel => self.has_side_panel(self.logical_width()),
            Condition::IsSolid => self.document().surfaces() == Surfaces::Solid,
            Condition::HasSection => self.document().section().is_some(),
        }
    }
}
