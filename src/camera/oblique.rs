//! Clip planes that are tilted against the view, as those of a mirror, a portal or water are (Lengyel, 2005). To tilt
//! a projection's near plane tilts its far plane too.

use glam::{DVec3, DVec4, Vec4Swizzles};

/// The near and the far plane in view space, each as a normal and an offset. What gives both a sum of at least zero is
/// in view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ObliquePlanes(pub [DVec4; 2]);

impl ObliquePlanes {
    /// From when to when a line in view space is between the planes, in lengths of its direction.
    pub fn range(self, origin: DVec3, direction: DVec3) -> Option<[f64; 2]> {
        let mut range = [0.0, f64::INFINITY];
        for plane in self.0 {
            let height = plane.dot(origin.extend(1.0));
            let climb = plane.xyz().dot(direction);
            if climb > 0.0 {
                range[0] = f64::max(range[0], -height / climb);
            } else if climb < 0.0 {
                range[1] = range[1].min(-height / climb);
            } else if height < 0.0 {
                return None;
            }
        }
        (range[0] <= range[1]).then_some(range)
    }

    /// The planes moved outwards, by a length and by a share of the depth and of their offsets.
    pub fn widened(self, length: f64, share: f64) -> Self {
        Self(self.0.map(|plane| {
            let scale = plane.xyz().length();
            plane + DVec4::new(0.0, 0.0, -share * scale, length * scale + share * plane.w.abs())
        }))
    }
}
