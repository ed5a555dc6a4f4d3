//! Marks what the cursor hits: the triangle, proxy, point or segment, and the surface normal. The
//! other views show the cursor's ray too. While the camera orbits, only its pivot is marked.

use glam::Vec3;

use super::Overlay;
use crate::app::document::Volume;
use crate::app::editor::commands::ToolKind;
use crate::app::editor::context::Context;
use crate::app::editor::gesture::{Pivot, Press};
use crate::app::editor::hover::ViewPick;
use crate::app::editor::lines::{self, CIRCLE_SEGMENTS, KEYLINE, TRIANGLE_COLOR, WHITE, faded};
use crate::app::render::draw_list::{OverlayShape, overlay};
use crate::app::view::View;
use crate::app::wireframe::circle;
use crate::{Element, Hit, PixelSizes};

/// Logical pixels: the length of the normal's arrow, when it is seen from the side.
const NORMAL_LENGTH: f32 = 44.0;
/// Logical pixels: the radius of the ring around the hit.
const RING_RADIUS: f32 = 11.0;
/// Logical pixels: how much wider the dot on the hit is than the point, or than the line, that it marks.
const POINT_DOT_MARGIN: f32 = 2.0;
const LINE_DOT_MARGIN: f32 = 5.0;

pub struct CursorOverlay;

/// The pick under the cursor. Without one, the select tool marks the last click, unless a ray is
/// frozen.
fn marked_pick(cx: &Context) -> Option<ViewPick> {
    if cx.is_over_handle {
        None
    } else if cx.settings.tool == ToolKind::Select && cx.picks.frozen.is_none() {
        cx.picks.hover.or(cx.picks.last_click)
    } else {
        cx.picks.hover
    }
}

impl Overlay for CursorOverlay {
    fn draw(&self, cx: &Context, view: &View, list: &mut Vec<OverlayShape>) {
        if let Some(Press { pivot: Pivot::Point(pivot), is_drag: true, .. }) = cx.gesture.press {
            for (color, width) in [(KEYLINE, 11.0), (WHITE, 7.0)] {
                list.push(overlay::point(pivot.as_vec3(), color, width).when_hidden(1.0));
            }
            return;
        }
        let Some(view_pick) = marked_pick(cx) else { return };
        // In the view that it was cast from, a ray is seen end-on, as a point.
        let is_ray_view =
            cx.views.all().any(|(index, shown)| index == view_pick.view_index && shown == *view);
        if !is_ray_view {
            lines::ray(list, &view_pick.pick, view_pick.ray_color(), view_pick.drawn_length());
        }

        let Some(hit) = view_pick.pick.hit else { return };
        let piece = cx.picker().piece_of(&hit);
        if let Some(placed) = piece.placed
            && let Some(element) = hit.element
        {
            let ends = placed.ends_in_world(element).unwrap_or_default();
            draw_element(list, element, ends.map(|end| end.as_vec3()), hit.point, view.sizes);
            return;
        }
        if let Some(part) = piece.part {
            if let Some(triangle) = hit.triangle {
                let corners = part.placed.corners_in_world(triangle.index);
                // A fill would cover the texture or the vertex colours.
                let is_filled = !piece.has_varying_color();
                draw_triangle(list, corners.map(|corner| corner.as_vec3()), is_filled);
            } else if let Some(proxy) = Volume::of(piece.shape) {
                draw_proxy(list, proxy);
            }
        }
        draw_normal(list, &hit, view, cx.views.layout.scale_factor);
    }
}

/// Marks the proxy that is hit in the colour of a triangle that is hit, so that it stands out among other volumes.
fn draw_proxy(list: &mut Vec<OverlayShape>, proxy: Volume) {
    let edges = lines::wireframe(proxy, CIRCLE_SEGMENTS, TRIANGLE_COLOR, 2.0);
    list.extend(edges.map(|edge| edge.when_hidden(0.35)));
}

/// Draws a ring on the surface and an arrow along the normal, at a fixed size on screen.
fn draw_normal(list: &mut Vec<OverlayShape>, hit: &Hit, view: &View, scale_factor: f32) {
    let logical_pixel_size = view.pixel_size(view.depth_of(hit.point.into())) as f32 * scale_factor;
    let (u, v) = hit.normal.any_orthonormal_pair();
    let radius = RING_RADIUS * logical_pixel_size;
    let arrow = hit.normal * NORMAL_LENGTH * logical_pixel_size;
    let tip = hit.point + arrow;
    let neck = tip - arrow * 0.2;
    let barb = view.camera.world_from_view().z_axis.as_vec3().cross(arrow) * 0.11;
    let mut segments: Vec<_> = circle(hit.point, [u * radius, v * radius], 24).collect();
    segments.extend([[hit.point, tip], [tip, neck + barb], [tip, neck - barb]]);
    for (color, width) in [(KEYLINE, 3.4), (WHITE, 1.6)] {
        for &[from, to] in &segments {
            list.push(overlay::line(from, to, color, width).when_hidden(0.5));
        }
        list.push(overlay::point(hit.point, color, width + 3.0).when_hidden(0.5));
    }
}

/// Marks a point or a segment, and the hit on it. The element itself is drawn with a depth bias,
/// which puts it in front of the marks, so they keep their full opacity when hidden.
fn draw_element(
    list: &mut Vec<OverlayShape>,
    element: Element,
    [from, to]: [Vec3; 2],
    hit: Vec3,
    sizes: PixelSizes,
) {
    let dot_size = match element {
        Element::Vertex(_) => sizes.point + POINT_DOT_MARGIN,
        Element::Segment(_) => sizes.line + LINE_DOT_MARGIN,
    };
    for (color, rim) in [(KEYLINE, 3.0), (TRIANGLE_COLOR, 0.0)] {
        if let Element::Segment(_) = element {
            list.push(overlay::line(from, to, color, sizes.line + rim).when_hidden(1.0));
        }
        list.push(overlay::point(hit, color, dot_size + rim).when_hidden(1.0));
    }
}

fn draw_triangle(list: &mut Vec<OverlayShape>, corners: [Vec3; 3], is_filled: bool) {
    if is_filled {
        list.push(overlay::triangle(corners, faded(TRIANGLE_COLOR, 130)).when_hidden(0.25));
    }
    let [a, b, c] = corners;
    for (color, width) in [(KEYLINE, 3.0), (TRIANGLE_COLOR, 1.5)] {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            list.push(overlay::line(from, to, color, width).when_hidden(0.35));
        }
    }
}
