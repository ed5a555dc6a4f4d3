//! A model at its place in a scene.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DMat3, DVec3, Quat, Vec2, Vec3};

use super::{Properties, Unit};
use crate::app::import::{Model, Part, Rgb, Surface};
use crate::app::text;
use crate::inspect::ext::*;
use crate::{Mesh, TriangleHit};

/// Where a model was read from.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Knot,
    Unit(Unit),
    /// `name` leads from `folder`, which has no links in it, as a scene file there would write it.
    File {
        folder: PathBuf,
        name: PathBuf,
    },
}

/// Scaled, then turned, then moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub position: Vec3,
    /// Of any length but zero.
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Pose {
    pub const IDENTITY: Self =
        Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// With right angles exact, so that a face which is turned by one stays level.
    pub fn axes(&self) -> DMat3 {
        /// What `f64` leaves of the zeros in such a matrix is below this.
        const ZERO_BY_ROUNDING: f64 = 8.0 * f64::EPSILON;
        let snap = |entry: f64| if entry.abs() < ZERO_BY_ROUNDING { 0.0 } else { entry };
        let turn = self.rotation.as_dquat().normalize();
        let [x, y, z] = DVec3::AXES.map(|axis| (turn * axis).map(snap));
        DMat3::from_cols(x, y, z)
    }
}

#[derive(Debug)]
pub struct PlacedModel {
    pub model: Arc<Model>,
    pub origin: Arc<Origin>,
    pub pose: Pose,
    /// For each part, in the world.
    meshes: Vec<Mesh>,
    /// By the part's index.
    pub overrides: BTreeMap<usize, Properties>,
}

impl PartialEq for PlacedModel {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model)
            && (self.pose, &self.overrides, self.unit())
                == (other.pose, &other.overrides, other.unit())
    }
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
        origin: Arc<Origin>,
        pose: Pose,
        overrides: BTreeMap<usize, Properties>,
    ) -> Result<Self> {
        let matrix = pose.axes() * DMat3::from_diagonal(pose.scale.into());
        let world_from_model = DAffine3::from_mat3_translation(matrix, pose.position.into());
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
        Ok(Self { model, origin, pose, meshes, overrides })
    }

    /// If it is one's figure.
    pub fn unit(&self) -> Option<Unit> {
        match *self.origin {
            Origin::Unit(unit) => Some(unit),
            _ => None,
        }
    }

    pub fn with_pose(&self, pose: Pose) -> Result<Self> {
        Self::new(self.model.clone(), self.origin.clone(), pose, self.overrides.clone())
    }

    /// `change` is given what the scene says of each of these parts.
    pub fn with_parts(
        &self,
        parts: impl Iterator<Item = usize>,
        change: impl Fn(&mut Properties),
    ) -> Self {
        let mut overrides = self.overrides.clone();
        parts.for_each(|part| change(overrides.entry(part).or_default()));
        overrides.retain(|_, given| *given != Properties::default());
        Self {
            model: self.model.clone(),
            origin: self.origin.clone(),
            pose: self.pose,
            meshes: self.meshes.clone(),
            overrides,
        }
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
