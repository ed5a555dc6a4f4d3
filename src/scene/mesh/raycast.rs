//! Casting a ray against a mesh, in the mesh's own space.

use super::{Block, Mesh, MeshExt};
use crate::bvh::{Kernel, Lanes, Portable, TraversalRay, Visitor};
use crate::geometry::triangles::LocalRay;
use crate::geometry::{AabbExt, Ray, RayExt, SurfaceHit, TriangleHit};
use crate::scene::coincidence::{ClosestHit, Pair};
use crate::scene::filter::accept_all;
use crate::scene::observer::{Step, ignore};

impl Mesh {
    /// The first place within the ray's range where it meets a triangle. Of triangles that coincide
    /// there within rounding, the one with the lowest index is reported.
    pub fn hit(&self, ray: &Ray) -> Option<SurfaceHit> {
        self.trace(ray, accept_all, &mut ignore)
    }

    #[inline(always)]
    pub(in crate::scene) fn trace(
        &self,
        ray: &Ray,
        accept: impl FnMut(&SurfaceHit) -> bool,
        observe: &mut impl FnMut(Step),
    ) -> Option<SurfaceHit> {
        // This is the box test that a scene's BVH would make. From very far away, the mesh's own space
        // cannot tell.
        if !self.0.loose_bounds.is_near_line_of(ray) {
            return None;
        }
        MeshHit { t_max: ray.t_max(), accept, observe }.run_fastest(self, ray)
    }

    #[inline(always)]
    fn pair_at(&self, hit: &SurfaceHit) -> Pair {
        Pair::Triangles(hit.normal.abs().dot(self.error_scales()))
    }
}

#[inline(always)]
fn index_of(hit: &SurfaceHit) -> Option<usize> {
    hit.triangle.map(|triangle| triangle.index)
}

/// The hit on a mesh, if the nearest that `accept` agrees to is within `t_max`.
pub struct MeshHit<'a, A, W> {
    pub t_max: f32,
    pub accept: A,
    pub observe: &'a mut W,
}

impl<A: FnMut(&SurfaceHit) -> bool, W: FnMut(Step)> Kernel<&Mesh, &Ray> for MeshHit<'_, A, W> {
    type Output = Option<SurfaceHit>;

    #[inline(always)]
    fn run<L: Lanes>(self, mesh: &Mesh, ray: &Ray) -> Option<SurfaceHit> {
        let Self { t_max, mut accept, observe } = self;
        let (mut nearest, mut closest) = (None::<SurfaceHit>, ClosestHit::within(t_max));
        for_each_triangle::<L>(
            mesh,
            ray,
            t_max,
            observe,
            #[inline(always)]
            |hit| {
                let order = |hit: &SurfaceHit| (hit.distance, index_of(hit));
                if nearest.as_ref().is_some_and(|old| order(old) <= order(&hit)) {
                    closest.add_other(hit.distance);
                } else if accept(&hit) {
                    closest.set_closest(hit.distance);
                    nearest = Some(hit);
                }
                closest.t_max
            },
        );
        let hit = nearest.as_ref()?;
        match closest.contested_up_to(mesh.pair_at(hit).limit(ray, hit)) {
            Some(t_max) => Some(first_coincident(mesh, ray, nearest?, t_max, accept)),
            None => nearest,
        }
    }
}

/// The second traversal of a contested hit: the first triangle that coincides with `nearest`.
#[cold]
#[inline(never)]
fn first_coincident(
    mesh: &Mesh,
    ray: &Ray,
    nearest: SurfaceHit,
    t_max: f32,
    mut accept: impl FnMut(&SurfaceHit) -> bool,
) -> SurfaceHit {
    let (pair, mut first) = (mesh.pair_at(&nearest), nearest);
    for_each_triangle::<Portable>(mesh, ray, t_max, &mut ignore, |hit| {
        if index_of(&hit) < index_of(&first) && pair.coincide(ray, &nearest, &hit) && accept(&hit) {
            first = hit;
        }
        t_max
    });
    first
}

/// Gives `found` each triangle's hit. It answers with the new `t_max`.
#[inline(always)]
fn for_each_triangle<L: Lanes>(
    mesh: &Mesh,
    ray: &Ray,
    t_max: f32,
    observe: &mut impl FnMut(Step),
    found: impl FnMut(SurfaceHit) -> f32,
) {
    let (surface, placement) = (&*mesh.0.surface, mesh.0.placement.as_ref());
    let local = LocalRay::new(ray, placement, &surface.norms);
    observe(Step::EnterMesh(local.origin, local.direction));
    let (origin, direction) = ray.as_vec3a();
    let traversal = match placement {
        None => TraversalRay::new(origin, direction, ray.t_min(), t_max),
        Some(_) => TraversalRay::around(local.origin, local.direction, ray.t_min(), t_max),
    };
    let mut cast = Cast { blocks: &surface.blocks, local, t_max, found, observe };
    surface.bvh.traverse::<L, _>(&traversal, cast.blocks, &mut cast);
}

struct Cast<'a, F, W> {
    blocks: &'a [Block],
    local: LocalRay<'a>,
    t_max: f32,
    found: F,
    observe: &'a mut W,
}

impl<F: FnMut(SurfaceHit) -> f32, W: FnMut(Step)> Visitor for Cast<'_, F, W> {
    #[inline(always)]
    fn visit<L: Lanes>(&mut self, block: usize) -> f32 {
        (self.observe)(Step::TestTriangles);
        let Self { blocks, local, t_max, found, .. } = self;
        let block = &blocks[block];
        block.triangles.for_each_contact(
            local,
            #[inline(always)]
            |lane, contact| {
                if contact.distance as f32 <= *t_max
                    && local.ray.accepts(contact.distance, contact.front)
                    && let normal = local.normal_to_world(contact.normal).normalize()
                    && let Some(hit) = local.ray.hit_at(contact.distance, normal, contact.front)
                {
                    let index = block.indices[lane] as usize;
                    let barycentric = contact.barycentric.as_vec3() + 0.0;
                    let triangle = Some(TriangleHit { index, barycentric });
                    *t_max = found(SurfaceHit { triangle, ..hit });
                }
            },
        );
        *t_max
    }

    #[inline(always)]
    fn enter(&mut self, _node: usize) {
        (self.observe)(Step::EnterMeshNode);
    }
}
