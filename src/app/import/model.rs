//! A model: named parts, each an instance of a surface.

use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};
use glam::DAffine3;

use super::{Fit, Geometry};
use crate::Mesh;
use crate::app::progress::Progress;
use crate::app::{limits, text};

/// Triangles, ready to be picked.
#[derive(Debug)]
pub struct Surface {
    pub geometry: Geometry,
    pub mesh: Mesh,
    fit: OnceLock<Fit>,
}

impl Surface {
    /// Found when it is first asked for.
    pub fn fit(&self) -> &Fit {
        self.fit.get_or_init(|| Fit::new(&self.geometry))
    }
}

#[derive(Clone, Debug)]
pub struct Part {
    pub name: Arc<str>,
    /// Its place in the model's `surfaces`.
    pub surface: usize,
    /// It never flattens.
    pub transform: DAffine3,
}

#[derive(Debug)]
pub struct Model {
    pub surfaces: Vec<Arc<Surface>>,
    /// In file order.
    pub parts: Vec<Part>,
    pub warnings: Vec<String>,
}

impl Model {
    /// With shared ones counted once.
    pub fn stored_triangles(&self) -> usize {
        self.surfaces.iter().map(|surface| surface.geometry.triangle_count()).sum()
    }

    /// With every instance counted.
    pub fn triangles(&self) -> usize {
        self.parts.iter().map(|part| self.surfaces[part.surface].geometry.triangle_count()).sum()
    }
}

/// A model as it is read. Every geometry has triangles; a part's name may be empty.
#[derive(Default)]
pub(super) struct Draft {
    pub geometries: Vec<Geometry>,
    pub parts: Vec<Part>,
}

impl Draft {
    /// Of a name past the limit, the start is kept: it is no reason to refuse a model.
    pub fn name(name: &str) -> Arc<str> {
        name[..name.floor_char_boundary(limits::NAME_BYTES)].into()
    }

    pub fn check_room(parts: usize) -> Result<()> {
        let most = limits::OBJECTS;
        ensure!(parts <= most, "it has more than the limit of {}", text::count(most, "part"));
        Ok(())
    }

    /// A part with triangles of its own. With none, it is no part.
    pub fn add(&mut self, name: &str, geometry: Geometry) -> Result<()> {
        if geometry.triangle_count() > 0 {
            Self::check_room(self.parts.len() + 1)?;
            let (name, surface) = (Self::name(name), self.geometries.len());
            self.parts.push(Part { name, surface, transform: DAffine3::IDENTITY });
            self.geometries.push(geometry);
        }
        Ok(())
    }

    pub fn finish(
        self,
        title: &str,
        mut warnings: Vec<String>,
        progress: &Progress,
    ) -> Result<Model> {
        let Self { geometries, mut parts } = self;
        let is_lone = parts.len() == 1 && !title.is_empty();
        for (index, part) in parts.iter_mut().enumerate().filter(|(_, part)| part.name.is_empty()) {
            part.name = if is_lone { Self::name(title) } else { format!("part {index}").into() };
        }
        if parts.is_empty() {
            warnings.push("it has no faces, so there is nothing to pick".to_owned());
        }
        let (all, mut done) = (geometries.iter().map(Geometry::triangle_count).sum::<usize>(), 0);
        let mut surfaces = Vec::with_capacity(geometries.len());
        for geometry in geometries {
            progress.set("Building the tree", done as f32 / all as f32)?;
            done += geometry.triangle_count();
            let mesh = Mesh::new(&geometry.positions, &geometry.triangles)?;
            surfaces.push(Arc::new(Surface { geometry, mesh, fit: OnceLock::new() }));
        }
        if is_coarse(&surfaces) {
            warnings.push("it lies so far from its origin that 32-bit numbers lose its detail; export it centred".to_owned());
        }
        Ok(Model { surfaces, parts, warnings })
    }
}

/// As a survey is, in the coordinates of its map.
fn is_coarse(surfaces: &[Arc<Surface>]) -> bool {
    /// As a share of the model's size: a step between two numbers that shows when it fills the view.
    const VISIBLE_STEP: f32 = 1e-3;
    let bounds = surfaces.iter().map(|surface| surface.mesh.bounds());
    let corners = bounds.map(|bounds| (bounds.min(), bounds.max()));
    corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).is_some_and(|(min, max)| {
        let furthest = min.abs().max(max.abs()).max_element();
        furthest * f32::EPSILON > (max - min).max_element() * VISIBLE_STEP
    })
}
