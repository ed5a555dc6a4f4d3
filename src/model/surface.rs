//! Geometries with their BVHs, ready to be picked.

use std::sync::{Arc, OnceLock};

use super::fit::Fit;
use super::{Geometry, ModelError, Result};
use crate::Mesh;
use crate::progress::Progress;

/// As a share of the model's size: a step between two `f32` that shows when the model fills the view.
const VISIBLE_STEP: f32 = 1e-3;

#[derive(Debug)]
pub struct Surface {
    pub geometry: Geometry,
    pub mesh: Mesh,
    fit: OnceLock<Fit>,
}

impl Surface {
    /// The bounding volumes, which are found when they are first asked for.
    pub fn fit(&self) -> &Fit {
        self.fit.get_or_init(|| Fit::new(&self.geometry))
    }
}

pub(super) fn build(geometries: Vec<Geometry>, progress: &Progress) -> Result<Vec<Arc<Surface>>> {
    let (all, mut done) = (geometries.iter().map(Geometry::triangle_count).sum::<usize>(), 0);
    let build = |geometry: Geometry| {
        progress.set("Building the tree", done as f32 / all as f32)?;
        done += geometry.triangle_count();
        let mesh = Mesh::new(&geometry.positions, &geometry.triangles);
        let mesh = mesh.map_err(ModelError::of_decoder)?;
        Ok(Arc::new(Surface { geometry, mesh, fit: OnceLock::new() }))
    };
    geometries.into_iter().map(build).collect()
}

/// Warns of a model that is empty, or far from its origin, as a survey is in its map's coordinates.
pub(super) fn warning(surfaces: &[Arc<Surface>]) -> Option<&'static str> {
    let meshes: Vec<_> = surfaces.iter().map(|surface| &surface.mesh).collect();
    let Some(bounds) = crate::inspect::bounds_of_all(&meshes) else {
        return Some("it has no faces, so there is nothing to pick");
    };
    let step = bounds.min().abs().max(bounds.max().abs()).max_element() * f32::EPSILON;
    (step > (bounds.max() - bounds.min()).max_element() * VISIBLE_STEP).then_some(
        "it lies so far from its origin that 32-bit numbers lose its detail; export it centred",
    )
}
