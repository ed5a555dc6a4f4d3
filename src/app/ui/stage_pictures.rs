//! A small picture of each stage from the cursor to the ray. What an injected mistake makes of it is drawn in red.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, pos2, vec2};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::style;
use crate::Aabb;
use crate::app::editor::{AXIS_COLORS, Editor};
use crate::app::explain::{Explanation, Stage};

const FONT: FontId = FontId::monospace(9.0);
/// Logical pixels.
const MARGIN: f32 = 5.0;
const DOT_RADIUS: f32 = 2.5;
/// The colour of the viewport, and of the frustum that it is the end of.
const VIEW_FILL: Color32 = Color32::from_rgb(0x2b, 0x3a, 0x52);
const RAY: Stroke = Stroke { width: 1.3, color: style::ACCENT };
const GUIDE: Stroke = Stroke { width: 1.0, color: Color32::from_rgb(0x5a, 0x64, 0x75) };

pub fn paint(
    painter: &Painter,
    rect: Rect,
    stage: Stage,
    editor: &Editor,
    explanation: &Explanation,
) {
    painter.rect_filled(rect, 4, style::WELL);
    let area = rect.shrink(MARGIN);
    match stage {
        Stage::Pixel => window(painter, area, editor.views().layout.size.as_vec2(), explanation),
        Stage::Ndc => ndc_square(painter, area, explanation),
        Stage::ViewSpace => frustum_from_side(painter, area, explanation),
        Stage::World => world_from_above(painter, area, editor, explanation),
    }
}

/// The function that fits a rectangle of any space into the middle of an area, without stretching it.
fn fitting(min: Vec2, max: Vec2, area: Rect) -> impl Fn(Vec2) -> Pos2 + Copy {
    let size = (max - min).max(Vec2::splat(f32::MIN_POSITIVE));
    let scale = (area.width() / size.x).min(area.height() / size.y).min(f32::MAX);
    move |point| area.center() + egui::Vec2::from(((point - min.midpoint(max)) * scale).to_array())
}

/// The pixel that a mistaken ray goes through.
fn wrong_pixel(explanation: &Explanation) -> Option<Vec2> {
    explanation.mistake.and(explanation.pick.cone_center)
}

fn window(painter: &Painter, area: Rect, window_size: Vec2, explanation: &Explanation) {
    let viewport = explanation.pick.view.viewport;
    let viewport_end = viewport.top_left() + viewport.size();
    let place = fitting(Vec2::ZERO, window_size.max(viewport_end), area);
    let window = Rect::from_min_max(place(Vec2::ZERO), place(window_size));
    painter.rect_filled(
        Rect::from_min_max(place(viewport.top_left()), place(viewport_end)),
        0,
        VIEW_FILL,
    );
    painter.rect_stroke(window, 0, GUIDE, StrokeKind::Outside);
    let cursor = place(explanation.pick.cursor);
    painter.hline(window.left()..=cursor.x, cursor.y, axis_stroke(0));
    painter.vline(cursor.x, window.top()..=cursor.y, axis_stroke(1));
    painter.circle_filled(cursor, DOT_RADIUS, style::ACCENT);
}

fn ndc_square(painter: &Painter, area: Rect, explanation: &Explanation) {
    let fit = fitting(Vec2::NEG_ONE, Vec2::ONE, area);
    let place = |ndc: Vec2| fit(ndc.with_y(-ndc.y));
    let square = Rect::from_min_max(fit(Vec2::NEG_ONE), fit(Vec2::ONE));
    painter.rect_filled(square, 0, VIEW_FILL);
    painter.hline(square.x_range(), square.center().y, GUIDE);
    painter.vline(square.center().x, square.y_range(), GUIDE);
    painter.text(
        square.left_bottom() - vec2(2.0, 0.0),
        Align2::RIGHT_BOTTOM,
        "-1",
        FONT,
        style::MUTED,
    );
    painter.text(square.right_top() + vec2(2.0, 0.0), Align2::LEFT_TOP, "+1", FONT, style::MUTED);

    let point = place(explanation.unprojection.ndc.as_vec2());
    painter.line_segment([pos2(square.center().x, point.y), point], axis_stroke(0));
    painter.line_segment([pos2(point.x, square.center().y), point], axis_stroke(1));
    if let Some(pixel) = wrong_pixel(explanation) {
        let viewport = explanation.pick.view.viewport;
        painter.circle_filled(
            fit((pixel - viewport.top_left()) / viewport.size() * 2.0 - 1.0),
            DOT_RADIUS,
            style::BAD,
        );
    }
    painter.circle_filled(point, DOT_RADIUS, style::ACCENT);
}

