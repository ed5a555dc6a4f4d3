//! The named numbers that define a body, and one of them as a person types it.

use glam::{DQuat, DVec3, EulerRot, Quat, Vec3};

use super::motion::rounded;

/// About the world's z, then its x, then its y. The middle angle reaches only 90 degrees, so that is not y.
const EULER_ORDER: EulerRot = EulerRot::YXZ;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parameter {
    Number(f32),
    Vector(Vec3),
    Rotation(Quat),
}

pub type Parameters = Vec<(&'static str, Parameter)>;

impl Parameter {
    /// The numbers that a person reads and types. A rotation is three Euler angles in degrees.
    pub fn numbers(self) -> Vec<f32> {
        match self {
            Self::Number(number) => vec![number],
            Self::Vector(vector) => vector.to_array().into(),
            Self::Rotation(rotation) => euler_degrees(rotation).to_array().into(),
        }
    }
}

fn euler_degrees(rotation: Quat) -> Vec3 {
    /// Steps to a degree. A quaternion in `f32` holds little more, and 30 should read as 30.
    const STEPS: f64 = 1e4;
    let (y, x, z) = rotation.as_dquat().normalize().to_euler(EULER_ORDER);
    DVec3::new(x, y, z).map(|angle| (angle.to_degrees() * STEPS).round() / STEPS).as_vec3() + 0.0
}

/// A new value for one number of one parameter. Its methods give a parameter's value afterwards.
#[derive(Clone, Copy, Debug)]
pub struct Typed {
    pub key: &'static str,
    pub axis: usize,
    pub value: f32,
}

impl Typed {
    pub fn number(self, key: &str, old: f32) -> f32 {
        if key == self.key { self.value } else { old }
    }

    pub fn vector(self, key: &str, mut old: Vec3) -> Vec3 {
        old[self.axis] = self.number(key, old[self.axis]);
        old
    }

    pub fn rotation(self, old: Quat) -> Quat {
        if self.key == "rotation" { rounded(self.turn(old)) } else { old }
    }

    pub fn turn(self, old: Quat) -> DQuat {
        let degrees = self.vector("rotation", euler_degrees(old));
        let [x, y, z] = degrees.to_array().map(|angle| (f64::from(angle) % 360.0).to_radians());
        DQuat::from_euler(EULER_ORDER, y, x, z)
    }
}
