//! Why there is no walking.

use std::fmt;

use super::sizes::{MAX_CELLS, MAX_CORNERS, STEP};

/// Why a [`WalkArea`](super::WalkArea) cannot be made, or has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WalkError {
    /// The scene has nothing to walk on.
    NoFloor,
    /// The outlines of the floors and obstacles have more than 200,000 corners, or the area more than
    /// 5,000,000 triangles.
    TooIntricate,
    /// A coordinate is NaN or infinite.
    NotFinite,
    /// The start is not within a step's height of a floor.
    OffFloor,
    /// Something stands at the start, or hangs too low over it.
    InObstacle,
    /// The start is on a floor, but the walker fits nowhere near it.
    NoRoom,
}

impl fmt::Display for WalkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoFloor => f.write_str("the scene has no floor"),
            Self::TooIntricate => write!(
                f,
                "its floors and obstacles pass the limit of {MAX_CORNERS} corners or {MAX_CELLS} triangles"
            ),
            Self::NotFinite => f.write_str("a coordinate is not finite"),
            Self::OffFloor => {
                write!(f, "the start is on no floor: there is none within {STEP} above or below it")
            }
            Self::InObstacle => {
                f.write_str("the start is inside an obstacle, or under one that is too low")
            }
            Self::NoRoom => f.write_str("there is no room at the start for this radius and height"),
        }
    }
}

impl std::error::Error for WalkError {}
