//! What keys and buttons do.

use super::{Command, Editor, Frozen, Probe, navigate};
use crate::app::document::{Proxy, Viewpoint};
use crate::app::explain::Pick;

impl Editor {
    pub(super) fn obey(&mut self, command: Command) {
        let bounds = self.document.visible_bounds();
        match command {
            Command::Select(index) => self.selection = self.existing(index),
            Command::Preview(index) => self.preview = index.and_then(|index| self.existing(index)),
            Command::Escape => {
                if !self.cancel_press() && !std::mem::take(&mut self.help) {
                    (self.selection, self.last_click) = (None, None);
                }
            }
            Command::Frame => {
                let selected =
                    self.selection.and_then(|number| self.original.piece(number).shape.bounds());
                self.move_camera(|from, aspect| {
                    Some(navigate::clear_of(from.framing(selected.or(bounds)?, aspect)?, bounds))
                });
            }
            Command::LookFrom(side) => {
                self.move_camera(|from, _| {
                    Some(navigate::clear_of(navigate::look_from(from, side), bounds))
                });
            }
            Command::ToggleProjection => {
                self.move_camera(|from, _| {
                    Some(navigate::clear_of(navigate::toggle_projection(from), bounds))
                });
            }
            Command::ToggleFourViews => {
                self.cancel_press();
                self.views.toggle_four(bounds);
                self.active_view = 0;
            }
            Command::MoveDividers(split) => self.views.move_dividers(split),
            Command::ToggleBounds => self.volumes.toggle(),
            Command::ToggleVolumeKind(kind) => self.volumes.toggle_kind(kind),
            Command::ToggleTree => self.tree.toggle(&self.document),
            Command::SetTreeLevel(level) => self.tree.set_level(level),
            Command::ToggleProxies => {
                self.choose_proxy(self.proxy.is_none().then_some(Proxy::Triangles))
            }
            Command::PickBy(proxy) => self.choose_proxy(Some(proxy)),
            Command::ToggleFrozenRay => {
                let probe = self.hover.or(self.last_click).filter(|_| self.frozen.is_none());
                self.frozen = probe.map(|probe| Frozen::new(&self.document, probe));
            }
            Command::LookAtFrozenRay(vantage) => {
                let frozen = self.frozen.clone();
                self.move_camera(|_, aspect| frozen?.viewpoint(vantage, aspect));
            }
            Command::ToggleVerify => self.verifying = !self.verifying,
            Command::ShiftVerify(shift) if shift.is_finite() => self.verify_shift = shift,
            Command::ShiftVerify(_) => {}
            Command::ToggleHelp => self.help = !self.help,
        }
    }

    fn existing(&self, number: usize) -> Option<usize> {
        self.document.try_piece(number).map(|piece| piece.number)
    }

    /// The rays that are kept are cast again, so that nothing shown is of the last proxy.
    fn choose_proxy(&mut self, proxy: Option<Proxy>) {
        (self.proxy, self.document) = (proxy, self.original.with_proxy(proxy.unwrap_or_default()));
        let again = |probe: Probe| {
            let Pick { view, cursor, scale_factor, .. } = probe.pick;
            Some(Probe { pick: Pick::new(&self.document, view, cursor, scale_factor)?, ..probe })
        };
        self.last_click = self.last_click.and_then(again);
        let frozen = self.frozen.take().and_then(|frozen| again(frozen.probe));
        self.frozen = frozen.map(|probe| Frozen::new(&self.document, probe));
        self.tree.forget(&self.document);
    }

    /// `to` is given the current view's viewpoint and its width over height.
    fn move_camera(&mut self, to: impl FnOnce(Viewpoint, f64) -> Option<Viewpoint>) {
        // A drag would put the camera back on its next step.
        self.cancel_press();
        let index = self.current_view();
        if let Some(viewpoint) = to(self.views.viewpoint(index), self.views.aspect(index)) {
            self.views.set_viewpoint(index, viewpoint);
        }
    }
}
