//! The overlay of the scene's tree: one level of it, and what a ray visits.

use std::sync::Arc;

use glam::Vec3;

use super::marks::{self, KEYLINE, RAY_COLOR, WHITE, faded};
use crate::Ray;
use crate::app::document::Document;
use crate::app::draw::{Mark, Rgba};
use crate::app::limits;
use crate::internals::{self, TreeBox};

/// Of the visited nodes, and again of the tested shapes.
const MOST_VISITS_DRAWN: usize = 100;

#[derive(Clone, Debug)]
pub struct TreeOverlay {
    /// While it is on: the deepest level.
    deepest: Option<usize>,
    level: usize,
    marks: Arc<[Mark]>,
    shown: usize,
    up_to_date: bool,
    /// If there were too many to show: the point that those shown are nearest to.
    chosen_near: Option<Vec3>,
}

impl Default for TreeOverlay {
    fn default() -> Self {
        let marks = Arc::default();
        Self { deepest: None, level: 1, marks, shown: 0, up_to_date: false, chosen_near: None }
    }
}

impl TreeOverlay {
    pub const LEVEL_COLOR: Rgba = [120, 200, 255, 255];
    pub const VISITED_COLOR: Rgba = RAY_COLOR;
    pub const TESTED_COLOR: Rgba = WHITE;

    /// `None` while the overlay is off.
    pub fn deepest(&self) -> Option<usize> {
        self.deepest
    }

    /// The root's is 0.
    pub fn level(&self) -> usize {
        self.level.min(self.deepest.unwrap_or(0))
    }

    /// How many of the level's boxes are drawn.
    pub fn shown(&self) -> usize {
        self.shown
    }

    pub fn is_partial(&self) -> bool {
        self.chosen_near.is_some()
    }

    pub(super) fn toggle(&mut self, document: &Document) {
        self.deepest = self.deepest.is_none().then(|| internals::depth(document.scene()));
        self.up_to_date = false;
    }

    pub(super) fn set_level(&mut self, level: usize) {
        (self.level, self.up_to_date) = (level, false);
    }

    pub(super) fn marks(&self) -> Arc<[Mark]> {
        self.marks.clone()
    }

    pub(super) fn refresh(&mut self, document: &Document, eye: Vec3) {
        if self.up_to_date && self.chosen_near.is_none_or(|point| point == eye) {
            return;
        }
        let level = self.level();
        let boxes = internals::nearest_boxes(document.scene(), eye, level);
        let wanted = |found: TreeBox| Some(found).filter(|found| found.depth == level);
        let (shown, is_partial) = match self.deepest {
            Some(_) => limits::first_for_overlay(boxes.map(wanted)),
            None => (Vec::new(), false),
        };
        let lines = |found: &TreeBox| {
            let is_node = found.object.is_none();
            marks::box_edges(found.bounds.corners()).map(move |(from, to)| match is_node {
                true => Mark::line(from, to, Self::LEVEL_COLOR, 1.4),
                false => Mark::line(from, to, faded(Self::LEVEL_COLOR, 170), 1.1).dashed(),
            })
        };
        (self.marks, self.shown) = (shown.iter().flat_map(lines).collect(), shown.len());
        (self.chosen_near, self.up_to_date) = (is_partial.then_some(eye), true);
    }

    /// The nodes of the chosen level are the boldest.
    pub(super) fn draw_visits(&self, list: &mut Vec<Mark>, document: &Document, ray: &Ray) {
        let visits = document.visits(ray);
        let mut outline = |bounds: crate::Aabb, color: Rgba, width: f32, when_hidden: f32| {
            let line = |(from, to)| Mark::line(from, to, color, width).when_hidden(when_hidden);
            list.extend(marks::box_edges(bounds.corners()).map(line));
        };
        for node in visits.nodes(document.scene()).take(MOST_VISITS_DRAWN) {
            if node.depth == self.level() {
                outline(node.bounds, KEYLINE, 4.2, 0.4);
                outline(node.bounds, Self::VISITED_COLOR, 2.6, 0.6);
            } else {
                outline(node.bounds, faded(Self::VISITED_COLOR, 200), 1.2, 0.45);
            }
        }
        for bounds in visits.shape_bounds(document.scene()).take(MOST_VISITS_DRAWN) {
            outline(bounds, Self::TESTED_COLOR, 1.4, 0.6);
        }
    }
}
