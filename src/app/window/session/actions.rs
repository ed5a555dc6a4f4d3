//! Carries out what the user asks for with a shortcut, a menu or a panel.

use super::Session;
use crate::app::editor::commands::Condition;
use crate::app::editor::{Action, Command, Event};
use crate::app::ui::{FileAction, Messages, Requests};
use crate::app::window::files::Transition;
use crate::app::window::saving::Destination;

impl Session<'_> {
    /// Carries out the requests that the panels made in one frame.
    pub(super) fn apply(&mut self, requests: Requests) {
        if requests.change_anything() {
            self.window.request_redraw();
        }
        for (piece, value) in requests.entered {
            self.editor.enter(piece, value);
        }
        for (rows, action) in requests.rows {
            self.editor.act_on(rows, action);
        }
        for action in requests.actions {
            self.act(action);
        }
        if let Some(answer) = requests.answer {
            self.files.answer(answer);
        }
        if let Some(path) = requests.path {
            self.files.submit_form(path);
        }
        if let Some(conventions) = requests.conventions {
            self.files.diagnosis.diagnose_with(conventions);
        }
        if let Some(notice) = requests.notice {
            self.notify(notice);
        }
        if requests.cancels_job {
            let was_file_job = self.files.cancel_job();
            if !was_file_job {
                self.editor.cancel_job();
            }
        }
        if requests.dismisses_messages {
            self.files.messages = Messages::default();
        }
        self.files.poll_saving(&mut self.editor, &self.window);
    }

    /// Carries out the action of a shortcut, a menu item or a button.
    pub(super) fn act(&mut self, action: Action) {
        match action {
            Action::Command(command) => _ = self.editor.handle(Event::Command(command)),
            // File actions are ignored during a drag, when the scene is in the middle of an edit.
            Action::New
            | Action::Open
            | Action::Import
            | Action::Locate
            | Action::Save
            | Action::SaveAs
                if self.editor.is_dragging() => {}
            Action::New => self.files.new_scene(),
            Action::Open => self.ask_for_path(FileAction::Open),
            Action::Import => self.ask_for_path(FileAction::Import),
            Action::Locate => self.ask_for_path(FileAction::Locate),
            Action::SaveAs => self.ask_for_path(FileAction::Save),
            Action::Save => self.save(),
            Action::Quit => self.quit(),
            Action::Find => self.focus_search(),
            Action::Escape => self.escape(),
            Action::Screenshot => self.wants_screenshot = true,
        }
        self.window.request_redraw();
    }

    fn ask_for_path(&mut self, action: FileAction) {
        self.files.ask_for_path(action, &self.editor, &self.window);
    }

    fn save(&mut self) {
        self.files.save(Destination::Own);
        // The save starts now, so that the next keys go to the path form, if that opens, or else
        // take effect after the save.
        self.files.poll_saving(&mut self.editor, &self.window);
    }

    fn quit(&mut self) {
        // Losing the focus cancels a drag and releases the keys that are held.
        self.editor.handle(Event::FocusLost);
        self.finish_typing();
        self.files.leave(Transition::Close);
    }

    /// Gives the keyboard to the outliner's search field.
    fn focus_search(&mut self) {
        if !self.editor.context().holds(Condition::HasSidePanel) {
            self.act(Action::Command(Command::ToggleSidePanel));
        }
        self.graphics.panels.focus_search();
        // The panels run now, so that the field gets keys that arrive before the next frame.
        let size = self.editor.views().layout.size;
        if size.min_element() > 0 {
            self.run_panels(size);
        }
    }

    /// Esc goes to a drag first, then to a prompt, a file job or the messages, then to the editor.
    fn escape(&mut self) {
        let was_used_by_files = !self.editor.is_dragging() && self.files.escape();
        if !was_used_by_files {
            self.editor.handle(Event::Command(Command::Escape));
        }
    }
}
