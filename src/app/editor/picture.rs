//! The editor's state as a draw list.

use super::volumes::{CIRCLE_SEGMENTS, draw_volume};
use super::{Editor, Inspected, marks};
use crate::app::draw::{DrawList, Highlight, HoverStyle, Mark, View};
use crate::{Hit, internals};

impl Editor {
    pub fn draw_list(&self) -> DrawList {
        let highlight = |piece| Highlight {
            piece,
            bounds: internals::quick_bounds(self.original.piece(piece).shape),
        };
        DrawList {
            size: self.views.layout.size,
            scale_factor: self.views.layout.scale_factor,
            solids: self.solids.clone(),
            meshes: self.meshes.clone(),
            bounds: self.document.visible_bounds(),
            views: self.views.all().map(|(_, view)| view).collect(),
            hover: self.hovered().map(highlight),
            hover_style: match self.hovered() {
                Some(_) if self.hover.is_none() => HoverStyle::ShowsThrough,
                Some(piece) if self.document.piece(piece).is_floor() => HoverStyle::Faint,
                _ => HoverStyle::Plain,
            },
            selection: self.selection.map(highlight),
            volumes: self.volumes.overlay().marks(),
            tree: self.tree.overlay().marks(),
            marks: self.views.all().map(|(index, view)| self.marks_in(index, &view)).collect(),
        }
    }

    fn marks_in(&self, view_index: usize, view: &View) -> Vec<Mark> {
        let mut list = Vec::new();
        if let Some((_, probe)) = self.inspected().filter(|_| self.tree.deepest().is_some()) {
            self.tree.draw_visits(&mut list, &self.document, &probe.pick.ray);
        }
        if let Some(frozen) = &self.frozen {
            frozen.draw(&mut list, self.selection.map(|piece| self.document.piece(piece)));
        }
        let last_click = self.inspected().filter(|(which, _)| *which == Inspected::LastClick);
        if let Some(probe) = self.hover.or(last_click.map(|(_, probe)| probe)) {
            // In its own view a ray is a point.
            if probe.view_index != view_index {
                marks::ray(&mut list, &probe.pick, probe.drawn_length());
            }
            if let Some(hit) = probe.pick.hit {
                self.draw_what_was_hit(&mut list, &hit);
                marks::hit(&mut list, &hit, view, self.views.layout.scale_factor);
            }
        }
        list
    }

    /// On a part: the triangle, or the proxy that stands in for them all.
    fn draw_what_was_hit(&self, list: &mut Vec<Mark>, hit: &Hit) {
        let piece = self.document.piece_of(hit);
        match (piece.part, hit.triangle) {
            (Some(part), Some(triangle)) => marks::triangle(
                list,
                part.corners_in_world(triangle.index).map(|corner| corner.as_vec3()),
            ),
            (Some(_), None) => draw_volume(list, piece.shape, CIRCLE_SEGMENTS.2 as u16),
            (None, _) => {}
        }
    }
}
