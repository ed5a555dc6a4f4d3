//! The capsule of least area around some points, by a search over the two ends of its axis.

use glam::{DVec3, Vec3, Vec4};

use super::search::{self, Candidate, Descent, Round};
use super::volume::capsule_area;
use super::working_set::FourPoints;
use super::{BoundingVolume, F32_TEST_MARGIN, Points, WorkingSet, nelder_mead, rounded_up};
use crate::geometry::capsule::sphere_as_capsule;
use crate::{Capsule, Error, Obb, Sphere};

/// The lengths that an axis starts with, as fractions of the points' extent along it.
const START_LENGTHS: [f64; 3] = [0.3, 0.6, 0.9];

pub fn fit(
    points: &Points,
    set: &mut WorkingSet,
    sphere: Sphere,
    obb: Obb,
) -> Result<Capsule, Error> {
    let Axis(ends) = search::least_area(starts(set, sphere, obb), 1, points, set);
    let capsule = around(ends.map(|end| set.to_world(end).as_vec3()), points)?;
    Ok(or_sphere(capsule, sphere))
}

/// The capsule, or else the sphere as a capsule if that is as small.
pub fn or_sphere(capsule: Capsule, sphere: Sphere) -> Capsule {
    let is_smaller =
        BoundingVolume::Capsule(capsule).area() < BoundingVolume::Sphere(sphere).area();
    if is_smaller { capsule } else { sphere_as_capsule(&sphere) }
}

/// The least capsule with these ends. Measuring from the rounded ends is what keeps every point inside.
fn around([from, to]: [Vec3; 2], points: &Points) -> Result<Capsule, Error> {
    let ends = [from, to].map(DVec3::from);
    let (_, squared_radius) = points.farthest(squared_distance_from(ends));
    let radius = squared_radius.sqrt();
    let margin = (radius + ends[0].distance(ends[1])) * F32_TEST_MARGIN;
    Capsule::new(from + 0.0, to + 0.0, rounded_up(radius + margin))
}

/// The function that gives a point's squared distance from a segment.
fn squared_distance_from([from, to]: [DVec3; 2]) -> impl Fn(DVec3) -> f64 {
    let axis = to - from;
    let to_fraction = axis / axis.length_squared().max(f64::MIN_POSITIVE);
    move |point| {
        let offset = point - from;
        (offset - axis * offset.dot(to_fraction).clamp(0.0, 1.0)).length_squared()
    }
}

/// Axes of several lengths. They run along the longest diameter through the centre of the sphere, and along the axes and
/// diagonals of the box through its centre.
fn starts(set: &WorkingSet, sphere: Sphere, obb: Obb) -> Vec<Axis> {
    let mut lines = vec![(sphere.center(), set.axes.x_axis * f64::from(sphere.radius()))];
    let axes = obb.axes();
    let [x, y, z] = [0, 1, 2].map(|axis| axes[axis] * f64::from(obb.half_extents()[axis]));
    for half_line in [x, y, z, x + y, x - y, y + z, y - z, z + x, z - x] {
        lines.push((obb.center(), half_line));
    }
    let mut starts = Vec::new();
    for (center, half_line) in lines {
        for length in START_LENGTHS {
            let end = |side: f64| set.to_local(center.as_dvec3() + half_line * length * side);
            starts.push(Axis([-1.0, 1.0].map(end)));
        }
    }
    starts
}

/// The ends of a capsule's axis, in the working set's local space.
#[derive(Clone, Copy)]
struct Axis([DVec3; 2]);

impl Axis {
    fn length(&self) -> f64 {
        self.0[0].distance(self.0[1])
    }

    /// The radius of the capsule around the working set.
    fn radius(&self, set: &WorkingSet) -> f64 {
        let [from, to] = self.0.map(|end| end.as_vec3());
        let axis = to - from;
        let to_fraction = axis / axis.length_squared().max(f32::MIN_POSITIVE);
        let mut greatest = Vec4::ZERO;
        for points in set.local() {
            let offsets =
                FourPoints { x: points.x - from.x, y: points.y - from.y, z: points.z - from.z };
            let t = offsets.dot(to_fraction).clamp(Vec4::ZERO, Vec4::ONE);
            let x = offsets.x - t * axis.x;
            let y = offsets.y - t * axis.y;
            let z = offsets.z - t * axis.z;
            greatest = greatest.max(x * x + y * y + z * z);
        }
        f64::from(greatest.max_element()).sqrt()
    }
}

impl Candidate for Axis {
    const ROUNDS: &[Round] = &[
        Round::new(12, 0.3, 40),
        Round::new(5, 0.2, 80),
        Round::new(3, 0.1, 120),
        Round::new(2, 0.03, 120),
    ];
    const CORRECTION: Descent = Descent { step: 0.02, iterations: 120 };

    fn area(&self, set: &WorkingSet) -> f64 {
        capsule_area(self.radius(set), self.length())
    }

    fn area_around_all(&self, points: &Points, set: &mut WorkingSet) -> f64 {
        let ends = self.0.map(|end| set.to_world(end));
        let (farthest, squared_radius) = points.farthest(squared_distance_from(ends));
        set.insert(farthest);
        capsule_area(squared_radius.sqrt() / set.scale, self.length())
    }

    fn descend(&self, set: &WorkingSet, descent: Descent) -> Self {
        // Each end moves along the axis and across it, since those directions change the area in different ways.
        let [from, to] = self.0;
        let along = (to - from).normalize_or(DVec3::X);
        let (u, v) = along.any_orthonormal_pair();
        let step = self.radius(set) * descent.step;
        let moved = |[a, b, c, d, e, f]: [f64; 6]| {
            Self([
                from + (u * a + v * b - along * c) * step,
                to + (u * d + v * e + along * f) * step,
            ])
        };
        moved(nelder_mead::minimize(|offset| moved(offset).area(set), descent.iterations))
    }
}
