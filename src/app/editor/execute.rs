//! Carries out commands, by changing the settings or the views, or by queueing an edit.

use super::commands::{Command, Toggle, ToolKind, Vantage};
use super::overlays::FrozenRay;
use super::store::Edit;
use super::{Editor, navigate, tools};
use crate::app::document::Viewpoint;
use crate::app::notice::Notice;
use crate::app::picking::{Picker, Proxy};
use crate::app::view::{MAX_ELEMENT_SIZE, is_element_size};
use crate::{PixelSizes, Plane};

impl Editor {
    pub(super) fn execute(&mut self, command: Command) {
        let bounds = self.document().visible_bounds();
        let clear_of_scene = |viewpoint| Some(navigate::backed_out_of(viewpoint, bounds));
        match command {
            Command::Toggle(toggle) => {
                if toggle == Toggle::NavMesh {
                    self.cx.navmeshes.get_mut().forget_cancelled();
                }
                self.flip_toggle(toggle);
            }
            Command::UseTool(kind) => {
                self.cancel_press();
                self.cx.settings.set(Toggle::Fly, false);
                self.cx.settings.tool = kind;
                self.tool = tools::new(kind);
            }
            Command::Select(piece) => self.edit(Edit::Select(Some(piece))),
            Command::ToggleSelected(piece) => self.edit(Edit::ToggleSelected(piece)),
            Command::SelectAll => self.edit(Edit::SelectAll),
            Command::ToggleHidden => self.edit(Edit::ToggleHidden),
            Command::ShowAll => self.edit(Edit::ShowAll),
            Command::ToggleIsolated => self.edit(Edit::ToggleIsolated),
            Command::Drop => self.edit(Edit::Drop),
            Command::RemoveMeasurement(index) => self.edit(Edit::RemoveMeasurements(Some(index))),
            Command::ClearMeasurements => self.edit(Edit::RemoveMeasurements(None)),
            Command::Duplicate => self.edit(Edit::Duplicate),
            Command::Delete => self.edit(Edit::Delete),
            // While a mouse button is held, these commands only cancel the press or the drag.
            Command::Undo | Command::Redo | Command::Escape if self.cancel_press() => {}
            Command::Undo => self.edit(Edit::Undo),
            Command::Redo => self.edit(Edit::Redo),
            Command::Escape => self.escape(),
            Command::Frame => {
                let document = self.document();
                let selected = document.framed_bounds_of(self.selection().pieces());
                let framed = selected.or_else(|| document.framed_bounds());
                self.move_camera(|from, aspect| clear_of_scene(from.framing(framed?, aspect)?));
            }
            Command::LookFrom(side) => {
                self.move_camera(|from, _| clear_of_scene(navigate::look_from(from, side)))
            }
            Command::LookThrough(index) => self.look_through(index),
            Command::NextCamera => {
                let next = self.cx.settings.camera.map_or(0, |last| last + 1);
                let has_next = self.document().cameras().nth(next).is_some();
                self.look_through(if has_next { next } else { 0 });
            }
            Command::Activate(view) => self.cx.views.active = view.min(self.views().count() - 1),
            Command::ToggleProjection => {
                self.move_camera(|from, _| clear_of_scene(navigate::toggle_projection(from)))
            }
            Command::ToggleFourViews => {
                self.cancel_press();
                self.cx.views.toggle_four(&self.cx.edits.store().document);
            }
            Command::ToggleSidePanel => self.flip_toggle(self.cx.side_panel_toggle()),
            Command::MoveDividers(split) => self.cx.views.move_dividers(split),
            Command::ChooseShape(kind) => {
                self.cx.settings.new_shape = kind;
                self.execute(Command::UseTool(ToolKind::Add));
            }
            Command::SetBvhLevel(level) => self.cx.settings.bvh_level = level,
            Command::PickBy(proxy) => {
                self.cx.settings.set(Toggle::Proxies, true);
                self.edit(Edit::PickBy(proxy));
            }
            Command::ToggleSurfaces => self.edit(Edit::ToggleSurfaces),
            Command::SetPointSize(point) => {
                self.set_sizes(PixelSizes { point, ..self.views().sizes })
            }
            Command::SetLineWidth(line) => {
                self.set_sizes(PixelSizes { line, ..self.views().sizes })
            }
            Command::SectionAcross(axis) => {
                self.edit(Edit::SetSection(tools::section::plane_across_axis(&self.cx, axis)))
            }
            Command::PlaceSection(axis, coordinate) => self.place_section(axis, coordinate),
            Command::FlipSection => self.edit(Edit::FlipSection),
            Command::RemoveSection => self.edit(Edit::SetSection(None)),
            Command::ToggleFrozenRay => {
                let picks = &mut self.cx.picks;
                picks.frozen =
                    if picks.frozen.is_some() { None } else { picks.hover.or(picks.last_click) };
            }
            Command::LookAtFrozenRay(vantage) => self.look_at_frozen_ray(vantage),
            Command::Clip(command) => {
                if let Some(edit) = self.playback.execute(&self.cx, command) {
                    self.edit(edit);
                    self.edit(Edit::Settle);
                }
            }
            Command::Tour(step) => _ = self.go_to_tour_step(step),
            Command::MakeMistake(id) => {
                self.cx.settings.set(Toggle::Mistake, true);
                self.cx.settings.mistake = id;
            }
            Command::ShiftVerify(shift) if !shift.is_finite() => {}
            Command::ShiftVerify(shift) => self.cx.settings.verify_shift = shift,
        }
    }

