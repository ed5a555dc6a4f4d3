//! Who walks, and what each object is to them.

use super::sizes::{HEIGHT_ROUNDING, STEP};
use crate::error::{Error, check_finite, check_range, check_size};

/// The body of a unit: an upright cylinder. It steps up or down by 0.3 at most.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walker {
    radius: f32,
    height: f32,
}

impl Walker {
    /// `radius` may be zero. `height` must be above zero.
    pub fn new(radius: f32, height: f32) -> Result<Self, Error> {
        check_size("radius", &[radius])?;
        check_finite("height", &[height])?;
        check_range(height > 0.0, "height", "above zero")?;
        Ok(Self { radius, height })
    }

    /// How far its middle stays from walls and drops.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The room that it needs above a floor.
    pub fn height(&self) -> f32 {
        self.height
    }

    /// The heights above a floor at which things are in its way. Walls stop even the shortest.
    pub(super) fn band(&self) -> [f64; 2] {
        let low = STEP + HEIGHT_ROUNDING;
        [low, (f64::from(self.height) - HEIGHT_ROUNDING).max(low + 3.0 * HEIGHT_ROUNDING)]
    }

    /// The least height between two floors, one above the other, at which both are walked on.
    pub(super) fn storey(&self) -> f64 {
        self.band()[1] - HEIGHT_ROUNDING
    }
}

/// What an object is to a walker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// A plane or a box that is walked on wherever it faces up at 45 degrees or less. In all else,
    /// and if it is another shape, it is an obstacle.
    Floor,
    /// It is in the way wherever it lies between step height and head height.
    Obstacle,
    /// As if it were not there.
    Ignored,
}
