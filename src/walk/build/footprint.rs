//! Part of step 7 of the build: the footprints of obstacles. A footprint is the part of a shape that lies
//! between step height and head height above a floor, seen from above, as convex polygons.
//!
//! A mesh is treated as a shell, triangle by triangle, so there is free space inside a closed one.

use std::f64::consts::{PI, TAU};
use std::iter::successors;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::merge::merge_convex;
use crate::bvh::Bounds;
use crate::geometry::capsule::sphere_as_capsule;
use crate::geometry::edge::least_at;
use crate::geometry::{BOX_FACES, Capsule, Plane};
use crate::scene::Shape;
use crate::walk::floor::{Floor, clamped_box};
use crate::walk::polygon::{self, MIN_MITRE_COSINE, Polygon};
use crate::walk::rect::Rect;
use crate::walk::sizes::{LAYER_MARGIN, MAX_COORD, OVERLAP, f32_spacing_at, touch_distance_at};
use crate::walk::{Walker, boxes};

/// How much a footprint is inflated, in world units, on top of the spacing of `f32` there. Obstacles that
/// touch then overlap, and one with no thickness has some. It is more than the [`OVERLAP`] that floors grow by.
/// Otherwise a wall that is flush with the edge of a floor would leave a ledge.
const INFLATION: f64 = 2.0 * OVERLAP;

/// How far a circle's polygon sticks out, in world units, unless that takes more than [`MAX_CIRCLE_SIDES`].
const CIRCLE_EXCESS: f64 = 0.01;
const MIN_CIRCLE_SIDES: f64 = 8.0;
const MAX_CIRCLE_SIDES: f64 = 256.0;

/// How often the angle between two sides of a capsule's polygon may be halved, where the footprint is flatter
/// than a circle.
const MAX_HALVINGS: u32 = 6;

/// The steps of the golden-section search along a capsule's axis, which narrow it to 1e-12 of the length.
const AXIS_SEARCH_STEPS: usize = 58;

/// The space over a floor that has to be free of obstacles: from step height to head height.
pub struct Clearance<'a> {
    pub floor: &'a Floor,
    /// The bottom and the top of the space, as heights above the floor's plane.
    pub rises: [f64; 2],
    /// The rectangle around the floor's part in the chunk, grown by `margin`.
    pub rect: Rect,
    /// How far outside the floor a footprint may be and still reach it once inflated.
    pub margin: f64,
}

/// A line that touches a convex footprint.
#[derive(Clone, Copy)]
struct SupportLine {
    /// The outward unit normal.
    normal: DVec2,
    /// The line's signed distance from the start of the capsule's axis.
    distance: f64,
}

impl SupportLine {
    fn intersection(self, next: Self) -> DVec2 {
        (self.normal.perp() * next.distance - next.normal.perp() * self.distance)
            / self.normal.perp_dot(next.normal)
    }
}

impl<'a> Clearance<'a> {
    /// The clearance over a floor's part in a chunk; `None` if the floor is outside the chunk.
    pub fn over(floor: &'a Floor, chunk_rect: Rect, walker: Walker) -> Option<Self> {
        let floor_rect = floor.rect.grown(LAYER_MARGIN);
        if !floor_rect.touches(chunk_rect) {
            return None;
        }
        let rect = floor_rect.intersection(chunk_rect);
        let margin = touch_distance_at(rect.min.abs().max(rect.max.abs()));
        Some(Self { floor, rises: walker.clearance(), rect: rect.grown(margin), margin })
    }

    /// The corners of the space between two heights above the floor, numbered as [`BOX_FACES`] expects.
    fn corners(&self, rises: [f64; 2]) -> [DVec3; 8] {
        let Rect { min, max } = self.rect;
        std::array::from_fn(|corner| {
            let x = if corner & 1 == 0 { min.x } else { max.x };
            let rise = if corner & 2 == 0 { rises[0] } else { rises[1] };
            let z = if corner & 4 == 0 { min.y } else { max.y };
            self.floor.point_at(DVec2::new(x, z)) + DVec3::Y * rise
        })
    }

    /// A box around the space between two heights above the floor.
    pub fn bounds_between(&self, rises: [f64; 2]) -> Bounds {
        boxes::around(self.corners(rises), DVec3::ZERO)
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds_between(self.rises)
    }

    /// The parts of some footprints that are near the floor.
    pub fn clip(&self, footprints: Vec<Polygon>) -> impl Iterator<Item = Polygon> {
        footprints
            .into_iter()
            .filter(|footprint| self.floor.may_touch(footprint, self.margin))
            .map(|footprint| polygon::clip_to_rect(footprint, self.rect))
            .filter(|footprint| !footprint.is_empty())
    }

