//! What follows from the cursor, the views and the scene, and is worked out again when they change.

use super::{Editor, Frozen, Probe};
use crate::app::explain::Pick;

/// Which ray the side panel describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inspected {
    Frozen,
    Hover,
    LastClick,
}

impl Editor {
    /// After every event.
    pub(super) fn derive(&mut self) {
        // A held handle has the cursor to itself.
        self.hover = self.transform().is_none().then(|| self.probe_under_cursor()).flatten();
        let handle = |probe: &Probe| self.gizmo_in(probe.pick.view)?.handle_at(probe.pick.cursor);
        self.lit_handle = self.hover.as_ref().filter(|_| !self.is_dragging()).and_then(handle);
        self.route = self.find_route_to_cursor();
        // In a drag it waits for the next frame, since events come far more often.
        if self.transform().is_none() {
            self.refresh_walk_overlay();
        }
        if !self.is_dragging() || self.transform().is_some() || self.is_moving() {
            let eye = self.views.viewpoint(0).eye;
            self.volumes.refresh(self.store.original(), eye);
            self.tree.refresh(self.store.picked(), eye);
        }
    }

    pub(super) fn after_edit(&mut self) {
        self.selection = self.selection.measured(self.original());
        self.preview = None;
        self.tree.measure(self.store.picked());
        self.forget_picks();
    }

    /// The rays that are kept are cast again, so that nothing shown is of an older document.
    pub(super) fn forget_picks(&mut self) {
        let document = self.store.picked();
        let again = |probe: Probe| {
            let Pick { view, cursor, scale_factor, .. } = probe.pick;
            Some(Probe { pick: Pick::new(document, view, cursor, scale_factor)?, ..probe })
        };
        self.last_click = self.last_click.and_then(again);
        let frozen = self.frozen.take().and_then(|frozen| again(frozen.probe));
        self.frozen = frozen.map(|probe| Frozen::new(document, probe));
        self.volumes.forget();
        self.tree.forget();
    }

    fn probe_under_cursor(&self) -> Option<Probe> {
        // The centre of the pixel, so that the pick is the pixel that was drawn.
        let cursor = self.cursor.filter(|_| !self.over_panel)?.floor() + 0.5;
        let (view_index, view) =
            self.views.all().find(|(_, view)| view.viewport.ndc(cursor).is_some())?;
        let (viewpoint, scale_factor) =
            (self.views.viewpoint(view_index), self.views.layout.scale_factor);
        let unchanged = |old: &Probe| {
            (old.viewpoint, old.pick.view, old.pick.cursor, old.pick.scale_factor)
                == (viewpoint, view, cursor, scale_factor)
                && old.pick.revision == self.document().revision()
        };
        self.hover.filter(unchanged).or_else(|| {
            Some(Probe {
                view_index,
                viewpoint,
                pick: Pick::new(self.document(), view, cursor, scale_factor)?,
            })
        })
    }

    pub fn hover(&self) -> Option<&Probe> {
        self.hover.as_ref()
    }

    /// The piece that is lit up.
    pub fn hovered(&self) -> Option<usize> {
        let hit = self.hover.filter(|_| self.lit_handle.is_none()).and_then(|probe| probe.pick.hit);
        hit.map(|hit| self.document().piece_of(&hit).number).or(self.preview)
    }

    pub fn inspected(&self) -> Option<(Inspected, Probe)> {
        let frozen = self.frozen.as_ref().map(|frozen| (Inspected::Frozen, frozen.probe));
        let hover = self.hover.map(|probe| (Inspected::Hover, probe));
        frozen.or(hover).or(self.last_click.map(|probe| (Inspected::LastClick, probe)))
    }
}
