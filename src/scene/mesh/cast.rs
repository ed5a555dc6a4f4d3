//! Casting a ray against a mesh, in the mesh's own space.

use super::{Block, Mesh};
use crate::bvh::{Beam, Kernel, Lanes, Visitor};
use crate::geometry::triangles::LocalRay;
use crate::geometry::{Ray, SurfaceHit, TriangleHit};
use crate::scene::watch::{Unwatched, Watcher};

impl Mesh {
    /// The first place within the ray's range where it meets a triangle. Of two triangles at the same
    /// distance, the one with the lower index is reported.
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
}

/// The nearest hit on a mesh, if it is within `reach`.
pub struct MeshHit<'a, W> {
    pub reach: f32,
    pub watcher: &'a mut W,
}

impl<W: Watcher> Kernel<&Mesh, &Ray> for MeshHit<'_, W> {
    type Output = Option<SurfaceHit>;

    #[inline(always)]
    fn run<L: Lanes>(self, mesh: &Mesh, ray: &Ray) -> Option<SurfaceHit> {
        let Self { reach, watcher } = self;
        let (surface, placement) = (&*mesh.0.surface, mesh.0.placement.as_ref());
        let local = LocalRay::new(ray, placement, &surface.girths);
        watcher.enter_mesh(local.origin, local.direction);
        let (origin, direction) = ray.as_vec3a();
        let beam = match placement {
            None => Beam::new(origin, direction, ray.min_distance()),
            Some(_) => Beam::around(local.origin, local.direction, ray.min_distance()),
        };
        let mut cast = Cast { blocks: &surface.blocks, local, reach, nearest: None, watcher };
        surface.tree.traverse::<L, _>(&beam, &mut cast);
        cast.nearest
    }
}

struct Cast<'a, W> {
    blocks: &'a [Block],
    local: LocalRay<'a>,
    /// The distance of `nearest`, once there is one.
    reach: f32,
    nearest: Option<SurfaceHit>,
    watcher: &'a mut W,
}

impl<W: Watcher> Visitor for Cast<'_, W> {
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
        let Self { blocks, local, reach, nearest, .. } = self;
        let block = &blocks[block];
        block.triangles.for_each_contact(
            local,
            #[inline(always)]
            |lane, contact| {
                let (index, distance) = (block.numbers[lane] as usize, contact.distance as f32);
                let wins_tie =
                    || nearest.and_then(|hit| hit.triangle).is_none_or(|old| index < old.index);
                if (distance < *reach || (distance == *reach && wins_tie()))
                    && local.ray.counts(contact.distance, contact.front)
                    && let normal = local.normal_to_world(contact.normal).normalize()
                    && let Some(hit) = local.ray.hit_at(contact.distance, normal, contact.front)
                {
                    let barycentric = contact.weights.as_vec3() + 0.0;
                    let triangle = Some(TriangleHit { index, barycentric });
                    (*reach, *nearest) = (hit.distance, Some(SurfaceHit { triangle, ..hit }));
                }
            },
        );
    }

    #[inline(always)]
    fn enter(&mut self, _node: usize) {
        self.watcher.enter_mesh_node();
    }
}
