//! Moving, turning and scaling a body.

use std::sync::Arc;

use anyhow::Result;
use glam::{DMat3, DQuat, DVec3, Quat, Vec3};

use super::values::rounded;
use super::{Body, Pose, Unit, Volume};
use crate::inspect::ext::*;
use crate::walk::Walker;
use crate::{Aabb, Obb, Plane, Sphere};

/// No size or scale is made smaller than this, unless it already was.
const MIN_SIZE: f64 = 1e-6;
/// In steps of `f32`. A box's side stays this long where it stands, so that it never rounds to nothing.
const MIN_STEPS: f64 = 4.0 * f32::EPSILON as f64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    Move(DVec3),
    Turn {
        pivot: DVec3,
        turn: DQuat,
    },
    /// The factors are above zero, and along the columns of `axes`.
    Scale {
        pivot: DVec3,
        axes: DMat3,
        factors: DVec3,
    },
}

impl Motion {
    fn is_nothing(&self) -> bool {
        match *self {
            Self::Move(offset) => offset == DVec3::ZERO,
            Self::Turn { turn, .. } => rounded(turn).xyz() == Vec3::ZERO,
            Self::Scale { factors, .. } => factors == DVec3::ONE,
        }
    }

    fn point(&self, point: DVec3) -> DVec3 {
        match *self {
            Self::Move(offset) => point + offset,
            Self::Turn { pivot, turn } => pivot + turn * (point - pivot),
            Self::Scale { pivot, axes, factors } => {
                pivot + axes * (factors * (axes.transpose() * (point - pivot)))
            }
        }
    }

    fn rotation(&self, rotation: Quat) -> Quat {
        match *self {
            Self::Turn { turn, .. } => rounded(turn * rotation.as_dquat().normalize()),
            _ => rotation,
        }
    }

    /// Sizes along a body's own axes. No shape shears, so each takes the stretch in its direction.
    fn sizes(&self, sizes: DVec3, own_axes: DMat3) -> DVec3 {
        let Self::Scale { axes, factors, .. } = *self else { return sizes };
        let stretch =
            |axis: usize| (factors * (axes.transpose() * own_axes.col(axis)).normalize()).length();
        let scaled = sizes.abs() * DVec3::from([0, 1, 2].map(stretch));
        scaled.max(sizes.abs().min(DVec3::splat(MIN_SIZE))).copysign(sizes)
    }

    /// By the factor that is furthest from 1.
    fn radius(&self, radius: f64) -> f64 {
        let Self::Scale { factors, .. } = *self else { return radius };
        (radius * factors[factors.ln().abs().max_position()]).max(radius.min(MIN_SIZE))
    }

    /// It stays upright, and turns as much as the motion does about y.
    fn unit(&self, unit: Unit) -> Result<Unit> {
        let (radius, height) = (f64::from(unit.walker.radius()), f64::from(unit.walker.height()));
        let factors = self.sizes(DVec3::ONE, DMat3::IDENTITY);
        let girth = if factors.x.ln().abs() > factors.z.ln().abs() { factors.x } else { factors.z };
        let facing = match *self {
            Self::Turn { turn, .. } if turn.y != 0.0 => {
                Unit::angle(f64::from(unit.facing) + 2.0 * turn.y.atan2(turn.w).to_degrees())
            }
            _ => unit.facing,
        };
        let walker = Walker::new((radius * girth) as f32, (height * factors.y) as f32)?;
        Ok(Unit { position: self.point(unit.position.into()).as_vec3(), walker, facing })
    }

