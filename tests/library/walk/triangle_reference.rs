//! The reference for where a walker can stand. It tests the triangles of a soup directly, in `f64`, one point
//! at a time.

use std::collections::HashMap;
use std::f64::consts::TAU;

use raypick::glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use raypick::walk::{Path, Walker};

use super::soup::Soup;

/// How far a walker may overlap what it touches, and how far a height may be off, in world units.
pub const TOUCH: f64 = 2e-3;
/// The distance between the points at which a line is tested, in world units.
const STRIDE: f64 = 0.03;

pub struct TriangleReference {
    /// The triangles near each square of side 1.
    squares: HashMap<IVec2, Vec<[DVec3; 3]>>,
    walker: Walker,
    /// How far beside a floor a point may be and still count as on it, in world units.
    max_gap: f64,
}

/// Whether a segment passes through a triangle, by Cramer's rule.
fn pierces([from, to]: [DVec3; 2], [a, b, c]: [DVec3; 3]) -> bool {
    let volume = |x: DVec3, y: DVec3, z: DVec3| x.cross(y).dot(z);
    let back = from - to;
    let u = b - a;
    let v = c - a;
    let offset = from - a;
    let [t, s, r] = [volume(offset, u, v), volume(back, offset, v), volume(back, u, offset)]
        .map(|numerator| numerator / volume(back, u, v));
    (0.0..=1.0).contains(&t) && s >= 0.0 && r >= 0.0 && s + r <= 1.0
}

/// How far a triangle rises along its line of steepest ascent through a point.
fn rise_through([a, b, c]: [DVec3; 3], point: DVec2) -> f64 {
    let downhill = (b - a).cross(c - a).xz();
    let side = |corner: DVec3| downhill.perp_dot(corner.xz() - point);
    let crossed =
        [[a, b], [b, c], [c, a]].into_iter().filter(|&[from, to]| side(from) * side(to) < 0.0);
    let heights = Vec::from_iter(
        crossed.map(|[from, to]| from.lerp(to, side(from) / (side(from) - side(to))).y),
    );
    if let [one, other] = heights[..] { (one - other).abs() } else { 0.0 }
}

impl TriangleReference {
    pub fn new(soup: &Soup, walker: Walker, max_gap: f64) -> Self {
        let mut squares = HashMap::<_, Vec<_>>::new();
        for corners @ [a, b, c] in soup.0.iter().map(|corners| corners.map(DVec3::from)) {
            let [min, max] = [a.min(b).min(c) - 0.2, a.max(b).max(c) + 0.2]
                .map(|corner| corner.xz().floor().as_ivec2());
            for x in min.x..=max.x {
                for z in min.y..=max.y {
                    squares.entry(IVec2::new(x, z)).or_default().push(corners);
                }
            }
        }
        Self { squares, walker, max_gap }
    }

    fn near(&self, point: DVec2) -> &[[DVec3; 3]] {
        self.squares.get(&point.floor().as_ivec2()).map_or(&[], Vec::as_slice)
    }

    /// The heights of the floors at a point.
    pub fn floors(&self, point: DVec2) -> impl Iterator<Item = f64> {
        self.ground(point, false)
    }

    /// The heights of the floors at a point, and perhaps of the steep faces that rise by at most a step there.
    fn ground(&self, point: DVec2, includes_low_faces: bool) -> impl Iterator<Item = f64> {
        let min_up = f64::from(self.walker.slope()).to_radians().cos();
        self.near(point).iter().filter_map(move |&corners @ [a, b, c]| {
            let normal = (b - a).cross(c - a).normalize();
            let edges = [[a, b], [b, c], [c, a]].map(|ends| ends.map(|end| end.xz()));
            let is_over = edges.iter().all(|&[from, to]| (to - from).perp_dot(point - from) <= 0.0);
            let is_beside = |&[from, to]: &[DVec2; 2]| {
                let t = ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
                from.lerp(to, t).distance(point) <= self.max_gap
            };
            let is_low = || rise_through(corners, point) <= f64::from(self.walker.step()) + TOUCH;
            let is_ground = if normal.y >= min_up {
                is_over || edges.iter().any(is_beside)
            } else {
                includes_low_faces && normal.y > 0.0 && is_over && is_low()
            };
            is_ground.then(|| a.y - normal.xz().dot(point - a.xz()) / normal.y)
        })
    }

    /// Whether no triangle is between step height and head height along a short stride. `tolerance` shrinks that
    /// range of heights at both ends.
    fn is_clear(&self, from: DVec3, to: DVec3, tolerance: f64) -> bool {
        let step = f64::from(self.walker.step());
        let height = f64::from(self.walker.height());
        let low = from.y.max(to.y) + step + tolerance;
        let high = from.y.min(to.y) + height - tolerance;
        let horizontal_lines = (0..=12).map(|index| {
            let y = low + (high - low) * f64::from(index) / 12.0;
            [from.with_y(y), to.with_y(y)]
        });
        let vertical_line =
            [to.y + step + tolerance, to.y + height - tolerance].map(|y| to.with_y(y));
        let lines = horizontal_lines.chain([vertical_line]);
        let is_on_this_storey = |&[a, b, c]: &[DVec3; 3]| {
            a.y.max(b.y).max(c.y) > to.y.min(from.y) && a.y.min(b.y).min(c.y) < high + 2.0 * step
        };
        let mut triangles = self.near(to.xz()).iter().copied().filter(is_on_this_storey);
        triangles.all(|triangle| lines.clone().all(|line| !pierces(line, triangle)))
    }