    /// Sets the sizes of points and lines, in logical pixels. Invalid ones change nothing, and leave a notice.
    pub fn set_sizes(&mut self, sizes: PixelSizes) {
        let cx = &mut self.cx;
        if !is_element_size(sizes.point) || !is_element_size(sizes.line) {
            let message = format!("A size has to be from 0 to {MAX_ELEMENT_SIZE} pixels");
            cx.edits.notice = Some(Notice::warning(message));
            return;
        }
        cx.views.sizes = sizes;
        cx.picks.set_sizes(sizes, cx.edits.store().picker());
    }

    fn flip_toggle(&mut self, toggle: Toggle) {
        self.cx.settings.set(toggle, !self.cx.settings.is_on(toggle));
        match toggle {
            Toggle::Proxies => self.edit(Edit::PickBy(Proxy::Triangles)),
            // The handle that is being dragged belongs to the old axes.
            Toggle::LocalAxes => {
                self.cancel_press();
            }
            Toggle::Fly if self.is_flying() => {
                self.cx.views.active = self.cx.current_view();
                // Flying forwards shows no motion in an orthographic view, so use perspective.
                self.move_camera(|from, _| {
                    from.ortho_height.is_some().then(|| navigate::toggle_projection(from))
                });
            }
            _ => {}
        }
    }

    /// Cancels the first thing that can be cancelled, or else clears the selection.
    fn escape(&mut self) {
        // A navmesh's build is left alone until it shows a progress bar, because the user does not know of it before.
        let has_known_job = self.is_editing() || self.activity().is_some();
        let has_cancelled = has_known_job && self.cancel_job()
            || self.cx.settings.set(Toggle::Help, false)
            || self.go_to_tour_step(None)
            || self.tool.escape()
            || self.cx.settings.set(Toggle::Fly, false)
            || self.agents.dismiss_hindrance();
        if has_cancelled {
            return;
        }
        // The selection goes before the modes, so that it can be cleared without leaving them. A tool that takes the clicks
        // is left at once, since nothing can be selected with it.
        let clears_selection =
            self.selection().active().is_some() && self.cx.settings.tool.own_click().is_none();
        match self.cx.modes().first() {
            Some(mode) if !clears_selection => self.execute(mode.leave),
            Some(_) | None => {
                self.cx.picks.last_click = None;
                self.edit(Edit::Select(None));
            }
        }
    }

    /// Moves the section plane's point to a world coordinate. An invalid one changes nothing, and leaves a notice.
    fn place_section(&mut self, axis: usize, coordinate: f64) {
        let Some(plane) = self.document().section().filter(|_| axis < 3) else { return };
        let mut point = plane.point();
        point[axis] = (coordinate - self.document().world_origin.0[axis]) as f32;
        match Plane::new(point, plane.normal()) {
            Ok(placed) => self.edit(Edit::SetSection(Some(placed))),
            Err(error) => {
                self.cx.edits.notice = Some(Notice::warning(format!("Not changed: {error}")))
            }
        }
    }

    fn look_at_frozen_ray(&mut self, vantage: Vantage) {
        let aspect = self.views().aspect(self.cx.current_view());
        let frozen = self.find::<FrozenRay>().and_then(|ray| ray.frozen.as_ref());
        let viewpoint = frozen.and_then(|frozen| frozen.viewpoint(vantage, aspect));
        self.move_camera(|_, _| viewpoint);
    }

    /// Looks through the camera with this index among the cameras of all models.
    fn look_through(&mut self, index: usize) {
        let document = self.document();
        let Some(camera) = document.cameras().nth(index) else {
            self.cx.settings.camera = None;
            self.cx.edits.notice = Some(Notice::warning("No model here has a camera"));
            return;
        };
        let name = camera.name();
        let viewpoint = camera.viewpoint(document, |ray| Picker::new(document).pick(ray));
        self.cx.settings.camera = Some(index);
        let notice = if viewpoint.is_some() {
            self.move_camera(|_, _| viewpoint);
            Notice::done(format!("Looking through {name}"))
        } else {
            Notice::warning(format!("{name} has no direction to look in"))
        };
        self.cx.edits.notice = Some(notice);
    }

    /// Queues an edit. Any drag is cancelled first, because each step of a drag is computed from
    /// the objects as they were when the button was pressed.
    pub(super) fn edit(&mut self, edit: Edit) {
        self.cancel_press();
        self.cx.edits.push(edit);
    }

    /// Moves the camera of the current view. `destination` receives the view's viewpoint and aspect
    /// ratio, and returns `None` to leave the camera where it is.
    fn move_camera(&mut self, destination: impl FnOnce(Viewpoint, f64) -> Option<Viewpoint>) {
        // A camera drag starts from the viewpoint at the press, so its next step would undo this.
        self.cancel_press();
        let index = self.cx.current_view();
        let views = &mut self.cx.views;
        if let Some(viewpoint) = destination(views.viewpoint(index), views.aspect(index)) {
            views.set_viewpoint(index, viewpoint);
        }
    }
}
