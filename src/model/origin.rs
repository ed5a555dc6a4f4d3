//! Origin rebasing. What lies far from the origin, as a survey does in its map's coordinates, gets an origin
//! of its own, which is taken off while its numbers are still `f64`.

use glam::DVec3;

use super::Graph;

/// World units. Nearer than this, `f32` holds a coordinate to 0.00004, and it is left as it is.
pub const FAR: f64 = 1024.0;

/// As a share of the model's size: a step between two `f32` that shows when the model fills the view.
const VISIBLE_STEP: f64 = 1e-3;

/// World units: a millimetre, which is what rebasing is to keep.
const KEPT_STEP: f64 = 1e-3;
/// As a share of a thing's size: a step between two `f32` that deforms it.
const DEFORMING_STEP: f64 = 1e-2;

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
    pub fn transformed(self, transform: glam::DAffine3) -> Self {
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

    fn size(self) -> f64 {
        (self.1 - self.0).max_element()
    }

    fn f32_step(self) -> f64 {
        self.0.abs().max(self.1.abs()).max_element() * f64::from(f32::EPSILON)
    }
}

/// Gives all geometries one origin, so that parts which share corners still meet, if `is_wanted`. Returns
/// whether detail has been lost to `f32`.
pub(super) fn rebase(graph: &mut Graph, is_wanted: bool) -> bool {
    let extent = graph.geometries.iter().filter_map(|it| it.extent()).reduce(Extent::union);
    let origin = extent.filter(|_| is_wanted).map_or(DVec3::ZERO, Extent::origin);
    graph.geometries.iter_mut().for_each(|geometry| geometry.rebase(origin));
    let keeps_digits = is_wanted && graph.has_precise_vertices;
    !keeps_digits
        && extent.is_some_and(|all| all.size() > 0.0 && all.f32_step() > all.size() * VISIBLE_STEP)
}
