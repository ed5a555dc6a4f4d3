//! Carrying a volume into another space, without fitting it again.
//!
//! The result holds all that the volume held. Under a rotation, a mirror and a uniform scale it is the same volume, but for
//! rounding. Under any other transform it is larger than a new fit would be.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::{BoundingVolume, Fit, Points, capsule, obb, rounded_up};
use crate::{Aabb, Capsule, Error, Obb, Sphere};

impl Fit {
    /// The volumes under a transform. An AABB cannot be rotated, so the caller gives the new one.
    pub(crate) fn transformed(&self, transform: DAffine3, aabb: Aabb) -> Result<Self, Error> {
        let sphere = transformed_sphere(self.sphere, transform)?;
        let capsule = capsule::or_sphere(transformed_capsule(self.capsule, transform)?, sphere);
        let obb = obb::or_aligned(transformed_box(self.obb, transform)?, aabb)?;
        Ok(Self { sphere, aabb, capsule, obb })
    }
}

impl BoundingVolume {
    /// The volume under a transform. An AABB becomes an OBB. Fails if the result is too large for `f32`.
    pub(crate) fn transformed(self, transform: DAffine3) -> Result<Self, Error> {
        Ok(match self {
            Self::Sphere(sphere) => Self::Sphere(transformed_sphere(sphere, transform)?),
            Self::Capsule(capsule) => Self::Capsule(transformed_capsule(capsule, transform)?),
            Self::Aabb(aabb) => Self::Obb(transformed_box(obb::aligned(aabb)?, transform)?),
            Self::Obb(obb) => Self::Obb(transformed_box(obb, transform)?),
        })
    }
}

fn transformed_sphere(sphere: Sphere, transform: DAffine3) -> Result<Sphere, Error> {
    let as_capsule = Capsule::new(sphere.center(), sphere.center(), sphere.radius())?;
    let moved = transformed_capsule(as_capsule, transform)?;
    Sphere::new(moved.ends()[0], moved.radius())
}

fn transformed_capsule(capsule: Capsule, transform: DAffine3) -> Result<Capsule, Error> {
    if transform == DAffine3::IDENTITY {
        return Ok(capsule);
    }
    let [from, to] = capsule.ends().map(|end| transform.transform_point3(end.into()));
    let rounding = |end: DVec3| end.distance(end.as_vec3().into());
    let radius = f64::from(capsule.radius()) * greatest_stretch(transform.matrix3)
        + rounding(from).max(rounding(to));
    Capsule::new(from.as_vec3() + 0.0, to.as_vec3() + 0.0, rounded_up(radius))
}

/// A bound on how much a matrix lengthens a vector, by Gershgorin's circle theorem. It is exact unless the matrix shears.
fn greatest_stretch(matrix: DMat3) -> f64 {
    ((matrix.transpose() * matrix).abs() * DVec3::ONE).max_element().sqrt()
}

fn transformed_box(obb: Obb, transform: DAffine3) -> Result<Obb, Error> {
    if transform == DAffine3::IDENTITY {
        return Ok(obb);
    }
    let [x, y, z] = obb.axes();
    let to_world =
        transform * DAffine3::from_mat3_translation(DMat3::from_cols(x, y, z), obb.center().into());

    // A shear leaves the axes askew, so they are made square again. The longest side keeps its direction, since an error
    // there costs the most area.
    let half_extents = obb.half_extents();
    let mut order = [0, 1, 2];
    order.sort_by(|&a, &b| half_extents[b].total_cmp(&half_extents[a]));
    let longest = to_world.matrix3.col(order[0]).normalize_or(DVec3::X);
    let (u, v) = longest.any_orthonormal_pair();
    let second = to_world.matrix3.col(order[1]);
    let second = (u * u.dot(second) + v * v.dot(second)).normalize_or(u);
    let axes = obb::nearest_to_identity(DMat3::from_cols(longest, second, longest.cross(second)));

    let corners = Aabb::new(-half_extents, half_extents)?.corners();
    obb::around(DQuat::from_mat3(&axes).as_quat(), &Points::from_iter([(&corners[..], to_world)]))
}
