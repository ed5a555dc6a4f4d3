//! Part of step 5 of the build: finds the steep faces that the walker steps over, such as a sloping kerb.
//!
//! A face's own rise does not tell, since a cliff may be made of many small faces. So lines of steepest ascent through
//! the face are followed both ways. The strip around a line is stepped over if the line comes to a floor at each end
//! without leaving a range of heights of one step.

use glam::DVec2;

use crate::bvh::Bvh;
use crate::walk::floor::Floor;
use crate::walk::grid::Grid;
use crate::walk::polygon::{self, Polygon};
use crate::walk::rect::Rect;
use crate::walk::sizes::{CHUNK_BORDER, HEIGHT_ROUNDING, TOUCH_DISTANCE};
use crate::walk::{Walker, boxes};

/// The most strips of a face. Those of a longer one are wider than a square of the grid.
const MAX_STRIPS: f64 = 1024.0;

/// The cosine between a line and a face's slope, below which the line has come over a ridge or through a gutter.
const OPPOSITE_COSINE: f64 = -0.5;

/// The parts of a chunk's steep faces that are walked on as if they were floors.
pub fn stepped_over(
    steep_faces: &[Floor],
    floors: &[Floor],
    chunk_rect: Rect,
    walker: Walker,
) -> Vec<Floor> {
    if steep_faces.is_empty() {
        return Vec::new();
    }
    let faces = Vec::from_iter(floors.iter().chain(steep_faces));
    let bvh = boxes::bvh_of(faces.iter().map(|face| face.bounds()));
    let ground = Ground { faces, bvh, walker };
    let rect = chunk_rect.grown(CHUNK_BORDER);
    steep_faces.iter().flat_map(|face| ground.parts_stepped_over(face, rect)).collect()
}

/// The upward faces of a chunk, steep or not.
struct Ground<'a> {
    faces: Vec<&'a Floor>,
    bvh: Bvh,
    walker: Walker,
}

