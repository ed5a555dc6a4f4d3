//! The insides of a scene, for this crate's program, tests and benchmarks. It is no part of the
//! library's API, and may change in any release.

#![allow(missing_docs)]

use glam::{Affine3A, DVec3, Vec3};

use crate::bvh::{Branch, Child, Kernel};
use crate::geometry::Placement;
use crate::scene::coincidence::Pair;
use crate::scene::observer::{NoObserver, Observer};
use crate::scene::raycast::Pick;
#[cfg(feature = "walk")]
pub use crate::walk::patches::{Patch, patches, searched_path};
use crate::{Aabb, Hit, Mesh, ObjectId, Ray, Scene, Shape, SurfaceHit};

/// What one pick looked at, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Visits {
    pub scene_nodes: Vec<usize>,
    /// The slots of the shapes that were tested.
    pub shapes: Vec<usize>,
    pub mesh_nodes: usize,
    /// Of up to four triangles each.
    pub blocks: usize,
}

impl Visits {
    pub fn nodes(&self, scene: &Scene) -> impl Iterator<Item = BvhBox> {
        self.scene_nodes.iter().filter_map(|&node| BvhBox::new(scene, scene.bvh().node(node)))
    }

    /// Planes have none.
    pub fn shape_bounds(&self, scene: &Scene) -> impl Iterator<Item = Aabb> {
        self.shapes.iter().filter_map(|&slot| quick_bounds(scene.in_slot(slot)?.1))
    }
}

impl Observer for Visits {
    fn enter_scene_node(&mut self, node: usize) {
        self.scene_nodes.push(node);
    }

    fn test_shape(&mut self, slot: usize) {
        self.shapes.push(slot);
    }

    fn enter_mesh_node(&mut self) {
        self.mesh_nodes += 1;
    }

    fn test_triangles(&mut self) {
        self.blocks += 1;
    }
}

pub fn visits(scene: &Scene, ray: &Ray, accept: impl FnMut(ObjectId) -> bool) -> Visits {
    let mut visits = Visits::default();
    Pick { accept, observer: &mut visits }.run_fastest(scene, ray);
    visits
}

/// What one ray did in one mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MeshVisits {
    /// Origin and direction in the mesh's own space; `None` if it passed wide of the mesh's box.
    pub local_ray: Option<(DVec3, DVec3)>,
    pub nodes: usize,
    /// Of up to four triangles each.
    pub blocks: usize,
}

impl Observer for MeshVisits {
    fn enter_mesh(&mut self, origin: DVec3, direction: DVec3) {
        self.local_ray = Some((origin, direction));
    }

    fn enter_mesh_node(&mut self) {
        self.nodes += 1;
    }

    fn test_triangles(&mut self) {
        self.blocks += 1;
    }
}

pub fn mesh_visits(mesh: &Mesh, ray: &Ray) -> (Option<SurfaceHit>, MeshVisits) {
    let mut visits = MeshVisits::default();
    (mesh.trace(ray, &mut visits), visits)
}

/// [`Shape::bounds`], but for a mesh the looser box that the tree holds, which takes no search.
pub fn quick_bounds(shape: &Shape) -> Option<Aabb> {
    match shape {
        Shape::Mesh(mesh) => Some(mesh.loose_bounds()),
        _ => shape.bounds(),
    }
}

pub fn bounds_of_all(meshes: &[&Mesh]) -> Option<Aabb> {
    Mesh::bounds_of_all(meshes)
}

/// Replaces a shape at a cost that does not grow with the scene. Every ray tests it until [`land`].
pub fn lift(scene: &mut Scene, id: ObjectId, shape: Shape) {
    scene.lift(id, shape);
}

/// Keeps an object out of every query until it is [lifted](lift).
pub fn shelve(scene: &mut Scene, id: ObjectId) {
    scene.shelve(id);
}

pub fn land(scene: &mut Scene) {
    scene.land();
}

/// Whether [`Mesh::instance`] takes this transform.
pub fn can_place(transform: Affine3A) -> bool {
    Placement::new(transform).is_ok()
}

/// [`Scene::pick`] as a CPU without AVX2 runs it.
#[inline]
pub fn pick_portably(scene: &Scene, ray: &Ray) -> Option<Hit> {
    Pick { accept: |_| true, observer: &mut NoObserver }.run_portably(scene, ray)
}

/// Whether the hit on another object coincides with the nearest one, so that the first of the two wins.
pub fn coincide(ray: &Ray, nearest: (&Shape, SurfaceHit), other: (&Shape, SurfaceHit)) -> bool {
    let error_scales = nearest.0.error_scale(&nearest.1) + other.0.error_scale(&other.1);
    Pair::Objects(error_scales).coincide(ray, &nearest.1, &other.1)
}

/// The error says what is wrong with the scene's tree.
pub fn validate(scene: &Scene) -> Result<(), String> {
    scene.validate()
}

/// The level of the deepest object in the scene's tree. The root's is 0.
pub fn depth(scene: &Scene) -> usize {
    scene.bvh().depth()
}

/// A node of the scene's tree, or an object in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BvhBox {
    pub bounds: Aabb,
    pub depth: usize,
    pub object: Option<ObjectId>,
}

impl BvhBox {
    /// `None` for a root with nothing in it.
    fn new(scene: &Scene, Branch { child, bounds, depth }: Branch) -> Option<Self> {
        let object = match child {
            Child::Item(slot) => scene.in_slot(slot).map(|(id, _)| id),
            Child::Node(_) => None,
        };
        Some(Self { bounds: Aabb::new(bounds.min, bounds.max).ok()?, depth, object })
    }
}

/// All boxes down to a depth, nearest to a point first. The tree is opened only as far as is read.
pub fn nearest_boxes(scene: &Scene, point: Vec3, max_depth: usize) -> impl Iterator<Item = BvhBox> {
    let distance = move |&Branch { bounds, depth, .. }: &Branch| {
        let nearest = point.clamp(bounds.min.into(), bounds.max.into());
        (depth <= max_depth).then(|| nearest.as_dvec3().distance_squared(point.into()))
    };
    scene.bvh().best_first(distance).filter_map(|(_, branch)| BvhBox::new(scene, branch))
}

pub use BvhBox as TreeBox; // ALIAS
