//! The triangle mesh, and its instances.

mod raycast;

use std::fmt;
use std::sync::Arc;

use glam::{Affine3A, DAffine3, DVec3, Vec3, Vec3A};

use crate::bvh::{Bounds, Builder, Bvh, Child, MAX_ITEMS, PrimRef, in_huge_pages};
use crate::error::{Error, check_range, checked_point};
use crate::geometry::triangles::{NormBounds, Triangles};
use crate::geometry::wide::LANES;
use crate::geometry::{Aabb, Placement, aabb_holding};
pub(super) use raycast::MeshHit;

/// Triangles at some place in the world. Clones and [instances](Self::instance) share the
/// triangles, and cost the same however many there are.
///
/// It is watertight: no ray passes between triangles whose common corners are at the same positions.
///
/// ```
/// use raypick::glam::{Affine3A, Vec3};
/// use raypick::{Mesh, Ray};
///
/// let sail = Mesh::new(&[Vec3::ZERO, Vec3::X, Vec3::Y], &[[0, 1, 2]])?;
/// let larger = sail.instance(Affine3A::from_scale(Vec3::new(4.0, 2.0, 1.0)))?;
/// let hit = larger.hit(&Ray::new(Vec3::new(1.0, 0.5, 3.0), Vec3::NEG_Z)?).unwrap();
/// assert_eq!(hit.triangle.unwrap().barycentric, Vec3::new(0.5, 0.25, 0.25));
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone)]
pub struct Mesh(Arc<Instance>);

struct Instance {
    surface: Arc<Surface>,
    /// The instance's transform; `None` for a mesh that lies where it was made.
    placement: Option<Placement>,
    /// The box around the transformed box of the triangles.
    loose_bounds: Aabb,
    error_scales: Vec3,
}

struct Surface {
    /// The BVH over the triangles. Its items are blocks.
    bvh: Bvh,
    blocks: Vec<Block>,
    count: usize,
    norms: NormBounds,
}

/// A leaf of a mesh's BVH: up to four triangles, and their indices in the mesh.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Block {
    triangles: Triangles,
    indices: [u32; LANES],
}

impl Mesh {
    /// Each triangle is three indices into `positions`, counter-clockwise from its front. There must
    /// be at least one triangle and at most 2^29. Those with no area keep their number but are never
    /// hit. Large meshes are prepared on all cores.
    pub fn new(
        positions: &[impl Copy + Into<Vec3>],
        triangles: &[[u32; 3]],
    ) -> Result<Self, Error> {
        let count = triangles.len();
        check_range((1..=MAX_ITEMS).contains(&count), "triangles", "from 1 to 2^29 in number")?;
        let indexed = triangles.as_flattened().iter().all(|&at| (at as usize) < positions.len());
        check_range(indexed, "triangles", "made of indices into positions")?;
        positions.iter().try_for_each(|&at| checked_point("positions", at).map(drop))?;

        let corners = |triangle: usize| triangles[triangle].map(|at| positions[at as usize].into());
        let mut norms = NormBounds::default();
        let prim = |triangle| {
            norms = norms.with(corners(triangle));
            let [a, b, c] = corners(triangle).map(|corner| Bounds::point(corner.into()));
            PrimRef::new(triangle, a.union(b).union(c))
        };
        let builder = Builder::<LANES>::new((0..count).map(prim).collect(), 0);
        let mut blocks = in_huge_pages(builder.leaf_count());
        let bvh = builder.finish(0, |leaf| {
            let mut block = Block { triangles: Triangles::NONE, indices: [0; LANES] };
            for (lane, prim) in leaf.iter().enumerate() {
                block.triangles.set(lane, corners(prim.item()));
                block.indices[lane] = prim.item() as u32;
            }
            blocks.push(block);
            blocks.len() - 1
        });

        Self::place(Arc::new(Surface { bvh, blocks, count, norms }), Affine3A::IDENTITY)
    }

    /// The same triangles under another transform, which replaces this one. It may scale unevenly,
    /// shear and mirror, but not flatten, nor shrink below 1e-36. A mirrored mesh keeps its outside
    /// outside.
    pub fn instance(&self, transform: Affine3A) -> Result<Self, Error> {
        Self::place(self.0.surface.clone(), transform)
    }

    fn place(surface: Arc<Surface>, transform: Affine3A) -> Result<Self, Error> {
        let is_placed = transform != Affine3A::IDENTITY;
        let placement = is_placed.then(|| Placement::new(transform)).transpose()?;
        let (precise, local) = (transform.as_daffine3(), surface.bvh.bounds());
        let loose_bounds = enclose(|direction| box_support(&precise, local, direction));
        let furthest = local.min.abs().max(local.max.abs());
        let error_scales = (transform.matrix3.abs() * furthest * 2.0).min(Vec3A::MAX).into();
        Ok(Self(Arc::new(Instance { surface, placement, loose_bounds, error_scales })))
    }

