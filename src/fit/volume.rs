//! [`BoundingVolume`]: any one of the four kinds of volume that are fitted.

use std::f64::consts::PI;

use glam::{DMat3, DVec3};

use crate::geometry::capsule::{from_axis, sphere_as_capsule};
use crate::{Aabb, Capsule, Obb, Shape, Sphere};

/// One of the volumes of a [`Fit`](super::Fit). It converts into a [`Shape`], to be put in a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BoundingVolume {
    /// A sphere.
    Sphere(Sphere),
    /// An axis-aligned box.
    Aabb(Aabb),
    /// A capsule.
    Capsule(Capsule),
    /// An oriented box.
    Obb(Obb),
}

impl From<BoundingVolume> for Shape {
    fn from(volume: BoundingVolume) -> Self {
        match volume {
            BoundingVolume::Sphere(sphere) => sphere.into(),
            BoundingVolume::Aabb(aabb) => aabb.into(),
            BoundingVolume::Capsule(capsule) => capsule.into(),
            BoundingVolume::Obb(obb) => obb.into(),
        }
    }
}

/// The two forms that a volume can have. An AABB is a box that is not rotated, and a sphere a capsule of no length.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    Box { center: DVec3, axes: DMat3, half_extents: DVec3 },
    Capsule(Capsule),
}

impl BoundingVolume {
    /// The area of its surface.
    pub fn area(&self) -> f64 {
        match self.form() {
            Form::Box { half_extents, .. } => box_area(2.0 * half_extents),
            Form::Capsule(capsule) => {
                let [from, to] = capsule.ends().map(DVec3::from);
                capsule_area(capsule.radius().into(), from.distance(to))
            }
        }
    }

    pub(crate) fn form(&self) -> Form {
        match *self {
            Self::Sphere(sphere) => Form::Capsule(sphere_as_capsule(&sphere)),
            Self::Capsule(capsule) => Form::Capsule(capsule),
            Self::Aabb(aabb) => {
                let [min, max] = [aabb.min(), aabb.max()].map(DVec3::from);
                let half_extents = (max - min) / 2.0;
                Form::Box { center: min.midpoint(max), axes: DMat3::IDENTITY, half_extents }
            }
            Self::Obb(obb) => {
                let [x, y, z] = obb.axes();
                let half_extents = obb.half_extents().into();
                Form::Box {
                    center: obb.center().into(),
                    axes: DMat3::from_cols(x, y, z),
                    half_extents,
                }
            }
        }
    }
}

impl Form {
    pub fn center(&self) -> DVec3 {
        match *self {
            Self::Box { center, .. } => center,
            Self::Capsule(capsule) => {
                capsule.ends()[0].as_dvec3().midpoint(capsule.ends()[1].into())
            }
        }
    }

    /// The greatest distance between two of its points.
    pub fn diameter(&self) -> f64 {
        match *self {
            Self::Box { half_extents, .. } => 2.0 * half_extents.length(),
            Self::Capsule(capsule) => {
                let [from, to] = capsule.ends().map(DVec3::from);
                from.distance(to) + 2.0 * f64::from(capsule.radius())
            }
        }
    }

    /// How far a point is outside; 0 if it is inside.
    pub fn distance_to(&self, point: DVec3) -> f64 {
        match *self {
            Self::Box { center, axes, half_extents } => {
                let local = axes.transpose() * (point - center);
                (local.abs() - half_extents).max(DVec3::ZERO).length()
            }
            Self::Capsule(capsule) => {
                (from_axis(&capsule, point).length() - f64::from(capsule.radius())).max(0.0)
            }
        }
    }
}

/// The surface area of a box with sides of these lengths.
pub fn box_area(DVec3 { x, y, z }: DVec3) -> f64 {
    2.0 * (x * y + y * z + z * x)
}

/// The surface area of a capsule whose axis has this length.
pub fn capsule_area(radius: f64, length: f64) -> f64 {
    2.0 * PI * radius * (length + 2.0 * radius)
}