    /// Whether a point can walk from `center` as far as `radius` in each of some directions, with headroom
    /// throughout. A positive `tolerance` makes the test lenient, and a negative one strict.
    pub fn has_clearance(
        &self,
        center: DVec3,
        radius: f64,
        directions: u32,
        tolerance: f64,
    ) -> bool {
        let strides = (radius / STRIDE).ceil().max(1.0);
        // A stride up a slope rises too, on top of any step. The lenient test allows for that.
        let slope_rise = tolerance.signum().max(0.0) * STRIDE * 2.0;
        let max_rise = f64::from(self.walker.step()) + tolerance + slope_rise;
        let can_walk = |direction: u32| {
            // The center's x varies the directions from one point to the next.
            let angle = center.x + TAU * f64::from(direction) / f64::from(directions);
            let outwards = DVec2::from_angle(angle) * radius;
            let mut from = center;
            for stride in 1..=strides as u32 {
                let next = center.xz() + outwards * f64::from(stride) / strides;
                let reachable =
                    self.ground(next, tolerance > 0.0).filter(|y| (y - from.y).abs() <= max_rise);
                let Some(height) = reachable.reduce(f64::max) else { return false };
                let to = DVec3::new(next.x, height, next.y);
                if !self.is_clear(from, to, tolerance) {
                    return false;
                }
                from = to;
            }
            true
        };
        (0..directions).all(can_walk)
    }

    /// The distance in XZ from a point on a level floor to the nearest triangle between step height and head height,
    /// if that is under 1.
    pub fn clearance_on_level_floor(&self, point: DVec3) -> f64 {
        let [bottom, top] =
            [self.walker.step(), self.walker.height()].map(|rise| point.y + f64::from(rise));
        let distance_to = |&[a, b, c]: &[DVec3; 3]| {
            // The triangle's part in the range of heights is the hull of its edges' parts.
            let mut ends = Vec::new();
            for [from, to] in [[a, b], [b, c], [c, a]] {
                if from.y.max(to.y) >= bottom + TOUCH && from.y.min(to.y) <= top - TOUCH {
                    let t_at = |y: f64| {
                        ((y.clamp(bottom + TOUCH, top - TOUCH) - from.y) / (to.y - from.y))
                            .clamp(0.0, 1.0)
                    };
                    let span = if from.y == to.y { [0.0, 1.0] } else { [t_at(from.y), t_at(to.y)] };
                    ends.extend(span.map(|t| from.lerp(to, t).xz()));
                }
            }
            let chords = ends.iter().flat_map(|&from| ends.iter().map(move |&to| [from, to]));
            let distance_to_chord = |[from, to]: [DVec2; 2]| {
                let t = (point.xz() - from).dot(to - from)
                    / from.distance_squared(to).max(f64::MIN_POSITIVE);
                from.lerp(to, t.clamp(0.0, 1.0)).distance(point.xz())
            };
            chords.map(distance_to_chord).fold(1.0, f64::min)
        };
        let around = (0..9).map(|index| {
            point.xz() + DVec2::new(f64::from(index % 3 - 1), f64::from(index / 3 - 1))
        });
        around.flat_map(|square| self.near(square)).map(distance_to).fold(1.0, f64::min)
    }

    /// Fails unless every leg of a path lies on a floor, clears the triangles by the radius, and has headroom.
    #[track_caller]
    pub fn assert_walkable(&self, path: &Path, context: &str) {
        let radius = (f64::from(self.walker.radius()) - TOUCH).max(0.0);
        let max_step = f64::from(self.walker.step()) + 2.0 * TOUCH;
        for [from, to] in path.points.array_windows().map(|ends| ends.map(DVec3::from)) {
            let length_in_plan = from.xz().distance(to.xz());
            if length_in_plan > TOUCH {
                let samples = (length_in_plan / 0.25).ceil();
                for sample in 0..samples as u32 {
                    let point = from.lerp(to, (f64::from(sample) + 0.5) / samples);
                    let is_on_floor =
                        self.ground(point.xz(), true).any(|y| (y - point.y).abs() <= TOUCH);
                    assert!(is_on_floor, "{context}: {point} is on no floor");
                    let fits = self.has_clearance(point, radius, 10, 2.0 * TOUCH);
                    assert!(fits, "{context}: the walker does not fit at {point}");
                }
            } else {
                assert!((to.y - from.y).abs() <= max_step, "{context}: too high a step at {from}");
            }
        }
    }
}
