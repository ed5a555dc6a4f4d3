//! The oriented box of least area around some points, by a search over rotations.
//!
//! The usual shortcuts are far off on common shapes. Principal axes are arbitrary for a cube, and the best box around a
//! regular tetrahedron lies on none of its faces.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DAffine3, DMat3, DQuat, DVec3, Quat, Vec3, Vec4};

use super::sampling::even_fractions;
use super::search::{self, Candidate, Descent, Round};
use super::volume::box_area;
use super::{BoundingVolume, F32_TEST_MARGIN, Points, WorkingSet, nelder_mead, rounded_up};
use crate::{Aabb, Error, Obb};

/// The starts that are spread over all rotations, which serve bulky shapes.
const SPREAD_STARTS: usize = 256;
/// The starts in a quarter turn about each axis of the rough box, which serve long and flat shapes.
const ROLLED_STARTS: usize = 16;
/// A shape is round if the mean area of this many boxes exceeds their least by less than this fraction.
const ROUND_PROBES: usize = 32;
const ROUND_SPREAD: f64 = 0.06;
/// How many times as many starts a round shape gets.
const ROUND_EFFORT: usize = 4;
/// The lines of a round shape's working set. With fewer, the gaps between its points would pass for minima.
const ROUND_LINES: usize = 768;
/// The fraction of a box's area that one with a less simple rotation has to save. Otherwise a round or symmetric part would
/// get a crooked box for no gain.
const MIN_SAVING: f64 = 5e-4;
/// Radians. The least rotation that a step of 1 stands for, so that a box with no thickness can still tilt.
const MIN_STEP: f64 = 1e-5;

pub fn fit(points: &Points, set: &mut WorkingSet, aabb: Aabb) -> Result<Obb, Error> {
    let mut dense_set;
    let (set, effort) = if is_round(set) {
        dense_set = WorkingSet::new(points, ROUND_LINES);
        (&mut dense_set, ROUND_EFFORT)
    } else {
        (set, 1)
    };
    let Rotation(local) = search::least_area(starts(set, effort), effort, points, set);
    let axes = nearest_to_identity(set.axes * DMat3::from_quat(local));
    let rotation = DQuat::from_mat3(&axes);
    let rotated = around(rotation.as_quat(), points)?;
    let turned = around(about_one_axis(rotation).as_quat(), points)?;
    or_aligned(simpler_unless_larger(turned, rotated), aabb)
}

/// The nearest rotation about X, Y or Z alone. It suits a model that is symmetric, or stands upright.
fn about_one_axis(rotation: DQuat) -> DQuat {
    let axis = rotation.xyz().abs().max_position();
    DQuat::from_vec4((rotation.xyz() * DVec3::AXES[axis]).extend(rotation.w) + 0.0).normalize()
}

fn simpler_unless_larger(simpler: Obb, other: Obb) -> Obb {
    let area = |obb| BoundingVolume::Obb(obb).area();
    if area(other) < area(simpler) * (1.0 - MIN_SAVING) { other } else { simpler }
}

/// The rotated box, or else the AABB as an OBB if that is as good.
pub fn or_aligned(rotated: Obb, aabb: Aabb) -> Result<Obb, Error> {
    Ok(simpler_unless_larger(aligned(aabb)?, rotated))
}

/// An AABB as an OBB.
pub fn aligned(aabb: Aabb) -> Result<Obb, Error> {
    let corners = [aabb.min(), aabb.max()];
    around(Quat::IDENTITY, &Points::from_iter([(&corners[..], DAffine3::IDENTITY)]))
}

/// The least box with this rotation. It is measured along the rounded axes and from the rounded centre, which is what keeps
/// every point inside.
pub fn around(rotation: Quat, points: &Points) -> Result<Obb, Error> {
    let rotated = Obb::new(Vec3::ZERO, Vec3::ZERO, rotation)?;
    let [x, y, z] = rotated.axes();
    let axes = DMat3::from_cols(x, y, z);
    let origin = points.first();
    let extents = points.extents(axes, origin);
    let center = (origin + axes * extents.min.midpoint(extents.max)).as_vec3();
    let center_along_axes = axes.transpose() * (center.as_dvec3() - origin);
    let mut half_extents = (extents.max - center_along_axes).max(center_along_axes - extents.min);
    // A test against a box that is not rotated only subtracts, and rounding cannot take a difference past an `f32`.
    if rotation != Quat::IDENTITY {
        half_extents += half_extents.length() * F32_TEST_MARGIN;
    }
    Obb::new(center + 0.0, half_extents.to_array().map(rounded_up), rotated.rotation())
}

