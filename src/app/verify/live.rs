//! Verifying what a window shows, again after every change, without ever making it wait.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use anyhow::{Result, anyhow};
use glam::{UVec2, Vec2};

use super::{Drawn, Report, compare};
use crate::app::document::Document;
use crate::app::draw::{DrawList, View};
use crate::app::editor::Views;
use crate::app::render::{Readback, Renderer};

#[derive(Clone, PartialEq)]
struct Question {
    size: UVec2,
    views: Vec<View>,
    shift: Vec2,
}

/// Stops the threads that hold the same flag when it is dropped.
struct Cancel(Arc<AtomicBool>);

impl Drop for Cancel {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

#[derive(Default)]
enum Stage {
    #[default]
    Waiting,
    Reading(Box<Readback>),
    Comparing {
        thread: JoinHandle<Option<Report>>,
        _cancel: Cancel,
    },
    Done(Arc<Report>),
}

#[derive(Default)]
pub struct Live {
    question: Option<Question>,
    stage: Stage,
}

impl Live {
    /// Says what is on screen, and with `shift` as `None` that nothing is to be verified. An answer
    /// about anything else is dropped at once, so a stale one is never shown.
    pub fn ask(&mut self, views: &Views, shift: Option<Vec2>) {
        let (size, views) = (views.layout.size, views.all().map(|(_, view)| view));
        let question = shift.map(|shift| Question { size, views: views.collect(), shift });
        if question != self.question {
            *self = Self { question, stage: Stage::Waiting };
        }
    }

    /// Starts on the question, if that has not happened yet.
    pub fn start(&mut self, renderer: &mut Renderer, list: &DrawList) -> Result<()> {
        if let (Some(_), Stage::Waiting) = (&self.question, &self.stage) {
            self.stage = Stage::Reading(Box::new(renderer.read_identities(list)?));
        }
        Ok(())
    }

    /// Whether [`Self::poll`] has to be called again.
    pub fn is_busy(&self) -> bool {
        matches!(self.stage, Stage::Reading(_) | Stage::Comparing { .. })
    }

    /// Moves the work on. Returns whether the report has just arrived.
    pub fn poll(&mut self, document: &Arc<Document>) -> Result<bool> {
        let was_busy = self.is_busy();
        self.stage = match (std::mem::take(&mut self.stage), &self.question) {
            (Stage::Reading(mut readback), Some(question)) => match readback.poll()? {
                None => Stage::Reading(readback),
                Some(texels) => {
                    let Question { size, views, shift } = question.clone();
                    let (document, flag) = (document.clone(), Arc::new(AtomicBool::new(false)));
                    let _cancel = Cancel(flag.clone());
                    let work =
                        move || compare(&document, &views, &Drawn { size, texels }, shift, &flag);
                    Stage::Comparing { thread: std::thread::Builder::new().spawn(work)?, _cancel }
                }
            },
            (Stage::Comparing { thread, _cancel }, _) if thread.is_finished() => {
                let report = thread
                    .join()
                    .ok()
                    .flatten()
                    .ok_or_else(|| anyhow!("verifying stopped early"))?;
                Stage::Done(Arc::new(report))
            }
            (stage, _) => stage,
        };
        Ok(was_busy && !self.is_busy())
    }

    pub fn report(&self) -> Option<&Arc<Report>> {
        match &self.stage {
            Stage::Done(report) => Some(report),
            _ => None,
        }
    }
}
