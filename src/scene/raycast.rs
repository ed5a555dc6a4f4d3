//! Casting a ray against a scene.

use std::cmp::Ordering;

use glam::Vec3;

use super::coincidence::{ClosestHit, Pair, coincide};
use super::mesh::MeshHit;
use super::observer::{Step, ignore};
use super::{Entry, ObjectId, Scene, Shape};
use crate::bvh::{Kernel, Lanes, Portable, TraversalRay, Visitor};
use crate::geometry::{Ray, RayExt, SurfaceHit, Trace, TriangleHit};

/// Where a ray meets an object of a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The object that was hit.
    pub object: ObjectId,
    /// The distance from the ray's origin, in world units.
    pub distance: f32,
    /// The place of the hit, in world space.
    pub point: Vec3,
    /// The outward normal, of length 1, whichever side the ray came from.
    pub normal: Vec3,
    /// Whether the ray came from the side that `normal` points to.
    pub front: bool,
    /// On a mesh: which triangle, and where in it.
    pub triangle: Option<TriangleHit>,
}

impl Hit {
    #[inline(always)]
    fn on(object: ObjectId, hit: SurfaceHit) -> Self {
        let SurfaceHit { distance, point, normal, front, triangle } = hit;
        Self { object, distance, point, normal, front, triangle }
    }

    #[inline(always)]
    fn surface(&self) -> SurfaceHit {
        let Self { distance, point, normal, front, triangle, .. } = *self;
        SurfaceHit { distance, point, normal, front, triangle }
    }
}

impl Scene {
    /// The nearest hit within the ray's range. Of faces that coincide there within rounding, as a door's
    /// does with its wall's, it is that of the object inserted first. It allocates nothing.
    #[inline]
    pub fn pick(&self, ray: &Ray) -> Option<Hit> {
        self.pick_where(ray, |_| true)
    }

    /// The nearest hit on an object that `accept` agrees to. Which objects it is asked about, and
    /// in what order, is not specified.
    #[inline]
    pub fn pick_where(&self, ray: &Ray, accept: impl FnMut(ObjectId) -> bool) -> Option<Hit> {
        Pick { accept, observe: &mut ignore }.run_fastest(self, ray)
    }

    /// The nearest hit on every object along the ray, nearest first. Those that coincide are in the order
    /// of insertion.
    pub fn pick_all(&self, ray: &Ray) -> Vec<Hit> {
        self.pick_all_where(ray, |_| true)
    }

    /// [`Self::pick_all`] among the objects that `accept` agrees to.
    pub fn pick_all_where(&self, ray: &Ray, accept: impl FnMut(ObjectId) -> bool) -> Vec<Hit> {
        let mut hits = PickAll(accept).run_fastest(self, ray);
        hits.sort_unstable_by(nearest_first);
        let mut rest = &mut hits[..];
        while let Some(&nearest) = rest.first() {
            let limit = self.widest_pair().limit(ray, &nearest.surface());
            let near = rest.iter().take_while(|hit| hit.distance <= limit).count();
            let coincides = |hit: &Hit| self.coincide(ray, &nearest, hit);
            rest[..near].sort_by_key(|hit| if coincides(hit) { Ok(hit.object) } else { Err(()) });
            let coincident = rest[..near].partition_point(coincides);
            rest = &mut rest[coincident..];
        }
        hits
    }

    /// A pair that allows for as much rounding as any two objects here can have.
    #[inline(always)]
    fn widest_pair(&self) -> Pair {
        Pair::Objects(2.0 * self.max_error_scale)
    }

    fn coincide(&self, ray: &Ray, nearest: &Hit, other: &Hit) -> bool {
        let on_shape = |hit: &Hit| Some((self.get(hit.object)?, hit.surface()));
        on_shape(nearest).zip(on_shape(other)).is_some_and(|(a, b)| coincide(ray, a, b))
    }
}

/// [`Scene::pick`] as a CPU without AVX2 runs it.
#[inline]
pub fn pick_portably(scene: &Scene, ray: &Ray) -> Option<Hit> {
    Pick { accept: |_| true, observe: &mut ignore }.run_portably(scene, ray)
}

/// The closest-hit query, among the objects that `accept` agrees to.
pub struct Pick<'a, A, W> {
    pub accept: A,
    pub observe: &'a mut W,
}