/// Of the 24 ways to name a box's axes, the one that is the least rotation.
pub fn nearest_to_identity(axes: DMat3) -> DMat3 {
    let directions = [axes.x_axis, axes.y_axis, axes.z_axis];
    let signed = |index: usize| directions[index % 3] * if index < 3 { 1.0 } else { -1.0 };
    let mut nearest = axes;
    for first in 0..6 {
        for second in (0..6).filter(|second| second % 3 != first % 3) {
            let [x, y] = [first, second].map(signed);
            let renamed = DMat3::from_cols(x, y, x.cross(y));
            // The trace of a rotation falls as its angle grows.
            if renamed.diagonal().element_sum() > nearest.diagonal().element_sum() {
                nearest = renamed;
            }
        }
    }
    nearest
}

/// Whether the area hardly depends on the rotation. It then has hundreds of shallow minima, and no slope leads to the least.
fn is_round(set: &WorkingSet) -> bool {
    let areas: [f64; ROUND_PROBES] = std::array::from_fn(|index| spread_rotation(index).area(set));
    let mean = areas.iter().sum::<f64>() / ROUND_PROBES as f64;
    let least = areas.into_iter().fold(Rotation(DQuat::IDENTITY).area(set), f64::min);
    mean < least * (1.0 + ROUND_SPREAD)
}

/// The rotation with this number in a sequence that covers all evenly (Shoemake, "Uniform Random Rotations", 1992).
fn spread_rotation(index: usize) -> Rotation {
    let [split, first_turn, second_turn] = even_fractions(index);
    let (x, y) = (first_turn * TAU).sin_cos();
    let (z, w) = (second_turn * TAU).sin_cos();
    let [a, b] = [split, 1.0 - split].map(f64::sqrt);
    Rotation(DQuat::from_xyzw(a * x, a * y, b * z, b * w))
}

fn starts(set: &WorkingSet, effort: usize) -> Vec<Rotation> {
    let mut starts = vec![DQuat::from_mat3(&set.axes.transpose()), DQuat::IDENTITY];
    for axis in DVec3::AXES {
        for step in 1..ROLLED_STARTS {
            starts
                .push(DQuat::from_axis_angle(axis, FRAC_PI_2 * step as f64 / ROLLED_STARTS as f64));
        }
    }
    let spread = (0..SPREAD_STARTS * effort).map(spread_rotation);
    starts.into_iter().map(Rotation).chain(spread).collect()
}

/// The rotation of a box, in the working set's local space.
#[derive(Clone, Copy)]
struct Rotation(DQuat);

impl Rotation {
    /// The lengths of the sides of the box around the working set.
    fn size(&self, set: &WorkingSet) -> DVec3 {
        let axes = DMat3::from_quat(self.0).as_mat3();
        let mut min = [Vec4::INFINITY; 3];
        let mut max = [Vec4::NEG_INFINITY; 3];
        for points in set.local() {
            for axis in 0..3 {
                let along = points.dot(axes.col(axis));
                min[axis] = min[axis].min(along);
                max[axis] = max[axis].max(along);
            }
        }
        Vec3::from([0, 1, 2].map(|axis| max[axis].max_element() - min[axis].min_element())).into()
    }
}

impl Candidate for Rotation {
    const ROUNDS: &[Round] = &[
        Round::new(48, 0.2, 10),
        Round::new(16, 0.1, 24),
        Round::new(6, 0.05, 40),
        Round::new(3, 0.005, 60),
    ];
    const CORRECTION: Descent = Descent { step: 0.02, iterations: 60 };

    fn area(&self, set: &WorkingSet) -> f64 {
        box_area(self.size(set))
    }

    fn area_around_all(&self, points: &Points, set: &mut WorkingSet) -> f64 {
        let extents = points.extents(set.axes * DMat3::from_quat(self.0), set.center);
        for &point in extents.extremes.as_flattened() {
            set.insert(point);
        }
        box_area((extents.max - extents.min) / set.scale)
    }

    fn descend(&self, set: &WorkingSet, descent: Descent) -> Self {
        // The slimmer a box is as seen along an axis, the sooner a turn about that axis changes its area.
        let DVec3 { x, y, z } = self.size(set);
        let slimness = |a: f64, b: f64| (a.min(b) / a.max(b)).max(MIN_STEP);
        let steps = DVec3::new(slimness(y, z), slimness(z, x), slimness(x, y)) * descent.step;
        let turned = |offset: [f64; 3]| {
            // For small angles, a quaternion's vector is half the angle.
            let turn = (DVec3::from(offset) * steps / 2.0).extend(1.0);
            Self((self.0 * DQuat::from_vec4(turn)).normalize())
        };
        turned(nelder_mead::minimize(|offset| turned(offset).area(set), descent.iterations))
    }
}
