//! Shows why a unit cannot get to its goal: on a card, and at the place. It stays until the unit is sent somewhere
//! else, the scenery or the unit's size changes, or the user dismisses it.

use std::sync::Arc;

use glam::Vec3;

use super::hindrance::{self, Hindrance};
use crate::Hit;
use crate::app::document::{PieceId, Revision, Slot, Unit};
use crate::app::editor::card::{Card, CardRow, Label};
use crate::app::editor::context::Context;
use crate::app::jobs::Job;
use crate::app::text;
use crate::walk::{WalkArea, Walker};

pub struct HindranceReport {
    slot: Slot,
    unit_name: String,
    walker: Walker,
    scenery: Revision,
    numbering: Revision,
    state: ReportState,
}

enum ReportState {
    Searching(Job<Hindrance>),
    Found(Hindrance),
}

impl HindranceReport {
    /// Starts the search for the cause. `path_end` is the nearest point to the click that the unit can reach.
    pub fn start(
        cx: &Context,
        slot: Slot,
        unit: Unit,
        click: Hit,
        path_end: Vec3,
        cached_area: Option<Arc<WalkArea>>,
    ) -> Self {
        let document = cx.document().clone();
        let unit_name = text::excerpt(&document.object(slot).name());
        let revisions = document.revisions();
        let job = Job::start("Finding what is in the way", move |progress| {
            hindrance::find(&document, unit, &click, path_end, cached_area.as_deref(), progress)
        });
        let state = ReportState::Searching(job);
        Self {
            slot,
            unit_name,
            walker: unit.walker,
            scenery: revisions.scenery,
            numbering: revisions.numbering,
            state,
        }
    }

    /// Whether the scenery and the unit are still those that the report is about.
    pub fn holds(&self, cx: &Context) -> bool {
        let revisions = cx.document().revisions();
        revisions.scenery == self.scenery
            && revisions.numbering == self.numbering
            && cx.unit(self.slot).is_some_and(|unit| unit.walker == self.walker)
    }

    /// Waits for the search, and returns its sentence if it has just ended.
    pub fn wait(&mut self, cx: &Context) -> Option<String> {
        let ReportState::Searching(job) = &self.state else { return None };
        let hindrance =
            job.wait(cx.timeout)?.unwrap_or_else(|error| Hindrance::nowhere(format!("{error:#}")));
        self.state = ReportState::Found(hindrance);
        Some(self.sentence())
    }

    pub fn is_busy(&self) -> bool {
        self.found().is_none()
    }

    fn found(&self) -> Option<&Hindrance> {
        match &self.state {
            ReportState::Searching(_) => None,
            ReportState::Found(hindrance) => Some(hindrance),
        }
    }

    fn sentence(&self) -> String {
        let cause = self.found().map_or("finding out why…", |hindrance| &hindrance.cause);
        format!("{} cannot get there: {cause}", self.unit_name)
    }

    pub fn pieces(&self) -> &[PieceId] {
        self.found().map_or(&[], |hindrance| &hindrance.pieces)
    }

    pub fn card(&self) -> Card {
        Card {
            title: "No way",
            rows: vec![CardRow::Note(self.sentence()), CardRow::note("Esc clears this.")],
        }
    }

    pub fn label(&self) -> Option<Label> {
        let (point, fault) = self.found()?.place?;
        Some(Label::Name(point, fault))
    }
}
