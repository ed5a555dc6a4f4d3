//! The outline of a region that is dragged out to select with, in physical pixels.

use glam::Vec2;

use crate::Region;

/// The most points that a lasso keeps. A longer one loses every other.
const MAX_LASSO_POINTS: usize = 4096;

#[derive(Clone, Debug, PartialEq)]
pub enum Outline {
    /// Two opposite corners.
    Rectangle([Vec2; 2]),
    /// Where the cursor has been. All that this winds around is inside.
    Lasso(Vec<Vec2>),
}

impl Outline {
    pub fn extend_to(&mut self, cursor: Vec2) {
        match self {
            Self::Rectangle([_, reached]) => *reached = cursor,
            Self::Lasso(points) if points.last() == Some(&cursor) => {}
            Self::Lasso(points) => {
                if points.len() == MAX_LASSO_POINTS {
                    *points = points.iter().copied().step_by(2).collect();
                }
                points.push(cursor);
            }
        }
    }

    /// The region inside it. A rectangle takes all the pixels that it touches.
    pub fn region(&self) -> Region {
        match *self {
            Self::Rectangle([a, b]) => {
                Region::rectangle([a.min(b).floor(), a.max(b).floor() + 1.0])
            }
            Self::Lasso(ref points) => Region::lasso(points),
        }
    }
}