/// The camera looks to the right, along -z, and y is up.
fn frustum_from_side(painter: &Painter, area: Rect, explanation: &Explanation) {
    let is_orthographic = explanation.pick.view.is_orthographic();
    // The far end is at a depth of 1. An orthographic frustum has no angle to show, so any height will do.
    let far_height =
        if is_orthographic { 0.3 } else { explanation.unprojection.scale.y.recip() as f32 };
    let near_height = if is_orthographic { far_height } else { 0.0 };
    let fit = fitting(
        Vec2::new(0.0, -far_height),
        Vec2::new(1.0, far_height),
        area.with_max_x(area.right() - 12.0),
    );
    let near = |ndc_y: f32| fit(Vec2::new(0.0, -ndc_y * near_height));
    let far = |ndc_y: f32| fit(Vec2::new(1.0, -ndc_y * far_height));
    let mut outline = vec![near(1.0), far(1.0), far(-1.0), near(-1.0)];
    outline.truncate(if is_orthographic { 4 } else { 3 });
    painter.add(Shape::convex_polygon(outline, VIEW_FILL, Stroke::NONE));
    painter.line_segment([near(0.0), far(0.0)], GUIDE);
    painter.text(far(0.0) + vec2(3.0, 0.0), Align2::LEFT_CENTER, "-z", FONT, style::MUTED);

    let ndc_y = explanation.unprojection.ndc.y as f32;
    painter.line_segment([far(0.0), far(ndc_y)], axis_stroke(1));
    painter.line_segment([near(ndc_y), far(ndc_y)], RAY);
    painter.circle_filled(near(ndc_y), DOT_RADIUS, style::BRIGHT);
}

/// The world's x is to the right, and its z is down.
fn world_from_above(painter: &Painter, area: Rect, editor: &Editor, explanation: &Explanation) {
    let pick = &explanation.pick;
    let ray = explanation.unprojection.ray;
    let to_focus = pick.view.focus.distance(ray.origin());
    let length = pick.hit.map_or(1.5 * to_focus, |hit| hit.distance);
    let scene = editor.document().framed_bounds();

    let mut min = ray.origin().xz().min(pick.view.focus.xz());
    let mut max = ray.origin().xz().max(pick.view.focus.xz());
    if let Some(scene) = scene {
        min = min.min(scene.min().xz());
        max = max.max(scene.max().xz());
    }
    let fit = fitting(min, max, area);
    let place = |point: Vec3| fit(point.xz());
    let footprint =
        |bounds: Aabb| Rect::from_min_max(place(bounds.min()), place(bounds.max())).expand(0.5);
    if let Some(scene) = scene {
        painter.rect_stroke(footprint(scene), 0, GUIDE, StrokeKind::Middle);
    }
    if let Some(hit) = &pick.hit
        && let piece = editor.picker().piece_of(hit)
        && let Some(bounds) = piece.shape.loose_bounds()
    {
        let color = if piece.is_floor() { VIEW_FILL } else { style::rgb(piece.color()) };
        painter.rect_filled(footprint(bounds), 0, color);
    }
    if explanation.mistake.is_some() {
        let ends = [pick.ray.origin(), pick.ray.point_at(length)].map(place);
        painter.line_segment(ends, Stroke { color: style::BAD, ..RAY });
    }
    painter.line_segment([ray.origin(), ray.point_at(length)].map(place), RAY);
    painter.circle_filled(place(ray.origin()), DOT_RADIUS, style::BRIGHT);
    if let Some(hit) = pick.hit {
        painter.circle_filled(place(hit.point), DOT_RADIUS - 1.0, style::BRIGHT);
    }
}

/// The line that measures along the axis with this index.
pub fn axis_stroke(axis: usize) -> Stroke {
    Stroke::new(1.2, style::rgba(AXIS_COLORS[axis]))
}
