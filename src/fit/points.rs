//! The points to be enclosed. They stay where they are stored, so that the instances of a mesh need no copies.

use glam::{DAffine3, DMat3, DVec3, Vec3};

use crate::Aabb;
use crate::geometry::aabb_holding;

/// Lists of positions, each with its transform.
pub struct Points<'a> {
    lists: Vec<(&'a [Vec3], DAffine3)>,
}

impl<'a> FromIterator<(&'a [Vec3], DAffine3)> for Points<'a> {
    fn from_iter<Lists: IntoIterator<Item = (&'a [Vec3], DAffine3)>>(lists: Lists) -> Self {
        Self { lists: lists.into_iter().filter(|(positions, _)| !positions.is_empty()).collect() }
    }
}

/// How far some points extend along three axes, and the points that do.
pub struct Extents {
    pub min: DVec3,
    pub max: DVec3,
    /// The lowest and the highest point on each axis.
    pub extremes: [[DVec3; 2]; 3],
}

impl Points<'_> {
    pub(super) fn count(&self) -> usize {
        self.lists.iter().map(|(positions, _)| positions.len()).sum()
    }

    /// There has to be a point, for this and for all that follows.
    pub(super) fn first(&self) -> DVec3 {
        let (positions, transform) = self.lists[0];
        transform.transform_point3(positions[0].into())
    }

    #[inline]
    pub(super) fn for_each(&self, mut visit: impl FnMut(DVec3)) {
        for (positions, transform) in &self.lists {
            for position in *positions {
                visit(transform.transform_point3(position.as_dvec3()));
            }
        }
    }

    /// The first point with the greatest distance by some measure, and that distance.
    pub(super) fn farthest(&self, distance_of: impl Fn(DVec3) -> f64) -> (DVec3, f64) {
        let mut farthest = self.first();
        let mut greatest = distance_of(farthest);
        self.for_each(|point| {
            let distance = distance_of(point);
            if distance > greatest {
                farthest = point;
                greatest = distance;
            }
        });
        (farthest, greatest)
    }

    /// The extents along some axes, measured from `origin`.
    pub(super) fn extents(&self, axes: DMat3, origin: DVec3) -> Extents {
        let to_axes = axes.transpose();
        let mut min = DVec3::INFINITY;
        let mut max = DVec3::NEG_INFINITY;
        let mut extremes = [[origin; 2]; 3];
        self.for_each(|point| {
            let along = to_axes * (point - origin);
            for axis in 0..3 {
                if along[axis] < min[axis] {
                    min[axis] = along[axis];
                    extremes[axis][0] = point;
                }
                if along[axis] > max[axis] {
                    max[axis] = along[axis];
                    extremes[axis][1] = point;
                }
            }
        });
        Extents { min, max, extremes }
    }

    pub(super) fn aabb(&self) -> Aabb {
        let Extents { min, max, .. } = self.extents(DMat3::IDENTITY, DVec3::ZERO);
        aabb_holding(min, max)
    }
}
