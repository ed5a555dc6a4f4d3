//! What a ray finds in a view, and how far from that the GPU's answer may be. `docs/verify.md` derives
//! the tolerances.

use glam::{DVec3, Vec2};

use super::facet::Facet;
use crate::app::document::{Document, Piece};
use crate::app::draw::View;
use crate::{Hit, Ray, Shape};

/// Pixels. Rasterisers move vertices onto a grid this fine.
const VERTEX_SNAP: f64 = 1.0 / 256.0;
/// Pixels. How far snapping can move a triangle's outline: up to a step of that grid on each axis,
/// and the band in which a fragment takes its depth from the outline.
const SNAP_REACH: f64 = 2.0 * VERTEX_SNAP;
/// Relative. The GPU rounds to `f32` about sixteen times between an object's numbers and a depth,
/// each time by at most half of `f32::EPSILON`.
const ROUNDING: f64 = 8.0 * f32::EPSILON as f64;

/// Relative. How far past a clip plane a surface is looked for; its own tolerance then decides.
const PAST_CLIP: f32 = 1e-4;

/// What one side finds at a pixel. Depth is along the view, from where the rays start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seen {
    pub piece: usize,
    /// `None` on a volume, and on a proxy.
    pub triangle: Option<usize>,
    pub depth: f32,
}

/// What a ray finds, and how far a true depth could be from it.
#[derive(Clone, Copy)]
pub struct Found {
    pub seen: Seen,
    pub distance: f64,
    pub normal: DVec3,
    pub front: bool,
    /// Depth, for rounding alone.
    rounding: f64,
    /// Depth for each pixel across the screen, in the steepest direction.
    slope: f64,
}

impl Found {
    /// `off_center` is how many pixels from the GPU's sample the ray passed.
    pub fn tolerance(&self, off_center: f32) -> f64 {
        self.rounding + self.slope * (VERTEX_SNAP + f64::from(off_center))
    }
}

pub fn agree(found: Option<Found>, drawn: Option<Seen>, off_center: f32) -> bool {
    match (found, drawn) {
        (Some(found), Some(drawn)) => {
            let gap = (f64::from(found.seen.depth) - f64::from(drawn.depth)).abs();
            let same_triangle = found.seen.triangle.zip(drawn.triangle).is_none_or(|(a, b)| a == b);
            found.seen.piece == drawn.piece && same_triangle && gap <= found.tolerance(off_center)
        }
        (found, drawn) => found.is_none() && drawn.is_none(),
    }
}

pub struct Sight<'a> {
    pub document: &'a Document,
    view: &'a View,
    /// Of one pixel, at a depth of 1.
    pixel_size: f64,
}

impl<'a> Sight<'a> {
    pub fn new(document: &'a Document, view: &'a View) -> Self {
        Self { document, view, pixel_size: view.pixel_size(1.0) }
    }

    pub fn is_on_outline(&self, ray: &Ray, seen: Seen) -> bool {
        let distance = f64::from(seen.depth) / self.depth_per_distance(ray);
        let rounded = [1.0 - ROUNDING, 1.0, 1.0 + ROUNDING].map(|factor| distance * factor);
        rounded.into_iter().any(|distance| ray.reaches(distance))
            && self
                .outline(ray, seen)
                .is_some_and(|(facet, reach)| facet.outline_to_point(distance) <= reach)
    }

    /// The triangle that was seen, and how far in the world the GPU may have moved its outline.
    pub fn outline(&self, ray: &Ray, seen: Seen) -> Option<(Facet, f64)> {
        let piece = self.visible(seen.piece)?;
        let (facet, depth) = (facet(piece, seen.triangle?, ray)?, f64::from(seen.depth));
        let magnitude =
            self.magnitude(ray, piece, seen.triangle, depth / self.depth_per_distance(ray));
        Some((facet, SNAP_REACH * self.pixel_size(depth) + ROUNDING * magnitude))
    }

    pub fn ray(&self, cursor: Vec2) -> Option<Ray> {
        self.view.camera.ray(cursor, self.view.viewport)
    }

