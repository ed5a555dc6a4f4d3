//! Geometries with their BVHs, ready to be picked.

use std::sync::{Arc, OnceLock};

use super::fit::FitCache;
use super::geometry::NO_VERTEX;
use super::origin::bulk_of_vertices;
use super::{Extent, Geometry, ModelError, Result, coverage};
use crate::Mesh;
use crate::progress::Progress;
use crate::scene::{ElementBvh, PointsAndLines, with_points_and_lines};

/// The name under which progress is reported.
const STAGE: &str = "Building the tree";

/// A geometry and the mesh that picks it. Parts with the same geometry share one.
#[derive(Debug)]
pub struct Surface {
    pub geometry: Arc<Geometry>,
    /// The geometry's triangles, points and lines, with its materials' sides, cut-outs and decals.
    pub mesh: Mesh,
    /// Whether there is anything to see or hit. A node that is scaled to nothing has none.
    pub has_extent: bool,
    bulk: OnceLock<Extent>,
    pub(super) fits: FitCache,
}

impl Surface {
    pub(super) fn new(geometry: Geometry, progress: &Progress) -> Result<Arc<Self>> {
        progress.set(STAGE, 0.0)?;
        let Geometry { positions, triangles, points, segments, .. } = &geometry;
        let triangle_mesh = || Mesh::new(positions, triangles).map_err(ModelError::malformed);
        let mesh = if geometry.has_points_or_lines() {
            let is_finite = geometry.used_positions().all(|position| position.is_finite());
            ensure!(is_finite, "positions must be finite");
            let position = |vertex: u32| positions[vertex as usize];
            let points =
                points.iter().map(|&vertex| (vertex != NO_VERTEX).then(|| [position(vertex)]));
            let segments = segments.iter().map(|ends| Some(ends.map(position)));
            let report = &mut |fraction| progress.set(STAGE, fraction);
            let points = ElementBvh::new(points, report)?;
            let lines = ElementBvh::new(segments, report)?;
            let faces = if triangles.is_empty() { None } else { Some(triangle_mesh()?) };
            with_points_and_lines(faces, PointsAndLines { points, lines })
        } else {
            triangle_mesh()?
        };
        let mesh = match geometry.bulk_reach {
            Some(reach) => mesh.with_bulk_reach(reach),
            None => mesh,
        };
        let geometry = Arc::new(geometry);
        Ok(Self::from_mesh(geometry.clone(), coverage::as_drawn(mesh, geometry)))
    }

    /// The surface of another pose of the same triangles. It reuses this surface's BVH, which is refitted in
    /// place if nothing else shares it.
    pub(super) fn refitted(self: Arc<Self>, geometry: Geometry) -> Result<Arc<Self>> {
        if geometry.has_points_or_lines() {
            return Self::new(geometry, &Progress::default());
        }
        let mut mesh = self.mesh.clone();
        drop(self);
        mesh.refit(&geometry.positions, &geometry.triangles).map_err(ModelError::malformed)?;
        Ok(Self::from_mesh(Arc::new(geometry), mesh))
    }

    fn from_mesh(geometry: Arc<Geometry>, mesh: Mesh) -> Arc<Self> {
        let has_extent = geometry.has_extent();
        Arc::new(Self {
            has_extent,
            geometry,
            mesh,
            bulk: OnceLock::new(),
            fits: FitCache::default(),
        })
    }

    /// A loose box around the whole surface.
    pub(super) fn extent(&self) -> Extent {
        let bounds = self.mesh.loose_bounds();
        Extent(bounds.min().into(), bounds.max().into())
    }

    /// A loose box around the surface without its outlying vertices.
    pub(super) fn bulk(&self) -> Extent {
        *self.bulk.get_or_init(|| {
            let origin = self.geometry.origin;
            let in_file =
                self.geometry.used_positions().map(|position| position + origin.as_vec3());
            let Extent(min, max) = self.extent();
            let Extent(min, max) = bulk_of_vertices(Extent(min + origin, max + origin), in_file);
            Extent(min - origin, max - origin)
        })
    }
}

/// Builds the BVH of each geometry.
pub(super) fn build(geometries: Vec<Geometry>, progress: &Progress) -> Result<Vec<Arc<Surface>>> {
    let total = geometries.iter().map(|geometry| geometry.counts().total()).sum::<usize>();
    let mut done = 0;
    let build = |geometry: Geometry| {
        let start = done as f32 / total as f32;
        done += geometry.counts().total();
        Surface::new(geometry, &progress.part(start, done as f32 / total as f32))
    };
    geometries.into_iter().map(build).collect()
}
