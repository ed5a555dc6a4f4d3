//! The walker (the agent that a navmesh is built for), and the role of each object in its navmesh.

use super::sizes::{HEIGHT_ROUNDING, MAX_COORD};
use crate::error::{Error, check_finite, check_range, check_size};

/// The most that the rounding of a floor's corners may add to its slope, in radians.
const SLOPE_ROUNDING: f64 = 5e-5;

/// The steepest floor of any walker, as rise over run. A wall that rounding tilts is still steeper.
pub(super) const MAX_GRADIENT: f64 = 100.0;

/// The longest way across steep faces that a walker steps over, in world units. It limits a walker that takes next
/// to no slope, to which any distance might be one step.
const MAX_STRIDE: f64 = 2.0;

/// The agent that walks: an upright cylinder, with the highest step and steepest slope it can climb.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walker {
    radius: f32,
    height: f32,
    step: f32,
    slope: f32,
}

impl Walker {
    /// A walker that takes steps of 0.3 and slopes of 45 degrees. `radius` may be zero. `height` must be
    /// above zero.
    pub fn new(radius: f32, height: f32) -> Result<Self, Error> {
        check_size("radius", &[radius])?;
        check_finite("height", &[height])?;
        check_range(height > 0.0, "height", "above zero")?;
        Ok(Self { radius, height, step: 0.3, slope: 45.0 })
    }

    /// The same walker with another highest step, which may be zero.
    pub fn with_step(self, step: f32) -> Result<Self, Error> {
        check_size("step", &[step])?;
        Ok(Self { step, ..self })
    }

    /// The same walker with another steepest slope, from 0 to 90 degrees. Nothing steeper than 89.4 degrees
    /// is ever a floor.
    pub fn with_slope(self, degrees: f32) -> Result<Self, Error> {
        check_finite("slope", &[degrees])?;
        check_range((0.0..=90.0).contains(&degrees), "slope", "from 0 to 90 degrees")?;
        Ok(Self { slope: degrees, ..self })
    }

    /// How far the walker's axis stays from walls and drops.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The clearance that the walker needs above a floor.
    pub fn height(&self) -> f32 {
        self.height
    }

    /// The highest step that the walker takes, up or down. Anything lower is no obstacle.
    pub fn step(&self) -> f32 {
        self.step
    }

    /// The steepest floor that the walker walks on, in degrees.
    pub fn slope(&self) -> f32 {
        self.slope
    }

    /// The steepest floor as rise over run.
    pub(super) fn max_gradient(&self) -> f64 {
        (f64::from(self.slope).to_radians() + SLOPE_ROUNDING).min(MAX_GRADIENT.atan()).tan()
    }

    /// The highest step, plus the tolerance for the rounding of heights.
    pub(super) fn max_step(&self) -> f64 {
        f64::from(self.step).min(16.0 * MAX_COORD) + HEIGHT_ROUNDING
    }

    /// The longest way across steep faces that stay within a step, down one side of a gutter and up the other.
    pub(super) fn max_stride(&self) -> f64 {
        (2.0 * self.max_step() / self.max_gradient()).min(MAX_STRIDE)
    }

    /// The greatest difference in height at which floors are joined. It is slightly above the height
    /// at which obstacles begin, so that the obstacles' footprints alone decide which steps are too high.
    pub(super) fn max_join_height(&self) -> f64 {
        self.max_step() + HEIGHT_ROUNDING
    }

    /// The range of heights above a floor that must be free of obstacles: from step height to head
    /// height. The range is never empty, so walls stop even a walker that is shorter than its step.
    pub(super) fn clearance(&self) -> [f64; 2] {
        let low = self.max_step();
        [low, (f64::from(self.height) - HEIGHT_ROUNDING).max(low + 3.0 * HEIGHT_ROUNDING)]
    }

    /// The least height between two floors, one above the other, at which both are walked on.
    pub(super) fn min_storey_height(&self) -> f64 {
        self.clearance()[1] - HEIGHT_ROUNDING
    }
}

/// What an object is to a walker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// A plane, a box or a mesh that is walked on wherever it faces up and is not too steep. A triangle
    /// faces the side from which it is counter-clockwise, or both if its glTF material is two-sided. The object's
    /// other faces are obstacles, and so is any other shape with this role.
    Floor,
    /// The object blocks the walker wherever it lies between step height and head height.
    Obstacle,
    /// The object is left out of the navmesh.
    Ignored,
}
