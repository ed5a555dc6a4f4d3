//! Rays, hits, boxes and circles, made of lines.

use std::f32::consts::TAU;

use glam::Vec3;

use super::Probe;
use crate::Hit;
use crate::app::document::Unit;
use crate::app::draw::{Mark, Rgba, View};
use crate::app::explain::Pick;
use crate::inspect::ext::*;

/// For x, y and z.
pub const AXIS_COLORS: [Rgba; 3] =
    [[255, 107, 107, 255], [123, 216, 120, 255], [100, 165, 255, 255]];
pub const RAY_COLOR: Rgba = [255, 224, 102, 255];
pub const TRIANGLE_COLOR: Rgba = [255, 214, 80, 255];
pub const WHITE: Rgba = [255; 4];
/// Under a light mark, so that it shows on a light surface.
pub const KEYLINE: Rgba = [12, 14, 18, 190];

/// Logical pixels, seen from the side.
const NORMAL_LENGTH: f32 = 44.0;
const HIT_RING_RADIUS: f32 = 11.0;

pub fn faded([r, g, b, _]: Rgba, opacity: u8) -> Rgba {
    [r, g, b, opacity]
}

/// Of a box whose corners are numbered by one bit for each axis.
pub fn box_edges(corners: [Vec3; 8]) -> impl Iterator<Item = (Vec3, Vec3)> {
    let from = |corner: usize| {
        [1, 2, 4]
            .into_iter()
            .filter(move |bit| corner & bit == 0)
            .map(move |bit| (corner, corner | bit))
    };
    (0..8).flat_map(from).map(move |(a, b)| (corners[a], corners[b]))
}

/// `across` are two radii at right angles.
pub fn circle(
    center: Vec3,
    across: (Vec3, Vec3),
    segments: u16,
) -> impl Iterator<Item = (Vec3, Vec3)> {
    let point = move |step: u16| {
        let (sin, cos) = (f32::from(step) / f32::from(segments) * TAU).sin_cos();
        center + (across.0 * cos + across.1 * sin)
    };
    (0..segments).map(move |step| (point(step), point(step + 1)))
}

/// A ring on the surface, and an arrow along the normal. They keep their size on screen.
pub fn hit(list: &mut Vec<Mark>, hit: &Hit, view: &View, scale_factor: f32) {
    let pixel = view.pixel_size(view.depth_of(hit.point.into())) as f32 * scale_factor;
    let (u, v) = hit.normal.any_orthonormal_pair();
    let (ring, arrow) = (HIT_RING_RADIUS * pixel, hit.normal * NORMAL_LENGTH * pixel);
    let tip = hit.point + arrow;
    let barb = view.camera.world_from_view().z_axis.as_vec3().cross(arrow) * 0.11;
    let mut lines: Vec<_> = circle(hit.point, (u * ring, v * ring), 24).collect();
    lines.extend([
        (hit.point, tip),
        (tip, tip - arrow * 0.2 + barb),
        (tip, tip - arrow * 0.2 - barb),
    ]);
    for (color, width) in [(KEYLINE, 3.4), (WHITE, 1.6)] {
        list.extend(lines.iter().map(|&(a, b)| Mark::line(a, b, color, width).when_hidden(0.5)));
        list.push(Mark::dot(hit.point, color, width + 3.0).when_hidden(0.5));
    }
}

/// The room that a unit takes.
pub fn cylinder(list: &mut Vec<Mark>, Unit { position, walker, .. }: Unit) {
    let (up, across) =
        (Vec3::Y * walker.height(), (Vec3::X * walker.radius(), Vec3::Z * walker.radius()));
    let rings = [position, position + up].into_iter().flat_map(|center| circle(center, across, 24));
    let uprights = circle(position, across, 4).map(|(foot, _)| (foot, foot + up));
    list.extend(rings.chain(uprights).map(|(from, to)| Mark::line(from, to, WHITE, 1.5)));
}

pub fn triangle(list: &mut Vec<Mark>, corners @ [a, b, c]: [Vec3; 3]) {
    list.push(Mark::triangle(corners, faded(TRIANGLE_COLOR, 130)).when_hidden(0.25));
    for (color, width) in [(KEYLINE, 3.0), (TRIANGLE_COLOR, 1.5)] {
        list.extend(
            [(a, b), (b, c), (c, a)]
                .map(|(from, to)| Mark::line(from, to, color, width).when_hidden(0.35)),
        );
    }
}

/// Bold from the near plane to the hit, and faint from there on to `length`.
pub fn ray(list: &mut Vec<Mark>, pick: &Pick, length: f32) {
    let [start, stop, end] =
        [pick.ray.min_distance(), pick.hit.map_or(length, |hit| hit.distance), length]
            .map(|distance| pick.ray.point_at(distance));
    list.push(Mark::line(stop, end, faded(RAY_COLOR, 170), 1.4).when_hidden(0.55));
    list.push(Mark::line(start, stop, KEYLINE, 3.8));
    list.push(Mark::line(start, stop, RAY_COLOR, 2.2).when_hidden(0.45));
}

impl Probe {
    /// How much of an endless ray to draw: well past both the target and the hit.
    pub(super) fn drawn_length(&self) -> f32 {
        let to_hit = self.pick.hit.map_or(0.0, |hit| hit.distance);
        (1.3 * to_hit.max(self.viewpoint.distance() as f32)).min(self.pick.ray.max_distance())
    }
}
