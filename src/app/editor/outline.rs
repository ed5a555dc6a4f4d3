//! The outline of a region that is dragged out to select with, in physical pixels.

use glam::Vec2;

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

    /// The least and the greatest corner of the rectangle around it.
    pub fn bounds(&self) -> [Vec2; 2] {
        let points = match self {
            Self::Rectangle(corners) => &corners[..],
            Self::Lasso(points) => points,
        };
        points.iter().fold([Vec2::MAX, Vec2::MIN], |[min, max], &at| [min.min(at), max.max(at)])
    }

    /// From where to where a level line is inside. A rectangle takes all the pixels that it touches.
    pub fn spans(&self, y: f32) -> Vec<[f32; 2]> {
        let Self::Lasso(points) = self else {
            let [min, max] = self.bounds();
            return vec![[min.x.floor(), max.x.floor() + 1.0]];
        };
        let crossing = |(from, to): (&Vec2, &Vec2)| {
            let x = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
            ((from.y <= y) != (to.y <= y)).then_some((x, if from.y <= y { 1 } else { -1 }))
        };
        let edges = points.iter().zip(points.iter().cycle().skip(1));
        let mut crossings: Vec<(f32, i32)> = edges.filter_map(crossing).collect();
        crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut winding = 0;
        let inside = |&[(left, turn), (right, _)]: &[(f32, i32); 2]| {
            winding += turn;
            (winding != 0).then_some([left, right])
        };
        crossings.array_windows().filter_map(inside).collect()
    }
}
