//! Runs the panels for one frame: they show the editor's state, and their requests are applied.

use std::time::{Duration, Instant};

use glam::UVec2;

use super::Session;
use crate::app::editor::Event;
use crate::app::ui::{Requests, Status};

/// The time between frames of the progress bar. More frames would slow the job down.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(80);

impl Session<'_> {
    /// Lays out the panels for a window of `size`. Returns whether they are up to date; if they
    /// have changed the editor, they need another frame to show that.
    pub(super) fn run_panels(&mut self, size: UVec2) -> bool {
        let now = Instant::now();
        self.notice.take_if(|shown| shown.expires_at <= now);
        if self.is_scene_new {
            self.graphics.panels.set_up_for(self.editor.document());
        }
        self.graphics.live.ask(&self.editor);
        let status = Status {
            editor: &self.editor,
            size,
            report: self.graphics.live.report(),
            tally: self.graphics.live.tally(),
            notice: self.notice.as_ref().map(|shown| &shown.notice),
            activity: self.files.activity().or(self.editor.activity()),
            messages: &self.files.messages,
            findings: self.files.diagnosis.findings.as_ref(),
            question: self.files.question.as_ref().map(|(question, _)| question),
            fraction_drawn: self.graphics.renderer.fraction_drawn(),
        };
        let mut requests = Requests::default();
        let mut layout = self.editor.views().layout;
        let output = self.graphics.gui.run(&self.window, &self.graphics.screen.gpu, size, |ui| {
            layout = self.graphics.panels.show(ui, &status, &mut self.files.form, &mut requests);
        });

        // The views get the area that the panels have left.
        let shown_layout = self.editor.views().layout;
        let shown_hover = self.editor.hover().copied();
        self.editor.handle(Event::Layout(layout));
        if std::mem::take(&mut self.is_scene_new) {
            self.editor.fit_first_view();
        }
        self.editor.handle(Event::Preview(requests.preview));
        let is_same_row = requests.pointed_proxy == self.editor.context().pointed_proxy;
        if !is_same_row {
            self.editor.handle(Event::PointAtProxy(requests.pointed_proxy));
        }
        // A card may have opened or closed under a resting cursor.
        self.report_cursor();
        let is_up_to_date = !requests.change_anything()
            && is_same_row
            && shown_layout == layout
            && shown_hover == self.editor.hover().copied();
        requests.notice = output.notice.or(requests.notice);
        self.apply(requests);

        let repaint_at = now.checked_add(output.repaint_after);
        let notice_expires_at = self.notice.as_ref().map(|shown| shown.expires_at);
        let has_job = self.files.has_job() || self.editor.is_busy();
        let progress_due_at = has_job.then(|| now + PROGRESS_INTERVAL);
        self.next_frame =
            [repaint_at, notice_expires_at, progress_due_at].into_iter().flatten().min();
        is_up_to_date
    }

    /// Runs the panels until they have seen every queued click and key. Which field has the
    /// keyboard, and what was typed into it, must not depend on the frame rate.
    pub(super) fn catch_up_panels(&mut self) {
        let size = self.editor.views().layout.size;
        while size.min_element() > 0 && self.graphics.gui.has_queued_input() {
            self.run_panels(size);
            self.window.request_redraw();
        }
    }
}
