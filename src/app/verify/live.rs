//! Verifying what a window shows, again after every change, without ever making it wait.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use glam::{UVec2, Vec2};

use super::{Drawn, Report, compare};
use crate::app::document::{Document, Revision};
use crate::app::draw::{DrawList, View};
use crate::app::editor::Editor;
use crate::app::jobs::Job;
use crate::app::render::{Capture, Renderer};

#[derive(Clone, PartialEq)]
struct Question {
    revision: Revision,
    size: UVec2,
    views: Vec<View>,
    shift: Vec2,
}

#[derive(Default)]
enum Stage {
    #[default]
    Waiting,
    Reading(Box<Capture>),
    Comparing(Job<Report>),
    Done(Arc<Report>),
}

#[derive(Default)]
pub struct Live {
    question: Option<Question>,
    stage: Stage,
}

impl Live {
    /// Says what is on screen. An answer about anything else is dropped at once, so a stale one is
    /// never shown.
    pub fn ask(&mut self, editor: &Editor) {
        let (size, revision) = (editor.views().layout.size, editor.document().revision());
        let views = editor.views().all().map(|(_, view)| view).collect();
        let question = editor.verify_shift().map(|shift| Question { revision, size, views, shift });
        if question != self.question {
            *self = Self { question, stage: Stage::Waiting };
        }
    }

    /// Starts on the question, if that has not happened yet.
    pub fn start(&mut self, renderer: &mut Renderer, list: &DrawList) -> Result<()> {
        if let (Some(_), Stage::Waiting) = (&self.question, &self.stage) {
            self.stage = Stage::Reading(Box::new(renderer.capture(list)?));
        }
        Ok(())
    }

    /// Whether [`Self::poll`] has to be called again.
    pub fn is_busy(&self) -> bool {
        matches!(self.stage, Stage::Reading(..) | Stage::Comparing(_))
    }

    /// Moves the work on. Returns whether the report has just arrived.
    pub fn poll(&mut self, document: &Arc<Document>) -> Result<bool> {
        let was_busy = self.is_busy();
        self.stage = match (std::mem::take(&mut self.stage), &self.question) {
            (Stage::Reading(mut capture), Some(question)) => {
                if capture.ids.poll()? && capture.reference.poll()? {
                    let Question { views, shift, .. } = question.clone();
                    let (drawn, document) = (Drawn::wait_for(*capture)?, document.clone());
                    Stage::Comparing(Job::start("Verifying", move |progress| {
                        Ok(compare(&document, &views, &drawn, shift, progress)?)
                    }))
                } else {
                    Stage::Reading(capture)
                }
            }
            (Stage::Comparing(job), _) => match job.wait(Duration::ZERO).transpose()? {
                None => Stage::Comparing(job),
                Some(report) => Stage::Done(Arc::new(report)),
            },
            (stage @ (Stage::Waiting | Stage::Reading(_) | Stage::Done(_)), _) => stage,
        };
        Ok(was_busy && !self.is_busy())
    }

    pub fn report(&self) -> Option<&Arc<Report>> {
        match &self.stage {
            Stage::Done(report) => Some(report),
            Stage::Waiting | Stage::Reading(_) | Stage::Comparing(_) => None,
        }
    }
}
