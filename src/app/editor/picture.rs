//! The editor's state as a draw list.

use super::volumes::{CIRCLE_SEGMENTS, draw_volume};
use super::{Editor, Inspected, Tool, marks};
use crate::app::document::Body;
use crate::app::draw::{DrawList, Highlight, HoverStyle, Mark, View};
use crate::{Hit, inspect};

impl Editor {
    pub fn draw_list(&self) -> DrawList {
        let highlight = |piece| Highlight {
            pieces: [piece].into(),
            bounds: inspect::quick_bounds(self.original().piece(piece).shape),
        };
        DrawList {
            size: self.views.layout.size,
            scale_factor: self.views.layout.scale_factor,
            solids: self.store.solids.clone(),
            meshes: self.store.meshes.clone(),
            bounds: self.original().visible_bounds(),
            views: self.views.all().map(|(_, view)| view).collect(),
            hover: self.hovered().map(highlight),
            hover_style: match self.hovered() {
                Some(_) if self.hover.is_none() => HoverStyle::ShowsThrough,
                Some(piece) if self.document().piece(piece).is_floor() => HoverStyle::Faint,
                _ => HoverStyle::Plain,
            },
            selection: self.selection.active().map(|_| Highlight {
                pieces: self.selection.pieces().clone(),
                bounds: self.selection.bounds.filter(|_| self.transform().is_none()),
            }),
            walk_area: self.walk_overlay.marks(),
            tree: self.tree.overlay().marks(),
            volumes: self.volumes.overlay().marks(),
            marks: self.views.all().map(|(index, view)| self.marks_in(index, &view)).collect(),
        }
    }

    fn marks_in(&self, view_index: usize, view: &View) -> Vec<Mark> {
        let mut list = Vec::new();
        if let Some((_, probe)) = self.inspected().filter(|_| self.tree.deepest().is_some()) {
            self.tree.draw_visits(&mut list, self.document(), &probe.pick.ray);
        }
        if let Some(frozen) = &self.frozen {
            frozen
                .draw(&mut list, self.selection.active().map(|piece| self.document().piece(piece)));
        }
        self.draw_routes(&mut list);
        let last_click = self
            .inspected()
            .filter(|(which, _)| *which == Inspected::LastClick && self.tool == Tool::Select);
        if let Some(probe) = self
            .hover
            .or(last_click.map(|(_, probe)| probe))
            .filter(|_| self.lit_handle().is_none())
        {
            // In its own view a ray is a point.
            if probe.view_index != view_index {
                marks::ray(&mut list, &probe.pick, probe.drawn_length());
            }
            if let Some(hit) = probe.pick.hit {
                self.draw_what_was_hit(&mut list, &hit);
                marks::hit(&mut list, &hit, view, self.views.layout.scale_factor);
            }
        }
        self.draw_tool(&mut list, view);
        list
    }

    fn draw_tool(&self, list: &mut Vec<Mark>, view: &View) {
        self.measure.draw(list, self.measure_point());
        if let Some(body) = self
            .hover
            .filter(|_| self.tool == Tool::Add && !self.is_dragging())
            .and_then(|probe| self.new_shape.at(&probe))
        {
            match body {
                Body::Volume(volume) => draw_volume(list, &volume.into(), CIRCLE_SEGMENTS.2 as u16),
                _ => body.unit().into_iter().for_each(|unit| marks::cylinder(list, unit)),
            }
        }
        self.transform().into_iter().for_each(|transform| transform.draw(list));
        if let Some(gizmo) = self.gizmo_in(*view) {
            // Of four, only the one that the cursor is at lights up.
            let pointed_in = self
                .transform()
                .map(|transform| transform.gizmo.view)
                .or(self.hover.map(|probe| probe.pick.view));
            let is_here = pointed_in.is_some_and(|other| other.viewport == view.viewport);
            gizmo.draw(
                list,
                self.lit_handle().filter(|_| is_here),
                is_here && self.transform().is_some(),
            );
        }
    }

    /// On a part: the triangle, or the proxy that stands in for them all.
    fn draw_what_was_hit(&self, list: &mut Vec<Mark>, hit: &Hit) {
        let piece = self.document().piece_of(hit);
        match (piece.model_part(), hit.triangle) {
            (Some(part), Some(triangle)) => marks::triangle(
                list,
                part.corners_in_world(triangle.index).map(|corner| corner.as_vec3()),
            ),
            (Some(_), None) => draw_volume(list, piece.shape, CIRCLE_SEGMENTS.2 as u16),
            (None, _) => {}
        }
    }
}
