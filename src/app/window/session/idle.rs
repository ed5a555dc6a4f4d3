//! The work between events: polling jobs, switching scenes, and deciding when to wake up next.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::Session;
use crate::app::editor::{Editor, Event};
use crate::app::notice::Notice;
use crate::app::ui::{Messages, Panels};
use crate::app::verify::LiveVerifier;
use crate::app::window::files::Transition;
use crate::app::window::recovery::{Recovery, RecoveryEntry};
use crate::app::{jobs, text};

/// How often running jobs are polled.
const POLL_INTERVAL: Duration = Duration::from_millis(15);

impl Session<'_> {
    /// Does what is due, and returns when to be called again if no event comes.
    pub fn idle(&mut self) -> Result<Option<Instant>> {
        self.poll_edits_and_files()?;
        if let Some(transition) = self.files.take_ready_transition(&self.editor) {
            self.recovery.discard();
            match transition {
                Transition::Close => {
                    self.is_closed = true;
                    return Ok(None);
                }
                Transition::Replace { editor, restored_from } => {
                    self.replace_editor(*editor, restored_from)
                }
            }
        }
        self.update_recovery();
        self.update_title();
        if let Some(notice) = self.files.notice.take().or(self.editor.take_notice()) {
            self.notify(notice);
        }

        let now = Instant::now();
        let is_frame_due = self.next_frame.take_if(|due| *due <= now).is_some();
        let has_new_report = self.graphics.live.poll(&self.editor)?;
        if is_frame_due || has_new_report {
            self.window.request_redraw();
        }
        Ok(self.next_wake_up(now))
    }

    fn poll_edits_and_files(&mut self) -> Result<()> {
        // Typing holds back reloads, which could replace the piece that is being edited. The search
        // field edits no piece, so it does not count.
        let is_typing = self.is_typing() && !Panels::is_searching(&self.graphics.gui.context);
        let was_busy = self.editor.is_busy();
        if was_busy {
            self.editor.update();
        }
        let have_files_changed = self.files.poll(&mut self.editor, &self.window, is_typing)?;
        if have_files_changed || (was_busy && !self.editor.is_busy()) {
            self.window.request_redraw();
        }
        Ok(())
    }

    /// Switches to another scene. `restored_from` is its recovery entry, if it is restored work.
    fn replace_editor(&mut self, mut editor: Editor, restored_from: Option<RecoveryEntry>) {
        editor.keep_preferences(&self.editor);
        if let Some(entry) = restored_from {
            self.recovery = Recovery::adopting(entry, &editor);
            self.files.notice = Some(Notice::done("Restored. It is not saved yet"));
        }
        let layout = self.editor.views().layout;
        jobs::discard(std::mem::replace(&mut self.editor, editor));
        self.graphics.live = LiveVerifier::default();
        self.set_up_document();
        // A half-typed value was meant for the old document, and is dropped.
        self.graphics.panels.take_typing();
        // The new editor needs the layout and the cursor now, as events may precede the next frame.
        self.editor.handle(Event::Layout(layout));
        self.report_cursor();
        self.window.request_redraw();
    }

    /// Keeps the copy of unsaved work up to date. Only the first failure is reported.
    fn update_recovery(&mut self) {
        const HEADING: &str = "Unsaved work would not survive a crash";
        if let Err(error) = self.recovery.update(&self.editor)
            && !self.has_reported_recovery_failure
        {
            self.has_reported_recovery_failure = true;
            text::warn(&format!("{}: {error:#}", HEADING.to_lowercase()));
            self.files.messages = Messages::of_error(HEADING, &error);
            self.window.request_redraw();
        }
    }

    fn update_title(&mut self) {
        let title = self.editor.title();
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
            // A new title means another scene or a new edit, so a notice like "Saved" may be stale.
            self.notice = None;
        }
    }

    fn next_wake_up(&self, now: Instant) -> Option<Instant> {
        let soon = now + POLL_INTERVAL;
        let has_job =
            self.graphics.live.is_busy() || self.editor.is_busy() || self.recovery.is_busy();
        let job_poll = has_job.then_some(soon);
        [self.next_frame, job_poll, self.files.next_poll(soon)].into_iter().flatten().min()
    }
}
