//! Boxes in `f64`: how finely `f32` holds what is in one, the origin that serves it, and the box around the bulk of
//! many things.

use glam::{DAffine3, DVec3};

/// World units. Nearer than this, `f32` holds a coordinate to 0.00004, and it is left as it is.
pub const FAR: f64 = 1024.0;

/// World units: a millimetre, which is what rebasing is to keep.
pub(super) const KEPT_STEP: f64 = 1e-3;
/// As a share of a thing's size: a step between two `f32` that deforms it.
pub(super) const DEFORMING_STEP: f64 = 1e-2;

/// World units. Within this of an origin `f32` keeps a millimetre, so nothing that is as near to the rest is a stray.
const MIN_BULK_RADIUS: f64 = 16_384.0;
/// The bulk's radius, in median distances from its middle. An evenly filled box ends at under 2.
const BULK_RADIUS_IN_MEDIANS: f64 = 8.0;
/// The medians are those of at most so many samples.
const MAX_SAMPLES: usize = 4096;

/// The least and the greatest corner of a box.
#[derive(Clone, Copy, Debug)]
pub struct Extent(pub DVec3, pub DVec3);

impl Extent {
    pub fn of_point(point: DVec3) -> Self {
        Self(point, point)
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }

    pub fn center(self) -> DVec3 {
        self.0.midpoint(self.1)
    }

    /// The box around the transformed box.
    pub fn transformed(self, transform: DAffine3) -> Self {
        let center = transform.transform_point3(self.center());
        let half = transform.matrix3.abs() * (self.1 - self.0) / 2.0;
        Self(center - half, center + half)
    }

    /// The origin for what lies in the box: near its centre, but never so that a coordinate grows, since
    /// that would cost it digits. It is a whole number that `f32` holds, and so is taken off an `f32` exactly.
    pub fn origin(self) -> DVec3 {
        self.origin_sparing(self)
    }

    /// [`Self::origin`], such that no coordinate in another box grows either.
    pub fn origin_sparing(self, other: Self) -> DVec3 {
        let Self(min, max) = self.union(other);
        let nearest = DVec3::ZERO.max(min).min(max);
        let limit = (2.0 * nearest.abs()).min(DVec3::splat(f32::MAX.into()));
        let origin = self.center().max(-limit).min(limit).round().as_vec3().as_dvec3();
        DVec3::select(nearest.abs().cmpge(DVec3::splat(FAR)), origin, DVec3::ZERO)
    }

    /// Whether a thing of this extent is too small for its distance from `origin`, as it is when what it
    /// shares that origin with lies thousands of kilometres off.
    pub fn is_too_far_from(self, origin: DVec3) -> bool {
        Self(self.0 - origin, self.1 - origin).f32_step()
            > KEPT_STEP.max(self.size() * DEFORMING_STEP)
    }

    pub(super) fn size(self) -> f64 {
        (self.1 - self.0).max_element()
    }

    pub(super) fn f32_step(self) -> f64 {
        self.furthest_from(DVec3::ZERO).max_element() * f64::from(f32::EPSILON)
    }

    /// For each axis, how far the box reaches from a point.
    pub(super) fn furthest_from(self, point: DVec3) -> DVec3 {
        (self.0 - point).abs().max((self.1 - point).abs())
    }

    pub(super) fn contains(self, point: DVec3) -> bool {
        point.cmpge(self.0).all() && point.cmple(self.1).all()
    }

    /// Whether anything in the box is far enough from the rest to be a stray.
    pub fn may_have_strays(self) -> bool {
        self.size() > MIN_BULK_RADIUS
    }

    /// The box around the bulk of some things, each of which has a box and a weight. It leaves out the strays: what
    /// lies far beyond the greater part of the weight. The middle and the spread are medians, which no stray moves.
    pub fn of_bulk(things: impl Iterator<Item = (Self, usize)> + Clone) -> Option<Self> {
        let extents = things.clone().map(|(extent, _)| extent);
        let all = extents.clone().reduce(Self::union)?;
        if !all.may_have_strays() {
            return Some(all);
        }
        let samples = sample_by_weight(things);
        let on_axis = |axis: usize| median(samples.iter().map(|it| it.center()[axis]));
        let middle = DVec3::new(on_axis(0)?, on_axis(1)?, on_axis(2)?);
        let distance = |extent: &Self| extent.furthest_from(middle).max_element();
        let spread = median(samples.iter().map(distance))?;
        let radius = MIN_BULK_RADIUS.max(BULK_RADIUS_IN_MEDIANS * spread);
        extents.filter(|extent| distance(extent) <= radius).reduce(Self::union)
    }
}

/// The things that stand at even steps of their summed weight.
fn sample_by_weight(things: impl Iterator<Item = (Extent, usize)> + Clone) -> Vec<Extent> {
    let total: usize = things.clone().map(|(_, weight)| weight).sum();
    let stride = total.div_ceil(MAX_SAMPLES).max(1);
    let mut samples = Vec::new();
    let mut passed = 0;
    for (extent, weight) in things {
        passed += weight;
        while samples.len() * stride < passed {
            samples.push(extent);
        }
    }
    samples
}

/// The upper median, so that more than half of the numbers are at most that.
fn median(numbers: impl Iterator<Item = f64>) -> Option<f64> {
    let mut numbers = Vec::from_iter(numbers);
    numbers.sort_unstable_by(f64::total_cmp);
    numbers.get(numbers.len() / 2).copied()
}
