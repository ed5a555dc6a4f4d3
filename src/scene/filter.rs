//! What a query asks its caller: which objects to test, and which candidate hits count.

use super::{Hit, ObjectId};
use crate::geometry::{Ray, RayExt, SurfaceHit};

pub trait Filter {
    /// Whether hits are asked about. Where they are not, a query is compiled without the question.
    fn sees_hits(&self) -> bool;

    fn accepts_object(&mut self, object: ObjectId) -> bool;

    fn accepts_hit(&mut self, hit: &Hit) -> bool;
}

/// A filter on objects alone.
pub struct OnObjects<O>(pub O);

/// A filter on objects, and one on their candidate hits.
pub struct OnHits<O, H>(pub O, pub H);

impl<O: FnMut(ObjectId) -> bool> Filter for OnObjects<O> {
    #[inline(always)]
    fn sees_hits(&self) -> bool {
        false
    }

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
    #[inline(always)]
    fn sees_hits(&self) -> bool {
        true
    }

    #[inline(always)]
    fn accepts_object(&mut self, object: ObjectId) -> bool {
        (self.0)(object)
    }

    #[inline(always)]
    fn accepts_hit(&mut self, hit: &Hit) -> bool {
        (self.1)(hit)
    }
}

impl<F: Filter + ?Sized> Filter for &mut F {
    #[inline(always)]
    fn sees_hits(&self) -> bool {
        F::sees_hits(self)
    }

    #[inline(always)]
    fn accepts_object(&mut self, object: ObjectId) -> bool {
        F::accepts_object(self, object)
    }

    #[inline(always)]
    fn accepts_hit(&mut self, hit: &Hit) -> bool {
        F::accepts_hit(self, hit)
    }
}

/// A filter's question about one object's hits. A closure that is written within a query would have a type
/// for each kind of query, and a mesh's traversal would be compiled again for each.
#[inline(always)]
pub fn on_object(filter: &mut impl Filter, object: ObjectId) -> impl FnMut(&SurfaceHit) -> bool {
    #[inline(always)]
    move |hit| filter.accepts_hit(&Hit::on(object, *hit))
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
