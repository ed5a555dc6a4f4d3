//! The tool in use, its settings, and what it shows.

use glam::{DMat3, Vec3};

use super::{Editor, Gizmo, Handle, NewShape, Tool, Transform, measure};
use crate::app::draw::View;

impl Editor {
    pub fn tool(&self) -> Tool {
        self.tool
    }

    pub fn new_shape(&self) -> NewShape {
        self.new_shape
    }

    pub fn has_x_ray(&self) -> bool {
        self.x_ray
    }

    pub fn has_local_axes(&self) -> bool {
        self.local_axes
    }

    /// Ctrl turns it on, or off if it is on anyway.
    pub fn snaps(&self) -> bool {
        self.snapping != self.modifiers.ctrl
    }

    pub fn gizmo_in(&self, view: View) -> Option<Gizmo> {
        self.selection.active()?;
        let axes = if self.local_axes { self.selection.axes } else { DMat3::IDENTITY };
        let pivot = self.transform().map_or(self.selection.pivot, Transform::pivot);
        Gizmo::new(self.tool, pivot, axes, view, self.views.layout.scale_factor)
    }

    /// The one under the cursor, or held.
    pub fn lit_handle(&self) -> Option<Handle> {
        self.transform().map(|transform| transform.handle).or(self.lit_handle)
    }

    /// Where a click would put an end of the measure.
    pub(super) fn measure_point(&self) -> Option<Vec3> {
        let hit = self.hover.filter(|_| self.tool == Tool::Measure)?.pick.hit?;
        Some(measure::point_of(self.document(), &hit, self.snaps()))
    }

    pub fn measured(&self) -> Option<[Vec3; 2]> {
        self.measure.ends(self.measure_point())
    }
}
