//! A model at its place in a scene.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DVec3, Vec2};

use super::Properties;
use crate::app::import::{Model, Part, Rgb, Surface};
use crate::app::text;
use crate::{Mesh, TriangleHit};

#[derive(Debug)]
pub struct PlacedModel {
    pub model: Arc<Model>,
    /// For each part, in the world.
    meshes: Vec<Mesh>,
    /// By the part's index.
    overrides: BTreeMap<usize, Properties>,
}

#[derive(Clone, Copy, Debug)]
pub struct PlacedPart<'a> {
    /// Its place among the model's parts.
    pub index: usize,
    pub name: &'a str,
    pub color: Option<Rgb>,
    pub hidden: bool,
    pub surface: &'a Arc<Surface>,
    /// The surface's, in the world.
    pub mesh: &'a Mesh,
}

impl PlacedPart<'_> {
    pub fn corners_in_world(&self, triangle: usize) -> [DVec3; 3] {
        let transform = self.mesh.transform().as_daffine3();
        self.surface
            .geometry
            .corners(triangle)
            .map(|corner| transform.transform_point3(corner.into()))
    }

    /// As the file has it; `None` if it has none there.
    pub fn uv_at(&self, hit: TriangleHit) -> Option<Vec2> {
        self.surface.geometry.uv_at(hit.index, hit.barycentric).filter(|uv| uv.is_finite())
    }
}

impl PlacedModel {
    pub fn new(
        model: Arc<Model>,
        world_from_model: DAffine3,
        overrides: BTreeMap<usize, Properties>,
    ) -> Result<Self> {
        let place = |part: &Part| {
            let transform = (world_from_model * part.transform).as_affine3a();
            let mesh = model.surfaces[part.surface].mesh.instance(transform)?;
            let bounds = mesh.loose_bounds();
            let furthest = bounds.min().abs().max(bounds.max().abs()).max_element();
            ensure!(furthest < f32::MAX, "it reaches past 3.4e38");
            Ok(mesh)
        };
        let named = |part: &Part| {
            place(part)
                .with_context(|| format!("cannot place the part \"{}\"", text::excerpt(&part.name)))
        };
        let meshes = model.parts.iter().map(named).collect::<Result<_>>()?;
        Ok(Self { model, meshes, overrides })
    }

    pub fn part(&self, index: usize) -> PlacedPart<'_> {
        let (part, given) = (&self.model.parts[index], self.overrides.get(&index));
        PlacedPart {
            index,
            name: given.and_then(|given| given.name.as_deref()).unwrap_or(&part.name),
            color: given.and_then(|given| given.color),
            hidden: given.is_some_and(|given| given.hidden),
            surface: &self.model.surfaces[part.surface],
            mesh: &self.meshes[index],
        }
    }

    pub fn parts(&self) -> impl ExactSizeIterator<Item = PlacedPart<'_>> {
        (0..self.meshes.len()).map(|index| self.part(index))
    }
}
