//! What a query asks its caller: which objects to test, and which candidate hits count.

use super::{Hit, ObjectId};
use crate::geometry::{Ray, RayExt, SurfaceHit};

pub trait Filter {
    /// Whether hits are asked about. Where they are not, a query is compiled without the question.
    const SEES_HITS: bool;

    fn accepts_object(&mut self, object: ObjectId) -> bool;

    fn accepts_hit(&mut self, hit: &Hit) -> bool;
}

/// A filter on objects alone.
pub struct OnObjects<O>(pub O);

/// A filter on objects, and one on their candidate hits.
pub struct OnHits<O, H>(pub O, pub H);

impl<O: FnMut(ObjectId) -> bool> Filter for OnObjects<O> {
    const SEES_HITS: bool = false;

    #[inline(always)]
    fn accepts_object(&mut self, object: ObjectId) -> bool {
        (self.0)(object)
    }

    #[inline(always)]
    fn accepts_hit(&mut self, _: &Hit) -> bool {
        true
    }
}

impl<O: FnMut(ObjectId) -> bool, H: FnMut(&Hit) -> bool> Filter for OnHits<O, H> {
    const SEES_HITS: bool = true;

    #[inline(always)]
    fn accepts_object(&mut self, object: ObjectId) -> bool {
        (self.0)(object)
    }

    #[inline(always)]
    fn accepts_hit(&mut self, hit: &Hit) -> bool {
        (self.1)(hit)
    }
}

impl<F: Filter> Filter for &mut F {
    const SEES_HITS: bool = F::SEES_HITS;

    #[inline(always)]
    fn accepts_object(&mut self, object: ObjectId) -> bool {
        F::accepts_object(self, object)
    }

    #[inline(always)]
    fn accepts_hit(&mut self, hit: &Hit) -> bool {
        F::accepts_hit(self, hit)
    }
}

/// The filter that costs nothing.
#[inline(always)]
pub fn accept_all(_: &SurfaceHit) -> bool {
    true
}

/// A convex shape's first hit if that is accepted, or else the way out if that is. `cast` tests the shape.
#[inline(always)]
pub fn first_accepted(
    first: SurfaceHit,
    ray: &Ray,
    cast: impl FnOnce(&Ray) -> Option<SurfaceHit>,
    mut accept: impl FnMut(&SurfaceHit) -> bool,
) -> Option<SurfaceHit> {
    if accept(&first) {
        return Some(first);
    }
    let beyond = first.front.then(|| ray.with_t_range([first.distance.next_up(), ray.t_max()]))?;
    cast(&beyond).filter(accept)
}
