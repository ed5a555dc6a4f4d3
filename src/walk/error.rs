//! The errors of building a navmesh and of querying it.

use std::fmt;

use super::sizes::{MAX_CELLS, MAX_CORNERS, MAX_FLOOR_TRIANGLES, MAX_TRIANGLES};

/// Why a [`WalkArea`](super::WalkArea) cannot be made, or has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WalkError {
    /// The scene has nothing to walk on.
    NoFloor,
    /// The footprints of the volumes near floors have more than 1,000,000 corners, or the navmesh has
    /// more than 10,000,000 triangles.
    TooIntricate,
    /// A coordinate is NaN or infinite.
    NotFinite,
    /// The start is not within a step's height of a floor.
    OffFloor,
    /// Something stands at the start, or hangs too low over it.
    InObstacle,
    /// The start is on a floor, but the walker fits nowhere near it.
    NoRoom,
    /// The meshes that are floors have more than 2,000,000 triangles, or all meshes near floors have
    /// more than 50,000,000, or more than 12,000,000 lie in one place. Every instance counts, and where triangles
    /// crowd a large one counts for several.
    TooManyTriangles,
}

impl fmt::Display for WalkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoFloor => f.write_str("the scene has no floor"),
            Self::TooIntricate => write!(
                f,
                "its floors and obstacles pass the limit of {MAX_CORNERS} corners or {MAX_CELLS} triangles"
            ),
            Self::TooManyTriangles => write!(
                f,
                "its meshes pass the limit of {MAX_FLOOR_TRIANGLES} walkable triangles or {MAX_TRIANGLES} in the way, \
                 or too many lie in one place"
            ),
            Self::NotFinite => f.write_str("a coordinate is not finite"),
            Self::OffFloor => f.write_str(
                "the start is on no floor: there is none within a step above or below it",
            ),
            Self::InObstacle => {
                f.write_str("the start is inside an obstacle, or under one that is too low")
            }
            Self::NoRoom => f.write_str("there is no room at the start for this radius and height"),
        }
    }
}

impl std::error::Error for WalkError {}
