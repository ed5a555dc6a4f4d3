//! Every place where a ray passes into or out of an object.

use super::{Hit, ObjectId, Scene, Shape};
use crate::bvh::TraversalRay;
use crate::geometry::{Ray, RayExt};

impl Scene {
    /// Every place within the ray's range where it passes through a surface, nearest first. `front` is true
    /// on the way in. At one distance they are in the order of insertion, and a way in comes first.
    ///
    /// An edge or a corner that triangles share is crossed once. A ray that only touches a closed shape
    /// goes in and out at once, or past it. So an unbounded ray leaves a closed shape once more than it
    /// enters if it starts inside, and else as often.
    ///
    /// ```
    /// use raypick::{Ray, Scene, Sphere};
    ///
    /// let mut scene = Scene::new();
    /// scene.insert(Sphere::new([0.0, 0.0, 0.0], 5.0)?);
    /// let crossings = scene.crossings(&Ray::new([3.0, 0.0, 9.0], [0.0, 0.0, -1.0])?);
    /// let [way_in, way_out] = crossings[..] else { panic!() };
    /// assert_eq!(way_out.distance - way_in.distance, 8.0);
    /// # Ok::<(), raypick::Error>(())
    /// ```
    pub fn crossings(&self, ray: &Ray) -> Vec<Hit> {
        self.crossings_where(ray, |_| true)
    }

    /// [`Self::crossings`] of the objects that `accept` agrees to.
    pub fn crossings_where(&self, ray: &Ray, mut accept: impl FnMut(ObjectId) -> bool) -> Vec<Hit> {
        let mut all = Vec::new();
        let slots = self
            .bvh()
            .items_along(&TraversalRay::of(ray, ray.t_max()))
            .into_iter()
            .chain(self.unbounded.iter().copied());
        for (object, shape) in
            slots.filter_map(|slot| self.in_slot(slot)).filter(|&(id, _)| accept(id))
        {
            let on_object = |hit| Hit::on(object, hit);
            match shape {
                Shape::Mesh(mesh) => all.extend(mesh.crossings(ray).into_iter().map(on_object)),
                // What is convex has at most one way in and one way out.
                Shape::Aabb(_)
                | Shape::Obb(_)
                | Shape::Sphere(_)
                | Shape::Capsule(_)
                | Shape::Plane(_) => {
                    let on_side = |front| shape.hit(&ray.only_from(front));
                    all.extend([true, false].into_iter().filter_map(on_side).map(on_object));
                }
            }
        }
        all.sort_by_key(|hit| {
            (hit.distance.to_bits(), hit.object, !hit.front, hit.triangle.map(|it| it.index))
        });
        all
    }
}
