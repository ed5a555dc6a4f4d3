//! The lines, points, quads and triangles that are drawn over the scene.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

/// A colour in sRGB, and its opacity.
pub type Rgba = [u8; 4];

/// An overlay line, point, quad or triangle, as `shaders/overlay.wgsl` takes it. It is never picked.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct OverlayShape {
    points: [[f32; 3]; 3],
    color: Rgba,
    /// The width in logical pixels; 0 for a quad, and -1 for a triangle.
    width: f32,
    /// The fraction of the shape's opacity that is left where an object hides it.
    when_hidden: f32,
    /// The distance from one dash to the next, in logical pixels; 0 for a solid line.
    dash_period: f32,
    /// The fraction of the shape's opacity that is left within the selection's silhouette.
    on_selection: f32,
}

/// A line with round ends. `width` is in logical pixels.
pub fn line(from: Vec3, to: Vec3, color: Rgba, width: f32) -> OverlayShape {
    let points = [from, to, to].map(Into::into);
    OverlayShape { points, color, width, when_hidden: 0.2, dash_period: 0.0, on_selection: 1.0 }
}

/// A disc. `diameter` is in logical pixels.
pub fn point(position: Vec3, color: Rgba, diameter: f32) -> OverlayShape {
    line(position, position, color, diameter)
}

/// A parallelogram, given by one corner and then its two neighbours.
pub fn quad(corners: [Vec3; 3], color: Rgba) -> OverlayShape {
    OverlayShape { points: corners.map(Into::into), ..point(Vec3::ZERO, color, 0.0) }
}

pub fn triangle(corners: [Vec3; 3], color: Rgba) -> OverlayShape {
    OverlayShape { width: -1.0, ..quad(corners, color) }
}

impl OverlayShape {
    pub fn dashed(self) -> Self {
        Self { dash_period: 9.0, ..self }
    }

    /// Leaves the shape out within the selection's silhouette. There has to be a selection.
    pub fn outside_selection(self) -> Self {
        Self { on_selection: 0.0, ..self }
    }

    /// Sets the fraction of the opacity that is left where an object hides the shape.
    pub fn when_hidden(self, fraction: f32) -> Self {
        Self { when_hidden: fraction, ..self }
    }
}
