//! Surfaces that `f32` cannot place finely enough for a pixel to prove or disprove anything.

use super::rays::{ROUNDING, RayCaster, Seen};
use crate::Ray;
use crate::model::MapKind;

impl RayCaster<'_> {
    /// How far rounding can move the outline of what was seen across the screen, in pixels.
    pub fn blur(&self, ray: &Ray, seen: Seen) -> Option<f64> {
        let of_cut_out = self.rounding_of_cut_out(seen).unwrap_or(0.0);
        // An edge that is misplaced where it passes the eye is misplaced on screen all the way to the horizon.
        let outline = self.outline(ray, seen, 0.0);
        let to_outline =
            outline.map_or(f64::INFINITY, |(triangle, _)| triangle.outline_to_point(0.0));
        let pixel = self.pixel_size(to_outline.min(seen.depth.into()));
        Some((self.rounding(ray, seen)? + of_cut_out) / pixel)
    }

    /// How far rounding can move a cut-out's pattern over its triangle, in world units. A UV transform rounds by a
    /// share of the largest coordinate that it gives, which grows with every tile.
    fn rounding_of_cut_out(&self, seen: Seen) -> Option<f64> {
        let placed = self.visible(seen.piece)?.placed?;
        let geometry = &placed.surface.geometry;
        let triangle = seen.triangle.filter(|&index| index < geometry.triangle_count())?;
        let material = geometry.material_of(triangle).filter(|it| it.min_alpha().is_some())?;
        let map = material.map(MapKind::Alpha)?;
        if map.uv_transform == glam::Affine2::IDENTITY {
            return None;
        }
        let transform = map.uv_transform.as_daffine2();
        let uvs = geometry.vertices(triangle).map(|it| map.uv_of(it).as_dvec2());
        let largest = transform.matrix2.abs() * uvs[0].abs() + transform.translation.abs();

        let corners = placed.corners_in_world(triangle);
        let length_per_uv = |other: usize| {
            let span = transform.transform_vector2(uvs[other] - uvs[0]).length();
            if span > 0.0 { corners[other].distance(corners[0]) / span } else { 0.0 }
        };
        Some(ROUNDING * largest.max_element() * length_per_uv(1).max(length_per_uv(2)))
    }
}
