//! Casting a ray against a scene.

use std::cmp::Ordering;

use glam::Vec3;

use super::{ObjectId, Scene};
use crate::geometry::{Ray, SurfaceHit};

/// Where a ray meets an object of a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The object that was hit.
    pub object: ObjectId,
    /// From the ray's origin, in world units.
    pub distance: f32,
    /// In world space.
    pub point: Vec3,
    /// The outward normal, of length 1, whichever side the ray came from.
    pub normal: Vec3,
    /// Whether the ray came from the side that `normal` points to.
    pub front: bool,
}

impl Scene {
    /// The nearest hit within the ray's range.
    pub fn pick(&self, ray: &Ray) -> Option<Hit> {
        self.pick_where(ray, |_| true)
    }

    /// The nearest hit on an object that `accept` agrees to. Which objects it is asked about, and
    /// in what order, is not specified.
    pub fn pick_where(&self, ray: &Ray, accept: impl FnMut(ObjectId) -> bool) -> Option<Hit> {
        let mut nearest: Option<Hit> = None;
        self.for_each_hit(ray, accept, |hit| {
            if nearest.is_none_or(|nearest| nearest_first(&hit, &nearest).is_lt()) {
                nearest = Some(hit);
            }
        });
        nearest
    }

    /// The nearest hit on every object along the ray, nearest first.
    pub fn pick_all(&self, ray: &Ray) -> Vec<Hit> {
        self.pick_all_where(ray, |_| true)
    }

    /// [`Self::pick_all`] among the objects that `accept` agrees to.
    pub fn pick_all_where(&self, ray: &Ray, accept: impl FnMut(ObjectId) -> bool) -> Vec<Hit> {
        let mut hits = Vec::new();
        self.for_each_hit(ray, accept, |hit| hits.push(hit));
        hits.sort_unstable_by(nearest_first);
        hits
    }

    fn for_each_hit(
        &self,
        ray: &Ray,
        mut accept: impl FnMut(ObjectId) -> bool,
        mut found: impl FnMut(Hit),
    ) {
        self.sieve.for_each_candidate(ray, |slot| {
            if let Some((object, shape)) = self.in_slot(slot)
                && let Some(SurfaceHit { distance, point, normal, front }) = shape.hit(ray)
                && accept(object)
            {
                found(Hit { object, distance, point, normal, front });
            }
        });
    }
}

fn nearest_first(a: &Hit, b: &Hit) -> Ordering {
    a.distance.total_cmp(&b.distance).then(a.object.cmp(&b.object))
}
