//! The slab test. A box is where three slabs overlap, so a line is inside it from the latest of
//! its three entries to the earliest of its three exits.

use glam::DVec3;

use super::span::Span;
use super::{DIRECTION_ROUNDING, Ray, SurfaceHit};

/// A line against the three slabs of a box, in the box's own frame.
#[derive(Clone, Copy, Debug)]
pub struct Slabs {
    #[cfg_attr(not(feature = "app"), expect(dead_code, reason = "only the inspector reads it"))]
    pub origin: DVec3,
    pub direction: DVec3,
    /// Between the two X planes, the two Y planes and the two Z planes.
    pub spans: [Span; 3],
    /// The axis with the latest entry.
    pub enter_axis: usize,
    /// The axis with the earliest exit.
    pub exit_axis: usize,
}

impl Slabs {
    pub(super) fn new(min: DVec3, max: DVec3, origin: DVec3, direction: DVec3) -> Self {
        let (to_min, to_max) = (min - origin, max - origin);
        let spans = [
            slab(to_min.x, to_max.x, direction.x),
            slab(to_min.y, to_max.y, direction.y),
            slab(to_min.z, to_max.z, direction.z),
        ];
        let (mut enter_axis, mut exit_axis) = (0, 0);
        for axis in 1..3 {
            if spans[axis].enter > spans[enter_axis].enter {
                enter_axis = axis;
            }
            if spans[axis].exit < spans[exit_axis].exit {
                exit_axis = axis;
            }
        }
        Self { origin, direction, spans, enter_axis, exit_axis }
    }

    /// Where the line is inside all three slabs, if it ever is.
    pub fn overlap(&self) -> Option<Span> {
        let (enter, exit) = (self.spans[self.enter_axis].enter, self.spans[self.exit_axis].exit);
        let touches = enter.is_finite() && enter - exit <= DIRECTION_ROUNDING * enter.abs();
        touches.then_some(Span { enter, exit: exit.max(enter) })
    }

    /// `axes` are the box's own, in world space.
    pub(super) fn hit(&self, ray: &Ray, axes: &[DVec3; 3]) -> Option<SurfaceHit> {
        let crossing = self.overlap()?.first_crossing(ray)?;
        // The outward normal opposes the ray on the way in, and follows it on the way out.
        let (axis, sign) =
            if crossing.entering { (self.enter_axis, -1.0) } else { (self.exit_axis, 1.0) };
        let normal = axes[axis] * (sign * self.direction[axis].signum());
        ray.hit_at(crossing.distance, normal, crossing.entering)
    }
}

fn slab(to_min: f64, to_max: f64, direction: f64) -> Span {
    if direction > 0.0 {
        Span { enter: to_min / direction, exit: to_max / direction }
    } else if direction < 0.0 {
        Span { enter: to_max / direction, exit: to_min / direction }
    } else if to_min <= 0.0 && to_max >= 0.0 {
        // Dividing here would give 0 / 0 for a line that lies in one of the two planes.
        Span::EVERYWHERE
    } else {
        Span::NOWHERE
    }
}
