//! A body as the numbers that a person types.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use glam::{DQuat, DVec3, EulerRot, Quat, Vec3};

use super::values::rounded;
use super::{Body, Motion, Pose, Unit, Volume};
use crate::walk::Walker;
use crate::{Aabb, Obb, Plane, Sphere};

/// About the world's z, then its x, then its y. The middle one reaches only 90 degrees, so that is not y.
const ORDER: EulerRot = EulerRot::YXZ;

fn degrees(rotation: Quat) -> Vec3 {
    /// Steps to a degree. A quaternion in `f32` holds little more, and 30 should read as 30.
    const STEPS: f64 = 1e4;
    let (y, x, z) = rotation.as_dquat().normalize().to_euler(ORDER);
    DVec3::new(x, y, z).map(|angle| (angle.to_degrees() * STEPS).round() / STEPS).as_vec3() + 0.0
}

fn turn(degrees: Vec3) -> DQuat {
    let [x, y, z] = degrees.to_array().map(|angle| (f64::from(angle) % 360.0).to_radians());
    DQuat::from_euler(ORDER, y, x, z)
}

impl Body {
    /// Under their keys in a scene file, but with a rotation as three angles in degrees, and with an
    /// AABB's centre and size too.
    pub fn fields(&self) -> Vec<(&'static str, Vec<f32>)> {
        let xyz = |key, vector: Vec3| (key, vector.to_array().to_vec());
        match self {
            _ if let Some(unit) = self.unit() => vec![
                xyz("position", unit.position),
                ("radius", vec![unit.walker.radius()]),
                ("height", vec![unit.walker.height()]),
                ("facing", vec![unit.facing]),
            ],
            Self::Volume(Volume::Aabb(aabb)) => {
                vec![
                    xyz("center", self.center().as_vec3()),
                    xyz("size", aabb.max() - aabb.min()),
                    xyz("rotation", Vec3::ZERO),
                    xyz("min", aabb.min()),
                    xyz("max", aabb.max()),
                ]
            }
            Self::Volume(Volume::Obb(obb)) => vec![
                xyz("center", obb.center()),
                xyz("half_extents", obb.half_extents()),
                xyz("rotation", degrees(obb.rotation())),
            ],
            Self::Volume(Volume::Sphere(sphere)) => {
                vec![xyz("center", sphere.center()), ("radius", vec![sphere.radius()])]
            }
            Self::Volume(Volume::Plane(plane)) => {
                vec![xyz("point", plane.point()), xyz("normal", plane.normal())]
            }
            Self::Model(model) => vec![
                xyz("position", model.pose.position),
                xyz("scale", model.pose.scale),
                xyz("rotation", degrees(model.pose.rotation)),
            ],
        }
    }

    /// With one number of its [fields](Self::fields) replaced. If it has no such number, it is unchanged.
    pub fn with_field(&self, key: &str, axis: usize, value: f32) -> Result<Self> {
        ensure!(value.is_finite(), "{key} must be finite");
        let mut fields = self.fields();
        match fields
            .iter_mut()
            .find(|(other, _)| *other == key)
            .and_then(|(_, numbers)| numbers.get_mut(axis))
        {
            Some(number) if *number != value => *number = value,
            _ => return Ok(self.clone()),
        }
        let xyz = |at: usize| Vec3::from_slice(&fields[at].1);
        let rotation = |old: Quat| if key == "rotation" { rounded(turn(xyz(2))) } else { old };
        Ok(Self::Volume(match self {
            _ if self.unit().is_some() => {
                let [radius, height, facing] = [1, 2, 3].map(|at| fields[at].1[0]);
                return Unit { position: xyz(0), walker: Walker::new(radius, height)?, facing }
                    .body();
            }
            Self::Volume(Volume::Aabb(_)) if key == "rotation" => {
                return self.after(&Motion::Turn { pivot: self.center(), turn: turn(xyz(2)) });
            }
            Self::Volume(Volume::Aabb(_)) => {
                let (center, value) = (self.center()[axis], f64::from(value));
                let (mut min, mut max) = (xyz(3).as_dvec3(), xyz(4).as_dvec3());
                (min[axis], max[axis]) = match key {
                    "center" => (min[axis] + (value - center), max[axis] + (value - center)),
                    "size" if value < 0.0 => bail!("size must not be negative"),
                    "size" => (center - value / 2.0, center + value / 2.0),
                    _ => (min[axis], max[axis]),
                };
                Volume::Aabb(Aabb::new(min.as_vec3(), max.as_vec3())?)
            }
            Self::Volume(Volume::Obb(obb)) => {
                Volume::Obb(Obb::new(xyz(0), xyz(1), rotation(obb.rotation()))?)
            }
            Self::Volume(Volume::Sphere(_)) => Volume::Sphere(Sphere::new(xyz(0), fields[1].1[0])?),
            Self::Volume(Volume::Plane(_)) => Volume::Plane(Plane::new(xyz(0), xyz(1))?),
            Self::Model(model) => {
                ensure!(xyz(1).cmpne(Vec3::ZERO).all(), "scale must not be zero");
                let pose = Pose {
                    position: xyz(0),
                    scale: xyz(1),
                    rotation: rotation(model.pose.rotation),
                };
                return Ok(Self::Model(Arc::new(model.with_pose(pose)?)));
            }
        }))
    }
}