impl<A: FnMut(ObjectId) -> bool, W: FnMut(Step)> Kernel<&Scene, &Ray> for Pick<'_, A, W> {
    type Output = Option<Hit>;

    #[inline(always)]
    fn run<L: Lanes>(self, scene: &Scene, ray: &Ray) -> Option<Hit> {
        let Self { mut accept, observe } = self;
        // A lone mesh in the world's own space has a BVH that serves for the scene.
        if let [Some(Entry { serial, shape: Shape::Mesh(mesh) })] = &scene.slots[..]
            && !mesh.is_transformed()
        {
            observe(Step::TestShape(0));
            let object = ObjectId { serial: *serial, slot: 0 };
            let hit = MeshHit { t_max: ray.t_max(), observe }.run::<L>(mesh, ray)?;
            return accept(object).then(|| Hit::on(object, hit));
        }
        let (mut nearest, mut closest) = (None::<Hit>, ClosestHit::within(ray.t_max()));
        for_each_hit::<L>(
            scene,
            ray,
            ray.t_max(),
            observe,
            #[inline(always)]
            |hit| {
                let is_nearer = nearest.as_ref().is_none_or(|old| nearest_first(&hit, old).is_lt());
                if !is_nearer {
                    closest.add_other(hit.distance);
                } else if accept(hit.object) {
                    closest.set_closest(hit.distance);
                    nearest = Some(hit);
                }
                closest.t_max
            },
        );
        if let Some(hit) = &mut nearest
            && let Some(t_max) =
                closest.contested_up_to(scene.widest_pair().limit(ray, &hit.surface()))
        {
            settle_contest(scene, ray, hit, t_max, accept);
        }
        nearest
    }
}

/// The second traversal of a contested pick. It replaces the nearest hit by the first that coincides with it.
#[cold]
#[inline(never)]
fn settle_contest(
    scene: &Scene,
    ray: &Ray,
    first: &mut Hit,
    t_max: f32,
    mut accept: impl FnMut(ObjectId) -> bool,
) {
    let nearest = *first;
    for_each_hit::<Portable>(scene, ray, t_max, &mut ignore, |hit| {
        if hit.object < first.object && scene.coincide(ray, &nearest, &hit) && accept(hit.object) {
            *first = hit;
        }
        t_max
    });
}

/// The query for every hit, among the objects that its function accepts.
struct PickAll<A>(A);

impl<A: FnMut(ObjectId) -> bool> Kernel<&Scene, &Ray> for PickAll<A> {
    type Output = Vec<Hit>;

    #[inline(always)]
    fn run<L: Lanes>(self, scene: &Scene, ray: &Ray) -> Vec<Hit> {
        let (Self(mut accept), mut hits) = (self, Vec::new());
        for_each_hit::<L>(scene, ray, ray.t_max(), &mut ignore, |hit| {
            hits.extend(Some(hit).filter(|hit| accept(hit.object)));
            ray.t_max()
        });
        hits
    }
}

/// Gives `found` each object's hit. It answers with the new `t_max`.
#[inline(always)]
fn for_each_hit<L: Lanes>(
    scene: &Scene,
    ray: &Ray,
    t_max: f32,
    observe: &mut impl FnMut(Step),
    found: impl FnMut(Hit) -> f32,
) {
    let mut query = Query { slots: &scene.slots, ray, t_max, found, observe };
    // Planes go first, since a floor cuts most rays short.
    if !scene.unbounded.is_empty() {
        for &slot in &scene.unbounded {
            (query.observe)(Step::TestShape(slot));
            if let Some((object, shape)) = scene.in_slot(slot) {
                query.report(object, shape.hit(ray));
            }
        }
    }
    let (origin, direction) = ray.as_vec3a();
    let traversal = TraversalRay::new(origin, direction, ray.t_min(), query.t_max);
    scene.bvh().traverse::<L, _>(&traversal, query.slots, &mut query);
}

struct Query<'a, F, W> {
    slots: &'a [Option<Entry>],
    ray: &'a Ray,
    t_max: f32,
    found: F,
    observe: &'a mut W,
}

impl<F: FnMut(Hit) -> f32, W> Query<'_, F, W> {
    #[inline(always)]
    fn report(&mut self, object: ObjectId, hit: Option<SurfaceHit>) {
        if let Some(hit) = hit {
            self.t_max = (self.found)(Hit::on(object, hit));
        }
    }
}

impl<F: FnMut(Hit) -> f32, W: FnMut(Step)> Visitor for Query<'_, F, W> {
    #[inline(always)]
    fn visit<L: Lanes>(&mut self, slot: usize) -> f32 {
        (self.observe)(Step::TestShape(slot));
        let Some(Entry { serial, shape }) = &self.slots[slot] else { return self.t_max };
        let hit = match shape {
            Shape::Aabb(aabb) => aabb.trace(self.ray, |_| ()),
            Shape::Obb(obb) => obb.trace(self.ray, |_| ()),
            Shape::Sphere(sphere) => sphere.trace(self.ray, |_| ()),
            Shape::Plane(plane) => plane.hit(self.ray),
            Shape::Mesh(mesh) => {
                let kernel = MeshHit { t_max: self.t_max, observe: &mut *self.observe };
                L::call(kernel, mesh, self.ray)
            }
        };
        self.report(ObjectId { serial: *serial, slot }, hit);
        self.t_max
    }

    #[inline(always)]
    fn enter(&mut self, node: usize) {
        (self.observe)(Step::EnterSceneNode(node));
    }
}

#[inline(always)]
fn nearest_first(a: &Hit, b: &Hit) -> Ordering {
    a.distance.total_cmp(&b.distance).then(a.object.cmp(&b.object))
}
