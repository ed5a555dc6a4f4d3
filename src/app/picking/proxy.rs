//! Proxies: the bounding volumes that can be picked in place of a mesh's triangles, as games do to save time.

use crate::Shape;
use crate::app::document::PlacedSurface;
use crate::fit::BoundingVolume;

/// What rays are cast against in place of a mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Proxy {
    /// The triangles themselves.
    #[default]
    Triangles,
    Sphere,
    Aabb,
    Capsule,
    Obb,
    /// The best volume of each joint of a skin, and of each part that has no skin.
    Joints,
}

impl Proxy {
    pub const ALL: [Self; 6] =
        [Self::Triangles, Self::Sphere, Self::Aabb, Self::Capsule, Self::Obb, Self::Joints];

    /// The proxy that picks by this kind of volume.
    pub fn of(volume: BoundingVolume) -> Self {
        match volume {
            BoundingVolume::Sphere(_) => Self::Sphere,
            BoundingVolume::Aabb(_) => Self::Aabb,
            BoundingVolume::Capsule(_) => Self::Capsule,
            BoundingVolume::Obb(_) => Self::Obb,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Triangles => "Triangles",
            Self::Sphere => "Sphere",
            Self::Aabb => "AABB",
            Self::Capsule => "Capsule",
            Self::Obb => "OBB",
            Self::Joints => "Joints",
        }
    }

    /// Whether a mesh's proxy has to be searched for, which takes about a millisecond.
    pub fn needs_fit(self) -> bool {
        !matches!(self, Self::Triangles | Self::Aabb)
    }

    /// The proxy of a whole part, in the scene. A part that has no fit gets its AABB.
    pub fn around(self, placed: &PlacedSurface) -> Shape {
        let fitted = match self {
            Self::Triangles => Some(placed.mesh.clone().into()),
            Self::Aabb => None,
            Self::Sphere => placed.fit().map(|fit| fit.sphere.into()),
            Self::Capsule => placed.fit().map(|fit| fit.capsule.into()),
            Self::Obb => placed.fit().map(|fit| fit.obb.into()),
            Self::Joints => placed.fit().map(|fit| fit.best().into()),
        };
        fitted.unwrap_or_else(|| placed.mesh.bounds().into())
    }
}
