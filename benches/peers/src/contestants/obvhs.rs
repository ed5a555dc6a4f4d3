//! obvhs: `Bvh2` and `CwBvh`, with the primitives reordered to match as its documentation advises.

use super::{Contestant, Entry};
use crate::geometry::{Hit, Mesh, Ray, Volume};
use crate::measure::timed;
use crate::workloads::Motion;
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::bvh2::{Bvh2, builder::build_bvh2};
use obvhs::cwbvh::{CwBvh, builder::build_cwbvh};
use obvhs::ray::{Ray as PeerRay, RayHit};
use obvhs::rt_triangle::RtTriangle;
use std::time::Duration;

const MEDIUM: BvhBuildParams = BvhBuildParams::medium_build();
/// `Bvh2::move_primitive` needs one primitive in each leaf.
const MEDIUM_MOVABLE: BvhBuildParams = BvhBuildParams { max_prims_per_leaf: 1, ..MEDIUM };

pub const VOLUMES: &[Entry<[Volume]>] = &[
    ("obvhs Bvh2", |volumes| Box::new(Binary::new(volumes, MEDIUM_MOVABLE))),
    ("obvhs CwBvh", |volumes| Box::new(Wide::new(volumes))),
];

pub const MESHES: &[Entry<Mesh>] = &[
    ("obvhs Bvh2", |mesh| Box::new(Binary::new(&triangles(mesh), MEDIUM))),
    ("obvhs CwBvh", |mesh| Box::new(Wide::new(&triangles(mesh)))),
];

/// Something to build over, and the form in which it is kept for ray tests.
trait Primitive {
    type Stored;
    fn aabb(&self) -> Aabb;
    fn store(&self) -> Self::Stored;
}

impl Primitive for Volume {
    type Stored = Volume;

    fn aabb(&self) -> Aabb {
        let (min, max) = self.bounds();
        Aabb::new(min.into(), max.into())
    }

    fn store(&self) -> Volume {
        *self
    }
}

impl Primitive for [glam::Vec3A; 3] {
    type Stored = RtTriangle;

    fn aabb(&self) -> Aabb {
        Aabb::from_points(self)
    }

    fn store(&self) -> RtTriangle {
        RtTriangle::new(self[0], self[1], self[2])
    }
}

fn triangles(mesh: &Mesh) -> Vec<[glam::Vec3A; 3]> {
    mesh.triangles().map(|triangle| triangle.map(Into::into)).collect()
}

fn aabbs(input: &[impl Primitive]) -> Vec<Aabb> {
    input.iter().map(Primitive::aabb).collect()
}

fn reorder<P: Primitive>(input: &[P], order: &[u32]) -> Vec<P::Stored> {
    order.iter().map(|&id| input[id as usize].store()).collect()
}

/// Runs one traversal and maps the slot that it hit back to an input index.
#[inline]
fn closest(
    ray: &Ray,
    order: &[u32],
    traverse: impl FnOnce(PeerRay, &mut RayHit) -> bool,
) -> Option<Hit> {
    let mut hit = RayHit::none();
    traverse(PeerRay::new_inf(ray.origin, ray.direction), &mut hit)
        .then(|| Hit { id: order[hit.primitive_id as usize], t: hit.t })
}

struct Binary<T> {
    bvh: Bvh2,
    slots: Vec<T>,
}

impl<T> Binary<T> {
    fn new(input: &[impl Primitive<Stored = T>], params: BvhBuildParams) -> Self {
        let mut bvh = build_bvh2(&aabbs(input), params, &mut Duration::default());
        bvh.nodes.shrink_to_fit();
        Self { slots: reorder(input, &bvh.primitive_indices), bvh }
    }
}

impl Contestant for Binary<Volume> {
    fn cast(&self, ray: &Ray) -> Option<Hit> {
        closest(ray, &self.bvh.primitive_indices, |peer_ray, hit| {
            self.bvh.ray_traverse(peer_ray, hit, |_, slot| {
                self.slots[slot].intersect(ray.origin, ray.direction)
            })
        })
    }

    fn make_moves(&mut self, moves: &[(u32, Volume)], motion: Motion) -> f64 {
        self.bvh.init_primitives_to_nodes_if_uninit();
        let one = |&(id, volume): &(u32, Volume)| {
            let node = match motion {
                Motion::Teleport => self.bvh.move_primitive(volume.aabb(), id),
                Motion::Nudge => {
                    let node = self.bvh.primitives_to_nodes[id as usize] as usize;
                    self.bvh.resize_node(node, volume.aabb());
                    node
                }
            };
            self.slots[self.bvh.nodes[node].first_index as usize] = volume;
        };
        timed(|| moves.iter().for_each(one)).1
    }
}

impl Contestant for Binary<RtTriangle> {
    fn cast(&self, ray: &Ray) -> Option<Hit> {
        closest(ray, &self.bvh.primitive_indices, |ray, hit| {
            self.bvh.ray_traverse(ray, hit, |ray, slot| self.slots[slot].intersect(ray))
        })
    }
}

struct Wide<T> {
    bvh: CwBvh,
    slots: Vec<T>,
}

impl<T> Wide<T> {
    fn new(input: &[impl Primitive<Stored = T>]) -> Self {
        let mut bvh = build_cwbvh(&aabbs(input), MEDIUM, &mut Duration::default());
        bvh.nodes.shrink_to_fit();
        Self { slots: reorder(input, &bvh.primitive_indices), bvh }
    }
}

impl Contestant for Wide<Volume> {
    fn cast(&self, ray: &Ray) -> Option<Hit> {
        closest(ray, &self.bvh.primitive_indices, |peer_ray, hit| {
            self.bvh.ray_traverse(peer_ray, hit, |_, slot| {
                self.slots[slot].intersect(ray.origin, ray.direction)
            })
        })
    }
}

impl Contestant for Wide<RtTriangle> {
    fn cast(&self, ray: &Ray) -> Option<Hit> {
        closest(ray, &self.bvh.primitive_indices, |ray, hit| {
            self.bvh.ray_traverse(ray, hit, |ray, slot| self.slots[slot].intersect(ray))
        })
    }
}
