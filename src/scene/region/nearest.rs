//! The point of a shape that is nearest on screen to a cursor which misses it.

use std::cmp::Ordering;
use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::frustum::{Face, Frustum, nearest_t};
use crate::camera::{Lens, ViewportExt};
use crate::geometry::{Sphere, edges};
use crate::scene::Shape;

/// How many points of a circle are sampled, and how often again around the best of them. That finds the
/// angle to about 1e-8.
const SAMPLES: i32 = 32;
const ROUNDS: usize = 7;

/// A point in view space, and its distance on screen from the cursor.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub point: DVec3,
    pub pixels: f64,
    /// The outward normal there, in the world, of any length.
    pub normal: DVec3,
}

impl Candidate {
    /// Nearest on screen first; of those that `f32` cannot tell apart, the one in front.
    pub fn order(&self, other: &Self) -> Ordering {
        let on_screen = (self.pixels as f32).total_cmp(&(other.pixels as f32));
        on_screen.then(other.point.z.total_cmp(&self.point.z))
    }
}

struct Circle {
    center: DVec3,
    axis: DVec3,
    radius_squared: f64,
}

impl Frustum {
    pub fn nearest(&self, shape: &Shape, cursor: DVec2) -> Option<Candidate> {
        if let Shape::Sphere(sphere) = shape {
            let on_circle = |circle| self.nearest_on_circle(circle, cursor);
            let found = self.outlines(sphere).filter_map(on_circle).min_by(Candidate::order)?;
            let normal = self.to_world(found.point) - sphere.center().as_dvec3();
            return Some(Candidate { normal, ..found });
        }
        let on_face = |Face { corners, normal }| {
            let found = edges(&corners).filter_map(|edge| self.nearest_on_edge(edge, cursor));
            Some(Candidate { normal, ..found.min_by(Candidate::order)? })
        };
        // An edge of the outline has two faces. The normal is that of the one which is seen.
        let key = |found: &Candidate| {
            let sight =
                self.lens.across(found.point).map(|across| self.lens.view_ray(across, 0.0).1);
            let is_back =
                (self.view_from_world.matrix3 * found.normal).dot(sight.unwrap_or_default()) >= 0.0;
            (found.pixels as f32, -found.point.z as f32, is_back)
        };
        self.faces(shape).filter_map(on_face).reduce(|a, b| if key(&b) < key(&a) { b } else { a })
    }

    pub fn to_world(&self, point: DVec3) -> DVec3 {
        self.view_from_world.inverse().transform_point3(point)
    }

    /// The vector from the cursor to where a point appears, in pixels.
    fn offset(&self, point: DVec3, cursor: DVec2) -> Option<DVec2> {
        let ndc = self.framing.ndc(self.lens.across(point)?);
        Some((ndc - self.viewport.any_ndc(cursor)) * self.viewport.size().as_dvec2() / 2.0)
    }

    fn nearest_on_edge(&self, [from, to]: [DVec3; 2], cursor: DVec2) -> Option<Candidate> {
        let (start, end) = (self.offset(from, cursor)?, self.offset(to, cursor)?);
        let t = nearest_t(start.extend(0.0), end.extend(0.0));
        // In perspective, the far end takes up less of the screen.
        let in_space = match self.lens {
            Lens::Perspective { .. } => t * from.z / (t * from.z + (1.0 - t) * to.z),
            Lens::Orthographic { .. } => t,
        };
        Some(Candidate {
            point: from.lerp(to, in_space),
            pixels: start.lerp(end, t).length(),
            normal: DVec3::ZERO,
        })
    }

    /// A sphere's silhouette, and where the clip planes cut it.
    fn outlines(&self, sphere: &Sphere) -> impl Iterator<Item = Circle> {
        let center = self.view_from_world.transform_point3(sphere.center().into());
        let square = f64::from(sphere.radius()).powi(2);
        let (shrink, axis) = match self.lens {
            Lens::Perspective { .. } => {
                (1.0 - square / center.length_squared(), center.normalize_or(DVec3::Z))
            }
            Lens::Orthographic { .. } => (1.0, DVec3::Z),
        };
        let silhouette = Circle { center: center * shrink, axis, radius_squared: square * shrink };
        let [near, far] = [self.near, self.far].map(|depth| {
            let radius_squared = square - (center.z + depth).powi(2);
            Circle { center: center.with_z(-depth), axis: DVec3::Z, radius_squared }
        });
        [silhouette, near, far].into_iter().filter(|circle| circle.radius_squared >= 0.0)
    }

    fn nearest_on_circle(&self, circle: Circle, cursor: DVec2) -> Option<Candidate> {
        let ((u, v), radius) = (circle.axis.any_orthonormal_pair(), circle.radius_squared.sqrt());
        let at = |angle: f64| {
            let point = circle.center + (u * angle.cos() + v * angle.sin()) * radius;
            let is_unclipped = (self.near..=self.far).contains(&-point.z);
            let pixels = self.offset(point, cursor).filter(|_| is_unclipped)?.length();
            Some((Candidate { point, pixels, normal: DVec3::ZERO }, angle))
        };
        let (mut best, mut step) = (None, TAU / f64::from(SAMPLES));
        for _ in 0..ROUNDS {
            let middle = best.map_or(0.0, |(_, angle)| angle);
            let angles = (-SAMPLES / 2..=SAMPLES / 2).map(|steps| middle + step * f64::from(steps));
            best = angles.filter_map(at).min_by(|(a, _), (b, _)| a.pixels.total_cmp(&b.pixels));
            step *= 2.0 / f64::from(SAMPLES);
        }
        best.map(|(found, _)| found)
    }
}
