//! What lies directly on the views: their names, the dividers, labels, and the verdicts of
//! `verify`.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{
    Align2, Color32, ColorImage, CursorIcon, FontId, Painter, Pos2, Rect, Stroke, StrokeKind,
    TextureHandle, TextureOptions, Ui, pos2, vec2,
};
use glam::Vec2;

use super::{Requests, axes, logical_rect, style};
use crate::app::editor::card::Label;
use crate::app::editor::{Command, Editor};
use crate::app::picking::MarqueeShape;
use crate::app::verify::Report;
use crate::app::view::View;

/// Logical pixels. On a shorter axis, the labels of its two ends would run into each other.
const MIN_AXIS_LENGTH: f32 = 40.0;

pub fn show(ui: &mut Ui, editor: &Editor, area: Rect, requests: &mut Requests) {
    let views = editor.views();
    for (index, view) in views.all() {
        let rect = logical_rect(ui, view.viewport.top_left(), view.viewport.size());
        let painter = ui.painter_at(rect);
        let is_current = views.count() > 1 && index == editor.context().current_view();
        let color = if is_current { style::ACCENT } else { style::TEXT };
        let name_plate = paint_tag(&painter, rect.min + vec2(10.0, 8.0), &views.name(index), color);
        if index == 0 {
            let mut above = name_plate;
            for mode in editor.context().modes() {
                let position = above.left_bottom() + vec2(4.0, 6.0);
                above = paint_tag(
                    &painter,
                    position,
                    &format!("{}  ·  Esc leaves", mode.sign),
                    style::ACCENT,
                );
            }
        }
        axes::show(ui.ctx(), editor, index, view, rect, requests);
        paint_labels(ui, editor, &view, rect);
    }
    if let Some(marquee) = editor.context().gesture.marquee() {
        paint_marquee(ui, marquee);
    }
    if views.count() > 1 {
        show_dividers(ui, editor, area, requests);
    }
}

/// Paints the text that tools and overlays attach to points in the scene. The view fills `rect`.
fn paint_labels(ui: &Ui, editor: &Editor, view: &View, rect: Rect) {
    let painter = ui.painter_at(rect);
    let mut name_plates: Vec<Rect> = Vec::new();
    for label in editor.layers().flat_map(|layer| layer.labels(editor.context())) {
        let (Label::Readout(point, _)
        | Label::Name(point, _)
        | Label::Tick { point, .. }
        | Label::Length(point, _)) = label;
        let Some(pixel) = view.camera.pixel(point, view.viewport) else { continue };
        let is_in_view = view.viewport.ndc(pixel).is_some();
        let anchor = logical_rect(ui, pixel, Vec2::ZERO).min;
        match label {
            Label::Readout(_, words) => {
                let position = (anchor + vec2(14.0, 30.0)).max(rect.min + vec2(10.0, 30.0));
                paint_tag(&painter, position, &words, style::ACCENT);
            }
            Label::Name(_, name) if is_in_view => {
                // A name that would overlap an earlier one moves below it.
                let mut position = anchor + vec2(12.0, 8.0);
                if let Some(plate) =
                    name_plates.iter().rfind(|plate| plate.expand(14.0).contains(position))
                {
                    position = plate.left_bottom() + vec2(4.0, 4.0);
                }
                name_plates.push(paint_tag(&painter, position, name, style::BRIGHT));
            }
            Label::Length(_, words) if is_in_view => {
                paint_tag(&painter, anchor + vec2(10.0, 6.0), &words, style::BRIGHT);
            }
            Label::Tick { origin, value, .. } => {
                let from_origin =
                    view.camera.pixel(origin, view.viewport).map(|start| pixel - start);
                if let Some(offset) = from_origin.map(|offset| offset / view.scale_factor)
                    && offset.length() >= MIN_AXIS_LENGTH
                    && is_in_view
                {
                    let outwards = vec2(offset.x, offset.y).normalized() * vec2(28.0, 14.0);
                    paint_tag_at(
                        &painter,
                        anchor + outwards,
                        Align2::CENTER_CENTER,
                        value,
                        style::TEXT,
                    );
                }
            }
            Label::Name(..) | Label::Length(..) => {}
        }
    }
}

/// Paints the selection rectangle or lasso. egui fills only convex shapes, so a lasso is filled
/// scanline by scanline, with the same fill rule that decides the selection.
fn paint_marquee(ui: &Ui, marquee: &MarqueeShape) {
    let fill = style::ACCENT.gamma_multiply(0.12);
    let stroke = Stroke::new(1.0, style::ACCENT);
    let painter = ui.painter();
    let region = marquee.region();
    let Some([min, max]) = region.bounds() else { return };
    let MarqueeShape::Lasso(points) = marquee else {
        painter.rect(logical_rect(ui, min, max - min), 0, fill, stroke, StrokeKind::Inside);
        return;
    };
    let mut interior = egui::Mesh::default();
    for y in (min.y as u32..=max.y as u32).map(|y| y as f32) {
        for [left, right] in region.spans(y + 0.5) {
            let span = logical_rect(ui, Vec2::new(left, y), Vec2::new(right - left, 1.0));
            interior.add_colored_rect(span, fill);
        }
    }
    painter.add(interior);
    let points =
        Vec::from_iter(points.iter().map(|&point| logical_rect(ui, point, Vec2::ZERO).min));
    let closing_edge = [points[points.len() - 1], points[0]];
    painter.extend(egui::Shape::dashed_line(&closing_edge, stroke, 4.0, 4.0));
    painter.line(points, Stroke::new(1.5, style::ACCENT));
}

