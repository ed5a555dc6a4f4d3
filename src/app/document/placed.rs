//! A model as an object of a scene: its transform, its animation, and the scene's edits of its parts.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{DAffine3, DVec3, Vec2};

use super::animation::{self, Animation, Cue};
use super::motion::Motion;
use super::pose::{self, Pose};
use super::shapes::VolumeOps;
use super::{LoadedModel, ModelSource, PartEdits, PartId, Properties, WorldOrigin};
use crate::app::text;
use crate::fit::{BoundingVolume, Fit};
use crate::model::{Extent, FittedJoint, Material, Model, Part, Rgb, Surface};
use crate::{Element, Mesh, TriangleHit};

/// The time of a fit: that of its search, and that of its passes over the surface.
const SEARCH_MICROSECONDS: usize = 1000;
const PRIMITIVES_FITTED_PER_MICROSECOND: usize = 10;

#[derive(Clone, Debug)]
pub struct PlacedModel {
    /// The model, in the pose of `animation`.
    pub model: Arc<Model>,
    pub animation: Option<Animation>,
    pub source: Arc<ModelSource>,
    pub pose: Pose,
    /// Whether every triangle is drawn and picked, whatever the rule for the other models is.
    pub is_solid: bool,
    pub(super) world_origin: WorldOrigin,
    /// Each part's mesh, transformed into the scene's coordinates.
    meshes: Vec<Mesh>,
    pub part_edits: PartEdits,
    /// A clip that the scene asks for but the model lacks. A save keeps it, since a later export may have the clip.
    pub waiting_cue: Option<Cue>,
    /// Whether the file could not be read, so that `model` only stands in for it.
    pub is_placeholder: bool,
}

impl PartialEq for PlacedModel {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model)
            && (self.pose, self.is_solid, &self.part_edits)
                == (other.pose, other.is_solid, &other.part_edits)
    }
}

/// A part of a model, with the scene's edits applied.
#[derive(Clone, Copy, Debug)]
pub struct PlacedPart<'a> {
    pub id: PartId,
    pub name: &'a str,
    pub color: Option<Rgb>,
    pub hidden: bool,
    pub walkable: Option<bool>,
    pub is_hidden_by_file: bool,
    pub placed: PlacedSurface<'a>,
}

/// A surface's geometry, with the mesh that has its transform into the scene.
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

    /// The ends of a segment, or a point twice; `None` if there is no such element.
    pub fn ends_in_world(&self, element: Element) -> Option<[DVec3; 2]> {
        let ends = self.surface.geometry.ends(element)?;
        let transform = self.mesh.transform();
        Some(ends.map(|end| transform.as_daffine3().transform_point3(end.position)))
    }

    /// The tightest volumes in the scene; `None` if there is nothing to enclose, or too much for `f32`.
    pub fn fit(&self) -> Option<Fit> {
        self.surface.fit(self.mesh)
    }

    /// About how long [`Self::fit`] takes, in microseconds. It is next to nothing once the fit is cached.
    pub fn fit_cost(&self) -> usize {
        if self.surface.is_fitted(self.mesh) { 0 } else { self.new_fit_cost() }
    }

    /// About how long it takes to fit the surface in another pose or with another stretch, in microseconds.
    pub fn new_fit_cost(&self) -> usize {
        SEARCH_MICROSECONDS
            + self.surface.geometry.counts().total() / PRIMITIVES_FITTED_PER_MICROSECOND
    }

    /// The numbers of triangles, segments and points, in words.
    pub fn contents(&self) -> String {
        text::primitives(self.surface.geometry.counts())
    }

    /// The surface's materials, without repeats.
    pub fn materials(&self) -> impl Iterator<Item = &Material> {
        let materials = self.surface.geometry.runs().filter_map(|(_, material)| material);
        let mut seen = HashSet::new();
        materials.filter(move |&material| seen.insert(std::ptr::from_ref(material)))
    }

    /// The texture coordinates that the model's file gives for a hit, if any.
    pub fn uv_at(&self, hit: TriangleHit) -> Option<Vec2> {
        self.surface.geometry.uv_at(hit)
    }
}

/// The mesh of a part in the scene. The error names the part.
fn place_part(part: Part, transform: DAffine3) -> Result<Mesh> {
    let mesh = || pose::drawable(part.transformed(transform)?.mesh());
    mesh().with_context(|| format!("cannot place the part \"{}\"", text::excerpt(part.name())))
}

impl PlacedModel {
    pub fn new(
        LoadedModel { model, source }: LoadedModel,
        pose: Pose,
        world_origin: WorldOrigin,
    ) -> Result<Self> {
        let transform = pose.transform(world_origin);
        let meshes =
            model.parts().map(|part| place_part(part, transform)).collect::<Result<_>>()?;
        Ok(Self {
            model,
            animation: None,
            source,
            pose,
            is_solid: false,
            world_origin,
            meshes,
            part_edits: PartEdits::default(),
            waiting_cue: None,
            is_placeholder: false,
        })
    }

