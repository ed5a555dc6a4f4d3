//! The triangle mesh, and its instances.

mod bounds;
mod buffers;
mod checks;
mod coverage;
mod crossings;
mod decals;
pub(super) mod points_and_lines;
mod raycast;
mod refit;
mod singular;

use std::convert::Infallible;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, DAffine3, DVec3, Vec3, Vec3A};

use crate::bvh::{Bounds, Builder, Bvh, PrimRef, in_huge_pages};
use crate::error::{Error, check_finite};
use crate::geometry::triangles::{NormBounds, Triangles};
use crate::geometry::wide::LANES;
use crate::geometry::{Aabb, Placement};
pub use bounds::bounds_of_all;
use bounds::{box_support, enclose};
pub use buffers::affine_from_columns;
use checks::{check_count, check_indices, check_positions, check_triangles};
use coverage::Coverage;
use decals::Decals;
use points_and_lines::{ElementBvh, PointsAndLines};
pub(super) use raycast::{MeshHitQuery, MeshRay};
use singular::Singular;

/// Triangles, [points](Self::points) or [lines](Self::lines) at some position in the world. Clones and
/// [instances](Self::instance) share them, and cost the same however many there are.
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
///
/// # What is drawn
///
/// A new mesh is hit on every triangle, from both sides. It can be made [one-sided](Self::with_back_faces_culled),
/// given [cut-outs](Self::with_cut_outs), or [hidden](Self::with_hidden), and a model's part comes with all three as
/// its file has them. Every query honours that with no filter, and instances and refits keep it. [`Self::solid`]
/// takes it off. Bounds take no notice of it. Nor does walking, except that a two-sided glTF face is a floor from
/// either side.
///
/// A transparent or cut-out triangle of a model is a *decal*: it wins over the model's opaque triangles that coincide
/// with it, whichever comes first. In a scene, parts count as one model if they are inserted in order, with none left
/// out and no other object between them. A solid mesh has no decals.
#[derive(Clone)]
pub struct Mesh(Arc<MeshInstance>);

/// Shared geometry under one transform.
#[derive(Clone)]
struct MeshInstance {
    geometry: Arc<MeshGeometry>,
    /// The instance's transform; `None` for a mesh that lies where it was made.
    placement: Option<Placement>,
    /// The box around the transformed box of the triangles.
    loose_bounds: Aabb,
    error_scales: Vec3,
    coverage: Option<Arc<Coverage>>,
    decals: Decals,
    /// Set if the transform has no inverse. `geometry` and `placement` are then those of a stand-in.
    singular: Option<Box<Singular>>,
}

/// What the instances of a mesh share: its triangles, points and lines in their own space, and their BVHs.
#[derive(Clone)]
struct MeshGeometry {
    /// The BVH over the triangles. Its items are blocks.
    bvh: Bvh,
    blocks: Vec<Block>,
    /// The number of triangles.
    count: usize,
    norms: NormBounds,
    /// The BVH's SAH cost as it was built, which refits compare with. The first refit works it out.
    cost_when_built: Option<f64>,
    points_and_lines: Option<Arc<PointsAndLines>>,
    /// How far the vertices reach from the origin on each axis, outliers aside, if that is known.
    bulk_reach: Option<Vec3>,
    /// The sorted runs of triangles that have two fronts. See [`Mesh::with_two_sided_runs`].
    two_sided_runs: Vec<Range<usize>>,
}