pub fn show_empty_scene_hint(ui: &Ui, area: Rect) {
    let painter = ui.painter_at(area);
    for (line, y_offset, size, color) in [
        ("There is nothing to pick here", -14.0, 19.0, style::TEXT),
        ("Drop a model on the window, or add a shape with A", 14.0, 13.5, style::MUTED),
    ] {
        let position = area.center() + vec2(0.0, y_offset);
        painter.text(position, Align2::CENTER_CENTER, line, FontId::proportional(size), color);
    }
}

/// The hint that shows until the first click or key. It is painted, not a widget, so picks pass
/// through it.
pub fn show_first_steps(ui: &Ui, area: Rect) {
    let words = "Point at things. Click one. B shows their bounds.\n\
        Resize the window: picking stays right. Help has a tour.";
    let font = FontId::proportional(15.0);
    let mut job = LayoutJob::simple(words.to_owned(), font, style::BRIGHT, area.width() - 40.0);
    job.halign = egui::Align::Center;
    let painter = ui.painter_at(area);
    let galley = painter.layout_job(job);
    let position = area.center_bottom() - vec2(0.0, galley.size().y + 24.0);
    let plate = galley.rect.translate(position.to_vec2()).expand2(vec2(14.0, 8.0));
    painter.rect_filled(plate, 8, Color32::from_black_alpha(150));
    painter.galley(position, galley, style::BRIGHT);
}

/// Paints text on a dark plate, kept within the view. Returns the plate's rectangle.
fn paint_tag(painter: &Painter, position: Pos2, text: &str, color: Color32) -> Rect {
    paint_tag_at(painter, position, Align2::LEFT_TOP, text, color)
}

/// [`paint_tag`], with some other point of the text than its top left at `position`.
pub fn paint_tag_at(
    painter: &Painter,
    position: Pos2,
    align: Align2,
    text: &str,
    color: Color32,
) -> Rect {
    let galley = painter.layout_no_wrap(text.to_owned(), FontId::proportional(12.0), color);
    let furthest = painter.clip_rect().max - galley.size() - vec2(6.0, 4.0);
    let wanted = align.anchor_size(position, galley.size()).min;
    let corner = wanted.min(furthest).max(painter.clip_rect().min + vec2(6.0, 4.0));
    let rect = Rect::from_min_size(corner, galley.size());
    let plate = rect.expand2(vec2(4.0, 2.0));
    painter.rect_filled(plate, 3, Color32::from_black_alpha(160));
    painter.galley(rect.min, galley, color);
    plate
}

/// The draggable dividers between the four views.
fn show_dividers(ui: &mut Ui, editor: &Editor, area: Rect, requests: &mut Requests) {
    let (start, end) = editor.views().dividers();
    let crossing = logical_rect(ui, start.as_vec2(), (end - start).as_vec2());
    let vertical = Rect::from_x_y_ranges(crossing.x_range(), area.y_range());
    let horizontal = Rect::from_x_y_ranges(area.x_range(), crossing.y_range());
    for (id, rect, icon, moved_axes) in [
        ("upright divider", vertical, CursorIcon::ResizeHorizontal, [true, false]),
        ("level divider", horizontal, CursorIcon::ResizeVertical, [false, true]),
        ("both dividers", crossing, CursorIcon::Move, [true, true]),
    ] {
        if let Some(corner) = style::drag_handle(ui, rect, id, icon) {
            let split = (corner - area.min) / (area.size() - crossing.size());
            let split = Vec2::new(split.x, split.y);
            let previous = editor.views().split();
            requests.command(Command::MoveDividers(Vec2::select(
                moved_axes.into(),
                split,
                previous,
            )));
        }
    }
}

/// The differing pixels of the latest report, as a texture.
#[derive(Default)]
pub struct VerdictOverlay {
    uploaded: Option<(Arc<Report>, TextureHandle)>,
}

impl VerdictOverlay {
    pub fn show(&mut self, ui: &Ui, report: Option<&Arc<Report>>) {
        self.uploaded
            .take_if(|(previous, _)| !report.is_some_and(|report| Arc::ptr_eq(previous, report)));
        let Some(report) = report else { return };
        let (_, texture) = self.uploaded.get_or_insert_with(|| {
            let color =
                |mark: [u8; 4]| if mark[3] == 0 { Color32::TRANSPARENT } else { style::rgba(mark) };
            let size = report.size.to_array().map(|side| side as usize);
            let image = ColorImage::new(size, report.overlay().into_iter().map(color).collect());
            (report.clone(), ui.ctx().load_texture("verdicts", image, TextureOptions::NEAREST))
        });
        let rect = logical_rect(ui, Vec2::ZERO, report.size.as_vec2());
        let whole_texture = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        ui.painter().image(texture.id(), rect, whole_texture, Color32::WHITE);
    }
}
