//! Where an injected mistake sends rays: the cursor's own, and while every pixel is verified, a field of arrows.

use egui::{Align2, Color32, Painter, Pos2, Rect, Stroke, Ui, vec2};
use glam::Vec2;

use super::over_views::paint_tag_at;
use super::{logical_rect, style};
use crate::app::editor::Editor;

/// Logical pixels: the distance between arrows, the longest one, and the length of a barb.
const ARROW_PITCH: f32 = 64.0;
const MAX_ARROW: f32 = 52.0;
const BARB: f32 = 7.0;
/// Logical pixels. A ray that lands nearer than this to its pixel gets no mark.
const MIN_ERROR: f32 = 1.0;
const RING_RADIUS: f32 = 7.0;

const KEYLINE: Color32 = Color32::from_black_alpha(170);

/// Joins the cursor to the pixel that its ray goes through. That may be in the sky, where nothing lights up.
pub fn show_at_cursor(ui: &Ui, editor: &Editor) {
    let Some(hover) = editor.hover().filter(|hover| hover.mistake.is_some()) else { return };
    let viewport = hover.pick.view.viewport;
    let rect = logical_rect(ui, viewport.top_left(), viewport.size());
    let painter = &ui.painter_at(rect);
    let cursor = to_logical(ui, hover.pick.cursor);
    let beside = vec2(RING_RADIUS + 8.0, 0.0);
    let Some(landing) = hover.pick.cone_center.map(|pixel| to_logical(ui, pixel)) else {
        paint_tag_at(
            painter,
            cursor + beside,
            Align2::LEFT_CENTER,
            "the ray points away",
            style::BAD,
        );
        return;
    };
    if cursor.distance(landing) < MIN_ERROR {
        return;
    }
    let inside = rect.shrink(2.0 * RING_RADIUS).union(Rect::from_pos(cursor));
    let (end, words) = if rect.contains(landing) {
        painter.circle_stroke(landing, RING_RADIUS, Stroke::new(4.0, KEYLINE));
        painter.circle_stroke(landing, RING_RADIUS, Stroke::new(2.0, style::BAD));
        (landing, "the ray goes here")
    } else {
        (last_inside(inside, cursor, landing), "the ray leaves the view")
    };
    paint_arrow(painter, cursor, end);
    let (position, align) = if end.x < cursor.x {
        (end - beside, Align2::RIGHT_CENTER)
    } else {
        (end + beside, Align2::LEFT_CENTER)
    };
    paint_tag_at(painter, position, align, words, style::BAD);
}

/// Paints an arrow from each point of a grid towards where its ray goes. All are shortened alike, so that they do not cross.
/// Returns whether there are any: a ray that only starts too late, or runs backwards, has no arrow.
pub fn show_arrows(ui: &Ui, editor: &Editor) -> bool {
    let Some(mistake) = editor.views().mistake else { return false };
    let mut has_arrows = false;
    for (_, view) in editor.views().all() {
        let mistaken = mistake.in_view(view);
        let size = view.viewport.size();
        let cells = (size / (ARROW_PITCH * view.scale_factor)).ceil();
        let mut errors = Vec::new();
        for row in 0..cells.y as u32 {
            for column in 0..cells.x as u32 {
                let pixel = view.viewport.top_left()
                    + size * (Vec2::new(column as f32, row as f32) + 0.5) / cells;
                let start = to_logical(ui, pixel);
                let error = mistaken.landing(pixel).map(|landing| to_logical(ui, landing) - start);
                errors.extend(
                    error.filter(|error| error.length().is_finite()).map(|error| (start, error)),
                );
            }
        }
        errors.retain(|(_, error)| error.length() >= MIN_ERROR);
        let longest = errors.iter().map(|(_, error)| error.length()).fold(MAX_ARROW, f32::max);
        let painter = ui.painter_at(logical_rect(ui, view.viewport.top_left(), size));
        for &(start, error) in &errors {
            paint_arrow(&painter, start, start + error * MAX_ARROW / longest);
        }
        has_arrows |= !errors.is_empty();
    }
    has_arrows
}

fn to_logical(ui: &Ui, pixel: Vec2) -> Pos2 {
    logical_rect(ui, pixel, Vec2::ZERO).min
}

/// Where the segment from a point inside a rectangle to one outside leaves it.
fn last_inside(rect: Rect, from: Pos2, to: Pos2) -> Pos2 {
    let allowed = rect.clamp(to) - from;
    let whole = to - from;
    // An axis with no motion gives NaN, which `min` passes over.
    from + whole * (allowed.x / whole.x).min(allowed.y / whole.y)
}

fn paint_arrow(painter: &Painter, from: Pos2, to: Pos2) {
    let back = (from - to).normalized() * BARB.min(from.distance(to) / 2.0);
    let side = back.rot90() * 0.5;
    for stroke in [Stroke::new(3.2, KEYLINE), Stroke::new(1.6, style::BAD)] {
        for end in [from, to + back + side, to + back - side] {
            painter.line_segment([end, to], stroke);
        }
    }
}
