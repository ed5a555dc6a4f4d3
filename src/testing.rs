//! The hooks that this crate's tests, benchmarks and fuzzers need beyond the API. They are no part of it, and may
//! change in any release.

use glam::Vec3;

use crate::filter::Filter;
#[cfg(any(feature = "model", feature = "walk"))]
pub use crate::progress::{Cancelled, Progress};
pub use crate::scene::coincide;
pub use crate::scene::visits::{BvhBox, MeshVisits, Visits};
use crate::{Hit, Mesh, Ray, Scene, SurfaceHit};
#[cfg(feature = "model")]
pub use models::*;
#[cfg(feature = "walk")]
pub use navmeshes::*;

/// Checks every invariant of the scene's BVH. The error says what is wrong.
pub fn validate(scene: &Scene) -> Result<(), String> {
    scene.validate()
}

/// The level of the deepest object in the scene's BVH. The root's is 0.
pub fn depth(scene: &Scene) -> usize {
    scene.bvh_depth()
}

/// All boxes of the scene's BVH down to a depth, nearest to a point first.
pub fn nearest_boxes(scene: &Scene, point: Vec3, max_depth: usize) -> impl Iterator<Item = BvhBox> {
    scene.nearest_boxes(point, max_depth)
}

/// What [`Scene::pick_where`] looks at.
pub fn visits(scene: &Scene, ray: &Ray, filter: impl Filter) -> Visits {
    scene.visits(ray, filter)
}

/// A mesh's first hit, and what is looked at to find it.
pub fn mesh_visits(mesh: &Mesh, ray: &Ray) -> (Option<SurfaceHit>, MeshVisits) {
    mesh.visits(ray)
}

/// [`Scene::pick`] as a processor with no AVX2 runs it.
#[inline]
pub fn pick_portably(scene: &Scene, ray: &Ray) -> Option<Hit> {
    scene.pick_portably(ray)
}

/// [`Scene::pick_many`] as a processor with no AVX2 runs it.
pub fn pick_many_portably(scene: &Scene, rays: &[Ray], found: impl FnMut(usize, &Hit)) {
    scene.pick_many_portably(rays, found);
}

#[cfg(feature = "model")]
mod models {
    use std::io;
    use std::path::{Path, PathBuf};
    use std::sync::Arc;

    use crate::model::{
        Extent, Format, Listings, Model, ModelError, Node, Part, Purpose, Resolver, Surface,
    };
    use crate::progress::Progress;
    pub use crate::text::is_control_like;

    /// The node hierarchy, in file order.
    pub fn model_nodes(model: &Model) -> &[Node] {
        model.nodes()
    }

    /// The triangles and materials, with shared ones listed once.
    pub fn model_surfaces(model: &Model) -> &[Arc<Surface>] {
        model.surfaces()
    }

    /// The least and the greatest corner of the box that a camera frames; `None` if the model has no outliers.
    pub fn model_without_outliers(model: &Model) -> Option<[glam::DVec3; 2]> {
        model.without_outliers().map(|Extent(min, max)| [min, max])
    }

    /// The surface that a part is an instance of.
    pub fn part_surface(part: Part<'_>) -> &Surface {
        part.surface()
    }

    /// [`Model::open`] as the program does it: rebased, and with all textures decoded.
    pub fn open_for_drawing(path: &Path) -> Result<Model, ModelError> {
        Model::open_for(Purpose::Drawing, path, &Listings::default(), &Progress::default())
    }

    /// [`open_for_drawing`] for the models of one scene, which list each folder once between them.
    pub fn open_all_for_drawing(paths: &[PathBuf]) -> Result<Vec<Model>, ModelError> {
        let listings = Listings::default();
        let open = |path: &PathBuf| {
            Model::open_for(Purpose::Drawing, path, &listings, &Progress::default())
        };
        paths.iter().map(open).collect()
    }

    /// [`Model::read`] as the program does it.
    pub fn read_for_drawing(
        bytes: &[u8],
        format: Format,
        resolver: &dyn Fn(&str) -> io::Result<Vec<u8>>,
        progress: &Progress,
    ) -> Result<Model, ModelError> {
        Model::load(bytes, format, "", Resolver::Caller(resolver), Purpose::Drawing, progress)
    }
}

#[cfg(feature = "walk")]
mod navmeshes {
    use glam::Vec3;

    use crate::progress::Progress;
    pub use crate::walk::patches::Patch;
    use crate::walk::{Path, Role, WalkArea, WalkError, Walker};
    use crate::{Aabb, Mesh, Scene};

    /// A mesh whose triangles are all two-sided, as a glTF material can declare them.
    pub fn two_sided(mesh: Mesh) -> Mesh {
        let all = 0..mesh.triangle_count();
        mesh.with_two_sided_runs(vec![all])
    }

    /// The navmesh's cells within `bounds`, laid onto the floors.
    pub fn patches(area: &WalkArea, bounds: Aabb) -> impl Iterator<Item = Patch> {
        area.patches(bounds)
    }

    /// [`WalkArea::new`] for a scene of floors, with its progress reported; `None` if it is cancelled or fails.
    pub fn area_with_progress(
        scene: &Scene,
        walker: Walker,
        progress: &Progress,
    ) -> Option<WalkArea> {
        WalkArea::with_progress(None, scene, walker, |_| Role::Floor, progress).ok()
    }

    /// [`WalkArea::path`] by the search alone, with no look along the straight line first.
    pub fn searched_path(area: &WalkArea, from: Vec3, to: Vec3) -> Result<Path, WalkError> {
        area.searched_path(from, to)
    }

    /// How many tiles an area has, and how many of them were built for it and not taken from an older one.
    pub fn tile_counts(area: &WalkArea) -> [usize; 2] {
        area.tile_counts()
    }
}
