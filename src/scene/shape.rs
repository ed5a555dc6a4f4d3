//! Any one of the shapes.

use crate::geometry::{Aabb, Obb, Plane, Ray, Sphere, SurfaceHit};

/// Anything that a [`Scene`](crate::Scene) can hold. Each shape converts into it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// An axis-aligned box.
    Aabb(Aabb),
    /// An oriented box.
    Obb(Obb),
    /// A sphere.
    Sphere(Sphere),
    /// An unbounded plane.
    Plane(Plane),
}

impl Shape {
    /// The first place within the ray's range where it meets the surface.
    pub fn hit(&self, ray: &Ray) -> Option<SurfaceHit> {
        match self {
            Self::Aabb(aabb) => aabb.hit(ray),
            Self::Obb(obb) => obb.hit(ray),
            Self::Sphere(sphere) => sphere.hit(ray),
            Self::Plane(plane) => plane.hit(ray),
        }
    }

    /// The smallest axis-aligned box around it; `None` for a plane.
    pub fn bounds(&self) -> Option<Aabb> {
        match self {
            Self::Aabb(aabb) => Some(*aabb),
            Self::Obb(obb) => Some(obb.bounds()),
            Self::Sphere(sphere) => Some(sphere.bounds()),
            Self::Plane(_) => None,
        }
    }
}

macro_rules! shape_from {
    ($($kind:ident),*) => {$(
        impl From<$kind> for Shape {
            fn from(shape: $kind) -> Self {
                Self::$kind(shape)
            }
        }
    )*};
}

shape_from!(Aabb, Obb, Sphere, Plane);
