//! Marks for the things nearest the eye, kept until the choice of them may have changed.

use std::sync::Arc;

use glam::Vec3;

use crate::app::draw::Mark;
use crate::app::limits::{OVERLAY_BOXES, OVERLAY_SEARCH};

/// The default has no marks, and is stale.
#[derive(Clone, Debug, Default)]
pub struct Overlay {
    marks: Arc<[Mark]>,
    shown: usize,
    is_made: bool,
    /// If some may have been left out: the point that those shown are nearest to.
    chosen_near: Option<Vec3>,
}

impl Overlay {
    /// `search` goes through boxes, nearest to `eye` first, and gives what each has to show.
    pub(super) fn new<T>(
        eye: Vec3,
        mut search: impl Iterator<Item = Option<T>>,
        draw: impl FnOnce(&[T]) -> Vec<Mark>,
    ) -> Self {
        let looked_at = search.by_ref().take(OVERLAY_SEARCH);
        let mut found: Vec<_> = looked_at.flatten().take(OVERLAY_BOXES + 1).collect();
        let is_partial = found.len() > OVERLAY_BOXES || search.next().is_some();
        found.truncate(OVERLAY_BOXES);
        let chosen_near = is_partial.then_some(eye);
        Self { marks: draw(&found).into(), shown: found.len(), is_made: true, chosen_near }
    }

    pub(super) fn is_stale(&self, eye: Vec3) -> bool {
        !self.is_made || self.chosen_near.is_some_and(|point| point != eye)
    }

    pub(super) fn marks(&self) -> Arc<[Mark]> {
        self.marks.clone()
    }

    /// How many things are drawn.
    pub fn shown(&self) -> usize {
        self.shown
    }

    pub fn is_partial(&self) -> bool {
        self.chosen_near.is_some()
    }
}
