//! The watertight ray-triangle test of Woop, Benthin and Wald (2013), for a line near an edge.
//!
//! Space is sheared so that the line is seen end on, as the point (0, 0). A corner lands on the same
//! spot for every triangle that shares it, so neighbours get exactly opposite values for their common
//! edge, and no line passes between them.

use glam::{DVec3, Vec3Swizzles};

use super::{CANCELLED, DIRECTION_ROUNDING};

pub struct EdgeHit {
    /// The barycentric coordinates of the hit.
    pub barycentric: DVec3,
    /// The distance of the touch, if the line misses by no more than the rounding of its direction.
    pub touch_distance: Option<f64>,
}

/// Where a line meets a triangle whose `corners` are relative to the line's origin.
pub fn intersect(corners: [DVec3; 3], direction: DVec3) -> Option<EdgeHit> {
    let axes = [1, 2, 3].map(|step| (direction.abs().max_position() + step) % 3);
    let reorder = |vector: DVec3| DVec3::from(axes.map(|axis| vector[axis]));
    let direction = reorder(direction);
    let slopes = direction.xy() / direction.z;
    let shear = |corner: DVec3| (corner.xy() - slopes * corner.z).extend(corner.z);
    let sheared = corners.map(reorder).map(shear);

    let edge_function = |from: usize, to: usize| sheared[from].xy().perp_dot(sheared[to].xy());
    let edge_values = DVec3::new(edge_function(1, 2), edge_function(2, 0), edge_function(0, 1));
    let barycentric = edge_values / edge_values.element_sum();
    if barycentric.cmpge(DVec3::ZERO).all() {
        return Some(EdgeHit { barycentric, touch_distance: None });
    }

    // Rounding is relative to each slope, but never less than that of the arithmetic here.
    let error_bound = slopes.abs() * DIRECTION_ROUNDING + CANCELLED;
    let touch_of_edge = |from: usize| {
        let to = (from + 1) % 3;
        let (start, end) = (sheared[from].xy() / error_bound, sheared[to].xy() / error_bound);
        let t = (start.dot(start - end) / start.distance_squared(end)).clamp(0.0, 1.0);
        let nearest = sheared[from].lerp(sheared[to], t);
        nearest.xy().abs().cmple(error_bound * nearest.z.abs()).all().then(|| EdgeHit {
            barycentric: DVec3::AXES[from].lerp(DVec3::AXES[to], t),
            touch_distance: Some(nearest.z / direction.z),
        })
    };
    (0..3).find_map(touch_of_edge)
}
