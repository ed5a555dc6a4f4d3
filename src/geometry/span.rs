//! The stretch of a line that lies inside something convex.

use super::{Ray, RayExt};

/// Distances along a ray's whole line: either may be negative or infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    /// Where the line goes in.
    pub enter: f64,
    /// Where the line comes out.
    pub exit: f64,
}

/// One end of a span.
pub(super) struct Crossing {
    pub distance: f64,
    pub entering: bool,
}

impl Span {
    /// The span of a parallel line that is inside.
    pub const EVERYWHERE: Self = Self { enter: f64::NEG_INFINITY, exit: f64::INFINITY };
    /// The span of a parallel line that is outside.
    pub const NOWHERE: Self = Self { enter: f64::INFINITY, exit: f64::NEG_INFINITY };

    /// The way in if the ray's range holds it, or else the way out.
    #[inline(always)]
    pub(super) fn first_crossing(self, ray: &Ray) -> Option<Crossing> {
        if ray.accepts(self.enter, true) {
            Some(Crossing { distance: self.enter, entering: true })
        } else {
            ray.accepts(self.exit, false)
                .then_some(Crossing { distance: self.exit, entering: false })
        }
    }
}
