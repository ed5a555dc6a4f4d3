//! A model at its place in a scene.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DMat3, DVec3, Quat, Vec2, Vec3};

use super::motion::{Motion, axes_of};
use super::parameter::Parameter::{Rotation, Vector};
use super::parameter::{Parameters, Typed};
use super::shapes::Primitive;
use super::{PartId, Properties};
use crate::app::text;
use crate::inspect::ext::*;
use crate::model::{Instance, Model, Rgb, Surface};
use crate::{Mesh, TriangleHit};

/// Where a model was read from.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Knot,
    /// `name` leads from `folder`, which has no links in it, as a scene file there would write it.
    File {
        folder: PathBuf,
        name: PathBuf,
    },
}

/// A placement: scaled, then turned, then moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub position: Vec3,
    /// A quaternion of any length but zero.
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Pose {
    pub const IDENTITY: Self =
        Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// A surface's mesh in the world. Fails if `f32` cannot hold it there.
    pub(super) fn place(&self, surface: &Surface, local: DAffine3) -> Result<Mesh> {
        let matrix = axes_of(self.rotation) * DMat3::from_diagonal(self.scale.into());
        let transform = DAffine3::from_mat3_translation(matrix, self.position.into()) * local;
        let mesh = surface.mesh.instance(transform.as_affine3a())?;
        let bounds = mesh.loose_bounds();
        let furthest = bounds.min().abs().max(bounds.max().abs()).max_element();
        ensure!(furthest < f32::MAX, "it reaches past 3.4e38");
        Ok(mesh)
    }

    pub(super) fn parameters(&self) -> Parameters {
        let (position, scale) = (Vector(self.position), Vector(self.scale));
        vec![("position", position), ("scale", scale), ("rotation", Rotation(self.rotation))]
    }

    pub(super) fn with_typed(&self, typed: Typed) -> Result<Self> {
        let (position, scale) =
            (typed.vector("position", self.position), typed.vector("scale", self.scale));
        ensure!(scale.cmpne(Vec3::ZERO).all(), "scale must not be zero");
        Ok(Self { position, scale, rotation: typed.rotation(self.rotation) })
    }
}

#[derive(Clone, Debug)]
pub struct PlacedModel {
    pub model: Arc<Model>,
    pub origin: Arc<Origin>,
    pub pose: Pose,
    /// Each part's mesh, in the world.
    meshes: Vec<Mesh>,
    /// What the scene says of single parts.
    pub overrides: BTreeMap<PartId, Properties>,
}

impl PartialEq for PlacedModel {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model)
            && (self.pose, &self.overrides) == (other.pose, &other.overrides)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct PlacedPart<'a> {
    pub id: PartId,
    pub name: &'a str,
    pub color: Option<Rgb>,
    pub hidden: bool,
    pub placed: PlacedSurface<'a>,
}

/// A surface's triangles at their place in the world.
#[derive(Clone, Copy, Debug)]
pub struct PlacedSurface<'a> {
    pub surface: &'a Arc<Surface>,
    pub mesh: &'a Mesh,
}

impl PlacedSurface<'_> {
    pub fn corners_in_world(&self, triangle: usize) -> [DVec3; 3] {
        let transform = self.mesh.transform().as_daffine3();
        let corners = self.surface.geometry.corners(triangle);
        corners.map(|corner| transform.transform_point3(corner.into()))
    }

    /// The texture coordinates that the model's file has there, if any.
    pub fn uv_at(&self, hit: TriangleHit) -> Option<Vec2> {
        self.surface.geometry.uv_at(hit.index, hit.barycentric).filter(|uv| uv.is_finite())
    }
}

impl PlacedModel {
    pub fn new(
        model: Arc<Model>,
        origin: Arc<Origin>,
        pose: Pose,
        overrides: BTreeMap<PartId, Properties>,
    ) -> Result<Arc<Self>> {
        let place = |part: &Instance| {
            pose.place(&model.surfaces[part.surface], part.transform)
                .with_context(|| format!("cannot place the part \"{}\"", text::excerpt(&part.name)))
        };
        let meshes = model.parts.iter().map(place).collect::<Result<_>>()?;
        Ok(Arc::new(Self { model, origin, pose, meshes, overrides }))
    }

    pub fn with_pose(&self, pose: Pose) -> Result<Arc<Self>> {
        Self::new(self.model.clone(), self.origin.clone(), pose, self.overrides.clone())
    }

    /// The mean of the parts' centres.
    pub(super) fn center(&self) -> DVec3 {
        let centers = self.meshes.iter().map(|mesh| mesh.loose_bounds().pivot());
        centers.sum::<DVec3>() / self.meshes.len() as f64
    }

    /// The model's centre goes where the motion takes it, wherever its origin is.
    pub(super) fn pose_after(&self, motion: &Motion) -> Pose {
        let (old, axes) = (self.pose, axes_of(self.pose.rotation));
        let scale = motion.sizes(old.scale.into(), axes).as_vec3();
        let position = match motion {
            Motion::Move(_) | Motion::Turn { .. } => motion.point(old.position.into()),
            Motion::Scale { .. } => {
                let center = self.center();
                let local = axes.transpose() * (center - old.position.as_dvec3());
                motion.point(center) - axes * (local / old.scale.as_dvec3() * scale.as_dvec3())
            }
        };
        Pose { position: position.as_vec3(), rotation: motion.rotation(old.rotation), scale }
    }

    /// Changes what the scene says of each of these parts.
    pub fn change_parts(
        &mut self,
        parts: impl Iterator<Item = PartId>,
        change: impl Fn(&mut Properties),
    ) {
        parts.for_each(|part| change(self.overrides.entry(part).or_default()));
        self.overrides.retain(|_, given| *given != Properties::default());
    }

    pub fn part(&self, id: PartId) -> PlacedPart<'_> {
        let (part, given) = (&self.model.parts[id.0], self.overrides.get(&id));
        let (surface, mesh) = (&self.model.surfaces[part.surface], &self.meshes[id.0]);
        PlacedPart {
            id,
            name: given.and_then(|given| given.name.as_deref()).unwrap_or(&part.name),
            color: given.and_then(|given| given.color),
            hidden: given.is_some_and(|given| given.hidden),
            placed: PlacedSurface { surface, mesh },
        }
    }

    pub fn parts(&self) -> impl ExactSizeIterator<Item = PlacedPart<'_>> {
        (0..self.meshes.len()).map(|at| self.part(PartId(at)))
    }
}
