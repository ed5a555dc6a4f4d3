//! The editor's state as a draw list.

use super::{Editor, Inspected, marks};
use crate::app::draw::{DrawList, Highlight, HoverStyle, Mark, View};

impl Editor {
    pub fn draw_list(&self) -> DrawList {
        let highlight =
            |index| Highlight { index, bounds: self.document.object(index).shape.bounds() };
        DrawList {
            size: self.views.layout.size,
            scale_factor: self.views.layout.scale_factor,
            solids: self.solids.clone(),
            bounds: self.document.visible_bounds(),
            views: self.views.all().map(|(_, view)| view).collect(),
            hover: self.hovered().map(highlight),
            hover_style: match self.hovered() {
                Some(_) if self.hover.is_none() => HoverStyle::ShowsThrough,
                Some(index) if self.document.object(index).is_floor() => HoverStyle::Faint,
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
            frozen.draw(&mut list, self.selection.map(|index| self.document.object(index)));
        }
        let last_click = self.inspected().filter(|(which, _)| *which == Inspected::LastClick);
        if let Some(probe) = self.hover.or(last_click.map(|(_, probe)| probe)) {
            // In its own view a ray is a point.
            if probe.view_index != view_index {
                marks::ray(&mut list, &probe.pick, probe.drawn_length());
            }
            if let Some(hit) = probe.pick.hit {
                marks::hit(&mut list, &hit, view, self.views.layout.scale_factor);
            }
        }
        list
    }
}
