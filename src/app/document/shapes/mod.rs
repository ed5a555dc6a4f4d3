//! Volumes: the analytic shapes, which a few numbers describe. All that the panel, the tools and the overlays
//! know of one kind is in its own file: a [`ShapeType`] and an impl of [`VolumeOps`]. Its keys in a scene file are
//! parsed in `scene_file/volumes.rs`.

mod aabb;
mod capsule;
mod obb;
mod plane;
mod sphere;

use anyhow::Result;
use glam::{DVec3, Quat, Vec3};

use super::motion::Motion;
use super::parameter::{Parameters, TypedNumber};
use crate::fit::BoundingVolume;
use crate::model::Rgb;
use crate::{Aabb, Capsule, Error, Obb, Plane, Shape, Sphere};

/// What an object is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Aabb,
    Obb,
    Sphere,
    Capsule,
    Plane,
    Model,
    Unit,
}

impl Kind {
    /// Whether the panel offers to make an object of this kind a floor.
    pub fn can_be_walkable(self) -> bool {
        self == Self::Model || self.shape_type().is_some_and(|shape| shape.can_be_walkable)
    }

    /// The kinds that a scene file's `objects` can have.
    pub const ALL: [Self; 6] =
        [Self::Aabb, Self::Obb, Self::Sphere, Self::Capsule, Self::Plane, Self::Model];

    pub fn of(shape: &Shape) -> Self {
        Volume::of(shape).map_or(Self::Model, Volume::kind)
    }

    /// The kind's name in scene files and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Aabb => "aabb",
            Self::Obb => "obb",
            Self::Sphere => "sphere",
            Self::Capsule => "capsule",
            Self::Plane => "plane",
            Self::Model => "model",
            Self::Unit => "unit",
        }
    }

    /// The description of a volume's kind; `None` for a model or a unit.
    pub fn shape_type(self) -> Option<&'static ShapeType> {
        match self {
            Self::Aabb => Some(&aabb::TYPE),
            Self::Obb => Some(&obb::TYPE),
            Self::Sphere => Some(&sphere::TYPE),
            Self::Capsule => Some(&capsule::TYPE),
            Self::Plane => Some(&plane::TYPE),
            Self::Model | Self::Unit => None,
        }
    }
}

/// A library shape that is not a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Volume {
    Aabb(Aabb),
    Obb(Obb),
    Sphere(Sphere),
    Capsule(Capsule),
    Plane(Plane),
}

impl Volume {
    pub fn of(shape: &Shape) -> Option<Self> {
        match *shape {
            Shape::Aabb(aabb) => Some(Self::Aabb(aabb)),
            Shape::Obb(obb) => Some(Self::Obb(obb)),
            Shape::Sphere(sphere) => Some(Self::Sphere(sphere)),
            Shape::Capsule(capsule) => Some(Self::Capsule(capsule)),
            Shape::Plane(plane) => Some(Self::Plane(plane)),
            Shape::Mesh(_) => None,
        }
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::Aabb(_) => Kind::Aabb,
            Self::Obb(_) => Kind::Obb,
            Self::Sphere(_) => Kind::Sphere,
            Self::Capsule(_) => Kind::Capsule,
            Self::Plane(_) => Kind::Plane,
        }
    }

    pub fn primitive(&self) -> &dyn VolumeOps {
        match self {
            Self::Aabb(aabb) => aabb,
            Self::Obb(obb) => obb,
            Self::Sphere(sphere) => sphere,
            Self::Capsule(capsule) => capsule,
            Self::Plane(plane) => plane,
        }
    }
}

impl From<BoundingVolume> for Volume {
    fn from(volume: BoundingVolume) -> Self {
        match volume {
            BoundingVolume::Aabb(aabb) => Self::Aabb(aabb),
            BoundingVolume::Obb(obb) => Self::Obb(obb),
            BoundingVolume::Sphere(sphere) => Self::Sphere(sphere),
            BoundingVolume::Capsule(capsule) => Self::Capsule(capsule),
        }
    }
}

impl From<Volume> for Shape {
    fn from(volume: Volume) -> Self {
        match volume {
            Volume::Aabb(aabb) => aabb.into(),
            Volume::Obb(obb) => obb.into(),
            Volume::Sphere(sphere) => sphere.into(),
            Volume::Capsule(capsule) => capsule.into(),
            Volume::Plane(plane) => plane.into(),
        }
    }
}

/// A new volume, or the library's reason to refuse its numbers.
type VolumeResult = Result<Volume, Error>;

/// Makes a volume that rests on a surface, from a point of the surface, the unit normal there, and half the
/// volume's size.
pub type MakeOnSurface = fn(DVec3, DVec3, f64) -> VolumeResult;

/// What the editor needs to know of a kind of volume, as opposed to one instance.
pub struct ShapeType {
    /// The kind's label in the add tool, and the function with which the tool makes one.
    pub added_as: Option<(&'static str, MakeOnSurface)>,
    /// The kind's label and colour in the overlay of bounding volumes.
    pub wireframe: Option<(&'static str, Rgb)>,
    /// Whether the panel offers to make an object of this kind a floor.
    pub can_be_walkable: bool,
}

/// The operations that every kind of volume has.
pub trait VolumeOps {
    /// The numbers that define the volume, under their keys in a scene file.
    fn parameters(&self) -> Parameters;

    /// The numbers that the panel offers to type over.
    fn panel_parameters(&self) -> Parameters {
        self.parameters()
    }

    /// The volume with one number replaced by what the user has typed.
    fn with_typed(&self, typed: TypedNumber) -> Result<Volume>;

    /// The volume after a motion, which may make it another kind of volume.
    fn after(&self, motion: &Motion) -> VolumeResult;

    /// The point that stays put when the volume is rotated in place.
    fn pivot(&self) -> DVec3;

    /// Whether the volume's normal changes smoothly, so that it is all one face.
    fn is_curved(&self) -> bool {
        false
    }

    /// The rotation of the volume's local axes.
    fn orientation(&self) -> Quat {
        Quat::IDENTITY
    }

    /// The points that a measurement snaps to.
    fn snap_points(&self) -> Vec<Vec3> {
        Vec::new()
    }

    /// The lines of the volume's wireframe. A full circle has `segments` of them.
    fn wireframe(&self, _segments: u16) -> Vec<[Vec3; 2]> {
        Vec::new()
    }

    /// The enclosed volume in cubic world units; `None` if it equals that of the world AABB, or is infinite.
    fn enclosed_volume(&self) -> Option<f64> {
        None
    }
}
