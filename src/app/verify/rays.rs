//! Casting rays through the pixels of a view: against the whole scene as a pick does, or against a single piece or
//! primitive. Every hit comes with its error bounds, from `error_bounds.rs`.

use std::ops::Range;

use glam::{UVec2, Vec2};

use super::sample::{RayHit, Sample};
use super::triangle::RayTriangle;
use crate::app::diagnose::MistakenView;
use crate::app::document::{Piece, PieceId};
use crate::app::picking::Picker;
use crate::app::view::View;
use crate::scene::{Frontmost, Pair};
use crate::{Hit, Ray, Shape, SurfaceHit, TriangleHit};

/// A rectangle of whole pixels.
#[derive(Clone, Copy)]
pub struct PixelRect {
    /// The top left pixel.
    start: UVec2,
    /// One past the bottom right pixel, on both axes.
    end: UVec2,
}

impl PixelRect {
    pub fn columns(self) -> Range<u32> {
        self.start.x..self.end.x
    }

    pub fn rows(self) -> Range<u32> {
        self.start.y..self.end.y
    }

    pub fn pixel_count(self) -> usize {
        (self.end - self.start).element_product() as usize
    }

    /// Whether all eight neighbours of a pixel are in the rectangle.
    pub fn surrounds(self, pixel: UVec2) -> bool {
        pixel.cmpgt(self.start).all() && (pixel + 1).cmplt(self.end).all()
    }
}

/// Casts rays through the pixels of one view.
#[derive(Clone, Copy)]
pub struct RayCaster<'a> {
    pub picker: Picker<'a>,
    pub view: &'a View,
    /// The mistake that is injected into the rays, if any.
    pub mistake: Option<&'a MistakenView>,
    /// The size of one pixel in world units, at a depth of 1.
    unit_pixel_size: f64,
}

impl<'a> RayCaster<'a> {
    pub fn new(picker: Picker<'a>, view: &'a View, mistake: Option<&'a MistakenView>) -> Self {
        Self { picker, view, mistake, unit_pixel_size: view.pixel_size(1.0) }
    }

    /// The pixels that the view covers.
    pub fn pixels(&self) -> PixelRect {
        let start = self.view.viewport.top_left().as_uvec2();
        PixelRect { start, end: start + self.view.viewport.size().as_uvec2() }
    }

    /// The size of one pixel at a depth, in world units.
    pub fn pixel_size(&self, depth: f64) -> f64 {
        if self.view.is_orthographic() {
            self.unit_pixel_size
        } else {
            self.unit_pixel_size * depth
        }
    }

    /// The depth that is gained by moving one unit along a ray.
    pub fn depth_per_distance(&self, ray: &Ray) -> f64 {
        -ray.direction().as_dvec3().dot(self.view.camera.world_from_view().z_axis)
    }

    /// A cursor's ray, before the section clips it.
    pub fn uncut_ray(&self, cursor: Vec2) -> Option<Ray> {
        match self.mistake {
            None => self.view.camera.ray(cursor, self.view.viewport),
            Some(mistaken) => mistaken.ray(cursor),
        }
    }

    /// The part of a cursor's ray that the clip planes and the section leave.
    pub fn ray(&self, cursor: Vec2) -> Option<Ray> {
        self.picker.clip(&self.uncut_ray(cursor)?)
    }

