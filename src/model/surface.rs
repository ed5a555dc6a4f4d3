//! Geometries with their BVHs, ready to be picked.

use std::sync::{Arc, OnceLock};

use super::fit::Fit;
use super::{Geometry, ModelError, Result};
use crate::Mesh;
use crate::progress::Progress;

#[derive(Debug)]
pub struct Surface {
    pub geometry: Geometry,
    pub mesh: Mesh,
    /// Whether there is anything to see or hit. A node that is scaled to nothing has no area.
    pub has_area: bool,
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
        Ok(Arc::new(Surface {
            has_area: geometry.has_area(),
            geometry,
            mesh,
            fit: OnceLock::new(),
        }))
    };
    geometries.into_iter().map(build).collect()
}
