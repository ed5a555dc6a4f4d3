//! From a press to its release: a click, or a drag of the camera, a rectangle or a handle.

use glam::Vec2;

use super::selection::{self, Selection};
use super::{Button, Editor, Probe, Tool, Transform, measure, navigate};
use crate::app::document::Viewpoint;

/// Logical pixels. A press that travels further is a drag, even if it comes back.
const DRAG_DISTANCE: f32 = 4.0;

#[derive(Clone, Debug)]
pub enum Gesture {
    Idle,
    /// A press that began on a panel, or was cancelled: nothing happens until it ends.
    Ignored(Button),
    Pressed(Box<Press>),
}

/// What a press moves, if it becomes a drag.
#[derive(Clone, Debug)]
enum Aim {
    Camera,
    Rectangle,
    Handle(Box<Transform>),
}

/// A drag is worked out from the state at the press, so nothing drifts and it can be undone exactly.
#[derive(Clone, Debug)]
pub struct Press {
    button: Button,
    position: Vec2,
    reached: Vec2,
    probe: Probe,
    dragging: bool,
    aim: Aim,
}

impl Press {
    fn viewpoint(&self) -> Viewpoint {
        let (Probe { viewpoint, pick, .. }, dragged) = (self.probe, self.reached - self.position);
        match self.button {
            Button::Left => {
                navigate::orbit(viewpoint, &pick.view.camera, dragged / pick.scale_factor)
            }
            Button::Middle | Button::Right => navigate::pan(
                viewpoint,
                &pick.view,
                pick.view.depth_of(self.probe.anchor()),
                dragged,
            ),
        }
    }
}

impl Editor {
    pub(super) fn press(&mut self, button: Button) {
        // The same button again means that its release was lost. Any other has to wait, but the right one
        // cancels the drag of a handle.
        match self.held_button() {
            Some(_) if button == Button::Right && self.transform().is_some() => {
                self.cancel_press();
                return;
            }
            Some(held) if held != button => return,
            Some(_) => {
                self.end_press();
                self.derive();
            }
            None => {}
        }
        let Some((position, probe)) = self.cursor.zip(self.hover) else {
            self.gesture = Gesture::Ignored(button);
            return;
        };
        let transform = |handle| {
            let before = self.store.states(self.selection.slots(self.original()).into_iter());
            Transform::new(self.gizmo_in(probe.pick.view)?, handle, position, before)
        };
        let aim = match button {
            Button::Left if self.modifiers.shift => Aim::Rectangle,
            Button::Left => self
                .lit_handle
                .and_then(transform)
                .map_or(Aim::Camera, |transform| Aim::Handle(Box::new(transform))),
            _ => Aim::Camera,
        };
        self.active_view = probe.view_index;
        self.gesture = Gesture::Pressed(Box::new(Press {
            button,
            position,
            reached: position,
            probe,
            dragging: false,
            aim,
        }));
    }

    /// After the cursor or the modifiers have changed.
    pub(super) fn follow_cursor(&mut self) {
        let snaps = self.snaps();
        let Gesture::Pressed(press) = &mut self.gesture else { return };
        press.reached = self.cursor.unwrap_or(press.reached);
        press.dragging |=
            press.reached.distance(press.position) > DRAG_DISTANCE * press.probe.pick.scale_factor;
        match &mut press.aim {
            _ if !press.dragging => {}
            Aim::Camera => self.views.set_viewpoint(press.probe.view_index, press.viewpoint()),
            Aim::Rectangle => {}
            Aim::Handle(transform) => {
                if let Some(change) = transform.follow(press.reached, snaps) {
                    self.store.show(&change);
                    if self.volumes.is_on() || self.tree.deepest().is_some() {
                        self.store.land();
                    }
                    self.forget_picks();
                }
            }
        }
    }

    /// Returns the click, if it was one.
    pub(super) fn release(&mut self, button: Button) -> Option<Probe> {
        let press = (self.held_button() == Some(button)).then(|| self.end_press())??;
        let click = self.hover.filter(|_| button == Button::Left && !press.dragging);
        // First, so that an edit which the click makes casts it again.
        self.last_click = click.or(self.last_click);
        match (press.aim, click) {
            (Aim::Rectangle, _) if press.dragging => {
                self.select_in(&press.probe, [press.position, press.reached])
            }
            (Aim::Handle(_), _) | (_, None) => {}
            (_, Some(click)) => self.click(&click),
        }
        if let Some(probe) = self.hover.filter(|_| button == Button::Right && !press.dragging) {
            self.send_units(&probe.pick.ray);
        }
        click
    }

