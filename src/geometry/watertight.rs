//! A line that passes close to a triangle's edge, by the watertight test of Woop, Benthin and Wald
//! (2013).
//!
//! Space is sheared so that the line is seen end on, as the point (0, 0). A corner lands on the same
//! spot for every triangle that shares it, so neighbours get exactly opposite values for their common
//! edge, and no line passes between them.

use glam::{DVec3, Vec3Swizzles};

use super::{CANCELLED, DIRECTION_ROUNDING};

pub struct Meeting {
    /// Of the three corners.
    pub weights: DVec3,
    /// If the line passes outside, by no more than the rounding of its direction: where it does.
    pub touch_distance: Option<f64>,
}

/// `corners` are relative to the line's origin.
pub fn meet(corners: [DVec3; 3], direction: DVec3) -> Option<Meeting> {
    let axes = [1, 2, 3].map(|step| (direction.abs().max_position() + step) % 3);
    let reorder = |vector: DVec3| DVec3::from(axes.map(|axis| vector[axis]));
    let direction = reorder(direction);
    let slopes = direction.xy() / direction.z;
    let seen =
        corners.map(reorder).map(|corner| (corner.xy() - slopes * corner.z).extend(corner.z));

    let side = |from: usize, to: usize| seen[from].xy().perp_dot(seen[to].xy());
    let sides = DVec3::new(side(1, 2), side(2, 0), side(0, 1));
    let weights = sides / sides.element_sum();
    if weights.cmpge(DVec3::ZERO).all() {
        return Some(Meeting { weights, touch_distance: None });
    }

    // Rounding is relative to each slope, but never less than that of the arithmetic here.
    let doubt = slopes.abs() * DIRECTION_ROUNDING + CANCELLED;
    let touch_of_edge = |from: usize| {
        let to = (from + 1) % 3;
        let (start, end) = (seen[from].xy() / doubt, seen[to].xy() / doubt);
        let share = (start.dot(start - end) / start.distance_squared(end)).clamp(0.0, 1.0);
        let nearest = seen[from].lerp(seen[to], share);
        nearest.xy().abs().cmple(doubt * nearest.z.abs()).all().then(|| Meeting {
            weights: DVec3::AXES[from].lerp(DVec3::AXES[to], share),
            touch_distance: Some(nearest.z / direction.z),
        })
    };
    (0..3).find_map(touch_of_edge)
}