    /// From the positions that it was made with to the world.
    pub fn transform(&self) -> Affine3A {
        self.0.placement.map_or(Affine3A::IDENTITY, |placement| placement.world_from_local)
    }

    /// The number of triangles, those with no area included.
    pub fn triangle_count(&self) -> usize {
        self.0.surface.count
    }

    /// The smallest axis-aligned box around it. This searches for the six outermost corners.
    pub fn bounds(&self) -> Aabb {
        enclose(|direction| self.support(direction, f64::NEG_INFINITY))
    }

    #[inline(always)]
    pub(super) fn is_transformed(&self) -> bool {
        self.0.placement.is_some()
    }

    /// The support function: how far the mesh extends in a direction of the world, or `furthest` if that
    /// is more.
    fn support(&self, direction: DVec3, mut furthest: f64) -> f64 {
        let (surface, transform) = (&*self.0.surface, self.transform().as_daffine3());
        let support_of = |bounds: Bounds| box_support(&transform, bounds, direction);
        for (rank, branch) in surface.bvh.best_first(|branch| Some(-support_of(branch.bounds))) {
            if -rank <= furthest {
                break;
            }
            if let Child::Item(block) = branch.child {
                for corner in surface.triangles_of(block).flatten() {
                    furthest = furthest.max(support_of(Bounds::point(corner.as_vec3a())));
                }
            }
        }
        furthest
    }
}

/// The support function of a transformed box: how far it extends in a direction of the world.
fn box_support(transform: &DAffine3, local: Bounds, direction: DVec3) -> f64 {
    let gain = transform.matrix3.transpose() * direction;
    let ends = [local.min, local.max].map(|corner: Vec3A| corner.as_dvec3() * gain);
    ends[0].max(ends[1]).element_sum() + transform.translation.dot(direction)
}

fn enclose(support: impl Fn(DVec3) -> f64) -> Aabb {
    let along_axes = |sign: f64| DVec3::from(DVec3::AXES.map(|axis| sign * support(sign * axis)));
    aabb_holding(along_axes(-1.0), along_axes(1.0))
}

/// Meshes are equal if they have equal triangles under an equal transform.
impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.0.surface, &other.0.surface);
        self.transform() == other.transform()
            && (Arc::ptr_eq(ours, theirs) || ours.in_order().eq(theirs.in_order()))
    }
}

impl Surface {
    fn triangles_of(&self, block: usize) -> impl Iterator<Item = [DVec3; 3]> {
        (0..LANES).filter_map(move |lane| self.blocks[block].triangles.get(lane))
    }

    fn in_order(&self) -> impl Iterator<Item = [DVec3; 3]> {
        let in_block = |&Block { triangles, indices }| {
            (0..LANES).filter_map(move |lane| Some((indices[lane], triangles.get(lane)?)))
        };
        let mut all: Vec<_> = self.blocks.iter().flat_map(in_block).collect();
        all.sort_unstable_by_key(|&(triangle, _)| triangle);
        all.into_iter().map(|(_, corners)| corners)
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Mesh");
        fields.field("triangle_count", &self.triangle_count());
        fields.field("transform", &self.transform()).finish_non_exhaustive()
    }
}

/// A mesh's triangles in its own space, under the BVH's boxes that are `wanted`.
pub fn triangles_in(
    mesh: &Mesh,
    wanted: impl Fn(Bounds) -> bool,
) -> impl Iterator<Item = [DVec3; 3]> {
    let surface = &*mesh.0.surface;
    surface.bvh.items_in(wanted).flat_map(|block| surface.triangles_of(block))
}

/// The union of some meshes' bounds. Only what may stick out past the others is searched.
pub fn bounds_of_all(meshes: &[&Mesh]) -> Option<Aabb> {
    let support = |direction: DVec3| {
        let loose = |mesh: &Mesh| {
            box_support(&mesh.transform().as_daffine3(), mesh.0.surface.bvh.bounds(), direction)
        };
        let ranked = meshes.iter().map(|mesh| (loose(mesh), mesh));
        let likeliest = ranked.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, mesh)| mesh);
        likeliest.into_iter().chain(meshes).fold(f64::NEG_INFINITY, |known, mesh| {
            if loose(mesh) > known { mesh.support(direction, known) } else { known }
        })
    };
    (!meshes.is_empty()).then(|| enclose(support))
}

/// The parts of a [`Mesh`] that are no part of the API.
pub trait MeshExt {
    /// A box around the mesh that takes no search: the one around its transformed local box.
    fn loose_bounds(&self) -> Aabb;
    /// For each axis of the world, the [error scale](super::error_scale) of a face that is square to it.
    fn error_scales(&self) -> Vec3;
}

impl MeshExt for Mesh {
    fn loose_bounds(&self) -> Aabb {
        self.0.loose_bounds
    }

    #[inline(always)]
    fn error_scales(&self) -> Vec3 {
        self.0.error_scales
    }
}