    pub fn with_pose(&self, pose: Pose) -> Result<Arc<Self>> {
        self.with_model_and_pose(self.model.clone(), pose).map(Arc::new)
    }

    /// The clip and its time, as a scene file gives them.
    pub fn cue(&self) -> Option<Cue> {
        let shown = self.animation.map(|animation| Cue::from_animation(animation, &self.model));
        shown.or_else(|| self.waiting_cue.clone())
    }

    /// The best volume of one of the model's joints, in the scene; `None` if it is too large for `f32`.
    pub fn joint_volume(&self, joint: &FittedJoint) -> Option<BoundingVolume> {
        self.model.joint_volume(joint, self.pose.transform(self.world_origin))
    }

    pub fn has_clips(&self) -> bool {
        self.model.clips().next().is_some()
    }

    /// This model at a time in one of its clips, or with `None` in its default pose. Either clears `waiting_cue`.
    pub fn animated(&self, animation: Option<Animation>) -> Result<Arc<Self>> {
        let placed =
            self.with_model_and_pose(animation::posed(&self.model, animation)?, self.pose)?;
        Ok(Arc::new(Self { animation, waiting_cue: None, ..placed }))
    }

    /// This model at the clip and time of `other`, which is another state of the same object.
    pub fn animated_as(&self, other: &Self) -> Result<Arc<Self>> {
        let placed = self.with_model_and_pose(other.model.clone(), self.pose)?;
        let waiting_cue = other.waiting_cue.clone();
        Ok(Arc::new(Self { animation: other.animation, waiting_cue, ..placed }))
    }

    fn with_model_and_pose(&self, model: Arc<Model>, pose: Pose) -> Result<Self> {
        let loaded = LoadedModel { model, source: self.source.clone() };
        Ok(Self {
            animation: self.animation,
            is_solid: self.is_solid,
            part_edits: self.part_edits.clone(),
            waiting_cue: self.waiting_cue.clone(),
            is_placeholder: self.is_placeholder,
            ..Self::new(loaded, pose, self.world_origin)?
        })
    }

    /// The box around the model's bulk in the scene, if outliers make the bulk a small part of its bounds.
    pub fn bulk_among_outliers(&self) -> Option<Extent> {
        let bulk = self.model.bulk()?;
        let has_outliers = bulk.origin() != self.model.extent()?.origin();
        has_outliers.then(|| bulk.transformed(self.pose.transform(self.world_origin)))
    }

    /// The mean of the centres of the parts that have any area, or of all parts if none has.
    pub(super) fn center(&self) -> DVec3 {
        let is_counted =
            |part: &PlacedPart| part.placed.surface.has_extent || self.model.extent().is_none();
        let centers =
            || self.parts().filter(is_counted).map(|part| part.placed.mesh.loose_bounds().pivot());
        centers().sum::<DVec3>() / centers().count() as f64
    }

    pub(super) fn after(&self, motion: &Motion) -> Result<Arc<Self>> {
        self.with_pose(self.pose.after(motion, self.center(), self.world_origin))
    }

    pub(super) fn surface(&self, id: PartId) -> &Arc<Surface> {
        self.model.part_at(id.0).surface()
    }

    /// Changes what the scene says of each of these parts.
    pub fn change_parts(
        &mut self,
        parts: impl Iterator<Item = PartId>,
        change: impl Fn(&mut Properties),
    ) {
        // The placeholder's box is not a part of the real model, so an edit of it must not be saved.
        if self.is_placeholder {
            return;
        }
        let applied = &mut self.part_edits.applied;
        for part in parts {
            change(applied.entry(part).or_default());
        }
        applied.retain(|_, edit| *edit != Properties::default());
    }

    pub fn part(&self, id: PartId) -> PlacedPart<'_> {
        let part = self.model.part_at(id.0);
        let edit = self.part_edits.applied.get(&id);
        let surface = self.surface(id);
        let mesh = &self.meshes[id.0];
        PlacedPart {
            id,
            name: edit.and_then(|edit| edit.name.as_deref()).unwrap_or(part.name()),
            color: edit.and_then(|edit| edit.color),
            hidden: edit.is_some_and(|edit| edit.hidden),
            walkable: edit.and_then(|edit| edit.walkable),
            is_hidden_by_file: part.is_hidden(),
            placed: PlacedSurface { surface, mesh },
        }
    }

    pub fn parts(&self) -> impl ExactSizeIterator<Item = PlacedPart<'_>> {
        (0..self.meshes.len()).map(|index| self.part(PartId(index)))
    }
}
