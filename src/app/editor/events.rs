//! How the editor takes an event. Every event ends in a pick under the cursor.

use super::commands::{Command, Toggle};
use super::gesture::{Gesture, Target};
use super::hover::ViewPick;
use super::input::{Event, Modifiers};
use super::overlays::Overlay;
use super::store::Edit;
use super::{Editor, navigate, zoom};
use crate::app::diagnose::InjectedMistake;

impl Editor {
    /// Handles one event. If it completes a click, that click's pick is returned.
    pub fn handle(&mut self, event: Event) -> Option<ViewPick> {
        let click = self.route(event);
        self.apply_changes();
        // Any event may have moved the cursor, a camera or an object, so the editor picks after all of them.
        self.pick_under_cursor();
        self.update_layers();
        click
    }

    /// Takes in what jobs have finished, when there is no event.
    pub fn update(&mut self) {
        self.apply_changes();
        self.pick_under_cursor();
        self.update_layers();
    }

    /// Finds what the cursor is over. The next draw list highlights it, and a click selects it.
    fn pick_under_cursor(&mut self) {
        let cx = &mut self.cx;
        // A panel or a dragged gizmo handle has the cursor to itself, so nothing behind it is picked.
        let is_cursor_taken = self.is_over_panel || cx.gesture.drags(Target::Handle);
        let cursor = if is_cursor_taken { None } else { self.cursor };
        cx.picks.pick_under(cursor, cx.edits.store().picker(), &cx.views);
    }

    /// Passes an event to the part of the editor that it is for. Returns the click that it completed, if any.
    fn route(&mut self, event: Event) -> Option<ViewPick> {
        if matches!(event, Event::Pressed(_) | Event::Steer(..) | Event::Command(_)) {
            self.is_untouched = false;
        }
        let was_moving = self.is_moving();
        let mut click = None;
        match event {
            Event::CursorMoved { position, over_panel } => {
                self.cursor = position.is_finite().then_some(position);
                self.is_over_panel = over_panel;
                self.continue_drag();
            }
            Event::CursorLeft => self.cursor = None,
            Event::Pressed(button) => self.press(button),
            Event::Released(button) => click = self.release(button),
            Event::Modifiers(modifiers) => {
                self.cx.modifiers = modifiers;
                self.continue_drag();
            }
            Event::Scrolled(notches) => self.zoom(zoom::PER_NOTCH.powf(notches)),
            Event::Pinched(factor) => self.zoom(factor),
            Event::Layout(layout) => self.cx.views.layout = layout,
            Event::Steer(arrow, is_down) => self.agents.steer(&self.cx, arrow, is_down),
            Event::Fly(heading, is_down) => self.flight.hold(heading, is_down),
            Event::Elapsed(seconds) => self.pass_time(seconds.max(0.0)),
            Event::FocusLost => self.release_everything(),
            Event::Preview(piece) => self.cx.preview = piece,
            Event::PointAtProxy(proxy) => self.cx.pointed_proxy = proxy,
            Event::Command(command) => self.execute(command),
        }
        if was_moving && !self.is_moving() {
            self.cx.edits.push(Edit::Settle);
        }
        click
    }

    /// Makes the edits that are due, such as a click's selection, and brings the cameras and the clips up to date.
    fn apply_changes(&mut self) {
        self.cx.edits.advance(self.cx.timeout);
        if self.is_framing_due && !self.is_editing() {
            self.is_framing_due = false;
            self.execute(Command::Frame);
        }
        let cx = &mut self.cx;
        self.flight.update(cx);
        let mistake = InjectedMistake { id: cx.settings.mistake, window: cx.views.layout.size };
        cx.views.mistake = cx.settings.is_on(Toggle::Mistake).then_some(mistake);
        self.playback.update(cx);
        cx.navmeshes.get_mut().wait(cx.timeout);
    }

    /// Has the units, the tool and the overlays follow the scene and the pick.
    pub(super) fn update_layers(&mut self) {
        self.agents.update(&self.cx);
        self.tool.update(&self.cx);
        self.cx.is_over_handle = self.tool.is_over_handle();
        for overlay in &mut self.overlays {
            overlay.update(&self.cx);
        }
    }

    /// Lets go of all buttons and keys. Once the focus is lost, their releases may go to another window.
    fn release_everything(&mut self) {
        self.cancel_press();
        self.agents.held.clear();
        self.flight.held.clear();
        self.cx.gesture = Gesture::default();
        self.cx.modifiers = Modifiers::default();
    }

    /// Moves the flying camera, the walking units and the playing clips on.
    fn pass_time(&mut self, seconds: f64) {
        if let Some(step) = self.flight.step(&self.cx, seconds) {
            self.shift_camera(|from| navigate::moved(from, step));
        }
        let moved_units = self.agents.pass_time(&self.cx, seconds);
        if let Some(edit) = self.playback.pass_time(&self.cx, seconds) {
            self.cx.edits.push(edit);
        }
        if moved_units.is_empty() {
            return;
        }
        // The last click is forgotten if it was on a unit that walks away. Picked again, it would mark the floor.
        let clicked_hit = self.cx.picks.last_click.and_then(|click| click.pick.hit);
        let clicked = clicked_hit.map(|hit| self.picker().piece_of(&hit).object.slot);
        if moved_units.iter().any(|&(slot, _)| Some(slot) == clicked) {
            self.cx.picks.last_click = None;
        }
        self.cx.edits.push(Edit::MoveUnits(moved_units));
    }
}