    /// The footprint of a shape that is no mesh.
    pub fn volume_footprints(&self, shape: &Shape) -> Vec<Polygon> {
        match shape {
            Shape::Mesh(_) => Vec::new(),
            Shape::Sphere(sphere) => vec![self.capsule_footprint(&sphere_as_capsule(sphere))],
            Shape::Capsule(capsule) => vec![self.capsule_footprint(capsule)],
            Shape::Plane(plane) => split_by_distance(&self.plane_footprint(plane)),
            Shape::Aabb(_) | Shape::Obb(_) => {
                Vec::from_iter(clamped_box(shape).map(|(corners, _)| self.box_footprint(corners)))
            }
        }
    }

    /// Clips edges to the clearance, and returns their ends in XZ. If they are the edges of a convex shape,
    /// the hull of those points is its footprint.
    fn clip_edges(&self, edges: impl Iterator<Item = [DVec3; 2]>) -> Vec<DVec2> {
        let [bottom, top] = self.rises;
        let clip = |ends @ [from, to]: [DVec3; 2]| {
            let rises = ends.map(|end| self.floor.rise_of(end));
            let span = polygon::span(polygon::margins(rises, bottom, top))?;
            Some(span.map(|t| from.xz() + (to - from).xz() * t))
        };
        edges.filter_map(clip).flatten().collect()
    }

    fn box_footprint(&self, corners: [DVec3; 8]) -> Polygon {
        polygon::convex_hull(self.clip_edges(box_edges(corners)))
    }

    /// The hull of the points at which a plane cuts the edges of the clearance.
    fn plane_footprint(&self, plane: &Plane) -> Polygon {
        let signed_distance =
            |point: DVec3| plane.normal().as_dvec3().dot(point - plane.point().as_dvec3());
        let crossing = |ends @ [from, to]: [DVec3; 2]| {
            let distances = ends.map(signed_distance);
            // The span in which the distance is neither negative nor positive is the crossing.
            let [t, _] = polygon::span([distances, distances.map(|distance| -distance)])?;
            Some(from.lerp(to, t).xz())
        };
        polygon::convex_hull(box_edges(self.corners(self.rises)).filter_map(crossing).collect())
    }

    /// A polygon around a capsule's footprint. Its sides are support lines of the capsule's part in the
    /// clearance, which is the union of the parts of the spheres along its axis.
    fn capsule_footprint(&self, capsule: &Capsule) -> Polygon {
        let [from, to] = capsule.ends().map(DVec3::from);
        let is_sphere = from == to;
        let radius = f64::from(capsule.radius());
        let axis_in_xz = (to - from).xz();
        let gradient = self.floor.gradient;
        // `rise_per_distance` converts a distance along the floor's normal to a height above the floor.
        let (floor_normal, rise_per_distance) =
            DVec3::new(-gradient.x, 1.0, -gradient.y).normalize_and_length();

        // Find the part of the axis whose spheres reach into the clearance.
        let [bottom, top] = self.rises;
        let axis_rises = [from, to].map(|end| self.floor.rise_of(end));
        let reach = radius * rise_per_distance;
        let margins = polygon::margins(axis_rises, bottom - reach, top + reach);
        let Some(axis_span) = polygon::span(margins) else { return Polygon::new() };

        // How far the sphere at `t` extends in a direction, between the clearance's bottom and top.
        let sphere_support = |t: f64, direction: DVec2| {
            let center_rise = axis_rises[0] + (axis_rises[1] - axis_rises[0]) * t;
            let [low, high] = self.rises.map(|rise| (rise - center_rise) / rise_per_distance);
            let cosine = floor_normal.xz().dot(direction);
            // The furthest point is on the sphere's circle at this offset along the floor's normal.
            let offset = (radius * cosine).clamp(low, high);
            let circle_radius_squared = (radius * radius - offset * offset).max(0.0);
            let circle_support = (circle_radius_squared * (1.0 - cosine * cosine)).sqrt();
            t * axis_in_xz.dot(direction) + offset * cosine + circle_support
        };
        // The capsule is convex, so its spheres' supports rise and then fall along the axis.
        let support_line = |normal: DVec2| {
            let t = if is_sphere {
                0.0
            } else {
                least_at(axis_span, AXIS_SEARCH_STEPS, |t| -sphere_support(t, normal))
            };
            SupportLine { normal, distance: sphere_support(t, normal) }
        };

        // Start from evenly spaced normals, and add one between two lines whose corner sticks out too far.
        let sides = circle_sides(capsule.radius());
        let first_normal = axis_in_xz.normalize_or(DVec2::X);
        let nth_line = |index: u32| {
            support_line(first_normal.rotate(DVec2::from_angle(f64::from(index) * TAU / sides)))
        };
        let max_halvings = if is_sphere { 0 } else { MAX_HALVINGS };
        let mut pending = Vec::from_iter(
            (0..sides as u32).map(|index| ([nth_line(index), nth_line(index + 1)], max_halvings)),
        );
        let mut corners = Vec::new();
        while let Some(([first, last], halvings_left)) = pending.pop() {
            let corner = first.intersection(last);
            if halvings_left > 0 {
                let middle = support_line((first.normal + last.normal).normalize());
                if corner.dot(middle.normal) - middle.distance > CIRCLE_EXCESS {
                    pending.push(([first, middle], halvings_left - 1));
                    pending.push(([middle, last], halvings_left - 1));
                    continue;
                }
            }
            corners.push(from.xz() + corner);
        }
        polygon::convex_hull(corners)
    }