    /// The piece with this id, unless it is hidden or does not exist.
    pub fn visible_piece(&self, id: PieceId) -> Option<Piece<'a>> {
        self.picker.try_piece(id).filter(|piece| piece.is_drawn)
    }

    /// What the program picks under a cursor.
    pub fn pick(&self, cursor: Vec2) -> Option<RayHit> {
        let ray = self.ray(cursor);
        let face = ray.and_then(|ray| self.picker.pick(&ray));
        self.frontmost(cursor, ray, face)
    }

    /// [`Self::pick`] for each cursor, with the rays cast in packets.
    pub fn pick_many(&self, cursors: &[Vec2]) -> Vec<Option<RayHit>> {
        let mut rays = Vec::new();
        let mut cursor_of_ray = Vec::new();
        for (cursor_index, &cursor) in cursors.iter().enumerate() {
            if let Some(ray) = self.ray(cursor) {
                rays.push(ray);
                cursor_of_ray.push(cursor_index);
            }
        }
        let mut face_hits: Vec<Option<(Ray, Hit)>> = vec![None; cursors.len()];
        self.picker.pick_many(&rays, &mut |ray_index, hit| {
            face_hits[cursor_of_ray[ray_index]] = Some((rays[ray_index], *hit));
        });
        let mut picks = Vec::with_capacity(cursors.len());
        for (&cursor, face_hit) in cursors.iter().zip(face_hits) {
            let (ray, face) = face_hit.unzip();
            picks.push(self.frontmost(cursor, ray, face));
        }
        picks
    }

    /// Chooses between the face that a cursor's ray hit and any point or line under the cursor.
    fn frontmost(&self, cursor: Vec2, ray: Option<Ray>, face: Option<Hit>) -> Option<RayHit> {
        let cone = self.cone_cast(cursor);
        Some(match self.picker.frontmost(face, cone.as_ref())? {
            Frontmost::Face(hit) => self.measure_hit(&ray?, &hit),
            Frontmost::Element(hit) => self.measure_element(&cone?, hit),
        })
    }

    /// The nearest face along a ray. Points and lines are ignored.
    pub fn pick_face(&self, ray: &Ray) -> Option<RayHit> {
        Some(self.measure_hit(ray, &self.picker.pick(ray)?))
    }

    /// Casts against one piece alone. A hidden piece is never hit.
    pub fn cast_at_piece(&self, cursor: Vec2, id: PieceId) -> Option<RayHit> {
        let face = self.cast_at_faces(cursor, id, None);
        let element = self.cast_at_elements(cursor, id, None);
        let is_before_face = |hit: &RayHit| face.is_none_or(|face| hit.distance < face.distance);
        element.filter(is_before_face).or(face)
    }

    /// Casts against only the triangle, point, segment or volume that a sample names.
    pub fn cast_at_primitive(&self, cursor: Vec2, sample: Sample) -> Option<RayHit> {
        if sample.is_point_or_line() {
            self.cast_at_elements(cursor, sample.piece, sample.element)
        } else {
            self.cast_at_faces(cursor, sample.piece, sample.triangle)
        }
    }

    /// Casts against a piece's faces, or only against `triangle` if one is given and the piece is a mesh.
    fn cast_at_faces(&self, cursor: Vec2, id: PieceId, triangle: Option<usize>) -> Option<RayHit> {
        self.visible_piece(id)?;
        let ray = self.ray(cursor)?;
        let piece = self.picker.piece_along(id, &ray);
        if let (Some(index), Shape::Mesh(mesh)) = (triangle, piece.shape) {
            let exact = RayTriangle::from_piece(piece, index, &ray)?;
            let distance = exact.intersect().filter(|&distance| ray.in_range(distance))?.max(0.0);
            let hit = TriangleHit { index, barycentric: exact.barycentric().as_vec3() };
            // A mirroring transform reverses the winding of the corners in world space.
            let is_mirrored = mesh.transform().matrix3.as_dmat3().determinant() < 0.0;
            let front = (exact.normal().dot(ray.direction().into()) < 0.0) != is_mirrored;
            let is_culled_or_cut_out = piece.uncovered(Some(hit), front).is_some();
            if is_culled_or_cut_out {
                return None;
            }
            return Some(self.measure(&ray, piece, triangle, distance, exact.normal()));
        }
        let hit = piece.shape.hit(&ray)?;
        let triangle = hit.triangle.map(|triangle| triangle.index);
        Some(self.measure(&ray, piece, triangle, hit.distance.into(), hit.normal.into()))
    }

    /// Whether a pick would take two surfaces under a cursor for coincident, if their depths were closer by `slack`.
    pub fn coincide(&self, cursor: Vec2, a: RayHit, b: RayHit, slack: f64) -> bool {
        let Some(ray) = self.uncut_ray(cursor) else { return false };
        let [nearer, further] = if a.distance <= b.distance { [a, b] } else { [b, a] };
        let slack_along_ray = slack / self.depth_per_distance(&ray);
        let moved_distance = (further.distance - slack_along_ray).max(nearer.distance);

        let surface_hit = |hit: RayHit, distance: f64| SurfaceHit {
            distance: distance as f32,
            point: ray.point_at(hit.distance as f32),
            normal: hit.normal.as_vec3(),
            front: hit.front,
            triangle: None,
        };
        let near = surface_hit(nearer, nearer.distance);
        let far = surface_hit(further, moved_distance);
        let near_scale = self.picker.piece(nearer.sample.piece).shape.error_scale(&near);
        let far_scale = self.picker.piece(further.sample.piece).shape.error_scale(&far);
        let pair = if a.sample.piece == b.sample.piece {
            Pair::Triangles(near_scale)
        } else {
            Pair::Objects(near_scale + far_scale)
        };
        pair.coincide(&ray, &near, &far)
    }
}
