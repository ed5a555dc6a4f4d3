//! Sets of points to fit volumes around, the awkward kinds among them.

use std::f32::consts::TAU;

use raypick::glam::{Vec3, vec3};

use crate::generate::Dice;

#[derive(Clone, Copy, Debug)]
pub enum Cloud {
    InCube,
    OnSphere,
    Flat,
    OnCircle,
    Collinear,
    /// Two points, over and over.
    Repeated,
    /// Corners of a cube, which lie on one sphere and in many planes.
    CubeCorners,
    /// A tapered prism, as a low-polygon limb is.
    Limb,
}

impl Cloud {
    pub const ALL: [Self; 8] = [
        Self::InCube,
        Self::OnSphere,
        Self::Flat,
        Self::OnCircle,
        Self::Collinear,
        Self::Repeated,
        Self::CubeCorners,
        Self::Limb,
    ];

    /// Points that reach about 1 from the origin.
    pub fn points(self, count: usize, dice: &mut Dice) -> Vec<Vec3> {
        let on_circle = |turn: f32| vec3((turn * TAU).cos(), (turn * TAU).sin(), 0.0);
        let point = |index: usize| match self {
            Self::InCube => dice.vector(-1.0, 1.0),
            Self::OnSphere => dice.rotation() * Vec3::X,
            Self::Flat => dice.vector(-1.0, 1.0).with_z(0.0),
            Self::OnCircle => on_circle(index as f32 / count as f32),
            Self::Collinear => Vec3::X * dice.between(-1.0, 1.0),
            Self::Repeated => [Vec3::ONE, Vec3::NEG_X][dice.below(2)],
            Self::CubeCorners => dice.vector(-1.0, 1.0).signum(),
            Self::Limb => {
                let (radius, height) = [(1.0, -1.0), (0.6, 1.0)][index % 2];
                (on_circle((index / 2) as f32 / 7.0) * radius).with_z(height)
            }
        };
        (0..count).map(point).collect()
    }
}

/// The corners of the cube from -1 to 1. Bit 0, 1 and 2 of an index choose the positive side of X, Y and Z.
pub fn cube() -> [Vec3; 8] {
    std::array::from_fn(|bits| {
        Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }))
    })
}
