//! Finds where a unit is stopped along a path that a less limited walker can take, and by which piece.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::SurfaceHit;
use crate::app::document::{Document, Piece, Unit};
use crate::walk::{WalkArea, Walker};

/// How many evenly spaced points of a path are tried, and how often the stretch between two of them is then halved.
const SAMPLES: u8 = 64;
const BISECTIONS: usize = 14;

/// The rays that feel for what is around the walker: their directions, and their heights in each.
const FEELER_DIRECTIONS: u8 = 16;
const FEELER_HEIGHTS: u8 = 12;

/// How far beyond the walker's body the rays reach, in world units. It covers the wrapping of clutter.
const FEELER_MARGIN: f32 = 0.05;

/// The point at a distance along some waypoints, or else the last.
fn point_along(points: &[Vec3], mut distance: f32) -> Vec3 {
    for &[from, to] in points.array_windows() {
        if distance < from.distance(to) {
            return from.move_towards(to, distance);
        }
        distance -= from.distance(to);
    }
    points[points.len() - 1]
}

/// The place on a path where a unit is stopped.
pub struct Stop {
    /// A point that the unit just gets to.
    pub point: Vec3,
    /// The point of the path that the front of the unit's body has then passed.
    ahead: Vec3,
}

impl Stop {
    /// The last point that a unit gets to, on a path that starts at it and ends where it cannot get to. It may not
    /// fit at some earlier points either, but it can go round those.
    pub fn on_path(points: &[Vec3], unit: Unit, area: &WalkArea) -> Self {
        let is_reached = |&distance: &f32| {
            area.path(unit.position, point_along(points, distance)).is_ok_and(|path| path.reached)
        };
        let length: f32 = points.array_windows().map(|[from, to]| from.distance(*to)).sum();
        let mut stretch = length / f32::from(SAMPLES);
        let mut samples = (0..SAMPLES).map(|sample| f32::from(sample) * stretch);
        let mut reached = samples.rfind(is_reached).unwrap_or(0.0);
        for _ in 0..BISECTIONS {
            stretch /= 2.0;
            if is_reached(&(reached + stretch)) {
                reached += stretch;
            }
        }
        let reach = unit.walker.radius() + unit.walker.step() + FEELER_MARGIN;
        Self { point: point_along(points, reached), ahead: point_along(points, reached + reach) }
    }

    /// The nearest piece that the walker's body touches here, and where. If there is none, as at a drop, it is the
    /// floor ahead.
    pub fn piece<'a>(&self, document: &'a Document, walker: Walker) -> Option<(Piece<'a>, Vec3)> {
        let reach = walker.radius() + FEELER_MARGIN;
        let mut feelers = Vec::new();
        for direction in 0..FEELER_DIRECTIONS {
            let Vec2 { x, y: z } =
                Vec2::from_angle(TAU * f32::from(direction) / f32::from(FEELER_DIRECTIONS)) * reach;
            let outwards = Vec3::new(x, 0.0, z);
            let at_height = |fraction: f32| {
                self.point
                    + Vec3::Y
                        * (walker.step() + fraction * (walker.height() - walker.step()).max(0.0))
            };
            for height in 0..FEELER_HEIGHTS {
                let from = at_height((f32::from(height) + 0.5) / f32::from(FEELER_HEIGHTS));
                feelers.push([from, from + outwards]);
            }
            // A thin shelf or a low step lies between the level rays.
            feelers.push([at_height(1.0) + outwards, at_height(0.0) + outwards]);
        }
        let hits = feelers.into_iter().filter_map(|[from, to]| document.first_in_the_way(from, to));
        let distance_ahead = |point: Vec3| point.with_y(0.0).distance(self.ahead.with_y(0.0));
        let touched = hits
            .min_by(|(_, a), (_, b)| distance_ahead(a.point).total_cmp(&distance_ahead(b.point)));
        let (piece, hit) = touched.or_else(|| floor_at(document, self.ahead, walker))?;
        Some((piece, hit.point))
    }
}

fn floor_at(document: &Document, point: Vec3, walker: Walker) -> Option<(Piece<'_>, SurfaceHit)> {
    let step = Vec3::Y * (walker.step() + FEELER_MARGIN);
    document.first_in_the_way(point + step, point - step)
}

/// The pieces under a path that are not walkable, in its order, and where. What lies on a floor that the unit can
/// reach, such as a rug, is no hindrance.
pub fn unwalkable_under<'a>(
    document: &'a Document,
    points: &[Vec3],
    unit: Unit,
    area: &WalkArea,
) -> Vec<(Piece<'a>, Vec3)> {
    let middles = points.array_windows().map(|[from, to]| from.midpoint(*to));
    let under = middles.filter_map(|point| floor_at(document, point, unit.walker));
    let is_reached = |point: Vec3| area.path(unit.position, point).is_ok_and(|path| path.reached);
    let unwalkable = under.filter(|(piece, hit)| !piece.is_floor() && !is_reached(hit.point));
    unwalkable.map(|(piece, hit)| (piece, hit.point)).collect()
}