    fn visible(&self, number: usize) -> Option<Piece<'a>> {
        self.document.try_piece(number).filter(|piece| !piece.is_hidden)
    }

    pub fn pick(&self, cursor: Vec2) -> Option<Found> {
        let ray = self.ray(cursor)?;
        Some(self.found(&ray, &self.document.pick(&ray)?))
    }

    pub fn found(&self, ray: &Ray, hit: &Hit) -> Found {
        let triangle = hit.triangle.map(|triangle| triangle.index);
        self.measure(
            ray,
            self.document.piece_of(hit),
            triangle,
            hit.distance.into(),
            hit.normal.into(),
        )
    }

    /// Whether a clip plane passes so near a surface that one side kept it and the other did not, and
    /// that explains what was drawn.
    pub fn is_at_clip_plane(
        &self,
        cursor: Vec2,
        picked: Option<Found>,
        drawn: Option<Seen>,
    ) -> bool {
        let Some(ray) = self.ray(cursor) else { return false };
        let is_at = |found: &Found, end: f32| {
            (found.distance - f64::from(end)).abs() * self.depth_per_distance(&ray)
                <= found.tolerance(0.0)
        };
        let first_within = |from: f32, to: f32| {
            let ray = ray.with_range(from, to).ok()?;
            Some(self.found(&ray, &self.document.pick(&ray)?))
        };
        let (near, far) = (ray.min_distance(), ray.max_distance());
        let clipped_by_gpu = picked.is_some_and(|found| {
            (is_at(&found, near) || is_at(&found, far))
                && agree(first_within((found.distance as f32).next_up(), far), drawn, 0.0)
        });
        let clipped_by_ray = [
            (near, first_within(near * (1.0 - PAST_CLIP), far)),
            (far, first_within(near, far * (1.0 + PAST_CLIP))),
        ];
        clipped_by_gpu
            || clipped_by_ray.into_iter().any(|(end, found)| {
                found.is_some_and(|found| is_at(&found, end)) && agree(found, drawn, 0.0)
            })
    }

    /// Against one piece alone, or one of its triangles. What is not there to be seen is not found.
    pub fn cast(&self, cursor: Vec2, number: usize, triangle: Option<usize>) -> Option<Found> {
        let (piece, ray) = (self.visible(number)?, self.ray(cursor)?);
        if let (Some(index), Shape::Mesh(_)) = (triangle, piece.shape) {
            let facet = facet(piece, index, &ray)?;
            let distance = facet.crossing().filter(|&distance| ray.reaches(distance))?;
            return Some(self.measure(&ray, piece, triangle, distance, facet.normal()));
        }
        let hit = piece.shape.hit(&ray)?;
        let triangle = hit.triangle.map(|triangle| triangle.index);
        Some(self.measure(&ray, piece, triangle, hit.distance.into(), hit.normal.into()))
    }

    fn depth_per_distance(&self, ray: &Ray) -> f64 {
        -ray.direction().as_dvec3().dot(self.view.camera.world_from_view.z_axis)
    }

    fn pixel_size(&self, depth: f64) -> f64 {
        if self.view.is_orthographic() { self.pixel_size } else { self.pixel_size * depth }
    }

    /// The largest numbers that the GPU works a depth out from.
    fn magnitude(&self, ray: &Ray, piece: Piece, triangle: Option<usize>, distance: f64) -> f64 {
        let eye = self.view.camera.eye.as_dvec3();
        let from_eye = |point: glam::Vec3| DVec3::from(point).distance(eye);
        let of_shape = match piece.shape {
            Shape::Aabb(_) => 0.0,
            Shape::Obb(obb) => from_eye(obb.center()) + obb.half_extents().as_dvec3().length(),
            Shape::Sphere(sphere) => from_eye(sphere.center()) + f64::from(sphere.radius()),
            Shape::Plane(plane) => from_eye(plane.point()),
            Shape::Mesh(mesh) => {
                let corners =
                    piece.part.zip(triangle).map(|(part, index)| part.corners_in_world(index));
                let furthest =
                    corners.iter().flatten().map(|corner| corner.distance(eye)).fold(0.0, f64::max);
                // A transform works on corners that are up to twice the mesh's size from its pivot.
                let (bounds, is_moved) =
                    (mesh.loose_bounds(), mesh.transform() != glam::Affine3A::IDENTITY);
                furthest
                    + if is_moved {
                        2.0 * bounds.min().as_dvec3().distance(bounds.max().into())
                    } else {
                        0.0
                    }
            }
        };
        let of_origin = match self.view.is_orthographic() {
            true => ray.origin().as_dvec3().length() + from_eye(ray.origin()),
            false => 0.0,
        };
        distance + of_shape + of_origin
    }

    fn measure(
        &self,
        ray: &Ray,
        piece: Piece,
        triangle: Option<usize>,
        distance: f64,
        normal: DVec3,
    ) -> Found {
        let (backward, depth_per_distance) =
            (self.view.camera.world_from_view.z_axis, self.depth_per_distance(ray));
        let (depth, climb) = (distance * depth_per_distance, normal.dot(ray.direction().into()));
        // Moving the surface along its normal moves the depth this many times as far.
        let leverage = depth_per_distance / climb.abs().max(f64::MIN_POSITIVE);
        Found {
            seen: Seen { piece: piece.number, triangle, depth: depth as f32 },
            distance,
            normal,
            front: climb < 0.0,
            rounding: ROUNDING * self.magnitude(ray, piece, triangle, distance) * leverage,
            slope: self.pixel_size(depth) * normal.cross(backward).length() * leverage,
        }
    }
}

/// `None` if the piece has no such triangle.
fn facet(piece: Piece, triangle: usize, ray: &Ray) -> Option<Facet> {
    let part = piece.part.filter(|part| triangle < part.mesh.triangle_count())?;
    Some(Facet::new(part.corners_in_world(triangle), ray))
}