/// A leaf of a mesh's BVH: up to four triangles, and their indices in the mesh. An empty lane has the index of
/// the first.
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
        check_count("triangles", triangles.len())?;
        check_triangles(positions, triangles)?;
        Ok(Self::from_geometry(MeshGeometry::new(positions, triangles, None)))
    }

    /// A point cloud of 1 to 2^29 points. No ray meets it: [`Scene::pick_at`](crate::Scene::pick_at) picks it.
    pub fn points(positions: &[impl Copy + Into<Vec3>]) -> Result<Self, Error> {
        check_count("positions", positions.len())?;
        check_positions(positions)?;
        let points = positions.iter().map(|&position| Some([position.into()]));
        let Ok(points) = ElementBvh::new(points, &mut |_| Ok::<_, Infallible>(()));
        Ok(with_points_and_lines(None, PointsAndLines { points, ..PointsAndLines::default() }))
    }

    /// From 1 to 2^29 line segments, each two indices into `positions`. No ray meets them:
    /// [`Scene::pick_at`](crate::Scene::pick_at) picks them.
    pub fn lines(
        positions: &[impl Copy + Into<Vec3>],
        segments: &[[u32; 2]],
    ) -> Result<Self, Error> {
        check_count("segments", segments.len())?;
        check_indices("segments", segments.as_flattened(), positions.len())?;
        check_positions(positions)?;
        let ends =
            segments.iter().map(|ends| Some(ends.map(|index| positions[index as usize].into())));
        let Ok(lines) = ElementBvh::new(ends, &mut |_| Ok::<_, Infallible>(()));
        Ok(with_points_and_lines(None, PointsAndLines { lines, ..PointsAndLines::default() }))
    }

    fn from_geometry(geometry: MeshGeometry) -> Self {
        Self(Arc::new(MeshInstance::new(
            Arc::new(geometry),
            Affine3A::IDENTITY,
            None,
            Decals::default(),
        )))
    }

    /// The same triangles under another transform, which replaces this one. It may scale unevenly, shear and
    /// mirror, and a mirrored mesh keeps its outside outside. It has to be finite.
    ///
    /// A mesh that is scaled to nothing is not hit, and one that is flattened is hit where it then lies. If it is
    /// flattened across its own axes, a ray that meets it may test all its triangles.
    pub fn instance(&self, transform: Affine3A) -> Result<Self, Error> {
        check_finite("transform", &transform.to_cols_array())?;
        let geometry = self.0.own_geometry().clone();
        let coverage = self.0.coverage.clone();
        let decals = self.0.decals.clone();
        Ok(Self(Arc::new(MeshInstance::new(geometry, transform, coverage, decals))))
    }

    /// From the positions that it was made with to the world.
    pub fn transform(&self) -> Affine3A {
        match &self.0.singular {
            Some(singular) => singular.transform,
            None => {
                self.0.placement.map_or(Affine3A::IDENTITY, |placement| placement.world_from_local)
            }
        }
    }

    /// The number of triangles, those with no area included.
    pub fn triangle_count(&self) -> usize {
        self.0.own_geometry().count
    }

    #[inline(always)]
    pub(super) fn is_transformed(&self) -> bool {
        self.0.placement.is_some()
    }

    pub(super) fn points_and_lines(&self) -> Option<&PointsAndLines> {
        self.0.geometry.points_and_lines.as_deref()
    }

    /// [`Self::triangles_in`], each with its index.
    pub(crate) fn numbered_triangles_in(
        &self,
        wanted: impl Fn(Bounds) -> bool,
    ) -> impl Iterator<Item = (usize, [DVec3; 3])> {
        let geometry = &*self.0.geometry;
        geometry.bvh.items_in(wanted).flat_map(|block| geometry.triangles_of(block))
    }

    /// A box around the mesh that takes no search: the one around its transformed local box.
    pub(crate) fn loose_bounds(&self) -> Aabb {
        self.0.loose_bounds
    }

    /// For each axis of the world, the [error scale](super::Shape::error_scale) of a face that is perpendicular to it.
    #[inline(always)]
    pub(crate) fn error_scales(&self) -> Vec3 {
        self.0.error_scales
    }

    /// From the space of the triangles that queries test to the world. Unlike [`Mesh::transform`], it has an inverse.
    pub(crate) fn world_from_local(&self) -> DAffine3 {
        self.0
            .placement
            .map_or(DAffine3::IDENTITY, |placement| placement.world_from_local.as_daffine3())
    }

    /// The same mesh, with error scales that ignore vertices beyond `reach`. Otherwise one outlier, thousands of
    /// kilometres off, would make faces coincide that are a metre apart.
    pub(crate) fn with_bulk_reach(mut self, reach: Vec3) -> Mesh {
        let instance = Arc::make_mut(&mut self.0);
        Arc::make_mut(&mut instance.geometry).bulk_reach = Some(reach);
        instance.update_bounds();
        self
    }

    /// The same mesh, with sorted runs of triangles that its file declares two-sided. Any triangle can be hit from
    /// behind, but only these are floors whichever way they are wound.
    pub(crate) fn with_two_sided_runs(mut self, runs: Vec<Range<usize>>) -> Mesh {
        Arc::make_mut(&mut Arc::make_mut(&mut self.0).geometry).two_sided_runs = runs;
        self
    }

    pub(crate) fn two_sided_runs(&self) -> &[Range<usize>] {
        &self.0.own_geometry().two_sided_runs
    }

    /// The triangles, in the mesh's own space, of the leaves whose boxes are `wanted`.
    pub(crate) fn triangles_in(
        &self,
        wanted: impl Fn(Bounds) -> bool,
    ) -> impl Iterator<Item = [DVec3; 3]> {
        self.numbered_triangles_in(wanted).map(|(_, corners)| corners)
    }
}

/// A mesh with points and lines, beside the triangles of `faces` if it is given. `points_and_lines` must not be empty.
pub fn with_points_and_lines(faces: Option<Mesh>, points_and_lines: PointsAndLines) -> Mesh {
    let geometry = faces.map_or_else(
        || MeshGeometry::new(&[Vec3::ZERO], &[], None),
        |faces| Arc::unwrap_or_clone(Arc::unwrap_or_clone(faces.0).geometry),
    );
    Mesh::from_geometry(MeshGeometry {
        points_and_lines: Some(Arc::new(points_and_lines)),
        ..geometry
    })
}