    fn aabb(&self, aabb: Aabb) -> Result<Volume> {
        let (min, max) = (aabb.min().as_dvec3(), aabb.max().as_dvec3());
        let (center, half) = (self.point((min + max) / 2.0), (max - min) / 2.0);
        let (min, max) = match *self {
            Self::Move(offset) => (min + offset, max + offset),
            Self::Turn { .. } => {
                return Ok(Volume::Obb(Obb::new(
                    center.as_vec3(),
                    half.as_vec3(),
                    self.rotation(Quat::IDENTITY),
                )?));
            }
            Self::Scale { .. } => {
                let half =
                    self.sizes(half, DMat3::IDENTITY).max(half.min(center.abs() * MIN_STEPS));
                (center - half, center + half)
            }
        };
        Ok(Volume::Aabb(Aabb::new(min.as_vec3(), max.as_vec3())?))
    }
}

impl Body {
    /// Fails if that takes it past what `f32` holds.
    pub fn after(&self, motion: &Motion) -> Result<Self> {
        let point = |point: Vec3| motion.point(point.into()).as_vec3();
        let sizes = |sizes: Vec3| motion.sizes(sizes.into(), self.axes()).as_vec3();
        Ok(Self::Volume(match self {
            _ if motion.is_nothing() => return Ok(self.clone()),
            _ if let Some(unit) = self.unit() => return motion.unit(unit)?.body(),
            Self::Volume(Volume::Aabb(aabb)) => motion.aabb(*aabb)?,
            Self::Volume(Volume::Obb(obb)) => Volume::Obb(Obb::new(
                point(obb.center()),
                sizes(obb.half_extents()),
                motion.rotation(obb.rotation()),
            )?),
            Self::Volume(Volume::Sphere(sphere)) => Volume::Sphere(Sphere::new(
                point(sphere.center()),
                motion.radius(sphere.radius().into()) as f32,
            )?),
            Self::Volume(Volume::Plane(plane)) => {
                let turn =
                    Pose { rotation: motion.rotation(Quat::IDENTITY), ..Pose::IDENTITY }.axes();
                Volume::Plane(Plane::new(
                    point(plane.point()),
                    (turn * plane.normal().as_dvec3()).as_vec3(),
                )?)
            }
            Self::Model(model) => {
                let (old, center) = (model.pose, self.center());
                let pose = Pose {
                    rotation: motion.rotation(old.rotation),
                    scale: sizes(old.scale),
                    ..old
                };
                // Its middle goes where the motion takes it, wherever its origin is.
                let local = old.axes().transpose() * (center - old.position.as_dvec3())
                    / old.scale.as_dvec3();
                let position = match motion {
                    Motion::Scale { .. } => (motion.point(center)
                        - pose.axes() * (local * pose.scale.as_dvec3()))
                    .as_vec3(),
                    _ => point(old.position),
                };
                return Ok(Self::Model(Arc::new(model.with_pose(Pose { position, ..pose })?)));
            }
        }))
    }

    /// It stays where it is when the body turns about it.
    pub fn center(&self) -> DVec3 {
        let middle = |aabb: Aabb| aabb.min().as_dvec3().midpoint(aabb.max().into());
        match self {
            _ if let Some(unit) = self.unit() => unit.position.into(),
            Self::Volume(Volume::Aabb(aabb)) => middle(*aabb),
            Self::Volume(Volume::Obb(obb)) => obb.center().into(),
            Self::Volume(Volume::Sphere(sphere)) => sphere.center().into(),
            Self::Volume(Volume::Plane(plane)) => plane.point().into(),
            Self::Model(model) => {
                model.parts().map(|part| middle(part.mesh.loose_bounds())).sum::<DVec3>()
                    / model.parts().len() as f64
            }
        }
    }

    /// Its own x, y and z. A plane's y is its normal.
    pub fn axes(&self) -> DMat3 {
        let rotation = match self {
            Self::Volume(Volume::Obb(obb)) => obb.rotation(),
            Self::Volume(Volume::Plane(plane)) => {
                DQuat::from_rotation_arc(DVec3::Y, plane.normal().as_dvec3().normalize()).as_quat()
            }
            Self::Volume(_) => Quat::IDENTITY,
            Self::Model(model) => model.pose.rotation,
        };
        Pose { rotation, ..Pose::IDENTITY }.axes()
    }
}
