//! Casting a ray against a mesh, in the mesh's own space.

use glam::Vec3A;

use super::{Block, Mesh};
use crate::bvh::{Beam, Kernel, Lanes, Visitor};
use crate::geometry::triangles::LocalRay;
use crate::geometry::{Ray, SurfaceHit, TriangleHit};
use crate::scene::coincidence::{Pair, Search};
use crate::scene::observer::{Unwatched, Watcher};

impl Mesh {
    /// The first place within the ray's range where it meets a triangle. Of triangles that coincide
    /// there within rounding, the one with the lowest index is reported.
    pub fn hit(&self, ray: &Ray) -> Option<SurfaceHit> {
        self.trace(ray, &mut Unwatched)
    }

    #[inline(always)]
    pub(crate) fn trace(&self, ray: &Ray, watcher: &mut impl Watcher) -> Option<SurfaceHit> {
        // As a scene's tree would ask. From very far away, the mesh's own space cannot tell.
        if !self.0.loose_bounds.is_near_line_of(ray) {
            return None;
        }
        MeshHit { reach: ray.reach(), watcher }.run_fastest(self, ray)
    }

    #[inline(always)]
    fn pair_at(&self, hit: &SurfaceHit) -> Pair {
        Pair::Triangles(Vec3A::from(hit.normal).abs().dot(self.levers().into()))
    }
}

#[inline(always)]
fn index_of(hit: &SurfaceHit) -> Option<usize> {
    hit.triangle.map(|triangle| triangle.index)
}

/// The hit on a mesh, if its nearest triangle is within `reach`.
pub struct MeshHit<'a, W> {
    pub reach: f32,
    pub watcher: &'a mut W,
}

impl<W: Watcher> Kernel<&Mesh, &Ray> for MeshHit<'_, W> {
    type Output = Option<SurfaceHit>;

    #[inline(always)]
    fn run<L: Lanes>(self, mesh: &Mesh, ray: &Ray) -> Option<SurfaceHit> {
        let (mut nearest, mut search) = (None::<SurfaceHit>, Search::within(self.reach));
        for_each_triangle::<L>(
            mesh,
            ray,
            self.reach,
            self.watcher,
            #[inline(always)]
            |hit| {
                let order = |hit: &SurfaceHit| (hit.distance, index_of(hit));
                if nearest.as_ref().is_none_or(|old| order(&hit) < order(old)) {
                    search.lead(hit.distance, mesh.pair_at(&hit).limit(ray, &hit));
                    nearest = Some(hit);
                } else {
                    search.follow(hit.distance);
                }
                search.reach
            },
        );
        match search.contested_up_to() {
            Some(reach) => {
                Some(FirstCoincident { nearest: nearest?, reach }.run_portably(mesh, ray))
            }
            None => nearest,
        }
    }
}

struct FirstCoincident {
    nearest: SurfaceHit,
    reach: f32,
}

impl Kernel<&Mesh, &Ray> for FirstCoincident {
    type Output = SurfaceHit;

    #[inline(always)]
    fn run<L: Lanes>(self, mesh: &Mesh, ray: &Ray) -> SurfaceHit {
        let Self { nearest, reach } = self;
        let (pair, mut first) = (mesh.pair_at(&nearest), nearest);
        for_each_triangle::<L>(mesh, ray, reach, &mut Unwatched, |hit| {
            if index_of(&hit) < index_of(&first) && pair.coincide(ray, &nearest, &hit) {
                first = hit;
            }
            reach
        });
        first
    }
}

/// `found` answers with the distance past which nothing more is of interest.
#[inline(always)]
fn for_each_triangle<L: Lanes>(
    mesh: &Mesh,
    ray: &Ray,
    reach: f32,
    watcher: &mut impl Watcher,
    found: impl FnMut(SurfaceHit) -> f32,
) {
    let (surface, placement) = (&*mesh.0.surface, mesh.0.placement.as_ref());
    let local = LocalRay::new(ray, placement, &surface.girths);
    watcher.enter_mesh(local.origin, local.direction);
    let (origin, direction) = ray.as_vec3a();
    let beam = match placement {
        None => Beam::new(origin, direction, ray.start()),
        Some(_) => Beam::around(local.origin, local.direction, ray.start()),
    };
    let mut cast = Cast { blocks: &surface.blocks, local, reach, found, watcher };
    surface.tree.traverse::<L, _>(&beam, &mut cast);
}

struct Cast<'a, F, W> {
    blocks: &'a [Block],
    local: LocalRay<'a>,
    reach: f32,
    found: F,
    watcher: &'a mut W,
}

impl<F: FnMut(SurfaceHit) -> f32, W: Watcher> Visitor for Cast<'_, F, W> {
    type Item = Block;

    #[inline(always)]
    fn items(&self) -> &[Block] {
        self.blocks
    }

    #[inline(always)]
    fn reach(&self) -> f32 {
        self.reach
    }

    #[inline(always)]
    fn visit<L: Lanes>(&mut self, block: usize) {
        self.watcher.test_triangles();
        let Self { blocks, local, reach, found, .. } = self;
        let block = &blocks[block];
        block.triangles.for_each_contact(
            local,
            #[inline(always)]
            |lane, contact| {
                if contact.distance as f32 <= *reach
                    && local.ray.counts(contact.distance, contact.front)
                    && let normal = local.normal_to_world(contact.normal).normalize()
                    && let Some(hit) = local.ray.hit_at(contact.distance, normal, contact.front)
                {
                    let index = block.numbers[lane] as usize;
                    let barycentric = contact.weights.as_vec3() + 0.0;
                    let triangle = Some(TriangleHit { index, barycentric });
                    *reach = found(SurfaceHit { triangle, ..hit });
                }
            },
        );
    }

    #[inline(always)]
    fn enter(&mut self, _node: usize) {
        self.watcher.enter_mesh_node();
    }
}