impl Ground<'_> {
    fn parts_stepped_over(&self, face: &Floor, rect: Rect) -> Vec<Floor> {
        let corners = polygon::clip_to_rect(face.polygon.clone(), rect);
        if corners.len() < 3 {
            return Vec::new();
        }
        let uphill = face.gradient.normalize();
        let along = |point: DVec2| uphill.perp_dot(point);
        let [start, end] = boxes::height_range(corners.iter().copied().map(along));
        // Strips are counted from the origin, so that the triangles of one face agree.
        let width = Grid::for_walker(self.walker).side.max((end - start) / MAX_STRIPS);

        let part_between = |first_strip: i64, last_strip: i64| {
            let [min, max] = [first_strip, last_strip + 1].map(|side| side as f64 * width);
            polygon::clip_to_range(corners.clone(), along, min, max)
        };
        let is_low_at = |position: f64| {
            let line = section(&corners, |point| along(point) - position.clamp(start, end));
            let [low, high] = boxes::height_range(line.iter().map(|&point| face.height_at(point)));
            high - low <= self.walker.max_step()
        };
        let is_stepped_over = |strip: i64| {
            let [min, max] = [strip, strip + 1].map(|side| side as f64 * width);
            let inner_corners =
                corners.iter().map(|&corner| along(corner)).filter(|at| (min..max).contains(at));
            if !inner_corners.chain([min, max]).all(is_low_at) {
                return false;
            }
            let line =
                section(&corners, |point| along(point) - min.midpoint(max).clamp(start, end));
            let middle = line.iter().sum::<DVec2>() / line.len() as f64;
            self.bridges_gap(face, middle)
        };
        let strips = (start / width).floor() as i64..(end / width).ceil() as i64;
        let passed = Vec::from_iter(strips.filter(|&strip| is_stepped_over(strip)));
        let runs = passed.chunk_by(|a, b| a + 1 == *b);
        runs.filter_map(|run| face.coplanar_over(part_between(run[0], run[run.len() - 1])))
            .collect()
    }

    /// The faces that are over a point or touch it, within a step of a height.
    fn faces_at(&self, point: DVec2, height: f64) -> impl Iterator<Item = &Floor> {
        let max_step = self.walker.max_step();
        let query = boxes::over_rect(
            Rect::around([point]).grown(TOUCH_DISTANCE),
            [height - max_step, height + max_step],
        );
        let near = boxes::touching(&self.bvh, query).map(|index| self.faces[index]);
        near.filter(move |face| face.may_touch(&[point], TOUCH_DISTANCE / 2.0))
    }

    /// Whether the line of steepest ascent through a point of a face ends on floors within one step, and has no floor
    /// under it somewhere. Where it has, the face is stepped over as any low obstacle is.
    fn bridges_gap(&self, face: &Floor, point: DVec2) -> bool {
        let mut heights = [face.height_at(point); 2];
        let Some(upper_end) = self.first_floor(face, point, 1.0, &mut heights) else {
            return false;
        };
        let Some(lower_end) = self.first_floor(face, point, -1.0, &mut heights) else {
            return false;
        };

        let line = [lower_end, upper_end];
        let [low, high] = heights;
        let query =
            boxes::over_rect(Rect::around(line), [low - HEIGHT_ROUNDING, high + HEIGHT_ROUNDING]);
        let near = boxes::touching(&self.bvh, query).map(|index| self.faces[index]);
        let floors = near.filter(|floor| floor.is_walkable_by(self.walker));
        let mut spans =
            Vec::from_iter(floors.filter_map(|floor| floor.clip_segment(line, TOUCH_DISTANCE)));
        spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let mut covered_to: f64 = 0.0;
        for [start, end] in spans {
            if start <= covered_to {
                covered_to = covered_to.max(end);
            }
        }
        covered_to < 1.0
    }

    /// Follows a line over the highest faces within a step, and returns where it comes to a floor. It starts uphill
    /// if `sign` is positive. `heights` is the range of heights that have been passed.
    fn first_floor(
        &self,
        start: &Floor,
        mut point: DVec2,
        sign: f64,
        heights: &mut [f64; 2],
    ) -> Option<DVec2> {
        let max_step = self.walker.max_step();
        let mut direction = start.gradient.normalize() * sign;
        let mut remaining = self.walker.max_stride();
        // The line passes a little beyond each face, where the plane is no longer the face.
        let height_on =
            |face: &Floor, point: DVec2| face.height_at(polygon::nearest(&face.polygon, point));
        while remaining > 0.0 {
            let [low, high] = *heights;
            let underfoot =
                self.faces_at(point, low.midpoint(high)).map(|face| (face, height_on(face, point)));
            let within_step =
                underfoot.filter(|(_, height)| (high - max_step..=low + max_step).contains(height));
            let (face, height) = within_step.max_by(|(_, a), (_, b)| a.total_cmp(b))?;
            *heights = boxes::height_range([low, high, height]);
            if face.is_walkable_by(self.walker) {
                return Some(point);
            }

            // At a kerb's mitred corner the line turns half way to the next face's slope, and so follows the mitre.
            let slope = face.gradient.normalize() * sign;
            if slope.dot(direction) > OPPOSITE_COSINE {
                direction = (direction + slope).normalize();
            }
            let line = [point, point + direction * remaining];
            let [_, exit] = face.clip_segment(line, TOUCH_DISTANCE).unwrap_or_default();
            let distance = (exit * remaining).max(TOUCH_DISTANCE);
            point += direction * distance;
            remaining -= distance;
            *heights = boxes::height_range(heights.iter().copied().chain([height_on(face, point)]));
            if heights[1] - heights[0] > max_step {
                return None;
            }
        }
        None
    }
}

/// The points at which a linear function is zero on a polygon's edges.
fn section(corners: &[DVec2], value: impl Fn(DVec2) -> f64) -> Polygon {
    let crossing = |ends @ [from, to]: [DVec2; 2]| {
        let [t, _] = polygon::span(polygon::margins(ends.map(&value), 0.0, 0.0))?;
        Some(from.lerp(to, t))
    };
    polygon::edges(corners).filter_map(crossing).collect()
}