/// Meshes are equal if they have equal triangles, points and lines under an equal transform, whatever is drawn of them.
impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        let ours = self.0.own_geometry();
        let theirs = other.0.own_geometry();
        self.transform() == other.transform()
            && (Arc::ptr_eq(ours, theirs)
                || ours.points_and_lines == theirs.points_and_lines
                    && ours.triangles_in_order().eq(theirs.triangles_in_order()))
    }
}

impl MeshInstance {
    /// `transform` has to be finite.
    fn new(
        geometry: Arc<MeshGeometry>,
        transform: Affine3A,
        coverage: Option<Arc<Coverage>>,
        decals: Decals,
    ) -> Self {
        let placement = (transform != Affine3A::IDENTITY).then(|| Placement::new(transform));
        let (geometry, placement, singular) = match placement.transpose() {
            Ok(placement) => (geometry, placement, None),
            Err(_) => {
                let singular = Singular { geometry, transform };
                let (stand_in, placement) = singular.stand_in();
                (stand_in, Some(placement), Some(Box::new(singular)))
            }
        };
        let (loose_bounds, error_scales) = geometry.bounds_and_error_scales(placement.as_ref());
        Self { geometry, placement, loose_bounds, error_scales, coverage, decals, singular }
    }

    /// The geometry that the mesh was made with, and not a stand-in.
    fn own_geometry(&self) -> &Arc<MeshGeometry> {
        self.singular.as_ref().map_or(&self.geometry, |singular| &singular.geometry)
    }

    fn update_bounds(&mut self) {
        (self.loose_bounds, self.error_scales) =
            self.geometry.bounds_and_error_scales(self.placement.as_ref());
    }
}

impl MeshGeometry {
    fn new(
        positions: &[impl Copy + Into<Vec3>],
        triangles: &[[u32; 3]],
        points_and_lines: Option<Arc<PointsAndLines>>,
    ) -> Self {
        let corners =
            |triangle: usize| triangles[triangle].map(|index| positions[index as usize].into());
        let count = triangles.len();
        let mut norms = NormBounds::default();
        let prim = |triangle| {
            norms = norms.including(corners(triangle));
            let [a, b, c] = corners(triangle).map(|corner| Bounds::point(corner.into()));
            PrimRef::new(triangle, a.union(b).union(c))
        };
        let builder = Builder::<LANES>::new((0..count).map(prim).collect(), 0);
        let mut blocks = in_huge_pages(builder.leaf_count());
        let bvh = builder.finish(0, |leaf| {
            let indices = [leaf[0].item() as u32; LANES];
            let mut block = Block { triangles: Triangles::NONE, indices };
            for (lane, prim) in leaf.iter().enumerate() {
                block.triangles.set(lane, corners(prim.item()));
                block.indices[lane] = prim.item() as u32;
            }
            blocks.push(block);
            blocks.len() - 1
        });
        Self {
            bvh,
            blocks,
            count,
            norms,
            cost_when_built: None,
            points_and_lines,
            bulk_reach: None,
            two_sided_runs: Vec::new(),
        }
    }

    fn bounds(&self) -> Bounds {
        self.points_and_lines
            .iter()
            .map(|points_and_lines| points_and_lines.bounds())
            .fold(self.bvh.bounds(), Bounds::union)
    }

    /// An instance's loose bounds and error scales.
    fn bounds_and_error_scales(&self, placement: Option<&Placement>) -> (Aabb, Vec3) {
        let transform =
            placement.map_or(Affine3A::IDENTITY, |placement| placement.world_from_local);
        let precise = transform.as_daffine3();
        let local = self.bounds();
        let furthest = local.min.abs().max(local.max.abs());
        let furthest = self.bulk_reach.map_or(furthest, |reach| furthest.min(reach.into()));
        let error_scales = (transform.matrix3.abs() * furthest * 2.0).min(Vec3A::MAX).into();
        (enclose(|direction| box_support(&precise, local, direction)), error_scales)
    }

    /// A block's triangles, each with its index.
    fn triangles_of(&self, block: usize) -> impl Iterator<Item = (usize, [DVec3; 3])> {
        let Block { triangles, indices } = &self.blocks[block];
        (0..LANES).filter_map(move |lane| Some((indices[lane] as usize, triangles.get(lane)?)))
    }

    fn triangles_in_order(&self) -> impl Iterator<Item = [DVec3; 3]> {
        let mut triangles =
            Vec::from_iter((0..self.blocks.len()).flat_map(|block| self.triangles_of(block)));
        triangles.sort_unstable_by_key(|&(triangle, _)| triangle);
        triangles.into_iter().map(|(_, corners)| corners)
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Mesh");
        fields.field("triangle_count", &self.triangle_count());
        fields.field("transform", &self.transform()).finish_non_exhaustive()
    }
}