    pub fn triangle_footprints(&self, triangles: impl Iterator<Item = [DVec3; 3]>) -> Vec<Polygon> {
        let pieces = triangles.filter_map(|triangle| self.clip_triangle(triangle));
        merge_convex(pieces.map(polygon::convex_hull).collect())
    }

    /// Points whose hull is a triangle's footprint; `None` if the triangle misses the clearance.
    fn clip_triangle(&self, corners: [DVec3; 3]) -> Option<Vec<DVec2>> {
        let [bottom, top] = self.rises;
        let [lowest, highest] =
            boxes::height_range(corners.map(|corner| self.floor.rise_of(corner)));
        let reaches_clearance = highest >= bottom && lowest <= top;
        if !reaches_clearance {
            return None;
        }
        let points = if lowest >= bottom && highest <= top {
            corners.map(|corner| corner.xz()).into()
        } else {
            self.clip_edges(polygon::edges(&corners))
        };
        self.floor.may_touch(&points, self.margin).then_some(points)
    }
}

/// How many sides approximate a circle. It is a multiple of four, so that two sides run along a capsule's axis,
/// and a sphere has a side that faces along each of x and z.
pub fn circle_sides(radius: f32) -> f64 {
    let sides = PI / (f64::from(radius) / (f64::from(radius) + CIRCLE_EXCESS)).acos();
    (sides.clamp(MIN_CIRCLE_SIDES, MAX_CIRCLE_SIDES) / 4.0).ceil() * 4.0
}

/// A footprint grown by [`INFLATION`]. Its corners are mitred unless one is too sharp, because that adds no
/// corners, and every corner costs time in all later steps.
pub fn inflate(footprint: &[DVec2]) -> Polygon {
    let inflation_at = |point: DVec2| INFLATION + f32_spacing_at(point);
    let is_oblique = |direction: DVec2| direction.x != 0.0 && direction.y != 0.0;
    let mitre = |([before, after], [_, corner]): ([DVec2; 2], [DVec2; 2])| {
        let mut inflation = inflation_at(corner);
        // The rounding of both coordinates moves an edge that is not along an axis.
        if is_oblique(before) || is_oblique(after) {
            inflation = DVec2::splat(inflation.max_element());
        }
        let cosine = before.dot(after);
        (cosine > MIN_MITRE_COSINE)
            .then(|| corner - (before + after).perp() * inflation / (1.0 + cosine))
    };
    let directions =
        Vec::from_iter(polygon::edges(footprint).map(|[from, to]| (to - from).normalize()));
    let mitred: Option<Vec<DVec2>> =
        polygon::edges(&directions).zip(polygon::edges(footprint)).map(mitre).collect();
    match mitred {
        Some(corners) => polygon::convex_hull(corners),
        None => polygon::grown(footprint, inflation_at),
    }
}

/// Splits a plane's long footprint at ever greater distances from the origin. Each piece is then inflated for
/// the spacing of `f32` where it is, and not for that at ends which may be millions of units out.
fn split_by_distance(footprint: &[DVec2]) -> Vec<Polygon> {
    let edges = polygon::edges(footprint).map(|[from, to]| to - from);
    let longest = edges.max_by(|a, b| a.length().total_cmp(&b.length()));
    let direction = longest.unwrap_or_default().normalize_or(DVec2::X);
    let mut splits: Vec<f64> = successors(Some(16.0), |distance| Some(distance * 16.0))
        .take_while(|&distance| distance <= 64.0 * MAX_COORD)
        .flat_map(|distance| [-distance, distance])
        .collect();
    splits.sort_by(f64::total_cmp);
    let piece_between = |&[min, max]: &[f64; 2]| {
        polygon::clip_to_range(footprint.to_vec(), |point| direction.dot(point), min, max)
    };
    splits.array_windows().map(piece_between).collect()
}

/// A box's edges, each twice.
fn box_edges(corners: [DVec3; 8]) -> impl Iterator<Item = [DVec3; 2]> {
    let edges = BOX_FACES.iter().flat_map(|face| polygon::edges(face));
    edges.map(move |ends| ends.map(|end| corners[end]))
}
