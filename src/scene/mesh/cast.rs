//! Casting a ray against a mesh, in the mesh's own space.

use glam::DMat3;

use super::{Block, Instance, Mesh};
use crate::bvh::{Beam, Kernel, Lanes, Visitor};
use crate::geometry::triangles::{Contact, Line};
use crate::geometry::{Ray, SurfaceHit, TriangleHit};
use crate::scene::watch::{Unwatched, Watcher};

impl Mesh {
    /// The first place within the ray's range where it meets a triangle. Of two triangles at the same
    /// distance, the one with the lower index is reported.
    pub fn hit(&self, ray: &Ray) -> Option<SurfaceHit> {
        MeshHit { reach: ray.max_distance(), watcher: &mut Unwatched }.run_fastest(self, ray)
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
        let instance = &*mesh.0;
        let (origin, direction) = ray.as_vec3a();
        let carried;
        let (line, beam) = match &instance.local_from_world {
            None => (None, Beam::new(origin, direction, ray.min_distance())),
            Some(local_from_world) => {
                let offset = origin.as_dvec3() - instance.world_from_local.translation.as_dvec3();
                // The direction keeps the length that it gets, so distances stay those of the world.
                let (origin, direction) =
                    (local_from_world * offset, local_from_world * direction.as_dvec3());
                carried = Line { origin, direction };
                (Some(&carried), Beam::around(origin, direction, ray.min_distance()))
            }
        };
        let blocks = &instance.surface.blocks;
        let mut cast = Cast { instance, blocks, ray, line, reach, nearest: None, watcher };
        instance.surface.tree.traverse::<L, _>(&beam, &mut cast);
        cast.nearest
    }
}

impl Instance {
    #[inline(always)]
    fn hit_at(&self, ray: &Ray, index: usize, contact: &Contact) -> Option<SurfaceHit> {
        // The inverse transpose keeps a normal square to its surface, and outside under a mirror.
        let to_world = |inverse: &DMat3| inverse.transpose() * contact.normal;
        let normal = self.local_from_world.as_ref().map_or(contact.normal, to_world);
        let triangle = Some(TriangleHit { index, barycentric: contact.weights.as_vec3() + 0.0 });
        Some(SurfaceHit {
            triangle,
            ..ray.hit_at(contact.distance, normal.normalize(), contact.front)?
        })
    }
}

struct Cast<'a, W> {
    instance: &'a Instance,
    blocks: &'a [Block],
    ray: &'a Ray,
    /// The ray in the mesh's space, unless that is the world's.
    line: Option<&'a Line>,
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
        let Self { instance, ray, line, reach, nearest, .. } = self;
        let block = &self.blocks[block];
        let in_world = Line { origin: ray.origin().into(), direction: ray.direction().into() };
        block.triangles.for_each_contact(
            line.unwrap_or(&in_world),
            &instance.surface.girths,
            #[inline(always)]
            |lane, contact| {
                let (number, distance) = (block.numbers[lane] as usize, contact.distance as f32);
                let wins_tie =
                    || nearest.and_then(|hit| hit.triangle).is_none_or(|old| number < old.index);
                if (distance < *reach || (distance == *reach && wins_tie()))
                    && ray.counts(contact.distance, contact.front)
                    && (!contact.is_touch
                        || instance.loose_bounds.holds_touch(ray, contact.distance))
                    && let Some(hit) = instance.hit_at(ray, number, &contact)
                {
                    (*reach, *nearest) = (hit.distance, Some(hit));
                }
            },
        );
    }

    #[inline(always)]
    fn enter(&mut self, _node: usize) {
        self.watcher.enter_mesh_node();
    }
}