    /// What a handle has done stays, as one step.
    fn end_press(&mut self) -> Option<Press> {
        let Gesture::Pressed(mut press) = std::mem::replace(&mut self.gesture, Gesture::Idle)
        else {
            return None;
        };
        if let (Aim::Handle(transform), true) = (&mut press.aim, press.dragging) {
            self.store.commit(std::mem::take(&mut transform.before));
            self.after_edit();
        }
        Some(*press)
    }

    /// Puts back all that it has moved. Returns whether there was a press to cancel.
    pub(super) fn cancel_press(&mut self) -> bool {
        let Gesture::Pressed(press) = &self.gesture else { return false };
        self.views.set_viewpoint(press.probe.view_index, press.probe.viewpoint);
        if let (Aim::Handle(transform), true) = (&press.aim, press.dragging) {
            self.store.show(&transform.before);
        }
        self.gesture =
            self.end_press().map_or(Gesture::Idle, |press| Gesture::Ignored(press.button));
        true
    }

    fn click(&mut self, probe: &Probe) {
        let (document, hit) = (self.document(), probe.pick.hit);
        let piece = hit.map(|hit| document.piece_of(&hit).number);
        match self.tool {
            Tool::Measure => {
                let point = hit.map(|hit| measure::point_of(document, &hit, self.snaps()));
                self.measure = point.map_or(self.measure, |point| self.measure.with(point));
            }
            Tool::Add => {
                self.new_shape.at(probe).into_iter().for_each(|body| self.add_body(body));
                self.after_edit();
            }
            _ if self.modifiers.shift => piece
                .into_iter()
                .for_each(|piece| self.selection = self.selection.toggled(self.original(), piece)),
            Tool::Select if self.modifiers.ctrl => {
                let behind = selection::behind(document, &probe.pick.ray, self.selection.active());
                self.selection = Selection::new(self.original(), behind, None);
            }
            _ => self.selection = Selection::new(self.original(), piece, None),
        }
    }

    /// With Ctrl, it adds to the selection.
    fn select_in(&mut self, probe: &Probe, corners: [Vec2; 2]) {
        let find = if self.x_ray { selection::touched_in } else { selection::visible_in };
        let kept = self.selection.pieces().iter().copied().filter(|_| self.modifiers.ctrl);
        let found = find(self.document(), &probe.pick.view, corners);
        self.selection =
            Selection::new(self.original(), kept.chain(found), self.selection.active());
    }

    fn held_button(&self) -> Option<Button> {
        match &self.gesture {
            Gesture::Idle => None,
            Gesture::Ignored(button) => Some(*button),
            Gesture::Pressed(press) => Some(press.button),
        }
    }

    fn drag(&self) -> Option<&Press> {
        match &self.gesture {
            Gesture::Pressed(press) if press.dragging => Some(press),
            _ => None,
        }
    }

    /// From the press on, since the drag starts from where things were then.
    pub(super) fn holds_handle(&self) -> bool {
        matches!(&self.gesture, Gesture::Pressed(press) if matches!(press.aim, Aim::Handle(_)))
    }

    pub fn is_dragging(&self) -> bool {
        self.drag().is_some()
    }

    /// While a handle is dragged.
    pub fn transform(&self) -> Option<&Transform> {
        match &self.drag()?.aim {
            Aim::Handle(transform) => Some(transform),
            _ => None,
        }
    }

    /// While one is dragged out: two opposite corners, within its view.
    pub fn rectangle(&self) -> Option<[Vec2; 2]> {
        let press = self.drag().filter(|press| matches!(press.aim, Aim::Rectangle))?;
        let (corner, size) =
            (press.probe.pick.view.viewport.top_left(), press.probe.pick.view.viewport.size());
        Some([press.position, press.reached.clamp(corner, corner + size)])
    }
}
