//! An axis-aligned box. Turning it makes it an OBB.

use anyhow::{Result, bail};
use glam::{DMat3, DQuat, DVec3, Quat, Vec3};

use super::{Built, Motion, Parameters, Primitive, ShapeType, Typed, Volume};
use crate::app::document::parameter::Parameter::{Point, Rotation, Vector};
use crate::app::wireframe;
use crate::inspect::ext::*;
use crate::{Aabb, Obb};

/// A share of the centre's coordinates: four steps of `f32`. A scaled side stays this long, so that it
/// never rounds to nothing.
const MIN_HALF_SIDE: f64 = 4.0 * f32::EPSILON as f64;

pub const TYPE: ShapeType = ShapeType {
    first_version: 1,
    keys: &["min", "max"],
    read: |entry, origin| {
        Ok(Aabb::new(entry.point("min", origin)?, entry.point("max", origin)?).map(Volume::Aabb))
    },
    added_as: Some(("Box", |point, normal, half| {
        // On a slope the box stands on an edge or a corner.
        let center = point + normal * half * normal.abs().element_sum();
        between(center - half, center + half)
    })),
    wireframe: Some(("AABBs", [70, 220, 255])),
    can_be_walkable: true,
};

fn between(min: DVec3, max: DVec3) -> Built {
    Aabb::new(min.as_vec3(), max.as_vec3()).map(Volume::Aabb)
}

impl Primitive for Aabb {
    fn parameters(&self) -> Parameters {
        vec![("min", Point(self.min())), ("max", Point(self.max()))]
    }

    fn panel_parameters(&self) -> Parameters {
        let (center, size) = (Point(self.pivot().as_vec3()), Vector(self.max() - self.min()));
        let derived = [("center", center), ("size", size), ("rotation", Rotation(Quat::IDENTITY))];
        derived.into_iter().chain(self.parameters()).collect()
    }

    fn with_typed(&self, typed: Typed) -> Result<Volume> {
        let mut min = typed.vector("min", self.min()).as_dvec3();
        let mut max = typed.vector("max", self.max()).as_dvec3();
        let (pivot, axis, value) = (self.pivot(), typed.axis, typed.value);
        let shift = value - pivot[axis];
        (min[axis], max[axis]) = match typed.key {
            "rotation" => {
                return Ok(self.after(&Motion::Turn { pivot, turn: typed.turn(DQuat::IDENTITY) })?);
            }
            "center" => (min[axis] + shift, max[axis] + shift),
            "size" if value < 0.0 => bail!("size must not be negative"),
            "size" => (pivot[axis] - value / 2.0, pivot[axis] + value / 2.0),
            _ => (min[axis], max[axis]),
        };
        Ok(between(min, max)?)
    }

    fn after(&self, motion: &Motion) -> Built {
        let (min, max) = (self.min().as_dvec3(), self.max().as_dvec3());
        let (center, half) = (motion.point(self.pivot()), (max - min) / 2.0);
        match *motion {
            Motion::Move(offset) => between(min + offset, max + offset),
            Motion::Turn { .. } => {
                let rotation = motion.rotation(Quat::IDENTITY);
                Obb::new(center.as_vec3(), half.as_vec3(), rotation).map(Volume::Obb)
            }
            Motion::Scale { .. } => {
                let shortest = half.min(center.abs() * MIN_HALF_SIDE);
                let half = motion.sizes(half, DMat3::IDENTITY).max(shortest);
                between(center - half, center + half)
            }
        }
    }

    fn bounding_radius(&self) -> Option<f64> {
        Some(self.min().as_dvec3().distance(self.max().into()) / 2.0)
    }

    fn pivot(&self) -> DVec3 {
        self.min().as_dvec3().midpoint(self.max().into())
    }

    fn snap_points(&self) -> Vec<Vec3> {
        self.corners().into()
    }

    fn wireframe(&self, _: u16) -> Vec<[Vec3; 2]> {
        wireframe::box_edges(self.corners()).collect()
    }
}
