//! A ray, and the place where it meets a surface.

use glam::{DVec3, Vec3};

use crate::error::{Error, check_finite, check_range, check_size, checked_unit};

/// A half-line, and the range of distances along it within which hits count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    origin: Vec3,
    direction: Vec3,
    min_distance: f32,
    max_distance: f32,
}

/// Where a ray meets the surface of one shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurfaceHit {
    /// From the ray's origin, in world units.
    pub distance: f32,
    /// In world space.
    pub point: Vec3,
    /// The outward normal, of length 1, whichever side the ray came from.
    pub normal: Vec3,
    /// Whether the ray came from the side that `normal` points to.
    pub front: bool,
}

impl Ray {
    /// An unbounded ray. `direction` may have any length but zero; it is stored at length 1.
    pub fn new(origin: Vec3, direction: Vec3) -> Result<Self, Error> {
        check_finite("origin", &origin.to_array())?;
        let direction = checked_unit("direction", direction)?;
        Ok(Self { origin, direction, min_distance: 0.0, max_distance: f32::INFINITY })
    }

    /// The same ray, counting only hits between two distances, both included.
    /// `max_distance` may be infinite.
    pub fn with_range(self, min_distance: f32, max_distance: f32) -> Result<Self, Error> {
        check_size("min_distance", &[min_distance])?;
        check_range(max_distance >= min_distance, "max_distance", "at least min_distance")?;
        Ok(Self { min_distance, max_distance, ..self })
    }

    /// The point that distances are measured from.
    pub fn origin(&self) -> Vec3 {
        self.origin
    }

    /// The direction, of length 1.
    pub fn direction(&self) -> Vec3 {
        self.direction
    }

    /// The least distance at which a hit counts.
    pub fn min_distance(&self) -> f32 {
        self.min_distance
    }

    /// The greatest distance at which a hit counts; infinite if there is none.
    pub fn max_distance(&self) -> f32 {
        self.max_distance
    }

    /// The point at `distance` from the origin.
    pub fn point_at(&self, distance: f32) -> Vec3 {
        self.precise_point_at(distance.into()).as_vec3()
    }

    pub(crate) fn precise_point_at(&self, distance: f64) -> DVec3 {
        self.origin.as_dvec3() + self.direction.as_dvec3() * distance
    }

    /// Judges the distance as it will be reported, so that a hit is found again by a ray whose
    /// range ends exactly there.
    pub(crate) fn reaches(&self, distance: f64) -> bool {
        let reported = distance as f32;
        reported >= self.min_distance && reported <= self.max_distance && reported.is_finite()
    }

    /// `None` if the point lies beyond what `f32` can hold.
    pub(crate) fn hit_at(&self, distance: f64, normal: DVec3, front: bool) -> Option<SurfaceHit> {
        let point = self.precise_point_at(distance).as_vec3();
        // Adding zero turns -0 into 0, which sorts and prints as people expect.
        point.is_finite().then(|| SurfaceHit {
            distance: distance as f32 + 0.0,
            point: point + 0.0,
            normal: normal.as_vec3() + 0.0,
            front,
        })
    }
}
