//! The overlay of the scene's tree: one level of it, and what a ray visits.

use glam::Vec3;

use super::Overlay;
use super::marks::{self, KEYLINE, RAY_COLOR, WHITE, faded};
use crate::Ray;
use crate::app::document::Document;
use crate::app::draw::{Mark, Rgba};
use crate::inspect::ext::*;
use crate::inspect::{self, TreeBox};

/// Of the visited nodes, and again of the tested shapes.
const MAX_VISITS_DRAWN: usize = 100;

#[derive(Clone, Debug)]
pub struct TreeOverlay {
    /// While it is on: the deepest level.
    deepest: Option<usize>,
    level: usize,
    overlay: Overlay,
}

impl Default for TreeOverlay {
    fn default() -> Self {
        Self { deepest: None, level: 1, overlay: Overlay::default() }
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

    pub fn overlay(&self) -> &Overlay {
        &self.overlay
    }

    pub(super) fn toggle(&mut self, document: &Document) {
        self.deepest = self.deepest.is_none().then(|| inspect::depth(document.scene()));
        self.overlay = Overlay::default();
    }

    /// This goes through the whole tree, so it waits for a drag to end.
    pub(super) fn measure(&mut self, document: &Document) {
        self.deepest = self.deepest.map(|_| inspect::depth(document.scene()));
    }

    pub(super) fn forget(&mut self) {
        self.overlay = Overlay::default();
    }

    pub(super) fn set_level(&mut self, level: usize) {
        (self.level, self.overlay) = (level, Overlay::default());
    }

    pub(super) fn refresh(&mut self, document: &Document, eye: Vec3) {
        if self.deepest.is_none() || !self.overlay.is_stale(eye) {
            return;
        }
        let level = self.level();
        let boxes = inspect::nearest_boxes(document.scene(), eye, level);
        let wanted = |found: TreeBox| Some(found).filter(|found| found.depth == level);
        let lines = |found: &TreeBox| {
            let is_node = found.object.is_none();
            marks::box_edges(found.bounds.corners()).map(move |(from, to)| match is_node {
                true => Mark::line(from, to, Self::LEVEL_COLOR, 1.4),
                false => Mark::line(from, to, faded(Self::LEVEL_COLOR, 170), 1.1).dashed(),
            })
        };
        self.overlay =
            Overlay::new(eye, boxes.map(wanted), |shown| shown.iter().flat_map(lines).collect());
    }

    /// The nodes of the chosen level are the boldest.
    pub(super) fn draw_visits(&self, list: &mut Vec<Mark>, document: &Document, ray: &Ray) {
        let visits = document.visits(ray);
        let mut outline = |bounds: crate::Aabb, color: Rgba, width: f32, when_hidden: f32| {
            let line = |(from, to)| Mark::line(from, to, color, width).when_hidden(when_hidden);
            list.extend(marks::box_edges(bounds.corners()).map(line));
        };
        for node in visits.nodes(document.scene()).take(MAX_VISITS_DRAWN) {
            if node.depth == self.level() {
                outline(node.bounds, KEYLINE, 4.2, 0.4);
                outline(node.bounds, Self::VISITED_COLOR, 2.6, 0.6);
            } else {
                outline(node.bounds, faded(Self::VISITED_COLOR, 200), 1.2, 0.45);
            }
        }
        for bounds in visits.shape_bounds(document.scene()).take(MAX_VISITS_DRAWN) {
            outline(bounds, Self::TESTED_COLOR, 1.4, 0.6);
        }
    }
}
