//! What keys and buttons do.

use super::measure::Measure;
use super::store::Store;
use super::{Command, Editor, Frozen, Selection, Tool, navigate};
use crate::app::document::{Proxy, Viewpoint};
use crate::inspect::ext::*;

impl Editor {
    pub(super) fn obey(&mut self, command: Command) {
        let bounds = self.original().visible_bounds();
        match command {
            Command::Select(piece) => self.between_drags(|editor| {
                editor.selection = Selection::new(editor.original(), [piece], None)
            }),
            Command::ToggleSelected(piece) => self.between_drags(|editor| {
                editor.selection = editor.selection.toggled(editor.original(), piece)
            }),
            Command::SelectAll => self.between_drags(|editor| {
                let shown = editor
                    .original()
                    .pieces()
                    .filter(|piece| !piece.is_hidden)
                    .map(|piece| piece.number);
                editor.selection =
                    Selection::new(editor.original(), shown, editor.selection.active());
            }),
            Command::Preview(piece) => {
                self.preview = piece.filter(|&piece| self.document().try_piece(piece).is_some())
            }
            Command::UseTool(tool) => self.between_drags(|editor| editor.use_tool(tool)),
            Command::ChooseShape(shape) => self.new_shape = shape,
            Command::ToggleXRay => self.x_ray ^= true,
            Command::ToggleLocalAxes => self.between_drags(|editor| editor.local_axes ^= true),
            Command::ToggleSnapping => self.snapping ^= true,
            Command::ToggleHidden => self.edit(|editor| {
                editor.hide(&editor.selection.pieces().clone(), !editor.is_selection_hidden())
            }),
            Command::ShowAll => self.edit(Self::show_all),
            Command::Duplicate => self.edit(Self::duplicate),
            Command::Delete => self.edit(Self::delete),
            Command::Undo => self.step(Store::undo),
            Command::Redo => self.step(Store::redo),
            Command::Escape => {
                let was_busy = self.cancel_press()
                    || std::mem::take(&mut self.help)
                    || std::mem::take(&mut self.measure) != Measure::default();
                if !was_busy {
                    (self.selection, self.last_click) = (Selection::default(), None);
                }
            }
            Command::Frame => {
                self.cancel_press();
                let each = self
                    .selection
                    .pieces()
                    .iter()
                    .filter_map(|&piece| self.original().piece(piece).shape.bounds());
                let selected = each.reduce(|a, b| a.union(&b));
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
            Command::ToggleWalkArea => self.walk_overlay.toggle(),
            Command::ToggleTree => self.tree.toggle(self.store.picked()),
            Command::SetTreeLevel(level) => self.tree.set_level(level),
            Command::ToggleProxies => {
                self.choose_proxy(self.proxy.is_none().then_some(Proxy::Triangles))
            }
            Command::PickBy(proxy) => self.choose_proxy(Some(proxy)),
            Command::ToggleFrozenRay => {
                let probe = self.hover.or(self.last_click).filter(|_| self.frozen.is_none());
                self.frozen = probe.map(|probe| Frozen::new(self.document(), probe));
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

    fn between_drags(&mut self, act: impl FnOnce(&mut Self)) {
        self.cancel_press();
        act(self);
    }

    fn edit(&mut self, edit: impl FnOnce(&mut Self)) {
        self.between_drags(edit);
        self.after_edit();
    }

    /// What it changes is selected, to show where that was. In a drag it only cancels that.
    fn step(&mut self, step: fn(&mut Store) -> Option<Vec<usize>>) {
        if !self.cancel_press()
            && let Some(slots) = step(&mut self.store)
        {
            self.selection = Selection::of_objects(self.original(), slots);
            self.after_edit();
        }
    }

    fn use_tool(&mut self, tool: Tool) {
        (self.tool, self.measure) = (tool, Measure::default());
    }

    fn choose_proxy(&mut self, proxy: Option<Proxy>) {
        self.edit(|editor| {
            editor.proxy = proxy;
            editor.store.pick_by(proxy.unwrap_or_default());
        });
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
