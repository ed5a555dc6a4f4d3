//! A stage of a pick at full size, marked over the view itself.

use egui::{Align2, Color32, Painter, Pos2, Rect, Stroke, StrokeKind, Ui, pos2, vec2};
use glam::{DVec2, Vec2};

use super::logical_rect;
use super::over_views::paint_tag_at;
use super::stage_pictures::axis_stroke;
use super::style::{self, DIGITS};
use crate::app::editor::Editor;
use crate::app::explain::{AXIS_NAMES, Explanation, Stage};
use crate::app::text;

/// Logical pixels between a tag and what it names.
const GAP: f32 = 8.0;
/// Logical pixels: the length of a world axis that is seen from the side.
const AXIS_LENGTH: f32 = 48.0;

pub fn show(ui: &Ui, editor: &Editor, stage: Stage, explanation: &Explanation) {
    let view = &explanation.pick.view;
    let viewport = logical_rect(ui, view.viewport.top_left(), view.viewport.size());
    let cursor = logical_rect(ui, explanation.pick.cursor, Vec2::ZERO).min;
    let painter = &ui.painter_at(viewport);
    let result = explanation.result_of(stage, DIGITS).join("\n");
    let anchor = match stage {
        Stage::Pixel => {
            mark_pixel(ui, viewport, cursor);
            cursor
        }
        Stage::Ndc => {
            mark_axes(painter, viewport, cursor, DVec2::ONE);
            cursor
        }
        Stage::ViewSpace => {
            mark_axes(painter, viewport, cursor, explanation.unprojection.scale.recip());
            cursor
        }
        Stage::World => mark_world_ray(ui, painter, editor, explanation).unwrap_or(cursor),
    };
    painter.circle(anchor, 3.5, style::ACCENT, Stroke::new(1.0, Color32::BLACK));
    paint_tag_at(
        painter,
        anchor + vec2(2.0 * GAP, 2.0 * GAP),
        Align2::LEFT_TOP,
        &result,
        style::BRIGHT,
    );
}

/// The viewport's border, and the cursor's distances from the window's left and top. Those run across the panels.
fn mark_pixel(ui: &Ui, viewport: Rect, cursor: Pos2) {
    let painter = ui.painter().with_clip_rect(ui.ctx().content_rect());
    painter.rect_stroke(viewport, 0, Stroke::new(2.0, style::KEY), StrokeKind::Inside);
    painter.hline(0.0..=cursor.x, cursor.y, axis_stroke(0));
    painter.vline(cursor.x, 0.0..=cursor.y, axis_stroke(1));
    paint_tag_at(
        &painter,
        viewport.left_center() + vec2(GAP, 0.0),
        Align2::LEFT_TOP,
        "viewport",
        style::KEY,
    );
}

/// Axes through the middle of the viewport, with the values that they have at its edges.
fn mark_axes(painter: &Painter, viewport: Rect, cursor: Pos2, at_edges: DVec2) {
    let middle = viewport.center();
    let axis = Stroke::new(1.0, Color32::from_white_alpha(170));
    painter.hline(viewport.x_range(), middle.y, axis);
    painter.vline(middle.x, viewport.y_range(), axis);
    painter.line_segment([pos2(middle.x, cursor.y), cursor], axis_stroke(0));
    painter.line_segment([pos2(cursor.x, middle.y), cursor], axis_stroke(1));

    let inner = viewport.shrink(GAP);
    for (position, align, name, value) in [
        (inner.left_center() + vec2(0.0, GAP), Align2::LEFT_TOP, "x", -at_edges.x),
        (inner.right_center() + vec2(0.0, GAP), Align2::RIGHT_TOP, "x", at_edges.x),
        (inner.center_top() + vec2(GAP, 0.0), Align2::LEFT_TOP, "y", at_edges.y),
        (inner.center_bottom() + vec2(GAP, 0.0), Align2::LEFT_BOTTOM, "y", -at_edges.y),
    ] {
        paint_tag_at(
            painter,
            position,
            align,
            &format!("{name} = {}", text::number(value, DIGITS)),
            style::TEXT,
        );
    }
}

/// The ray as the current view sees it, which is as a point if it was cast from there. Returns where it ends.
fn mark_world_ray(
    ui: &Ui,
    painter: &Painter,
    editor: &Editor,
    explanation: &Explanation,
) -> Option<Pos2> {
    let view = editor.views().view(editor.context().current_view())?;
    let on_screen =
        |point| Some(logical_rect(ui, view.camera.pixel(point, view.viewport)?, Vec2::ZERO).min);
    let ray = explanation.pick.ray;
    let length = explanation.pick.hit.map_or(ray.origin().distance(view.focus), |hit| hit.distance);
    let end = on_screen(ray.point_at(length))?;
    if let Some(start) = on_screen(ray.point_at(ray.min_distance())) {
        painter.line_segment([start, end], Stroke::new(2.0, style::ACCENT));
    }
    // The world's axes, from the end of the ray.
    let to_view = view.camera.world_from_view().transpose();
    for (axis, name) in AXIS_NAMES.into_iter().enumerate() {
        let direction = to_view.col(axis).as_vec3();
        let tip = end + vec2(direction.x, -direction.y) * AXIS_LENGTH;
        let stroke = Stroke { width: 2.0, ..axis_stroke(axis) };
        painter.line_segment([end, tip], stroke);
        paint_tag_at(painter, tip, Align2::CENTER_CENTER, name, stroke.color);
    }
    Some(end)
}
