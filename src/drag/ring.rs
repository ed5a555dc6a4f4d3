//! A drag around a ring.

use glam::DVec3;

use super::PlaneDrag;
use crate::geometry::{Plane, Ray};

/// The dead zone at the centre, as a share of the radius that was grabbed. Nearer the centre, a pixel
/// would be a wide angle.
const HUB: f64 = 0.02;

/// Turns about an axis so that the grabbed spoke points at the cursor.
///
/// It holds as a [`PlaneDrag`] does, and while the cursor is on the ring's centre.
#[derive(Clone, Copy, Debug)]
pub struct RingDrag {
    across: PlaneDrag,
    spoke: DVec3,
    angle: f64,
}

impl RingDrag {
    /// The ring lies in `plane`, around its point.
    pub fn new(plane: Plane, press: &Ray) -> Self {
        let across = PlaneDrag::new(plane, press);
        Self { across, spoke: across.current, angle: 0.0 }
    }

    /// Radians since the press, counter-clockwise as seen from the normal's tip. Whole turns add up.
    pub fn follow(&mut self, ray: &Ray) -> f32 {
        self.across.follow_precisely(ray);
        if !self.is_holding() {
            let PlaneDrag { normal, current, .. } = self.across;
            self.angle += self.spoke.cross(current).dot(normal).atan2(self.spoke.dot(current));
            self.spoke = current;
        }
        self.angle as f32
    }

    /// Whether the last ray said too little, so that the angle stays what it was.
    pub fn is_holding(&self) -> bool {
        let PlaneDrag { grabbed, current, .. } = self.across;
        let is_in_hub =
            |grabbed: DVec3| grabbed == DVec3::ZERO || current.length() <= HUB * grabbed.length();
        self.across.is_holding() || grabbed.is_none_or(is_in_hub)
    }
}
