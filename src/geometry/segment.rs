//! The line segment in 2D, and how two of them meet.

use glam::{DVec2, Vec2};

use super::predicates::{exact_area, orient2d};
use crate::error::{Error, check_finite};

/// The points between two ends in 2D. The ends belong to it, and may be the same point.
///
/// ```
/// use raypick::{Meeting, Segment, glam::vec2};
///
/// let wall = Segment::new(vec2(0.0, 0.0), vec2(4.0, 0.0))?;
/// let across = Segment::new(vec2(1.0, -1.0), vec2(1.0, 1.0))?;
/// let along = Segment::new(vec2(3.0, 0.0), vec2(9.0, 0.0))?;
/// assert_eq!(wall.meet(&across), Meeting::Crossing(vec2(1.0, 0.0)));
/// assert_eq!(wall.meet(&along), Meeting::Overlap([vec2(3.0, 0.0), vec2(4.0, 0.0)]));
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    ends: [Vec2; 2],
}

/// What two segments have in common. There is no fifth case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meeting {
    /// Nothing.
    Apart,
    /// One point, at which each passes from one side of the other to the other side.
    Crossing(Vec2),
    /// One point, which is an end of one or both.
    Touching(Vec2),
    /// A stretch of the line that both lie on: its ends, in the direction of the first segment.
    Overlap([Vec2; 2]),
}

/// [`Meeting`] in `f64`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Intersection {
    Apart,
    Crossing(DVec2),
    Touching(DVec2),
    Overlap([DVec2; 2]),
}

impl Segment {
    /// The segment between two points.
    pub fn new(start: impl Into<Vec2>, end: impl Into<Vec2>) -> Result<Self, Error> {
        let start = start.into();
        let end = end.into();
        check_finite("start", &start.to_array())?;
        check_finite("end", &end.to_array())?;
        Ok(Self { ends: [start, end] })
    }

    /// Its start and its end.
    pub fn ends(&self) -> [Vec2; 2] {
        self.ends
    }

    /// Which case it is comes from four exact signs, with no tolerance: which side of each segment the other's ends
    /// lie on. If all four are zero, the segments are collinear, and the order of their ends decides. If both ends of
    /// one lie on the same side, they are apart. Otherwise a zero means that they touch at that end, and no zero that
    /// they cross. Only a crossing's point is rounded.
    pub fn meet(&self, other: &Self) -> Meeting {
        match intersect(self.ends.map(Into::into), other.ends.map(Into::into)) {
            Intersection::Apart => Meeting::Apart,
            Intersection::Crossing(point) => Meeting::Crossing(point.as_vec2()),
            Intersection::Touching(point) => Meeting::Touching(point.as_vec2()),
            Intersection::Overlap(ends) => Meeting::Overlap(ends.map(|end| end.as_vec2())),
        }
    }
}

/// [`Segment::meet`] in `f64`.
pub fn intersect([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> Intersection {
    let sides = [orient2d(c, d, a), orient2d(c, d, b), orient2d(a, b, c), orient2d(a, b, d)];
    if sides.iter().all(|side| side.is_eq()) {
        return collinear([a, b], [c, d]);
    }
    if sides[0] == sides[1] || sides[2] == sides[3] {
        return Intersection::Apart;
    }
    if let Some(end) = sides.iter().position(|side| side.is_eq()) {
        return Intersection::Touching([a, b, c, d][end]);
    }
    // The two areas have opposite signs, so nothing cancels however nearly parallel the two are.
    let [area_a, area_b] = [a, b].map(|end| exact_area(c, d, end).abs());
    let point = (a * area_b + b * area_a) / (area_a + area_b);
    Intersection::Crossing(point.clamp(a.min(b), a.max(b)).clamp(c.min(d), c.max(d)))
}

/// The intersection of two segments on one line, along which points are in the order of x and then y.
fn collinear(first: [DVec2; 2], second: [DVec2; 2]) -> Intersection {
    let sorted = |a: DVec2, b: DVec2| if a.to_array() <= b.to_array() { [a, b] } else { [b, a] };
    let [a, b] = sorted(first[0], first[1]);
    let [c, d] = sorted(second[0], second[1]);
    let low = sorted(a, c)[1];
    let high = sorted(b, d)[0];
    if low.to_array() < high.to_array() {
        Intersection::Overlap(if a == first[0] { [low, high] } else { [high, low] })
    } else if low == high {
        Intersection::Touching(low)
    } else {
        Intersection::Apart
    }
}
