//! A pick in one of the views.

use glam::DVec3;

use crate::app::document::Viewpoint;
use crate::app::explain::Pick;
use crate::inspect::ext::*;

/// In distances to the target. Holding on to a point near the horizon would fling the camera away.
const FURTHEST_ANCHOR: f64 = 8.0;

/// A pick, and the view that it was made in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    pub view_index: usize,
    pub viewpoint: Viewpoint,
    pub pick: Pick,
}

impl Probe {
    /// The point that a pan or a zoom holds under the cursor: the hit, or else level with the target.
    pub(super) fn anchor(&self) -> DVec3 {
        let Pick { view, ray, hit, .. } = self.pick;
        let depth_per_distance =
            -ray.direction().as_dvec3().dot(view.camera.world_from_view().z_axis);
        let to_target =
            (self.viewpoint.distance() - view.depth_of(ray.origin().into())) / depth_per_distance;
        let to_hit = hit.map(|hit| f64::from(hit.distance).min(to_target.abs() * FURTHEST_ANCHOR));
        ray.precise_point_at(to_hit.unwrap_or(to_target))
    }
}
