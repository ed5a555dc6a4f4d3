//! raypick, through `Scene`. Every timed pick works out the point and the normal as well.

use std::hint::black_box;

use glam::{Affine3A, Mat3, Vec3};
use raypick::{Aabb, Error, Obb, ObjectId, Scene, Shape, Sphere, inspect};

use super::{Contestant, Entry};
use crate::geometry::{Hit, Kind, Mesh, Ray, Volume};
use crate::measure::{count_bytes, timed};
use crate::workloads::Motion;

pub const VOLUMES: &[Entry<[Volume]>] = &[
    ("raypick", |volumes| Ours::<false>::build(volumes.iter().map(shape))),
    ("raypick portable", |volumes| Ours::<true>::build(volumes.iter().map(shape))),
];

pub const MESHES: &[Entry<Mesh>] = &[
    ("raypick", |input| Ours::<false>::build([mesh(input)])),
    ("raypick portable", |input| Ours::<true>::build([mesh(input)])),
    ("raypick instance", |input| Ours::<false>::build([instance(input)])),
];

pub const REFITS: &[Entry<Mesh>] = &[
    ("raypick", |input| Refitted::<false>::build(input)),
    ("raypick, with a clone kept", |input| Refitted::<true>::build(input)),
];

pub fn shape(&Volume { rotation, center, half, kind }: &Volume) -> Shape {
    let shape: Result<Shape, Error> = match kind {
        Kind::Aabb => Aabb::new(center - half, center + half).map(Into::into),
        Kind::Obb => Obb::new(center, half, rotation).map(Into::into),
        Kind::Sphere => Sphere::new(center, half.x).map(Into::into),
    };
    shape.expect("the workload's volumes are valid")
}

fn mesh(Mesh { vertices, indices }: &Mesh) -> Shape {
    raypick::Mesh::new(vertices, indices).expect("the workload's mesh is valid").into()
}

/// The same triangles in the same place, by way of a transform. A quarter turn rounds nothing.
fn instance(Mesh { vertices, indices }: &Mesh) -> Shape {
    let turn = Mat3::from_cols(Vec3::Y, Vec3::NEG_X, Vec3::Z);
    let local = Vec::from_iter(vertices.iter().map(|&vertex| turn.transpose() * vertex));
    let placed = raypick::Mesh::new(&local, indices)
        .and_then(|mesh| mesh.instance(Affine3A::from_mat3(turn)));
    placed.expect("the workload's mesh is valid").into()
}

struct Ours<const PORTABLE: bool> {
    scene: Scene,
    ids: Vec<ObjectId>,
}

impl<const PORTABLE: bool> Ours<PORTABLE> {
    fn build(shapes: impl IntoIterator<Item = Shape>) -> Box<dyn Contestant> {
        let mut scene = Scene::new();
        let ids = scene.insert_all(shapes);
        // The ids are the caller's, as indices are with a peer.
        count_bytes(-(size_of_val(&*ids) as isize));
        Box::new(Self { scene, ids })
    }

    fn pick(&self, ray: &Ray) -> Option<raypick::Hit> {
        match PORTABLE {
            true => inspect::pick_portably(&self.scene, &ray.checked),
            false => self.scene.pick(&ray.checked),
        }
    }
}

impl<const PORTABLE: bool> Contestant for Ours<PORTABLE> {
    fn cast(&self, ray: &Ray) -> Option<Hit> {
        let hit = self.pick(ray)?;
        let object = || self.ids.partition_point(|&id| id < hit.object);
        let id = hit.triangle.map_or_else(object, |triangle| triangle.index);
        Some(Hit { id: id as u32, t: hit.distance })
    }

    fn make_moves(&mut self, moves: &[(u32, Volume)], _: Motion) -> f64 {
        // Every contestant starts with its own kind of handle at hand.
        let moves: Vec<_> =
            moves.iter().map(|&(id, volume)| (self.ids[id as usize], volume)).collect();
        timed(|| moves.iter().for_each(|(id, volume)| _ = self.scene.replace(*id, shape(volume)))).1
    }

    fn count_hits(&self, rays: &[Ray]) -> usize {
        rays.iter().map(|ray| usize::from(black_box(&self.pick(ray)).is_some())).sum()
    }
}

/// A mesh by itself. One that a scene holds too is `SHARED`, and a refit has to copy it.
struct Refitted<const SHARED: bool>(raypick::Mesh);

impl<const SHARED: bool> Refitted<SHARED> {
    fn build(Mesh { vertices, indices }: &Mesh) -> Box<dyn Contestant> {
        Box::new(Self(raypick::Mesh::new(vertices, indices).expect("the workload's mesh is valid")))
    }
}

impl<const SHARED: bool> Contestant for Refitted<SHARED> {
    fn cast(&self, ray: &Ray) -> Option<Hit> {
        let hit = self.0.hit(&ray.checked)?;
        Some(Hit { id: hit.triangle?.index as u32, t: hit.distance })
    }

    fn refit(&mut self, Mesh { vertices, indices }: &Mesh) -> f64 {
        let _kept = SHARED.then(|| self.0.clone());
        timed(|| self.0.refit(vertices, indices).expect("the workload's mesh is valid")).1
    }
}
